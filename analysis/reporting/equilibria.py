"""The equilibria that a report holds play against."""

from typing import NamedTuple

import numpy as np

from analysis import theory
from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.games import Auction, Congestion, Game, HumanSellerLemons
from analysis.games.lemons import BUYER, SELLER, VALUES
from analysis.simulation.rounds import resolve
from analysis.theory.mixed import payoffs_against


class Equilibrium(NamedTuple):
    shares: tuple[Floats, ...]  # of each role's actions
    payoffs: Floats  # the mean of each role


def equilibria_of(game: Game) -> list[Equilibrium]:
    """The list is empty for a game that is too large to solve."""
    try:
        found = _pure(game) if isinstance(game, Congestion | Auction) else []
        found = found or [Equilibrium(one, _payoffs(game, one)) for one in theory.equilibrium_mixtures(game)]
    except InputError:
        return []
    return _nearest_to_values(game, found) if isinstance(game, Auction) else found


def _payoffs(game: Game, shares: tuple[Floats, ...]) -> Floats:
    if isinstance(game, HumanSellerLemons):
        bid, chance = np.full((len(VALUES), 1), shares[BUYER].argmax()), VALUES[:, None]
        moves = np.column_stack([bid, game.informed_action(SELLER, chance)])
        return resolve(game, moves, np.repeat(chance[:, None], 2, axis=1)).mean(axis=0)
    return np.array(
        [own @ mixture for own, mixture in zip(payoffs_against(game, shares), shares, strict=True)]
    )


def _pure(game: Game) -> list[Equilibrium]:
    """These let drivers on one trip split between routes, which no common mixture describes."""
    moves, seats = theory.pure_equilibria(game), np.array(game.seats)
    if not len(moves):
        return []
    members = [seats == role for role in range(len(game.roles))]
    return [
        Equilibrium(
            tuple(np.eye(size)[row[own]].mean(axis=0) for own, size in zip(members, game.sizes, strict=True)),
            np.array([points[own].mean() for own in members]),
        )
        for row, points in zip(moves, resolve(game, moves, np.empty((*moves.shape, 0))), strict=True)
    ]


def _nearest_to_values(game: Auction, found: list[Equilibrium]) -> list[Equilibrium]:
    """Of an auction's many, the usual one has bids as near to values as they can be without passing them."""

    def distance(equilibrium: Equilibrium) -> tuple[bool, float]:
        shading = np.array(game.values) - np.array(equilibrium.shares) @ game.bids
        return bool(shading.min() < -1e-9), float(np.abs(shading).sum())

    return sorted(found, key=distance)[:1]
