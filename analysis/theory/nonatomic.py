"""Non-atomic traffic: each trip's drivers are a flow that can split in any proportion.

The optimum minimises the total time, Σ x·(fixed + per_driver·x) over the roads' loads x. The equilibrium
minimises Beckmann's potential, which is the same sum with `per_driver` halved.
"""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.games import Congestion, Game
from analysis.games import spec as keys
from analysis.theory.limits import TooLarge

_MOST_ROUTES = 300


class Flow(NamedTuple):
    total_time: float
    routes: list[Floats]  # for each trip, the drivers on each route; other splits may give the same times
    loads: Floats  # [roads]


class Flows(NamedTuple):
    equilibrium: Flow
    optimum: Flow

    @property
    def price_of_anarchy(self) -> float | None:
        return self.equilibrium.total_time / self.optimum.total_time if self.optimum.total_time else None


def nonatomic_flows(game: Game, traffic: float = 1) -> Flows:
    """The equilibrium and the optimum, with every trip's drivers multiplied by `traffic`."""
    if not isinstance(game, Congestion):
        raise InputError(f"Non-atomic traffic needs a network, and '{game.title}' isn't a congestion game.")
    if sum(game.sizes) > _MOST_ROUTES:
        raise TooLarge(game, "find its non-atomic flows")
    demand = keys.positive(traffic, "traffic") * np.bincount(game.seats).astype(float)
    return Flows(_minimise(game, demand, game.per_driver / 2), _minimise(game, demand, game.per_driver))


def _minimise(game: Congestion, demand: Floats, slopes: Floats) -> Flow:
    from scipy.optimize import LinearConstraint, minimize

    trips = np.repeat(np.eye(len(demand)), game.sizes, axis=1)
    loading = np.vstack(game.uses) * (demand @ trips)[:, None]
    even = 1 / (game.sizes @ trips)

    def objective(shares: Floats, scale: float) -> tuple[float, Floats]:
        loads = shares @ loading
        return loads @ (game.fixed + slopes * loads) / scale, loading @ (
            game.fixed + 2 * slopes * loads
        ) / scale

    shares = even
    # One very slow road makes the first scale far too coarse, so the search is repeated from its result.
    for _ in range(3):
        scale = max(objective(shares, 1)[0], 1e-9 * objective(even, 1)[0]) or 1
        shares = minimize(
            objective,
            shares,
            args=(scale,),
            jac=True,
            method="SLSQP",
            bounds=[(0, 1)] * len(even),
            constraints=LinearConstraint(trips, 1, 1),
            options={"ftol": 1e-16, "maxiter": 500},
        ).x
    shares = shares.round(9).clip(0)
    loads = shares @ loading
    routes = np.split(shares * (demand @ trips), np.cumsum(game.sizes)[:-1])
    return Flow(float(loads @ game.delays(loads)), routes, loads)
