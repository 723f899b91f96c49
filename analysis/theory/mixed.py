"""Expected payoffs when every other player draws independently from their role's mixture."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from analysis.arrays import Floats
from analysis.games import Congestion, Game, HumanSellerLemons, Lemons, MinimumEffort
from analysis.games.crowds import all_crowds, count_crowds
from analysis.games.lemons import SELLER, VALUES
from analysis.theory.limits import TooLarge

Profile = tuple[Floats, ...]
# From each role's mixtures, [..., K], to one role's payoff from each action, [..., K].
Expectation = Callable[[Sequence[Floats]], Floats]

_MOST_TERMS = 2_000_000


def payoffs_against(game: Game, mixtures: Sequence[Floats]) -> list[Floats]:
    """For each role, [..., K]. Leading axes of the mixtures hold separate profiles."""
    return [expectation(mixtures) for expectation in _expectations(game)]


def largest_gain(game: Game, profile: Profile) -> float:
    """The most that any player could gain by leaving the profile, which is 0 at a Nash equilibrium."""
    pairs = zip(payoffs_against(game, profile), profile, strict=True)
    return max(float(payoffs.max() - payoffs @ mixture) for payoffs, mixture in pairs)


def with_honest_seller(game: HumanSellerLemons) -> tuple[Lemons, Floats]:
    """The game left to the buyer when the seller plays their dominant strategy, and the share of each ask."""
    asks = np.bincount(game.informed_action(SELLER, VALUES[:, None]), minlength=game.sizes[SELLER])
    return Lemons(game.title, game.premium), asks / asks.sum()


@lru_cache(maxsize=4)
def _expectations(game: Game) -> list[Expectation]:
    roles = range(len(game.roles))
    if isinstance(game, Congestion):
        return [_by_mean_loads(game, role) for role in roles]
    if isinstance(game, MinimumEffort):
        return [_by_minimum(game)]
    rows = sum(count_crowds(game.other_roles(role), game.sizes) for role in roles)
    if rows * max(sum(game.sizes), game.players) > _MOST_TERMS:
        raise TooLarge(game, "work out the payoffs of mixed play")
    return [_by_crowds(game, role) for role in roles]


def _by_crowds(game: Game, role: int) -> Expectation:
    crowds = all_crowds(game.other_roles(role), game.sizes)
    table = game.expected_payoffs(role, crowds.moves)
    return lambda mixtures: crowds.chances(mixtures) @ table


def _by_mean_loads(game: Congestion, role: int) -> Expectation:
    def expectation(mixtures: Sequence[Floats]) -> Floats:
        rivals = np.bincount(game.other_roles(role), minlength=len(game.roles))
        loads = sum(n * mixture @ uses for n, mixture, uses in zip(rivals, mixtures, game.uses, strict=True))
        return game.reward - game.delays(np.asarray(loads) + 1) @ game.uses[role].T

    return expectation


def _by_minimum(game: MinimumEffort) -> Expectation:
    def expectation(mixtures: Sequence[Floats]) -> Floats:
        at_least = mixtures[0][..., ::-1].cumsum(axis=-1)[..., ::-1] ** (game.players - 1)
        return -np.diff(at_least, append=0) @ game.table

    return expectation
