"""The host's side, for scripts: logging in, and pressing the host page's buttons."""

import json
import re
from typing import Any

import requests
from websockets.legacy.client import connect


def log_in(url: str, password: str) -> requests.Session:
    browser = requests.Session()
    browser.trust_env = False
    form = browser.get(f"{url}/login").text
    token = re.findall(r'name="csrftoken" value="(\d+)"', form)[0]
    fields = {"username": "admin", "password": password, "csrftoken": token}
    if not browser.post(f"{url}/login", fields, allow_redirects=False).is_redirect:
        raise PermissionError("The server refused the password.")
    return browser


def admin_socket(browser: requests.Session, url: str) -> connect:
    """`url` is the socket's address, starting with http."""
    cookie = {"Cookie": f"session={browser.cookies['session']}"}
    return connect(url.replace("http", "ws", 1), extra_headers=cookie, max_size=None, open_timeout=60)


async def press(browser: requests.Session, host_url: str, control: str, **details: Any) -> dict[str, Any]:
    """Send one control, or `hello`, and return the host's view after it."""
    async with admin_socket(browser, host_url) as socket:
        await socket.send(json.dumps({"type": control, **details}))
        view: dict[str, Any] = json.loads(await socket.recv())
    return view
