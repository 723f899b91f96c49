"""The moves that no person made: computer players, stand-ins and practice opponents."""

import logging
from collections.abc import Sequence

import numpy as np

from apps.lab.engine.state import SPARRING, Cohort, stream
from bots.players import ComputerPlayer, make_player

logger = logging.getLogger(__name__)


class Computers:
    """One cohort's computer players. Each learns from its seat's rounds so far, whoever played them."""

    def __init__(self, cohort: Cohort) -> None:
        self._cohort, self._plan, self._game = cohort, cohort.plan, cohort.design.game
        self._has_model = self._plan.computers
        self._players: dict[int, ComputerPlayer] = {}
        self._seen: dict[int, int] = {}  # how many of the cohort's matches each has looked at

    def move(self, member: int, role: int, chance: Sequence[float], rng: np.random.Generator) -> int:
        if role not in self._game.learning_roles:
            return self._player(member, role).choose(rng, chance)
        if self._cohort.turn >= self._plan.practice_rounds and self._has_model:
            try:
                player = self._player(member, role)
                self._catch_up(player, member)
                return range(self._game.sizes[role])[player.choose(rng)]
            except Exception:
                # The model may be a user's own file. No fault in it may stop a session.
                logger.exception(
                    "The computers' model failed, so cohort %d gets random moves.", self._cohort.number
                )
                self._has_model = False
        return int(rng.integers(self._game.sizes[role]))

    def _player(self, member: int, role: int) -> ComputerPlayer:
        if member not in self._players:
            rng = stream(self._plan, "computers", self._cohort.number, member - SPARRING)
            self._players[member] = make_player(self._plan.computer, self._game, role, rng)
        return self._players[member]

    def _catch_up(self, player: ComputerPlayer, member: int) -> None:
        design, matches = self._cohort.design, self._cohort.matches
        for match in matches[self._seen.get(member, 0) :]:
            for seat, move in enumerate(match.moves):
                if move.member != member:
                    continue
                block, round_number = self._plan.block_and_round(design, match.turn)
                if round_number == design.rounds or not block:
                    player.reset()
                else:
                    player.learn(move.action, match.others(seat), move.chance, "actions")
        self._seen[member] = len(matches)
