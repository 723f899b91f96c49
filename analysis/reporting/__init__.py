"""The debrief: one page for a class, and figures, tables and methods for a paper."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from analysis.reporting.build import report as report


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the lab's server can have `page` without Matplotlib or the fitter.
    if name != "report":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.build").report
