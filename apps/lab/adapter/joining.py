"""Join links: Prolific's id as the label, tidy labels, and a clear page when there is no seat."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

import otree.views.participant as doors
from otree.models import Session
from starlette.endpoints import HTTPEndpoint
from starlette.responses import RedirectResponse

from apps.lab.adapter.rendering import notice
from apps.lab.adapter.sessions import around
from apps.lab.config.fields import is_lab

LABEL = "participant_label"
LONGEST_LABEL = 100  # the width of oTree's column


def install() -> None:
    for door in (doors.SessionWideLink, doors.AssignVisitorToRoom, doors.InitializeParticipant):
        around(door, "dispatch")(_with_tidy_label)
    doors.no_participants_left_http_response = lambda: notice(
        "This session is full",
        "Every seat is taken. If you joined earlier, use the same browser again. If not, tell the host.",
        404,
    )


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
    await original(door)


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
