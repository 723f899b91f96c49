"""Helper processes, and ending them with the process that started them."""

import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

PROJECT = Path(__file__).parents[3]  # holds settings.py, in a checkout and when installed


def python(module: str, *arguments: object) -> list[str]:
    """The command that runs one of Playfit's modules. It never picks up a file in the working folder."""
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


def environment(base: Mapping[str, str]) -> dict[str, str]:
    """For a child that must find this same Playfit, installed or not."""
    path = os.pathsep.join(filter(None, [str(PROJECT), base.get("PYTHONPATH")]))
    return {**base, "PYTHONPATH": path, "PYTHONUTF8": "1"}


def end_with(pid: int) -> None:
    """Exit when that process ends, even if it is killed."""

    def watch() -> None:
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(0.5)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def allow_many_sockets() -> None:
    """macOS allows a process 256 open files, and many Linux systems 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_000 if hard == resource.RLIM_INFINITY else min(10_000, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
