"""Reading one setting, as a form, a command line or the REST API gives it."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from analysis.errors import InputError, unknown
from analysis.games import spec as keys

_TRUTHS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def number(value: Any, name: str) -> float:
    if isinstance(value, Decimal | str):
        try:
            value = float(str(value).replace("−", "-") if isinstance(value, str) else value)
        except ValueError:
            raise InputError(f"'{name}' must be a number, such as 2 or 0.5, not {value!r}.") from None
    return keys.number(value, name)


def whole(value: Any, name: str, lowest: int, highest: int) -> int:
    return keys.whole(number(value, name), name, lowest, highest)


def amount(value: Any, name: str, highest: float) -> float:
    checked = number(value, name)
    if not 0 <= checked <= highest:
        raise InputError(f"'{name}' must be from 0 to {highest:,}, not {checked}.")
    return checked


def flag(value: Any, name: str) -> bool:
    word = str(value).strip().casefold()
    if word not in _TRUTHS:
        raise InputError(f"'{name}' must be true or false, not {value!r}.")
    return _TRUTHS[word]


def text(value: Any, name: str, most: int = 20_000) -> str:
    if not isinstance(value, str) or len(value) > most:
        raise InputError(f"'{name}' must be text of at most {most:,} characters.")
    return value.strip()


def pairs(line: str, name: str, allowed: Mapping[str, Any] | tuple[str, ...]) -> dict[str, str]:
    """`a=1, b=2 3` as a dictionary. A value may hold commas, as long as no `=` follows the next word."""
    found: dict[str, str] = {}
    for part in re.split(r",(?=\s*[\w-]+\s*=)", line.strip(" ,")):
        key, equals, value = (piece.strip() for piece in part.partition("="))
        if not equals or not value:
            raise InputError(f"'{name}' needs pairs like name=value, not {part.strip()!r}.")
        if key not in allowed:
            raise InputError(f"In '{name}': {unknown('name', key, allowed)}")
        if key in found:
            raise InputError(f"'{name}' gives '{key}' twice. Remove one.")
        found[key] = value
    return found
