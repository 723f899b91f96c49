"""Whole sessions played by models, with all cohorts advancing together in arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.errors import InputError
from analysis.games import Game
from analysis.models import ModelSource, parse_model
from analysis.models.binding import Binding, visible_payoffs
from analysis.models.compiling import compiled
from analysis.models.model import no_probabilities
from analysis.simulation.design import Design
from analysis.simulation.rounds import others_of
from analysis.simulation.schedule import member_roles, schedule

MOST_CELLS = 200_000_000


@dataclass(frozen=True)
class Sessions:
    """T = blocks × rounds, and n people. Person i is in cohort i // cohort size."""

    design: Design
    role: Ints  # [n]
    move: Ints  # [T, n], the stand-in move after a timeout
    others: Ints  # [T, n, players − 1]
    chance: Floats  # [T, n, draws]
    timed_out: Bools  # [T, n]
    parameters: dict[int, dict[str, Floats]]  # for each learning role, its people's values by name


def play_sessions(
    design: Design,
    models: ModelSource | Sequence[ModelSource],
    cohorts: int,
    rng: np.random.Generator,
    timeouts: float = 0.0,
) -> Sessions:
    """`models` is one for all, or one for each role. `timeouts` is the chance of missing each round.

    The draws from `rng` don't depend on the parameters' values, so one seed gives common random numbers.
    """
    game, size, total = design.game, design.cohort_size, design.blocks * design.rounds
    people = cohorts * size
    if total * people * (game.players + game.draws) > MOST_CELLS:
        raise InputError(f"{people:,} players × {total:,} rounds is too large to simulate. Ask for fewer.")
    if not 0 <= timeouts < 1:
        raise InputError(f"The chance of a timeout must be from 0 to below 1, not {timeouts:g}.")
    role = np.tile(member_roles(design), cohorts)
    crowds = [
        _Crowd(binding, index, np.flatnonzero(role == index), rng)
        for index, binding in _bindings(models, game).items()
    ]
    informed = [index for index in range(len(game.roles)) if index not in game.learning_roles]
    seatings = schedule(design, rng, cohorts)
    first_members = np.arange(0, people, size)[:, None, None]
    move = np.empty((total, people), dtype=np.int16)
    others = np.empty((total, people, game.players - 1), dtype=np.int16)
    chance = np.empty((total, people, game.draws))
    timed_out = rng.random((total, people)) < timeouts if timeouts else np.zeros((total, people), dtype=bool)

    for now in range(total):
        fresh = now % design.rounds == 0
        if fresh or design.matching != "partners":
            seating = (seatings[now] + first_members).reshape(-1, game.players)
            met = np.empty((people, game.players - 1), dtype=np.intp)
            met[seating] = others_of(seating)
        if game.draws:
            chance[now, seating] = game.draw(rng, len(seating))
        for crowd in crowds:
            move[now, crowd.people] = crowd.choose(fresh, rng)
        for index in informed:
            move[now, role == index] = game.informed_action(index, chance[now, role == index])
        if timeouts:
            missed = timed_out[now]
            move[now, missed] = rng.integers(np.array([len(own) for own in game.actions])[role[missed]])
        others[now] = move[now].take(met)
        for crowd in crowds:
            own = crowd.people
            crowd.observe(others[now, own], chance[now, own], timed_out[now, own], design.feedback)
    return Sessions(design, role, move, others, chance, timed_out, {c.role: c.parameters for c in crowds})


def _bindings(models: ModelSource | Sequence[ModelSource], game: Game) -> dict[int, Binding]:
    listed = list(models) if isinstance(models, Sequence) and not isinstance(models, str) else [models]
    roles = game.learning_roles
    if len(listed) not in (1, len(roles)):
        names = ", ".join(game.roles[role] for role in roles)
        raise InputError(f"Give one model, or one for each role ({names}), not {len(listed)}.")
    bindings = [Binding(parse_model(model), game) for model in listed]
    return {role: bindings[index % len(bindings)] for index, role in enumerate(roles)}


class _Crowd:
    """Everyone who has one role."""

    def __init__(self, binding: Binding, role: int, people: Ints, rng: np.random.Generator) -> None:
        self.game, self.role = binding.game, role
        count, actions = len(people), len(self.game.actions[role])
        # Where the role's people are evenly spaced, a slice picks them without copying.
        steps = np.unique(np.diff(people))
        self.people = slice(people[0], people[-1] + 1, steps[0]) if len(steps) == 1 else people
        values = binding.draw(rng, count)
        self.parameters = {
            name: values[:, index] for index, name in enumerate(binding.names) if name not in binding.hidden
        }
        self._model = binding.model
        self._play = compiled(binding.model, "play")
        self._context = (
            np.empty((count, binding.state_size)),
            *binding.pack_singly(values),
            binding.settings,
            role,
        )
        self._last, self._chosen = np.zeros((2, count), dtype=np.int64)
        self._learns = np.zeros(count, dtype=bool)
        self._seen = (np.empty((0, actions)), np.empty((0, actions), dtype=bool), np.empty(0, dtype=np.int64))
        self._work = np.empty(actions)

    def choose(self, fresh: bool, rng: np.random.Generator) -> Ints:
        luck = rng.random(len(self._chosen))
        self._play(
            *self._context, fresh, self._last, self._learns, self._chosen, *self._seen, luck, self._work
        )
        if self._chosen.min() < 0:
            raise no_probabilities(self._model)
        return self._chosen

    def observe(self, others: Ints, chance: Floats, timed_out: Bools, feedback: str) -> None:
        seen = self.game.observe(self.role, self._chosen, others.astype(np.int64), chance, feedback)
        payoffs = np.ascontiguousarray(visible_payoffs(self.game, self.role, seen))
        self._seen = (payoffs, np.ascontiguousarray(seen.known), seen.outcome.astype(np.int64, copy=False))
        self._learns = ~timed_out
