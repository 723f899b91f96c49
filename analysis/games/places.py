"""Where the places of a network or a map are drawn."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.arrays import Floats
from analysis.errors import InputError, unknown
from analysis.games import spec as keys

MOST_PLACES = 50
Point = tuple[float, float]


def read_points(places: list[dict[str, Any]]) -> tuple[Point, ...] | None:
    """The `at` of each place, or None if no place has one."""
    given = [place["at"] for place in places if "at" in place]
    if not given:
        return None
    if len(given) < len(places) or not all(isinstance(at, list | tuple) and len(at) == 2 for at in given):
        raise InputError("Give every place its point, as in 'at = [0, 1]', or give none.")
    points = tuple((keys.number(x, "at"), keys.number(y, "at")) for x, y in given)
    if len(set(points)) < len(points):
        raise InputError("Two places are 'at' the same point. Move one.")
    return points


def place_specs(names: Sequence[str], points: Sequence[Point] | None) -> list[dict[str, Any]]:
    return [{"name": name, **({"at": list(points[i])} if points else {})} for i, name in enumerate(names)]


def positions(count: int, points: Sequence[Point] | None) -> Floats:
    """[places, 2]: x rightward and y upward from 0, with the longer side 1. By default, on a circle."""
    angles = np.pi - 2 * np.pi * np.arange(count) / count
    spots = np.array(points or np.column_stack([np.cos(angles), np.sin(angles)]), dtype=float)
    spots -= spots.min(axis=0)
    return np.asarray(np.round(spots / spots.max(), 6))


def ends(entry: dict[str, Any], places: Sequence[str]) -> tuple[int, int]:
    """The places that an entry's `from` and `to` name."""
    folded = [place.casefold() for place in places]
    names = [keys.name(keys.required(entry, key), key) for key in ("from", "to")]
    for name in names:
        if name.casefold() not in folded:
            raise InputError(unknown("place", name, places))
    start, end = (folded.index(name.casefold()) for name in names)
    if start == end:
        raise InputError(f"'from' and 'to' are both '{places[start]}'. They must be different places.")
    return start, end
