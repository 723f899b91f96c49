"""Computer players: any learning model, a fixed mix, or a script."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from analysis.errors import InputError, unknown
from analysis.games import Game


class ComputerPlayer(ABC):
    """One seat's way to choose. Its state follows from the rounds that it was shown, so it can be rebuilt."""

    @abstractmethod
    def choose(self, rng: np.random.Generator, private: Sequence[float] | None = None) -> int:
        """`private` holds chance's draws, for a role that sees them first."""

    def learn(self, action: int, others: Sequence[int], chance: Sequence[float], feedback: str) -> None:
        return

    def reset(self) -> None:
        """Start a new block."""
        return


class Script(ComputerPlayer):
    """Plays its actions in order, over and over, from the first in each block."""

    def __init__(self, actions: Sequence[int]) -> None:
        self._actions, self._played = actions, 0

    def choose(self, rng: np.random.Generator, private: Sequence[float] | None = None) -> int:
        return self._actions[self._played % len(self._actions)]

    def learn(self, action: int, others: Sequence[int], chance: Sequence[float], feedback: str) -> None:
        self._played += 1

    def reset(self) -> None:
        self._played = 0


class Informed(ComputerPlayer):
    """Plays a role that sees chance's draws before it moves, as the game prescribes."""

    def __init__(self, game: Game, role: int) -> None:
        self._game, self._role = game, role

    def choose(self, rng: np.random.Generator, private: Sequence[float] | None = None) -> int:
        return int(self._game.informed_action(self._role, np.array([private], dtype=float))[0])


class Learning(ComputerPlayer):
    """Follows a model, with the update rule that fitting and simulation use."""

    def __init__(self, model: str, game: Game, role: int, rng: np.random.Generator) -> None:
        from analysis.models import Learner

        self._learner = Learner(model, game, role, rng)

    def choose(self, rng: np.random.Generator, private: Sequence[float] | None = None) -> int:
        cumulative = np.cumsum(self._learner.probabilities())
        return int(np.searchsorted(cumulative, rng.random() * cumulative[-1], side="right"))

    def learn(self, action: int, others: Sequence[int], chance: Sequence[float], feedback: str) -> None:
        self._learner.learn(action, others, chance, feedback)

    def reset(self) -> None:
        self._learner.reset()


def make_player(text: str, game: Game, role: int, rng: np.random.Generator) -> ComputerPlayer:
    """From `ewa:sensitivity=0.5`, `fixed_mix:rock=2,paper=1` or `script:rock,rock,paper`.

    `rng` draws the parameters of a model that has a spread over people.
    """
    if role not in game.learning_roles:
        return Informed(game, role)
    kind, _, steps = text.partition(":")
    if kind.strip().casefold() != "script":
        return Learning(text, game, role, rng)
    indices = {name.casefold(): index for index, name in enumerate(game.actions[role])}
    names = [name.strip() for name in steps.split(",")]
    for name in names:
        if name.casefold() not in indices:
            raise InputError(f"In the script: {unknown('action', name, game.actions[role])}")
    return Script([indices[name.casefold()] for name in names])
