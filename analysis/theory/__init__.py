"""Equilibria, the price of anarchy, and no-regret measures of observed play.

A *mixture* is a probability for each of a role's actions, and a *profile* has one mixture for each role.
Functions raise InputError on a game that is too large for them.
"""

from importlib import import_module
from typing import Any

# Each name loads on first use: the bots need equilibria, but neither SciPy nor pandas.
_MODULES = {
    "anarchy": ["price_of_anarchy"],
    "bimatrix": ["nash_equilibria", "zero_sum_value"],
    "correlated": ["correlated_equilibria", "distance_from_cce"],
    "joint": ["match_scores"],
    "lemons": ["lemons_benchmarks", "seller_markups"],
    "nash": ["equilibrium_mixtures", "pure_equilibria"],
    "nonatomic": ["nonatomic_flows"],
    "observed": ["measure_play"],
    "profiles": ["best_total_payoff"],
    "qre": ["logit_qre"],
    "rationalizable": ["rationalizable_sets"],
    "regret": ["cce_gap", "regret_bound", "regret_paths", "regrets"],
    "smoothness": ["best_smoothness", "cost_against_bound"],
    "solver": ["solve"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
