"""oTree reads a request's body under its global lock, so one stalled phone would block every page."""

from typing import Any

from otree.middleware import CommitTransactionMiddleware
from starlette.responses import PlainTextResponse

from apps.lab.adapter.patching import around

MOST_BYTES = 10_000_000


def install() -> None:
    around(CommitTransactionMiddleware, "__call__")(_body_first)


async def _body_first(original: Any, middleware: Any, scope: dict[str, Any], receive: Any, send: Any) -> None:
    if scope["type"] != "http":
        await original(middleware, scope, receive, send)
        return
    body, more = bytearray(), True
    while more:
        part = await receive()
        if part["type"] == "http.disconnect":
            return
        body += part.get("body", b"")
        more = part.get("more_body", False)
        if len(body) > MOST_BYTES:
            await PlainTextResponse("The request is too large.", 413)(scope, receive, send)
            return
    unread = [{"type": "http.request", "body": bytes(body)}]

    async def replay() -> Any:
        return unread.pop() if unread else await receive()

    await original(middleware, scope, replay, send)
