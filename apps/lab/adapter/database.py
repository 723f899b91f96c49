"""The events table inside oTree's database, and payoffs written in the same commit as the events."""

import os
import sqlite3
import sys
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import otree.database
import sqlalchemy as sa
from otree.models import Participant

from apps.lab import store
from apps.lab.config.plan import Plan
from apps.lab.engine.events import Event
from apps.lab.server.processes import end_with

IN_MEMORY: bool = otree.database.IN_MEMORY  # under `otree test` and `otree devserver`
FOLDER = Path.cwd()


def install() -> None:
    store.events_table(otree.database.AnyModel.metadata)
    disk = otree.database.sqlite_disk_conn
    if IN_MEMORY:
        _protect_real_data(disk)
    elif "timeoutsubprocess" in sys.argv:
        end_with(os.getppid())
    elif not store.server_url():
        # With a write-ahead log, an export in another process never holds up a commit.
        disk.execute("PRAGMA journal_mode = WAL")


def _protect_real_data(disk: sqlite3.Connection) -> None:
    """oTree would load a real server's file, or advise deleting it, and later write over it."""
    is_real = disk.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    if is_real or "devserver_inner" not in sys.argv:
        otree.database.load_in_memory_db = lambda: None
        otree.database._dumped = True


@cache
def event_store() -> store.Store:
    engine = otree.database.engine if IN_MEMORY else store.connect(FOLDER, store.server_url())
    return store.Store(engine, _write_payoffs)


def store_first_event(code: str, event: Event) -> None:
    """In the transaction that creates the session."""
    store.insert(otree.database.db._db.connection(), code, [event])


def find_participant(code: str) -> Any:
    """Without oTree's lock, which a download or a slow request may be holding."""
    columns = Participant.__table__.c
    wanted = {
        "session": columns._session_code,
        "number": columns.id_in_session,
        "label": columns.label,
        "app": columns._current_app_name,
    }
    query = sa.select([column.label(name) for name, column in wanted.items()]).where(columns.code == code)
    return next(iter(event_store().query(query)), None)


def _write_payoffs(connection: Any, code: str, plan: Plan, events: Sequence[Event]) -> None:
    """Setting `player.payoff` commits by itself, so a crash could leave it apart from the final screen."""
    finished = {event.data["player"]: event.data for event in events if event.kind == "finished"}
    if not finished:
        return
    participants = Participant.__table__
    players = otree.database.AnyModel.metadata.tables[f"{plan.app}_player"]
    theirs = sa.and_(participants.c._session_code == code, participants.c.id_in_session.in_(list(finished)))
    wanted = [participants.c.id, participants.c.id_in_session, participants.c.payoff]
    for key, number, earlier in connection.execute(sa.select(wanted).where(theirs)).fetchall():
        outcome, payment = finished[number]["outcome"], finished[number]["payment"]
        bonus = Decimal(payment["bonus"])
        connection.execute(
            participants.update()
            .where(participants.c.id == key)
            .values(payoff=Decimal(earlier) + bonus, status=outcome)
        )
        connection.execute(
            players.update()
            .where(players.c.participant_id == key)
            .values(_payoff=bonus, points=payment["points"], outcome=outcome)
        )
