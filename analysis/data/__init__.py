"""The choices table: reading, checking, importing and writing it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.data.choices import Choices as Choices
    from analysis.data.columns import FORMAT_VERSION as FORMAT_VERSION
    from analysis.data.importing.convert import import_choices as import_choices
    from analysis.data.loading import load as load
    from analysis.data.play import SOURCES as SOURCES
    from analysis.data.play import Play as Play
    from analysis.data.table import to_table as to_table
    from analysis.data.table import write_table as write_table

# Names load on first use, so that the lab can have `columns` without pandas.
_HOMES = {
    "Choices": "choices",
    "FORMAT_VERSION": "columns",
    "Play": "play",
    "SOURCES": "play",
    "import_choices": "importing.convert",
    "load": "loading",
    "to_table": "table",
    "write_table": "table",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
