"""oTree's production server, run in a data folder."""

import logging
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from analysis.errors import InputError
from apps.lab.config.designs import STARTED_IN
from apps.lab.config.fields import APPS
from apps.lab.server import addresses, folder, processes


class Opening(NamedTuple):
    """What the host needs to know once the server listens."""

    admin_url: str
    join_url: str
    password: str | None  # None where the environment sets it
    folder: Path


def serve(data: Path, host: str, port: int, announce: Callable[[Opening], None]) -> None:
    """Runs until it is interrupted. It takes over the process: oTree reads its settings only once."""
    data = data.expanduser().resolve()
    folder.prepare(data)
    folder.claim(data)
    with _listen(host, port) as listener:
        port = listener.getsockname()[1]
        os.environ |= {STARTED_IN: os.getcwd(), addresses.BOUND_TO: host, "USE_TIMEOUT_WORKER": "1"}
        os.chdir(data)
        settings = _start_otree()
        if set(settings.OTREE_APPS) - set(APPS):
            _start_timeout_worker(port)
        name = "localhost" if host in addresses.EVERYWHERE else f"[{host}]" if ":" in host else host
        local = f"http://{name}:{port}"
        password = None if os.environ.get("OTREE_ADMIN_PASSWORD") else settings.ADMIN_PASSWORD
        announce(Opening(f"{local}/playfit", f"{addresses.for_other_devices(local)}/join", password, data))
        _run(listener)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"The server can't listen on {host}, port {port} ({error}). Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, a result sent just after an acknowledgement waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _start_otree() -> Any:
    sys.path.append(str(processes.PROJECT))
    processes.allow_many_sockets()
    import otree.main
    from sqlalchemy.exc import DatabaseError, NoSuchModuleError

    try:
        otree.main.setup()
    except (DatabaseError, NoSuchModuleError) as error:
        raise InputError(
            f"The database can't be opened: {error.args[0]} Check DATABASE_URL and --data."
        ) from error
    from otree import settings

    return settings


def _start_timeout_worker(port: int) -> None:
    """oTree's helper for other apps' page timeouts. Playfit's own deadlines don't need it."""
    start = "from otree.main import execute_from_command_line; execute_from_command_line()"
    command = [sys.executable, "-c", start, "timeoutsubprocess", str(port)]
    subprocess.Popen(command, env=processes.environment(os.environ))


def _run(listener: socket.socket) -> None:
    from uvicorn import Config, Server

    # As `otree prodserver` runs it, without a line for each request. Those would hold participants' links.
    # This uvicorn would pick uvloop wherever that is installed, and fail to start on a current one.
    config = Config(
        "otree.asgi:app", log_level="warning", log_config=None, workers=1, ws="websockets", loop="asyncio"
    )
    logging.getLogger("uvicorn.error").propagate = True
    Server(config).run(sockets=[listener])


if __name__ == "__main__":
    processes.end_with(int(sys.argv[3]))
    serve(Path(sys.argv[1]), "127.0.0.1", int(sys.argv[2]), lambda opening: None)
