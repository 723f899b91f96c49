"""Checked reading of the keys in a game file."""

from collections.abc import Iterable
from numbers import Integral
from reprlib import repr as brief
from typing import Any

import numpy as np

from analysis.arrays import Floats
from analysis.errors import InputError, listing, unknown

MOST_ACTIONS = 201
MOST_PLAYERS = 1000
LONGEST_NAME = 200
SMALLEST, LARGEST = 1e-6, 1e15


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
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer | np.floating):
        raise InputError(f"'{name}' must be a number, not {brief(value)}.")
    if not -LARGEST <= value <= LARGEST:
        raise InputError(f"'{name}' must be a number between {-LARGEST:g} and {LARGEST:g}.")
    return int(value) if value == int(value) else float(value)


def whole(value: Any, name: str, lowest: int, highest: int) -> int:
    checked = number(value, name)
    if not isinstance(checked, int) or not lowest <= checked <= highest:
        raise InputError(f"'{name}' must be a whole number from {lowest:,} to {highest:,}, not {value!r}.")
    return checked


def seed(value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < 0:
        raise InputError(f"'seed' must be a whole number from 0 up, not {value!r}.")
    return int(value)


def one_of(value: Any, name: str, options: Iterable[str]) -> str:
    word, words = str(value).strip().casefold(), list(options)
    if word not in words:
        raise InputError(unknown(name, value, words))
    return word


def positive(value: Any, name: str) -> float:
    if number(value, name) < SMALLEST:
        raise InputError(f"'{name}' must be above 0 (at least {SMALLEST:f}), not {value!r}.")
    return number(value, name)


def not_negative(value: Any, name: str) -> float:
    if number(value, name) < 0:
        raise InputError(f"'{name}' must be 0 or more, not {value!r}.")
    return number(value, name)


def tidy(amounts: Floats) -> Floats:
    """Tenths aren't exact in binary, and 2.3 + 3 − 5 should be stored as 0.3."""
    return np.round(amounts, 10) + 0.0


def title(spec: dict[str, Any], default: str) -> str:
    text = spec.get("title", default)
    if not isinstance(text, str | int | float) or len(str(text)) > LONGEST_NAME:
        raise InputError(f"'title' must be text of at most {LONGEST_NAME} characters.")
    return str(text)


def entries(values: Any, key: str, least: int, most: int) -> list[Any]:
    if not isinstance(values, list | tuple) or not least <= len(values) <= most:
        raise InputError(f"'{key}' must be a list of {least} to {most} entries.")
    return list(values)


def tables(spec: dict[str, Any], key: str, allowed: list[str], least: int, most: int) -> list[dict[str, Any]]:
    """A list of tables, such as a network's roads, with no misspelt key."""
    listed = entries(required(spec, key), key, least, most)
    for entry in listed:
        if not isinstance(entry, dict):
            raise InputError(f"Each entry in '{key}' must be a table with the keys {listing(allowed)}.")
        for inner in entry:
            if inner not in allowed:
                raise InputError(f"In '{key}': {unknown('key', inner, allowed)}")
    return listed


def name(value: Any, key: str) -> str:
    """A name that survives a trip through a choices table."""
    if not isinstance(value, str | int | float):
        raise InputError(f"A name in '{key}' must be text in quotes, not {brief(value)}.")
    word = str(value).strip()
    if not 0 < len(word) <= LONGEST_NAME or "|" in word or len(word.splitlines()) > 1:
        raise InputError(
            f"A name in '{key}' is empty, is over {LONGEST_NAME} characters, or has a '|' or a line break. "
            "Rename it."
        )
    return word


def names(values: Any, key: str, least: int = 2, most: int = MOST_ACTIONS) -> tuple[str, ...]:
    """Distinct names."""
    words = tuple(name(value, key) for value in entries(values, key, least, most))
    if len({word.casefold() for word in words}) < len(words):
        raise InputError(f"Two names in '{key}' are the same, apart from letter case. Rename one.")
    return words
