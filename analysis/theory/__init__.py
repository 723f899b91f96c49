"""Equilibria, the price of anarchy, and no-regret measures of observed play.

A *mixture* is a probability for each of a role's actions, and a *profile* has one mixture for each role.
Functions raise InputError on a game that is too large for them.
"""

import lazy_loader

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
    "qre": ["logit_qre"],
    "rationalizable": ["rationalizable_sets"],
    "regret": ["cce_gap", "regret_bound", "regret_paths", "regrets"],
    "smoothness": ["best_smoothness", "cost_against_bound"],
    "solver": ["solve"],
}
__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs=_MODULES)
