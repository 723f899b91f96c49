"""Games: one definition feeds the screens, the payoffs, the bots and the likelihood."""

from analysis.games.catalogue import builtin_names, game_from_spec, game_to_text, get_game
from analysis.games.game import FEEDBACKS, Game, Observation, Stakes

__all__ = [
    "FEEDBACKS",
    "Game",
    "Observation",
    "Stakes",
    "builtin_names",
    "game_from_spec",
    "game_to_text",
    "get_game",
]
