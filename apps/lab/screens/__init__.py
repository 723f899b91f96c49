"""What participants are told: rules, payoff table and quiz, all made from the game and the design.

Everything here is plain text and numbers. The pages' scripts put it on the screen as text, never as markup.
"""

from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from analysis.simulation.design import Design
from apps.lab.screens.auction import AuctionScreen
from apps.lab.screens.congestion import CongestionScreen
from apps.lab.screens.hotelling import HotellingScreen
from apps.lab.screens.lemons import LemonsScreen, human_seller_screen
from apps.lab.screens.matrix import MatrixScreen
from apps.lab.screens.minimum_effort import MinimumEffortScreen
from apps.lab.screens.questions import Question
from apps.lab.screens.screen import Screen
from apps.lab.screens.terms import Options, matching_question, terms

__all__ = ["Options", "Question", "describe", "quiz"]

_SCREENS: dict[str, Callable[[Any, int], Screen[Any]]] = {
    "matrix": MatrixScreen,
    "minimum_effort": MinimumEffortScreen,
    "lemons": LemonsScreen,
    "lemons_human_seller": human_seller_screen,
    "congestion": CongestionScreen,
    "hotelling": HotellingScreen,
    "auction": AuctionScreen,
}


@lru_cache(maxsize=256)
def describe(design: Design, options: Options, role: int | None = 0) -> dict[str, Any]:
    """All that the pages need for a role, and nothing that it may not know. Callers mustn't change it.

    Before roles are dealt (`role` is None) it holds the session's terms alone.
    """
    screen = _SCREENS[design.game.kind](design.game, role or 0)
    shared = {
        "title": design.game.title,
        "rounds": design.rounds,
        "blocks": design.blocks,
        "players": design.game.players,
        "new_partners": design.matching == "partners" and design.game.players > 1,
        "feedback": design.feedback,
        "options": asdict(options),
        "terms": terms(design, options, screen.feedback(design.feedback) if role is not None else ""),
    }
    if role is None:
        return shared
    return shared | {
        "family": design.game.kind,
        "theme": screen.theme(),
        "role": screen.role_name(),
        "prompt": screen.prompt(),
        "actions": screen.actions(role),
        "rules": screen.rules(),
        "table": screen.table(),
        "board": screen.board(),
    }


@lru_cache(maxsize=256)
def quiz(design: Design, role: int = 0) -> tuple[Question, ...]:
    """Questions on the role's payoffs and on the matching. A design always gives the same ones."""
    questions = _SCREENS[design.game.kind](design.game, role).questions()
    return (*questions, *matching_question(design))
