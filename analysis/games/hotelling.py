"""Hotelling's game on a graph.

Each player puts a stand in a place. The people of every place go to the nearest stand by road, and split
evenly among stands that are equally near. The payoff is the number of customers.
"""

from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.games import places as maps
from analysis.games import spec as keys
from analysis.games.game import Game

MOST_ROADS = 200
MOST_STANDS = 50
_MOST_TABULATED = 5_000


class Street(NamedTuple):
    start: int
    end: int
    length: float


class Hotelling(Game):
    """The actions are the places. Roads run both ways."""

    kind = "hotelling"

    def __init__(
        self,
        title: str,
        players: int,
        places: tuple[str, ...],
        points: tuple[maps.Point, ...] | None,
        people: tuple[float, ...],
        roads: tuple[Street, ...],
    ) -> None:
        self.title, self.places, self.points, self.people, self.roads = title, places, points, people, roads
        self.roles, self.seats, self.actions = ("vendor",), (0,) * players, (places,)
        self.positions = maps.positions(len(places), points)
        self.distances = _shortest_distances(places, roads)

    @classmethod
    def from_spec(cls, spec: dict[str, Any]) -> Self:
        keys.allow_keys(spec, ["players", "places", "roads"])
        listed = keys.tables(spec, "places", ["name", "people", "at"], 2, maps.MOST_PLACES)
        places = keys.names([keys.required(place, "name") for place in listed], "places")
        people = tuple(keys.not_negative(keys.required(place, "people"), "people") for place in listed)
        roads = tuple(
            Street(*maps.ends(road, places), keys.positive(road.get("length", 1), "length"))
            for road in keys.tables(spec, "roads", ["from", "to", "length"], 1, MOST_ROADS)
        )
        players = keys.whole(keys.required(spec, "players"), "players", 2, MOST_STANDS)
        keys.positive(sum(people), "people, in all")
        return cls(keys.title(spec, "Hotelling"), players, places, maps.read_points(listed), people, roads)

    def spec(self) -> dict[str, Any]:
        places = zip(maps.place_specs(self.places, self.points), self.people, strict=True)
        return {
            "title": self.title,
            "players": self.players,
            "places": [place | {"people": people} for place, people in places],
            "roads": [
                {"from": self.places[start], "to": self.places[end], "length": length}
                for start, end, length in self.roads
            ],
        }

    @property
    def guarantee(self) -> float:
        """N/(2(k − 1)): the least that a player with no regret gets on average."""
        return sum(self.people) / (2 * (self.players - 1))

    def payoffs(self, role: int, others: Ints, chance: Floats) -> Floats:
        if self._table is None:
            return self._customers(others)
        return self._table.take(others @ len(self.places) ** np.arange(self.players - 2, -1, -1), axis=0)

    def outcomes(self, role: int) -> int:
        return len(self.places)

    def outcome(self, role: int, others: Ints, chance: Floats) -> Ints:
        return self.payoffs(role, others, chance).argmax(axis=1)

    def payoff_bounds(self, role: int) -> tuple[float, float]:
        if self.random_play_is_exact(role):
            return super().payoff_bounds(role)
        # Hemming a stand in as tightly as possible is a facility location problem, so this is only a bound.
        together = np.repeat(np.arange(len(self.places))[:, None], self.players - 1, axis=1)
        return min(self.people) / self.players, float(self._customers(together).max())

    @cached_property
    def _table(self) -> Floats | None:
        """The payoffs against every profile of the others, if there are few."""
        shape = (len(self.places),) * (self.players - 1)
        if shape[0] ** len(shape) > _MOST_TABULATED:
            return None
        return self._customers(np.indices(shape).reshape(len(shape), -1).T)

    def _customers(self, others: Ints) -> Floats:
        customers = np.zeros((len(others), len(self.places)))
        for people, distances in zip(self.people, self.distances, strict=True):
            to_rivals = distances[others]
            nearest = to_rivals.min(axis=1, keepdims=True)
            rivals = (to_rivals == nearest).sum(axis=1, keepdims=True)
            customers += people * ((distances < nearest) + (distances == nearest) / (rivals + 1))
        return keys.tidy(customers)


def _shortest_distances(places: tuple[str, ...], roads: tuple[Street, ...]) -> Floats:
    distances = np.where(np.eye(len(places)), 0, np.inf)
    for start, end, length in roads:
        distances[start, end] = distances[end, start] = min(length, distances[start, end])
    for via in range(len(places)):
        distances = np.minimum(distances, distances[:, [via]] + distances[via])
    if np.isinf(distances).any():
        raise InputError(f"No road leads from '{places[0]}' to '{places[distances[0].argmax()]}'. Add one.")
    # Lengths 0.1 + 0.2 and 0.3 must tie.
    return keys.tidy(distances)
