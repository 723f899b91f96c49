"""The sockets of participants, the host and the projector.

oTree's live consumer makes six queries a message, replies before it commits, and has no timer.
"""

import asyncio
import json
import time
from contextlib import suppress
from functools import cache
from typing import Any

from otree.channels.consumers import LiveConsumer, parse_querystring
from otree.common import AUTH_COOKIE_NAME, AUTH_COOKIE_VALUE
from websockets.exceptions import ConnectionClosed

from apps.lab.adapter import database
from apps.lab.config.fields import APPS
from apps.lab.live import HOST, PROJECTOR, Address, Hub, LiveSession
from apps.lab.protocol import MOST_BYTES, refusal
from apps.lab.throttle import Throttle

MOST_UNSENT = 200  # a page that falls further behind is hung up on, and catches up when it reconnects
MOST_REFUSALS = 100
_POLICY_VIOLATION, _TRY_AGAIN = 1008, 1013


@cache
def hub() -> Hub:
    return Hub(database.event_store(), threads=not database.IN_MEMORY)


class _Socket:
    """An ASGI endpoint. A queue stands between the session and the network, so a slow page delays no one."""

    def __init__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self.scope, self._receive, self._send = scope, receive, send
        self._unsent: asyncio.Queue[str | None] = asyncio.Queue()
        self._open = True

    def __await__(self) -> Any:
        return self.serve().__await__()

    async def serve(self) -> None:
        raise NotImplementedError

    def wrap(self, message: Any) -> Any:
        return message

    def post(self, message: Any) -> None:
        if self._unsent.qsize() > MOST_UNSENT:
            self.hang_up()
        elif self._open:
            self._unsent.put_nowait(json.dumps(self.wrap(message), separators=(",", ":")))

    def hang_up(self) -> None:
        if self._open:
            self._open = False
            self._unsent.put_nowait(None)

    async def turn_away(self) -> None:
        await self._send({"type": "websocket.close", "code": _POLICY_VIOLATION})

    async def converse(self, session: LiveSession, address: Address, throttle: Throttle, **who: Any) -> None:
        await self._receive()
        await self._send({"type": "websocket.accept"})
        writer = hub().spawn(self._write())
        session.open(address, self, **who)
        try:
            await self._read(session, address, throttle)
        finally:
            session.close(address, self)
            if self._open:
                writer.cancel()
        with suppress(asyncio.CancelledError):
            await writer

    async def _read(self, session: LiveSession, address: Address, throttle: Throttle) -> None:
        refusals = 0
        while (frame := await self._receive())["type"] == "websocket.receive" and self._open:
            if not throttle.allow(time.monotonic()):
                self.post(refusal("too_frequent"))
                refusals += 1
                if refusals > MOST_REFUSALS:
                    self.hang_up()
            elif len(frame.get("text") or frame.get("bytes") or "") > MOST_BYTES:
                self.post(refusal("too_large"))
            else:
                await self._pass_on(session, address, throttle, _parsed(frame.get("text") or ""))

    async def _pass_on(
        self, session: LiveSession, address: Address, throttle: Throttle, message: Any
    ) -> None:
        kind = message.get("type") if isinstance(message, dict) else None
        if kind == "ping":
            self.post({"type": "pong"})
            return
        if kind == "hello" and (delay := throttle.charge_for_history(time.monotonic())):
            await asyncio.sleep(delay)
        stored = session.engine.state.events
        session.receive(address, self, message)
        if kind == "choose" and session.engine.state.events > stored:
            throttle.refund()

    async def _write(self) -> None:
        with suppress(ConnectionClosed):
            while (text := await self._unsent.get()) is not None:
                await self._send({"type": "websocket.send", "text": text})
            await self._send({"type": "websocket.close", "code": _TRY_AGAIN})


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


class ParticipantSocket(_Socket):
    """Takes the place of oTree's /live, and passes other apps' live pages on to it."""

    def wrap(self, message: Any) -> Any:
        return {"otree_success": True, "live_method_payload": message}

    async def serve(self) -> None:
        query = parse_querystring(self.scope["query_string"])
        code = query.get("participant_code", "")
        seat = await hub().aside(database.find_participant, code) if code.isalnum() else None
        if seat is not None and seat.app not in APPS:
            await LiveConsumer(self.scope, self._receive, self._send)
        elif seat is not None and (session := await hub().session(seat.session)):
            throttle = session.throttles[seat.number]
            await self.converse(session, seat.number, throttle, label=seat.label or "", bot="bot" in query)
        else:
            await self.turn_away()


class HostSocket(_Socket):
    address = HOST
    _requires_login = True  # oTree sets this from AUTH_LEVEL

    async def serve(self) -> None:
        code = self.scope["path_params"]["code"]
        allowed = not self._requires_login or self.scope["session"].get(AUTH_COOKIE_NAME) == AUTH_COOKIE_VALUE
        if allowed and code.isalnum() and (session := await hub().session(code)):
            await self.converse(session, self.address, Throttle())
        else:
            await self.turn_away()


class ProjectorSocket(HostSocket):
    address = PROJECTOR
