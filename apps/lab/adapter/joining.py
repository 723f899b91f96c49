"""Join links: Prolific's id as the label, tidy labels, and a page and a record when there is no seat."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

import otree.views.participant as doors
from otree.models import Session
from starlette.endpoints import HTTPEndpoint
from starlette.responses import RedirectResponse

from apps.lab.adapter.rendering import notice
from apps.lab.adapter.sessions import around
from apps.lab.adapter.sockets import hub
from apps.lab.config.fields import is_lab
from apps.lab.engine import payments

LABEL = "participant_label"
LONGEST_LABEL = 100  # the width of oTree's column


class _NoSeat(Exception):
    """Carries a session's code from oTree's view, which runs in a thread, to the event loop."""


def install() -> None:
    for door in (doors.SessionWideLink, doors.AssignVisitorToRoom, doors.InitializeParticipant):
        around(door, "dispatch")(_with_tidy_label)
    around(doors, "get_participant_by_label")(_seat_for_label)
    doors.no_participants_left_http_response = _full


def _full(advice: str = "If you joined earlier, use the same browser again. If not, tell the host.") -> Any:
    return notice("This session is full", f"Every seat is taken. {advice}", 404)


def _seat_for_label(original: Any, session: Session, label: str | None) -> Any:
    participant = original(session, label)
    if participant is None and label and is_lab(session.config):
        raise _NoSeat(session.code)
    return participant


async def _turn_away(code: str, label: str) -> Any:
    """oTree keeps no trace of them, so the host couldn't pay their fee."""
    session = await hub().session(code)
    if not (session and await session.turn_away(label)):
        return _full()
    plan = session.engine.state.plan
    advice = "Thank you for coming. The host has a record of it."
    if plan.participation_fee:
        advice += (
            f" You will be paid {payments.shown(plan, payments.total(payments.without_seat(plan, label)))}."
        )
    if completion_code := payments.completion_code(plan, "late"):
        advice += f" Your completion code is {completion_code}"
    return _full(advice)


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
        response = await _turn_away(full.args[0], label)
        await response(door.scope, door.receive, door.send)


class ClassroomDoor(HTTPEndpoint):
    """One short address for every game of a lecture. It never leads to a session that pays."""

    async def get(self, request: Any) -> Any:
        for session in Session.objects_filter(is_demo=False, archived=False).order_by(Session.id.desc()):
            config = session.config
            if is_lab(config) and not _pays(config) and session.get_room() is None:
                return RedirectResponse(request.url.replace(path=f"/join/{session._anonymous_code}"), 302)
        return notice("No game is open yet", "Reload this page when the host says so.", 404)


def _pays(config: dict[str, Any]) -> bool:
    return bool(float(config["participation_fee"]) or float(config["real_world_currency_per_point"]))
