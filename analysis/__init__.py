"""Fit learning models to choices in repeated games. This library never imports oTree."""

from importlib import import_module
from typing import Any

# Each name loads on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "InputError": "analysis.errors",
    "get_game": "analysis.games",
    "load": "analysis.data",
    "import_choices": "analysis.data",
    "solve": "analysis.theory",
    "Model": "analysis.models",
    "Parameter": "analysis.models",
    "Design": "analysis.simulation.design",
    "simulate": "analysis.simulation.simulate",
    "fit": "analysis.fitting.fit",
    "compare": "analysis.fitting.compare",
    "analyse_lemons": "analysis.fitting.classic.lemons",
    "fit_msd": "analysis.fitting.classic.msd",
    "recover": "analysis.fitting.planning",
    "power": "analysis.fitting.planning",
    "report": "analysis.reporting",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'analysis' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
