"""Checked reading of the keys in a game file."""

import math
from collections.abc import Iterable
from typing import Any

from analysis.errors import InputError, unknown

MOST_ACTIONS = 201
MOST_PLAYERS = 1000


def allow_keys(spec: dict[str, Any], allowed: Iterable[str]) -> None:
    """Refuse a misspelt key, which would otherwise leave a default in force."""
    keys = ["title", *allowed]
    for key in spec:
        if key not in keys:
            raise InputError(unknown("key", key, keys))


def required(spec: dict[str, Any], key: str) -> Any:
    if key not in spec:
        raise InputError(f"The game needs the key '{key}'. Add it.")
    return spec[key]


def number(value: Any, name: str) -> float:
    """A finite number. Whole ones come back as integers, so that 3.0 and 3 make the same game."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise InputError(f"'{name}' must be a number, not {value!r}.")
    return int(value) if value == int(value) else value


def whole(value: Any, name: str, lowest: int, highest: int) -> int:
    checked = number(value, name)
    if not isinstance(checked, int) or not lowest <= checked <= highest:
        raise InputError(f"'{name}' must be a whole number from {lowest:,} to {highest:,}, not {value!r}.")
    return checked


def one_of(value: Any, name: str, options: Iterable[str]) -> str:
    word, words = str(value).strip().casefold(), list(options)
    if word not in words:
        raise InputError(unknown(name, value, words))
    return word


def names(values: Any, name: str, least: int = 2) -> tuple[str, ...]:
    """Distinct names that survive a trip through a choices table."""
    if not isinstance(values, list | tuple) or not least <= len(values) <= MOST_ACTIONS:
        raise InputError(f"'{name}' must be a list of {least} to {MOST_ACTIONS} names.")
    if not all(isinstance(value, str | int | float) for value in values):
        raise InputError(f'\'{name}\' must be a plain list of names, such as ["left", "right"].')
    words = tuple(str(value).strip() for value in values)
    if any(not word or "|" in word for word in words):
        raise InputError(f"A name in '{name}' is empty or contains '|'. Rename it.")
    if len({word.casefold() for word in words}) < len(words):
        raise InputError(f"Two names in '{name}' are the same, apart from letter case. Rename one.")
    return words
