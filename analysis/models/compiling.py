"""Compiling the engine for each model, once for each machine."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numba
from numba.core import errors, event
from numba.extending import register_jitable

from analysis.errors import InputError
from analysis.models import engine
from analysis.models.catalogue import MODELS
from analysis.models.linking import Linker
from analysis.models.model import Model

_ENTRIES: dict[str, Any] = {}
_LABELS: dict[Any, str] = {}


def announced(function: Callable[..., Any], label: str, **options: Any) -> Any:
    """Compile on first use, saying so, or load from the disk cache."""
    dispatcher = numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    _LABELS[dispatcher] = label
    return dispatcher


@lru_cache(maxsize=64)
def compiled(model: Model, entry: str) -> Callable[..., None]:
    """One of the engine's functions with the model's rules, compiled."""
    linker = Linker(model)
    top = linker.copy(getattr(engine, entry))
    if linker.fingerprint not in _ENTRIES:
        # The built-in rules allocate nothing, so they can do without reference counting.
        options = {"_nrt": False} if _is_built_in(model) else {}
        for copy in linker.copies.values():
            # Numba's cache goes by name, and doesn't notice an edit to a function that is called.
            copy.__qualname__ = f"{copy.__name__}_{linker.fingerprint}"
            if copy is not top:
                register_jitable(forceinline=True, error_model="numpy", **options)(copy)
        _ENTRIES[linker.fingerprint] = announced(top, model.name, **options)
    dispatcher = _ENTRIES[linker.fingerprint]

    def run(*arguments: Any) -> None:
        try:
            dispatcher(*arguments)
        except errors.NumbaError as error:
            raise InputError(
                f"The rules of '{model.name}' can't be compiled. Use only numbers, loops, math and NumPy "
                f"in them. The compiler said:\n{error}"
            ) from error

    return run


def _is_built_in(model: Model) -> bool:
    rules = (model.start, model.update, model.choose)
    return any(rules == (other.start, other.update, other.choose) for other in MODELS.values())


class _Announcer(event.Listener):
    def on_start(self, compiling: event.Event) -> None:
        if label := _LABELS.pop(compiling.data["dispatcher"], None):
            print(f"Compiling {label} for this computer. This happens once.", file=sys.stderr, flush=True)

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
