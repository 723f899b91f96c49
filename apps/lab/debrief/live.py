"""The server's side of the live debrief. It hands out the newest edition, and never waits for a newer one."""

import asyncio
import logging
import os
import pickle
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from starlette.responses import HTMLResponse, Response

from analysis.reporting import page
from apps.lab.server import processes

Source = Callable[[], str]  # gives a session's choices table as CSV, and can be pickled

KEPT_SESSIONS = 8
_TITLE = "Debrief · Playfit"
_IDLE_SECONDS = 600
_RETRY_SECONDS = 10


class Edition(NamedTuple):
    number: int
    body: bytes
    length: int  # how many of the session's events it covers
    complete: bool  # false while the models lag behind the figures


async def respond(request: Any, code: str, version: int, source: Source) -> Response:
    """The page; with `?have=N`, its newest body unless that is edition N; with `?save`, both as a file."""
    headers = {"Cache-Control": "no-store"}
    if "save" in request.query_params:
        return _file(_desk().latest(code, version, source), code, headers)
    if "have" not in request.query_params:
        return HTMLResponse(_shell(), headers=headers)
    edition = _desk().latest(code, version, source)
    if edition is None or str(edition.number) == request.query_params["have"]:
        return Response(status_code=204, headers=headers)
    return HTMLResponse(edition.body, headers=headers | {"Edition": str(edition.number)})


def _file(edition: Edition | None, code: str, headers: dict[str, str]) -> Response:
    if edition is None:
        waiting = page.notice("Debrief", "The file is saved as soon as the figures are drawn…")
        return HTMLResponse(page.document(_TITLE, waiting), 202, headers | {"Refresh": "2"})
    saved = {"Content-Disposition": f'attachment; filename="debrief_{code}.html"'}
    return HTMLResponse(page.document(_TITLE, edition.body.decode()), headers=headers | saved)


@cache
def _shell() -> str:
    script = (Path(__file__).parent / "live.js").read_text("utf-8")
    return page.document(_TITLE, page.notice("Debrief", "Drawing the figures…"), script)


class Desk:
    """One worker serves every session. It runs only while a page is asking, and for a while after."""

    def __init__(self) -> None:
        self._editions: dict[str, Edition] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._turn = asyncio.Lock()
        self._worker: subprocess.Popen[bytes] | None = None
        self._idle: asyncio.TimerHandle | None = None

    def latest(self, code: str, length: int, source: Source) -> Edition | None:
        """Also starts on the next edition if this one is behind. `length` counts the session's events."""
        edition = self._editions.get(code)
        if code not in self._tasks and not (edition and edition.complete and edition.length == length):
            self._tasks[code] = asyncio.create_task(self._refresh(code, length, source))
        return edition

    async def _refresh(self, code: str, length: int, source: Source) -> None:
        try:
            async with self._turn:
                body, complete = await self._ask(code, source)
        except (OSError, EOFError, pickle.UnpicklingError):
            logging.getLogger(__name__).exception("The debrief's process stopped, and will be started again.")
            self._stop()
            await asyncio.sleep(_RETRY_SECONDS)
        else:
            old = self._editions.pop(code, None)
            # Numbered by the clock, so that a page which outlives a restart still gets the next edition.
            number = old.number if old and old.body == body else time.time_ns() // 1000
            self._editions[code] = Edition(number, body, length, complete)
            for stale in list(self._editions)[:-KEPT_SESSIONS]:
                del self._editions[stale]
        finally:
            del self._tasks[code]

    async def _ask(self, code: str, source: Source) -> tuple[bytes, bool]:
        if self._idle:
            self._idle.cancel()
        reply = await asyncio.to_thread(self._exchange, code, source)
        self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._stop)
        return reply

    def _exchange(self, code: str, source: Source) -> tuple[bytes, bool]:
        if self._worker is None or self._worker.poll() is not None:
            # One thread, so that fitting leaves the other cores to the server.
            threads = {"NUMBA_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
            self._worker = subprocess.Popen(
                processes.python("apps.lab.debrief.worker", os.getpid()),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=processes.environment({**os.environ, **threads}),
            )
        assert self._worker.stdin and self._worker.stdout
        pickle.dump((code, source), self._worker.stdin)
        self._worker.stdin.flush()
        body, complete = pickle.load(self._worker.stdout)
        return body, complete

    def _stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            with suppress(OSError):
                worker.kill()
            asyncio.get_running_loop().run_in_executor(None, worker.communicate)


@cache
def _desk() -> Desk:
    return Desk()
