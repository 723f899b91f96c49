"""What a cell means, however it was typed or saved."""

import math
import re
import unicodedata
from collections.abc import Iterable

from analysis.data.columns import plain_text

# How R, Stata, pandas, Excel and people write "nothing here".
_MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", ".", "-", "–", "—"])
_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_TYPOGRAPHY = str.maketrans("‘’´`“”−–", "''''\"\"--")
_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\u200b\u200e\u200f\ufeff")
_UNITS = re.compile(r"[$€£¥]|(?<![a-z])(points?|pts?|ecu|tokens?)$")
_WHOLE = re.compile(r"(-?\d+)[.,]0{1,2}")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '])\d{3}(\1\d{3})*(?P<fraction>(?!\1)[.,]\d+)?")


def tidy(cell: object) -> str:
    """A cell as text, without stray spaces, the guard against formulas, or the `.0` of a whole number."""
    if not isinstance(cell, str):
        return number_text(cell) if isinstance(cell, float) else str(cell)
    text = cell if cell.isascii() else unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    text = plain_text(text.strip().strip("\x00\x1a")).strip()
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else text


def number_text(value: float) -> str:
    return "" if math.isnan(value) else f"{value + 0.0:.15g}"


def folded(text: str) -> str:
    """The same for spellings that differ in letter case, spacing, or the shape of quotes and dashes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    return " ".join(text.casefold().split())


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def flag(text: str) -> bool | None:
    return False if is_missing(text) else _FLAGS.get(text.casefold())


def number(text: str) -> float:
    """The number in a cell, or NaN. A lone point or comma is the decimal mark."""
    word = folded(text)
    value = float(word.replace(",", ".")) if _NUMBER.fullmatch(word) else grouped_number(word)
    return value if math.isfinite(value) else math.nan


def grouped_number(text: str) -> float:
    """The number in a cell if it is read as having separators between thousands, or NaN."""
    found = _GROUPED.fullmatch(folded(text))
    return float(found[0].replace(found[1], "").replace(",", ".")) if found else math.nan


def amount(text: str) -> str:
    """A number as accounts show it, such as ($2.50) or 3 points, as a plain one."""
    word = _UNITS.sub("", folded(text)).strip()
    return f"-{word.strip('()- ')}" if word.endswith((")", "-")) else word


def natural_order(text: str) -> tuple[list[str | tuple[int, str]], str]:
    """A key that sorts P2 before P10."""
    parts = re.split(r"([0-9]+)", text.casefold())
    digits = [part.lstrip("0") for part in parts]
    return [(len(digits[at]), digits[at]) if at % 2 else part for at, part in enumerate(parts)], text


class Names:
    """Finds a cell among known names, such as a role's actions."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self._by_text = {folded(name): code for code, name in enumerate(self.names)}
        self._by_text.update({name: code for code, name in enumerate(self.names)})
        self._by_number = {number(name): code for code, name in enumerate(self.names)}

    def find(self, text: str) -> int:
        """The name's index, −1 if the cell is empty, or −2 if it holds something else."""
        for spelling in (text, folded(text)):
            if spelling in self._by_text:
                return self._by_text[spelling]
        if is_missing(text):
            return -1
        value = number(text)
        return -2 if math.isnan(value) else self._by_number.get(value, -2)
