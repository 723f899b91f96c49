"""Multiple-choice questions."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

from apps.lab.screens.words import points

_OPTIONS = 4


class Question(NamedTuple):
    """`answer` indexes `options`. `why` is a hint for someone who got it wrong."""

    prompt: str
    options: tuple[str, ...]
    answer: int
    why: str


def numeric(
    prompt: str, right: float, mistakes: Iterable[float], why: str, unit: Callable[[float], str] = points
) -> Question:
    """The wrong options are the likely mistakes, made up with near misses. All are listed in order."""
    options: dict[str, float] = {}
    for value in chain([right], mistakes, (right + step for step in range(1, _OPTIONS))):
        options.setdefault(unit(value), value)
        if len(options) == _OPTIONS:
            break
    ordered = tuple(sorted(options, key=options.__getitem__))
    return Question(prompt, ordered, ordered.index(unit(right)), why)
