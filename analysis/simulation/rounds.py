"""The rule that resolves a round, for the lab and for simulation."""

from functools import cache

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.games import Game


def others_of(moves: Ints) -> Ints:
    """From each seat's move, [..., players], to each seat's `others`, [..., players, players − 1]."""
    return moves[..., _other_seats(moves.shape[-1])]


def resolve(game: Game, moves: Ints, chance: Floats) -> Floats:
    """[matches, players]: each seat's points, given moves [matches, players] and `game.draw`'s chance."""
    others, points = others_of(moves), np.empty(moves.shape)
    for role in range(len(game.roles)):
        seats = role_seats(game, role)
        own = moves[:, seats]
        rows = own.size
        points[:, seats] = game.earned(
            role,
            own.reshape(rows),
            others[:, seats].reshape(rows, game.players - 1),
            chance[:, seats].reshape(rows, game.draws),
        ).reshape(own.shape)
    return points


def role_seats(game: Game, role: int) -> slice:
    first = game.seats.index(role)
    return slice(first, first + game.seats.count(role))


@cache
def _other_seats(players: int) -> Ints:
    columns = np.arange(players - 1)
    return columns + (columns >= np.arange(players)[:, None])
