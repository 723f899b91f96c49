"""Printing results on standard output. Progress goes to standard error."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analysis.results import Result


def show(result: Result, as_json: bool) -> None:
    if as_json:
        print(result.to_json())
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table

    # Names come from users' files, so nothing is read as markup.
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    for section in result.sections():
        console.print(section.title, style="bold")
        if section.table is not None:
            table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for column in section.table.columns:
                table.add_column(str(column), overflow="fold")
            for row in section.table.itertuples(index=False):
                table.add_row(*map(str, row))
            console.print(table)
        for note in section.notes:
            console.print(note, soft_wrap=not console.is_terminal)
        console.print()
