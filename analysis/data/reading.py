"""From a text file, a workbook or a DataFrame to sheets of cells. Nothing here knows a layout."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.data import cells
from analysis.data.column import Column
from analysis.data.sheet import Sheet
from analysis.errors import InputError
from analysis.files import as_text, read_bytes

MOST_ROWS = 5_000_000
MOST_MEGABYTES = 2_000
MOST_COLUMNS = 50_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_HEADER_WITHIN = 200  # rows from the top
_DELIMITERS = "\t;,|"

Source = str | PathLike[str] | pd.DataFrame
Sources = Source | Iterable[Source]


def read_sheets(sources: Sources, wanted: Collection[str], notes: list[str]) -> list[Sheet]:
    """A sheet for each file, worksheet or DataFrame. Its header is the row with most of the `wanted` names."""
    single = isinstance(sources, str | PathLike | pd.DataFrame) or not isinstance(sources, Iterable)
    listed: list[object] = [sources] if single else list(sources)  # type: ignore[arg-type]
    sheets: list[Sheet] = []
    for count, source in enumerate(listed, 1):
        if isinstance(source, pd.DataFrame):
            sheets.append(_from_frame(source, "The table" if len(listed) == 1 else f"Table {count}"))
        elif isinstance(source, str | PathLike):
            sheets += _from_file(Path(source), {header_key(name) for name in wanted}, notes)
        else:
            raise InputError(f"Choices come from files or DataFrames, not from a {type(source).__name__}.")
        _check_size(sum(map(len, sheets)), 0)
    if not sheets:
        raise InputError("No table was given. Name at least one file.")
    return sheets


def header_key(name: str) -> str:
    return cells.folded(cells.tidy(name)).replace(" ", "_")


def _check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(
            f"The limits are {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns, and the data are past them. "
            "Split the study, and analyse one part at a time."
        )


def _from_frame(frame: pd.DataFrame, name: str) -> Sheet:
    _check_size(*frame.shape)
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    return _sheet(list(frame.columns), frame, name, 1, ())


def _from_file(path: Path, wanted: set[str], notes: list[str]) -> list[Sheet]:
    try:
        raw = read_bytes(path, MOST_MEGABYTES)
        # z-Tree gives its text files the ending .xls, so the first bytes decide.
        if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _from_workbook(raw, path, wanted, notes)
        return [_from_text(raw, path, wanted)]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _from_text(raw: bytes, path: Path, wanted: set[str]) -> Sheet:
    _check_size(max(raw.count(b"\n"), raw.count(b"\r")) - _HEADER_WITHIN, 0)
    text = as_text(raw)
    try:
        top = list(islice(text, _HEADER_WITHIN))
        above, _ = _header([re.split(f"[{_DELIMITERS}]", line.replace('"', "")) for line in top], wanted)
        sniffer = csv.Sniffer()
        sniffer.preferred = list(_DELIMITERS)
        # Quoted names are blanked, since they may hold any punctuation.
        delimiter = sniffer.sniff(re.sub('"[^"]*"', "x", top[above]), _DELIMITERS).delimiter
        _check_size(0, top[above].count(delimiter))
        text.seek(0)
        for _ in range(above):
            text.readline()
        # One spare column takes the delimiter that some programs put at the end of each row.
        names = range(top[above].count(delimiter) + 2)
        frame = pd.read_csv(
            text,
            sep=delimiter,
            names=names,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except csv.Error as error:
        raise InputError(
            "It has no header row of names between commas, semicolons or tabs. Add one."
        ) from error
    except UnicodeError as error:
        raise InputError("Its text can't be decoded. Save it as CSV in UTF-8.") from error
    except pd.errors.ParserError as error:
        raise InputError(
            f"It can't be read as a table ({str(error).split('error: ')[-1].strip()}, counting from the header). "
            "Look there for a stray quote or delimiter."
        ) from error
    return _sheet(frame.iloc[0].tolist(), frame.iloc[1:], str(path), above + 2, (path,))


def _from_workbook(raw: bytes, path: Path, wanted: set[str], notes: list[str]) -> list[Sheet]:
    """Every worksheet whose header has as many of the wanted names as any."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        tabs = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(
            f"It can't be read as a workbook ({error}). Save it again, as .xlsx or CSV."
        ) from error
    tabs = {name: rows for name, rows in tabs.items() if rows}
    headers = {name: _header(rows[:_HEADER_WITHIN], wanted) for name, rows in tabs.items()}
    if not headers:
        raise InputError("It is empty. Check that it is the right file.")
    sheets = []
    for name, (above, found) in headers.items():
        if found < max(count for _, count in headers.values()):
            notes.append(f"Left out the sheet '{name}' of {path}, which lacks the columns.")
            continue
        label = f"{path} (sheet '{name}')" if len(tabs) > 1 else str(path)
        header, *rows = tabs[name][above:]
        body = pd.DataFrame(rows, columns=range(len(header)), dtype=object)
        sheets.append(_sheet(header, body, label, above + 2, (path,)))
    return sheets


def _header(rows: Sequence[Sequence[object]], wanted: set[str]) -> tuple[int, int]:
    """Which row is the header, and how many wanted names it has. With none, it is the first of the fullest."""
    keys = [{header_key(str(cell)) for cell in row} - {""} for row in rows]
    if not any(keys):
        raise InputError("It is empty. Check that it is the right file.")
    # oTree puts the app, the round and the model before a field's name.
    found = [len(wanted & (row | {key.rpartition(".")[2] for key in row})) for row in keys]
    widths = [sum(bool(str(cell).strip()) for cell in row) for row in rows]
    if max(found):
        return found.index(max(found)), max(found)
    return next(at for at, width in enumerate(widths) if 2 * width > max(widths)), 0


def _sheet(
    header: Sequence[object], body: pd.DataFrame, name: str, first: int, paths: tuple[Path, ...]
) -> Sheet:
    """Columns under their names, without blank rows. Columns that have no name, or repeat one, get a number."""
    columns: dict[str, Column] = {}
    blank = np.ones(len(body), dtype=bool)
    for place, (cell, (_, values)) in enumerate(zip(header, body.items(), strict=True), 1):
        title, column = cells.tidy(cell), Column.of(values)
        empty = column.blank
        blank &= empty
        if title or not empty.all():
            columns[title if title and title not in columns else f"{title}#{place}"] = column
    return Sheet(columns, Column.filled(name, len(body)), first + np.arange(len(body)), paths).take(~blank)
