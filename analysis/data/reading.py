"""From a text file, a workbook or a DataFrame to sheets of cells. Nothing here knows a layout."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from os import PathLike
from os.path import realpath
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from analysis.data import cells, ztree
from analysis.data.column import Column
from analysis.data.sheet import Sheet
from analysis.errors import InputError, unknown
from analysis.files import as_text, read_bytes

MOST_ROWS = 5_000_000
MOST_MEGABYTES = 2_000
MOST_COLUMNS = 50_000
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_HEADER_WITHIN = 200  # rows from the top
_DELIMITERS = "\t;,|"
_ENOUGH_NAMES = 3  # to tell a header from a title
_EMPTY = "It is empty. Check that it is the right file."

Source: TypeAlias = str | PathLike[str] | pd.DataFrame
Sources: TypeAlias = Source | Iterable[Source]


def read_sheets(
    sources: Sources, wanted: Collection[str], notes: list[str], tabs: Collection[str] = ()
) -> list[Sheet]:
    """A sheet for each file, worksheet or DataFrame. Its header is the row that has the `wanted` names."""
    single = isinstance(sources, str | PathLike | pd.DataFrame) or not isinstance(sources, Iterable)
    listed: list[object] = [sources] if single else list(sources)
    paths = [realpath(source) for source in listed if isinstance(source, str | PathLike)]
    for path in (path for path, times in Counter(paths).items() if times > 1):
        raise InputError(f"{path} is given twice. Give each file once.")
    sheets: list[Sheet] = []
    for count, source in enumerate(listed, 1):
        if isinstance(source, pd.DataFrame):
            sheets.append(_from_frame(source, "The table" if len(listed) == 1 else f"Table {count}"))
        elif isinstance(source, str | PathLike):
            sheets += _from_file(Path(source), {header_key(name) for name in wanted}, tabs, notes)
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
    return _sheet(list(frame.columns), frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), name, ())


def _from_file(path: Path, wanted: set[str], tabs: Collection[str], notes: list[str]) -> list[Sheet]:
    try:
        raw = read_bytes(path, MOST_MEGABYTES)
        # z-Tree gives its text files the ending .xls, so the first bytes decide.
        if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            grids = _workbook_grids(raw, path, wanted, tabs, notes)
        else:
            grids = {str(path): _text_grid(raw, wanted)}
        del raw
        sheets = [
            _sheet(header, body, name, (path,))
            for name, grid in grids.items()
            for header, body in _tables(grid)
        ]
        if not sheets:
            raise InputError("It is a z-Tree file with no subjects table. Check that it is the right file.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return sheets


def _tables(grid: pd.DataFrame) -> Iterable[tuple[list[object], pd.DataFrame]]:
    """Headers and bodies. A grid starts at its header, and is indexed by the rows' numbers."""
    if ztree.is_ztree(grid.iloc[:1].to_numpy()):
        return ztree.subjects_tables(grid)
    return [(grid.iloc[0].tolist(), grid.iloc[1:])]


def _text_grid(raw: bytes, wanted: set[str]) -> pd.DataFrame:
    _check_size(max(raw.count(b"\n"), raw.count(b"\r")) - _HEADER_WITHIN, 0)
    text = as_text(raw)
    try:
        top = list(islice(text, _HEADER_WITHIN))
        rows = [re.split(f"[{_DELIMITERS}]", line.replace('"', ""), maxsplit=MOST_COLUMNS) for line in top]
        above, _ = _header(rows, wanted)
        sniffer = csv.Sniffer()
        sniffer.preferred = list(_DELIMITERS)
        # Quoted names are blanked, since they may hold any punctuation.
        delimiter = sniffer.sniff(
            re.sub("[\"']", "x", re.sub('"[^"]*"', "x", top[above])), _DELIMITERS
        ).delimiter
        widest = [*top, *text] if ztree.is_ztree(rows) else [top[above]]
        width = max(line.count(delimiter) for line in widest) + 1
        _check_size(0, width)
        text.seek(0)
        for _ in range(above):
            text.readline()
        # One spare column takes the delimiter that some programs put at the end of each row.
        grid = pd.read_csv(
            text,
            sep=delimiter,
            names=range(width + 1),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except csv.Error as error:
        raise InputError("It has no header of names between commas, semicolons or tabs. Add one.") from error
    except UnicodeError as error:
        raise InputError("Its text can't be decoded. Save it as CSV in UTF-8.") from error
    except pd.errors.ParserError as error:
        raise InputError(_parser_fault(str(error), above)) from error
    for row in np.flatnonzero(~Column.of(grid.pop(width)).blank)[:1]:
        raise InputError(_overflow(row + above + 1))
    return grid.set_axis(pd.RangeIndex(above + 1, above + 1 + len(grid)))


def _overflow(row: int) -> str:
    return (
        f"Row {row} has more cells than the header. Put quotes around a cell that holds the delimiter, "
        "such as a decimal comma, or name the extra column."
    )


def _parser_fault(message: str, above: int) -> str:
    if found := re.search(r"fields in line (\d+)", message):
        return _overflow(int(found[1]) + above)
    if found := re.search(r"string starting at row (\d+)", message):
        return f"Row {int(found[1]) + above + 1} opens a quote that is never closed. Close it or delete it."
    return f"It can't be read as a table ({message.strip()}). Save it again as CSV."


def _workbook_grids(
    raw: bytes, path: Path, wanted: set[str], tabs: Collection[str], notes: list[str]
) -> dict[str, pd.DataFrame]:
    """The worksheets named in `tabs` or, with none, those that have as many of the wanted names as any."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        for name in set(tabs) - set(book.sheet_names):
            raise InputError(unknown("sheet", name, book.sheet_names))
        read = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in tabs or book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"It can't be read as a workbook ({error}). Save it again as CSV.") from error
    headers = {name: _header(rows[:_HEADER_WITHIN], wanted) for name, rows in read.items() if rows}
    if not headers:
        raise InputError(_EMPTY)
    # A sheet of choices that merely lacks an optional column is still one.
    enough = min(_ENOUGH_NAMES, max(found for _, found in headers.values()))
    grids = {}
    for name, (above, found) in headers.items():
        if found < enough and not tabs:
            notes.append(f"Left out the sheet '{name}' of {path}, which lacks the columns.")
        else:
            label = f"{path} (sheet '{name}')" if len(book.sheet_names) > 1 else str(path)
            grids[label] = pd.DataFrame(
                read[name][above:], range(above + 1, len(read[name]) + 1), dtype=object
            )
    return grids


def _header(rows: Sequence[Sequence[object]], wanted: set[str]) -> tuple[int, int]:
    """Which row is the header, and how many wanted names it has. With none, it is the first full row."""
    if ztree.is_ztree(rows):
        return next(place for place, row in enumerate(rows) if ztree.is_ztree([row])), len(wanted)
    keys: list[list[str]] = []
    for row in rows:
        keys.append([key for cell in row if (key := header_key(str(cell)))])
        # oTree puts the app, the round and the model before a field's name.
        found = len(wanted & {part for key in keys[-1] for part in (key, key.rpartition(".")[2])})
        if found >= min(_ENOUGH_NAMES, len(wanted)):
            return len(keys) - 1, found
    if not any(keys):
        raise InputError(_EMPTY)
    widest = max(map(len, keys))
    full = [place for place, row in enumerate(keys) if 2 * len(row) > widest]
    above = max(full, key=lambda place: len(wanted.intersection(keys[place])))
    return above, len(wanted.intersection(keys[above]))


def _sheet(header: Sequence[object], body: pd.DataFrame, name: str, paths: tuple[Path, ...]) -> Sheet:
    """Columns under their names, without blank rows. One with no name, or a repeated one, gets its number."""
    columns: dict[str, Column] = {}
    blank = np.ones(len(body), dtype=bool)
    for place, (cell, (_, values)) in enumerate(zip(header, body.items(), strict=True), 1):
        title, column = cells.tidy(cell), Column.of(values)
        empty = column.blank
        blank &= empty
        if title or not empty.all():
            columns[title if title and title not in columns else f"{title}#{place}"] = column
    return Sheet(columns, Column.filled(name, len(body)), body.index.to_numpy(), paths).take(~blank)
