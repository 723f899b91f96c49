"""Join links: Prolific's id as the label, tidy labels, and a page and a record when there is no seat."""

import secrets
from typing import Any
from urllib.parse import parse_qsl, urlencode

import otree.views.participant as doors
from otree.models import Session
from starlette.endpoints import HTTPEndpoint
from starlette.responses import RedirectResponse

from apps.lab.adapter.patching import around
from apps.lab.adapter.rendering import notice
from apps.lab.adapter.sessions import is_classroom
from apps.lab.adapter.sockets import hub
from apps.lab.config.fields import is_lab
from apps.lab.engine import payments

LABEL = "participant_label"
LONGEST_LABEL = 100  # the width of oTree's column
_SAME_BROWSER = "If you joined earlier, use the same browser again."


class _NoSeat(Exception):
    """Carries the arguments of `_turn_away` from oTree's view, which runs in a thread, to the event loop."""


def install() -> None:
    for door in (doors.SessionWideLink, doors.AssignVisitorToRoom, doors.InitializeParticipant):
        around(door, "dispatch")(_with_tidy_label)
    around(doors, "get_participant_by_label")(_seat_for_label)
    around(doors, "get_participant_by_cookies")(_seat_for_browser)
    doors.no_participants_left_http_response = _full


def _full(advice: str = f"{_SAME_BROWSER} If not, tell the host.") -> Any:
    return notice("This session is full", f"Every seat is taken. {advice}", 404)


def _seat_for_label(original: Any, session: Session, label: str | None) -> Any:
    participant = original(session, label)
    if participant is None and label and is_lab(session.config):
        raise _NoSeat(session.code, label, False)
    return participant


def _seat_for_browser(original: Any, session: Session, cookies: dict[str, str]) -> Any:
    """Someone without a label is given one, and their browser keeps it, so a reload adds no second fee."""
    participant = original(session, cookies)
    if participant is None and is_lab(session.config):
        label = cookies.setdefault(f"guest_{session.code}", f"GUEST-{secrets.token_hex(3).upper()}")
        raise _NoSeat(session.code, label, True)
    return participant


async def _turn_away(code: str, label: str, is_guest: bool) -> Any:
    """oTree keeps no trace of them, so the host couldn't pay their fee."""
    session = await hub().session(code)
    if not (session and await session.turn_away(label)):
        closed = session and session.engine.state.closed
        return (
            notice("This session is closed", f"It admits no one new. {_SAME_BROWSER}", 404)
            if closed
            else _full()
        )
    plan = session.engine.state.plan
    sentences = [f"{_SAME_BROWSER} If not, thank you for coming." if is_guest else "Thank you for coming."]
    if plan.participation_fee:
        fee = payments.shown(plan, payments.total(payments.without_seat(plan, label)))
        claim = f"Show the host the receipt {label} to" if is_guest else "You will"
        sentences.append(f"{claim} be paid {fee}.")
    else:
        sentences.append("The host has a record of it.")
    if completion_code := payments.completion_code(plan, "late"):
        sentences.append(f"Your completion code is {completion_code}")
    return _full(" ".join(sentences))


async def _with_tidy_label(original: Any, door: HTTPEndpoint) -> None:
    query = dict(parse_qsl(door.scope["query_string"].decode("latin-1")))
    given = query.get(LABEL) or query.get("PROLIFIC_PID", "")
    label = "".join(filter(str.isprintable, given)).strip()
    # A placeholder that was never filled in would put everyone in one seat.
    if len(label) > LONGEST_LABEL or label.startswith("{{"):
        message = (
            "The id in this link is missing or too long. Open the study again from where you were invited."
        )
        await notice("This link is incomplete", message, 400)(door.scope, door.receive, door.send)
        return
    if given:
        door.scope["query_string"] = urlencode(query | {LABEL: label}).encode()
    try:
        await original(door)
    except _NoSeat as full:
        response = await _turn_away(*full.args)
        await response(door.scope, door.receive, door.send)


class ClassroomDoor(HTTPEndpoint):
    """One short address for every game of a lecture. It never leads to a session that pays."""

    async def get(self, request: Any) -> Any:
        for session in Session.objects_filter(is_demo=False, archived=False).order_by(Session.id.desc()):
            if is_classroom(session):
                return RedirectResponse(request.url.replace(path=f"/join/{session._anonymous_code}"), 302)
        response = notice(
            "No game is open yet", "Keep this page open. It goes on when the host opens one.", 404
        )
        response.headers["Refresh"] = "3"
        return response
