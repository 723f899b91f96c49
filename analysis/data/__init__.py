"""The choices table: reading, checking, importing and writing it."""

from typing import TYPE_CHECKING

import lazy_loader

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
__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "choices": ["Choices"],
        "columns": ["FORMAT_VERSION"],
        "importing.convert": ["import_choices"],
        "loading": ["load"],
        "play": ["Play", "SOURCES"],
        "table": ["to_table", "write_table"],
    },
)
