"""Multiplicative weights: A_j += π_j, and logit choice. It is Hedge with α = exp(−λ)."""

from analysis.arrays import Bools, Floats
from analysis.models.model import Model, Setting, Values
from analysis.models.parameter import SENSITIVITY


def update(
    state: Floats, parameters: Values, game: Setting, chosen: int, payoffs: Floats, known: Bools, outcome: int
) -> None:
    for action in range(game.actions):
        # Taking off a constant changes no probability, and keeps the digits that matter.
        state[action] += payoffs[action] - game.lowest


MULTIPLICATIVE_WEIGHTS = Model(
    "multiplicative_weights",
    (SENSITIVITY.around(0.5, 0.1),),
    update,
    description="favours what would have paid most over all rounds so far",
    equation="A_j ← A_j + π_j; p_j ∝ exp(λ·A_j)",
)
