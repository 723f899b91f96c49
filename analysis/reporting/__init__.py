"""The debrief: one page for a class, and figures, tables and methods for a paper."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from analysis.reporting.build import report as report

# Loaded on first use, so that the lab's server can have `page` without Matplotlib or the fitter.
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={"build": ["report"]})
