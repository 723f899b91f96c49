"""Compiling the engine for each model, once for each machine."""

import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import errors, event
from numba.extending import register_jitable

from analysis.errors import InputError
from analysis.models import engine, lanes
from analysis.models.catalogue import MODELS
from analysis.models.linking import Linker
from analysis.models.model import Model, blaming

_PURPOSES = {"likelihood": "fitting", "play": "simulation"}
_DISPATCHERS: dict[str, Any] = {}
_LABELS: dict[Any, str] = {}


def announced(function: Callable[..., Any], label: str, **options: Any) -> Any:
    """Compile on first use, saying so, or load from the disk cache."""
    dispatcher = numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    _LABELS[dispatcher] = label
    return dispatcher


@lru_cache(maxsize=64)
def compiled(model: Model, entry: str, wide: tuple[int, ...] = ()) -> Callable[..., None]:
    """One of the engine's functions with the model's rules, compiled. Call it with the same types always.

    The arguments at the places `wide` get a last axis of `width(model)` lanes. Records get it in each field.
    """
    linker = Linker(model)
    top = linker.copy(getattr(engine, entry))
    linker.note(Path(lanes.__file__).read_bytes())
    if linker.fingerprint not in _DISPATCHERS:
        # The built-in rules allocate nothing, so they can do without reference counting.
        options = {"_nrt": False} if _is_built_in(model) else {"boundscheck": True}
        for copy in linker.copies.values():
            # Numba's cache goes by name, and doesn't notice an edit to a function that is called.
            copy.__qualname__ = f"{copy.__name__}_{linker.fingerprint}"
            if copy is not top:
                register_jitable(forceinline=True, error_model="numpy", **options)(copy)
        _DISPATCHERS[linker.fingerprint] = announced(top, f"{model.name} for {_PURPOSES[entry]}", **options)
    dispatcher, count, entry_point = _DISPATCHERS[linker.fingerprint], width(model), None

    def run(*arguments: Any) -> None:
        nonlocal entry_point
        given = [_as_one_item(item) if place in wide else item for place, item in enumerate(arguments)]
        if not entry_point:
            kinds = [
                _wide_type(item, count) if place in wide else numba.typeof(item)
                for place, item in enumerate(arguments)
            ]
            try:
                entry_point = dispatcher.compile(tuple(kinds))
            except (errors.NumbaError, KeyError) as error:
                raise InputError(
                    f"The rules of '{model.name}' can't be compiled. Use only their own parameters, numbers, "
                    f"loops, math and NumPy in them. The compiler said:\n{error}"
                ) from error
        with blaming(model):
            entry_point(*given)

    return run


def width(model: Model) -> int:
    """How many parameter values one pass takes. A user's rules may branch on the state, so take one."""
    return lanes.LANES if _is_built_in(model) else 1


def _as_one_item(array: np.ndarray) -> np.ndarray:
    return array if array.dtype.names else array.view(f"V{8 * array.shape[-1]}")[..., 0]


def _wide_type(array: np.ndarray, count: int) -> numba.types.Array:
    names = array.dtype.names
    item = numba.from_dtype(np.dtype([(name, float) for name in names])) if names else numba.float64
    plain = numba.types.Array(item, array.ndim - (not names), "C")
    return lanes.widened(plain) if count > 1 else plain


def _is_built_in(model: Model) -> bool:
    rules = (model.start, model.update, model.choose)
    return any(rules == (other.start, other.update, other.choose) for other in MODELS.values())


class _Announcer(event.Listener):
    def on_start(self, compiling: event.Event) -> None:
        if label := _LABELS.pop(compiling.data["dispatcher"], None):
            print(f"Compiling {label}. This happens once on each computer.", file=sys.stderr, flush=True)

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
