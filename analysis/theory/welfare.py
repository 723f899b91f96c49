"""What the price of anarchy measures: the *score* of a match.

In route choice it is the total travel time, and less is better. Otherwise it is welfare: the total payoff,
and in an auction the seller's revenue too.
"""

import numpy as np

from analysis.arrays import Floats
from analysis.games import Auction, Congestion, Game
from analysis.theory.profiles import Profiles


def score_name(game: Game) -> str:
    return {Congestion: "total time", Auction: "welfare"}.get(type(game), "total payoff")


def score_sign(game: Game) -> int:
    """1 where a higher score is better, and −1 where it is a cost."""
    return -1 if isinstance(game, Congestion) else 1


def score_from_payoffs(game: Game, total_payoff: Floats) -> Floats:
    """The score, leaving out an auction's revenue."""
    return game.players * game.reward - total_payoff if isinstance(game, Congestion) else total_payoff


def scores(game: Game, profiles: Profiles) -> Floats:
    """[M]"""
    score = score_from_payoffs(game, profiles.total_payoff)
    if isinstance(game, Auction):
        for seat, bids in enumerate(profiles.moves.T):
            costs = game.units_and_costs(np.delete(profiles.moves, seat, axis=1))[1]
            score = score + costs[np.arange(len(bids)), bids]
    return score
