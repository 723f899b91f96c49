"""Counting players by action.

Payoffs depend on how many players of each role take each action, and not on who they are. So one row of
counts stands for many profiles, and 18 drivers on two routes make 19 rows in place of 262,144.
"""

import math
from collections.abc import Sequence
from itertools import chain, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints


class Crowds(NamedTuple):
    """M ways for some players to act, up to the order of the players within a role."""

    moves: Ints  # [M, players], ascending within each role
    counts: Floats  # [the actions of each role in turn, M]
    log_orders: Floats  # [M], the logarithm of how many profiles the row stands for

    def chances(self, mixtures: Sequence[Floats]) -> Floats:
        """[..., M]: each row's probability when players draw independently from their roles' mixtures."""
        logs = np.log(np.maximum(np.concatenate(mixtures, axis=-1), np.finfo(float).tiny)) @ self.counts
        logs += self.log_orders
        # Numbers near underflow are many times slower to work with.
        return np.asarray(np.exp(np.maximum(logs, -300, out=logs), out=logs))


def tally(moves: Ints, actions: int) -> Ints:
    """From moves [N, players] to how many took each action, [N, actions]."""
    cells = moves + actions * np.arange(len(moves))[:, None]
    return np.bincount(cells.ravel(), minlength=len(moves) * actions).reshape(len(moves), actions)


def count_crowds(seats: Sequence[int], actions: Sequence[int]) -> int:
    """How many rows `all_crowds` would give."""
    return math.prod(math.comb(seats.count(role) + size - 1, size - 1) for role, size in enumerate(actions))


def all_crowds(seats: Sequence[int], actions: Sequence[int]) -> Crowds:
    """`seats` are the players' roles in ascending order, and `actions` each role's number of actions."""
    parts = [_sorted_moves(seats.count(role), size) for role, size in enumerate(actions)]
    total, repeats = math.prod(map(len, parts)), 1
    log_factorials = np.concatenate([[0], np.log(np.arange(1, len(seats) + 1)).cumsum()])
    moves, counts, log_orders = [], [], np.zeros(total)
    for part, size in zip(parts, actions, strict=True):
        repeats *= len(part)
        rows = np.arange(total) // (total // repeats) % len(part)
        own = tally(part, size)
        moves.append(part[rows])
        counts.append(own[rows].T)
        log_orders += (log_factorials[part.shape[1]] - log_factorials[own].sum(axis=1))[rows]
    return Crowds(np.hstack(moves), np.vstack(counts).astype(float, order="C"), log_orders)


def _sorted_moves(players: int, actions: int) -> Ints:
    rows = chain.from_iterable(combinations_with_replacement(range(actions), players))
    return np.fromiter(rows, dtype=np.int64).reshape(math.comb(players + actions - 1, players), players)
