"""Reading a data folder's sessions, whether or not a server is running."""

import os
import sqlite3
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy.exc import SQLAlchemyError

from analysis.errors import InputError, listing, unknown
from analysis.files import replacing
from apps.lab.server import processes
from apps.lab.server.folder import SECRETS_FILE, is_project
from apps.lab.store import SQLITE_FILE, Store, Summary, connect, server_url
from apps.lab.tables import TABLES, table_text

DATABASE = "database"  # in place of a table's name
_WITH_LABELS = ("payments", "bonus")


@contextmanager
def opened(folder: Path, url: str | None) -> Iterator[Store]:
    if not url and not (folder / SQLITE_FILE).is_file():
        raise InputError(f"{folder} holds no sessions. Give the folder that the server used, with --data.")
    try:
        with closing(Store(connect(folder, url))) as store:
            yield store
    except (SQLAlchemyError, sqlite3.Error) as error:
        place = "DATABASE_URL" if url else folder / SQLITE_FILE
        raise InputError(f"{place} can't be read as Playfit's database: {error.args[0]}") from error


def read_text(folder: Path, table: str, codes: Sequence[str]) -> str:
    """A table of these sessions, as CSV."""
    with opened(folder, server_url()) as store:
        return table_text(store, table, codes)


def read_text_elsewhere(folder: Path, table: str, codes: Sequence[str]) -> str:
    """The same from another process, which leaves the server's interpreter to the players."""
    command = processes.python(__name__, folder, table)
    environment = processes.environment(os.environ)
    done = subprocess.run(
        command, input=" ".join(codes).encode(), stdout=subprocess.PIPE, env=environment, check=True
    )
    return done.stdout.decode()


class Exported(NamedTuple):
    sessions: list[Summary]
    rows: int
    demos_left_out: int


def export(folder: Path, out: Path, table: str = "choices", sessions: Sequence[str] = ()) -> Exported:
    """Write a table of the given sessions, or of all but the demos, whose choices are test clicks."""
    if table in _WITH_LABELS:
        _keep_out_of_project(out)
    with opened(folder, server_url()) as store:
        known = store.codes()
        for code in sessions:
            if code not in known:
                raise InputError(unknown("session", code, known))
        left_out = set() if sessions else store.demos()
        codes = [code for code in dict.fromkeys(sessions or known) if code not in left_out]
        if table == "bonus" and len(codes) > 1 and not sessions:
            raise InputError(
                f"A bonus file of all sessions could pay twice. Give --session, from: {listing(codes)}."
            )
        text, summaries = table_text(store, table, codes), [store.summary(code) for code in codes]
    write_csv(text, out, _precious(folder))
    return Exported(summaries, text.count("\r\n") - TABLES[table].has_heading, len(left_out & set(known)))


def write_csv(text: str, out: Path, inputs: Sequence[Path] = ()) -> None:
    if out.suffix.casefold() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"Tables are written as CSV, which spreadsheets open. Name it {out.stem}.csv.")
    with replacing(out, inputs) as scratch:
        # Excel reads UTF-8 only behind a byte-order mark.
        scratch.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def back_up(folder: Path, out: Path, sessions: Sequence[str] = ()) -> None:
    """A whole, consistent copy of the SQLite database, even in the middle of a session."""
    if sessions:
        raise InputError("A copy of the database holds every session. Leave out --session, or pick a table.")
    if out.name != SQLITE_FILE:  # the one name that `otree zip` leaves out
        _keep_out_of_project(out)
    if server_url():
        raise InputError(
            "DATABASE_URL names a database server. Back it up with its own tool, such as pg_dump."
        )
    with (
        opened(folder, None),
        replacing(out, _precious(folder)) as scratch,
        closing(sqlite3.connect(folder / SQLITE_FILE)) as source,
        closing(sqlite3.connect(scratch)) as copy,
    ):
        source.backup(copy)


def _keep_out_of_project(out: Path) -> None:
    for folder in filter(is_project, Path(os.path.realpath(out)).parents):
        raise InputError(
            f"{out} would name participants, and `otree zip` would pack it with the project in {folder}. "
            f"Save it outside, such as with --out {folder.parent / out.name}"
        )


def _precious(folder: Path) -> list[Path]:
    return [folder / SECRETS_FILE, *folder.glob(f"{SQLITE_FILE}*")]


if __name__ == "__main__":
    sys.stdout.buffer.write(read_text(Path(sys.argv[1]), sys.argv[2], sys.stdin.read().split()).encode())
