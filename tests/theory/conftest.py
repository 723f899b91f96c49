import numpy as np
import pandas as pd
import pytest

from analysis import get_game, load


@pytest.fixture(scope="session")
def bimatrix():
    """A game from the row player's and the column player's tables, both [row, column]."""

    def make(first, second):
        actions = [[f"a{index}" for index in range(size)] for size in np.shape(first)]
        payoffs = np.stack([first, second], axis=2).tolist()
        return get_game({"roles": ["row", "column"], "actions": actions, "payoffs": payoffs})

    return make


@pytest.fixture(scope="session")
def variant():
    def make(name, **changes):
        game = get_game(name)
        return get_game({"kind": game.kind, **game.spec(), **changes})

    return make


@pytest.fixture(scope="session")
def recorded():
    """One match's play, from each round's list of every seat's action."""

    def make(game, rounds):
        game = get_game(game)
        rows = [
            (seat, number, game.roles[role], moves[seat], "|".join([*moves[:seat], *moves[seat + 1 :]]))
            for number, moves in enumerate(rounds, 1)
            for seat, role in enumerate(game.seats)
        ]
        return load(pd.DataFrame(rows, columns=["subject", "round", "role", "action", "others"]), game).plays[
            0
        ]

    return make


@pytest.fixture(scope="session")
def random_network():
    """Three or four drivers, with trips of their own, on a two-way triangle with random affine delays."""

    def make(seed):
        rng = np.random.default_rng(seed)
        pairs = ["uv", "vu", "uw", "wu", "vw", "wv"]
        roads = [
            {
                "from": a,
                "to": b,
                "fixed": int(rng.choice([0, 0, 1, 3])),
                "per_driver": int(rng.integers(1, 4)),
            }
            for a, b in pairs
        ]
        for free in rng.choice(6, 2):
            roads[free]["per_driver"] = 0
        trips = [
            {"from": a, "to": b, "drivers": int(drivers)}
            for (a, b), drivers in zip(
                rng.permutation(pairs), [[2, 1, 1], [1] * 4, [2, 1]][seed % 3], strict=False
            )
        ]
        return get_game({"kind": "congestion", "roads": roads, "trips": trips})

    return make
