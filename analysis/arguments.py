"""Arguments that take one thing or several."""

from collections.abc import Iterable, Mapping
from typing import Any


def listed(given: Any) -> list[Any]:
    """None is nothing. Text, a mapping or a DataFrame is one thing, though each can be iterated."""
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    if several and not hasattr(given, "columns"):
        return list(given)
    return [] if given is None else [given]
