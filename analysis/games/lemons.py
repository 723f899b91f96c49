"""The additive lemons game against computer sellers (Fudenberg and Peysakhovich).

A seller's value v is drawn from 0, 0.1, …, 10. The buyer bids a whole number from 0 to 10, buys if the bid
exceeds v, and then earns v + k − bid. With several sellers the one bid meets each, and the round pays the
mean profit.
"""

from typing import Any, Self

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.games import spec as keys
from analysis.games.game import Game

HIGHEST_VALUE = 10
BIDS = np.arange(HIGHEST_VALUE + 1.0)
VALUES = np.arange(10 * HIGHEST_VALUE + 1) / 10


class Lemons(Game):
    """`premium` is k: how much more the item is worth to the buyer. Chance draws the sellers' values."""

    kind = "lemons"

    def __init__(self, title: str, premium: float, sellers: int) -> None:
        self.title, self.premium, self.sellers = title, premium, sellers
        self.roles, self.seats, self.draws = ("buyer",), (0,), sellers
        self.actions = (tuple(str(int(bid)) for bid in BIDS),)

    @classmethod
    def from_spec(cls, spec: dict[str, Any]) -> Self:
        keys.allow_keys(spec, ["premium", "sellers"])
        return cls(
            str(spec.get("title", "Buyer and seller")),
            keys.number(keys.required(spec, "premium"), "premium"),
            keys.whole(spec.get("sellers", 1), "sellers", 1, 20),
        )

    def spec(self) -> dict[str, Any]:
        return {"title": self.title, "premium": self.premium, "sellers": self.sellers}

    def profits(self, values: Floats) -> Floats:
        """[N, K]: each bid's profit against one seller."""
        return np.where(values[:, None] < BIDS, values[:, None] + self.premium - BIDS, 0.0)

    def payoffs(self, role: int, others: Ints, chance: Floats) -> Floats:
        total = np.zeros((len(chance), len(BIDS)))
        for values in chance.T:
            total += self.profits(values)
        # Tenths aren't exact in binary, and 2.3 + 3 − 5 should be stored as 0.3.
        return np.round(total / self.sellers, 10)

    def outcomes(self, role: int) -> int:
        return len(BIDS)

    def outcome(self, role: int, others: Ints, chance: Floats) -> Ints:
        return chance.mean(axis=1).astype(np.int64)

    def draw(self, rng: np.random.Generator, matches: int) -> Floats:
        return VALUES[rng.integers(0, len(VALUES), (matches, 1, self.sellers))]

    def possible_chance(self, chance: Floats) -> Bools:
        return np.asarray(((chance >= 0) & (chance <= HIGHEST_VALUE)).all(axis=1))

    def reveals(self, role: int, action: Ints, others: Ints, chance: Floats, feedback: str) -> Bools:
        # A buyer always finds out the value of what they bought.
        return (chance.max(axis=1) < BIDS[action]) | (feedback != "own")

    def known(self, role: int, action: Ints, others: Ints, chance: Floats, feedback: str) -> Bools:
        # Where a bid bought nothing, every lower bid would have bought nothing too.
        refused = chance.min(axis=1) >= BIDS[action]
        lower = np.arange(len(BIDS)) <= action[:, None]
        return super().known(role, action, others, chance, feedback) | (refused[:, None] & lower)

    def random_play(self, role: int) -> tuple[Ints, Floats, Floats]:
        if self.sellers > 1:
            return super().random_play(role)
        return np.empty((len(VALUES), 0), dtype=int), VALUES[:, None], np.full(len(VALUES), 1 / len(VALUES))

    def payoff_bounds(self, role: int) -> tuple[float, float]:
        profits = np.round(self.profits(VALUES), 10)
        return float(profits.min()), float(profits.max())
