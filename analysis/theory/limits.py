"""Refusing a game that would take too long, before any work is done."""

from analysis.errors import InputError
from analysis.games import Game

# Payoffs closer than this share of the payoff range count as equal.
TOLERANCE = 1e-9


class TooLarge(InputError):
    """The game is valid, but past the limit of one calculation."""

    def __init__(self, game: Game, task: str) -> None:
        super().__init__(
            f"'{game.title}', with {game.players} players and up to {max(game.sizes)} actions each, is too "
            f"large to {task}. Use fewer players or actions."
        )


def payoff_range(game: Game) -> float:
    """The widest gap between two payoffs of one role, or 1 if payoffs never differ."""
    bounds = map(game.payoff_bounds, range(len(game.roles)))
    return max(highest - lowest for lowest, highest in bounds) or 1.0
