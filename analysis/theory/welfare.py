"""What the price of anarchy measures: the *score* of a match.

In route choice it is the total travel time, and less is better. Otherwise it is welfare: the total payoff,
and in an auction the seller's revenue too.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.games import Auction, Congestion, Game
from analysis.theory.profiles import Profiles, profiles_of

if TYPE_CHECKING:
    from analysis.data.play import Play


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


def joint_play(play: Play) -> tuple[Profiles, Ints]:
    """The profiles that were played, and which of them each complete row belongs to."""
    game, rows = play.game, play.complete
    seats = np.array([(role, *game.other_roles(role)) for role in range(len(game.roles))], dtype=np.int16)
    firsts = np.cumsum([0, *game.sizes], dtype=np.int16)
    # Numbering the actions of all roles in one series lets one sort order both the roles and their actions.
    numbered = np.column_stack([play.action[rows], play.others[rows]]) + firsts[seats][play.role[rows]]
    numbered = np.sort(numbered.astype(np.int16), axis=1)
    keys = numbered.view(np.dtype((np.void, 2 * game.players))).ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return profiles_of(game, numbered[first].astype(np.int64) - firsts[list(game.seats)]), which


def match_scores(play: Play) -> Floats:
    """[N]: the score of the match that each row was part of. NaN where the row is incomplete."""
    played, which = joint_play(play)
    by_row = np.full(len(play), np.nan)
    by_row[play.complete] = scores(play.game, played)[which]
    return by_row
