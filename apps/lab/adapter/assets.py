"""Playfit's scripts and styles, served from memory.

Through oTree, each would take the global lock and a database session, and a class loads them all at once.
"""

import gzip
import hashlib
import mimetypes
from pathlib import Path
from typing import Any, NamedTuple

from otree.common2 import static_files_app
from otree.middleware import CommitTransactionMiddleware
from starlette.datastructures import Headers
from starlette.responses import Response

from apps.lab.adapter import database
from apps.lab.adapter.patching import around

_FOLDER = Path(__file__).parent.parent / "static"


class _Asset(NamedTuple):
    plain: bytes
    zipped: bytes
    headers: dict[str, str]


def install() -> None:
    # Windows' registry can call scripts plain text, and browsers then refuse them as modules.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    static_files_app.all_directories.append(str(_FOLDER))
    if database.IN_MEMORY:
        return  # the development server shows each edit
    files = (path for path in _FOLDER.rglob("*") if path.is_file())
    assets = {f"/static/{path.relative_to(_FOLDER).as_posix()}": _read(path) for path in files}

    @around(CommitTransactionMiddleware, "__call__")
    def _first(original: Any, middleware: Any, scope: dict[str, Any], receive: Any, send: Any) -> Any:
        if scope.get("method") == "GET" and scope["path"] in assets:
            return _response(assets[scope["path"]], Headers(scope=scope))(scope, receive, send)
        return original(middleware, scope, receive, send)


def _read(path: Path) -> _Asset:
    content = path.read_bytes()
    headers = {
        "content-type": f"{mimetypes.guess_type(path)[0] or 'text/plain'}; charset=utf-8",
        "etag": f'W/"{hashlib.sha256(content).hexdigest()[:16]}"',
        "cache-control": "no-cache",
        "vary": "accept-encoding",
    }
    return _Asset(content, gzip.compress(content), headers)


def _response(asset: _Asset, asked: Headers) -> Response:
    if asked.get("if-none-match") == asset.headers["etag"]:
        return Response(status_code=304, headers=asset.headers)
    if "gzip" in asked.get("accept-encoding", ""):
        return Response(asset.zipped, headers=asset.headers | {"content-encoding": "gzip"})
    return Response(asset.plain, headers=asset.headers)
