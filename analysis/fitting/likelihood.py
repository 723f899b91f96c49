"""The likelihood of each unit's choices, as a function of a model's free parameters.

J counts tasks, each a unit with its own values, and F counts free parameters.
"""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.panel import Panel
from analysis.fitting.threads import share
from analysis.models.binding import Binding
from analysis.models.compiling import compiled, width
from analysis.models.model import Model, no_probabilities
from analysis.models.scales import Scales

_STEP = 2e-7
_HOPELESS = -1e12
_NUMBERS_AT_ONCE = 200_000
# The places, among the engine's arguments, of the records and all that follows them.
_WIDE_ARGUMENTS = tuple(range(6, 13))


class Slopes(NamedTuple):
    values: Floats  # [J]
    gradients: Floats  # [J, F]
    informations: Floats  # [J, F, F]


class Likelihood:
    """Parameters are free unless the model, the user or `held` fixes them."""

    def __init__(self, binding: Binding, panel: Panel, held: Mapping[str, float] | None = None) -> None:
        self.binding, self.panel, self.held = binding, panel, dict(held or {})
        fixed = {*binding.hidden, *binding.given, *self.held}
        self.free = np.array([index for index, name in enumerate(binding.names) if name not in fixed], int)
        self.parameters = [binding.parameters[index] for index in self.free]
        self.names = [parameter.name for parameter in self.parameters]
        self.scales = Scales(self.parameters, binding.stakes)
        self.all_values = np.array(
            [self.held.get(name, value) for name, value in zip(binding.names, binding.values, strict=True)]
        )

    def holding(self, values: Mapping[str, float]) -> "Likelihood":
        return Likelihood(self.binding, self.panel, self.held | dict(values))

    def on(self, panel: Panel) -> "Likelihood":
        return Likelihood(self.binding, panel, self.held)

    def values(self, units: Ints, free: Floats) -> Floats:
        """[J], from the free parameters' own values, [J, F] or [F]."""
        free = np.broadcast_to(free, (len(units), len(self.free)))
        return self._run(units, free, free[:, :0]).values

    def by_search(self, units: Ints, points: Floats) -> Slopes:
        """At points [J, F] on the search scale, with derivatives on that scale."""
        steps = np.where(points + _STEP > self.scales.highest, -_STEP, _STEP)
        return self._slopes(units, points, steps, self.scales.from_search)

    def by_link(self, units: Ints, links: Floats) -> Slopes:
        """The same on the population scale."""
        return self._slopes(units, links, np.full((1, 1), 10 * _STEP), self.scales.from_link)

    def _slopes(self, units: Ints, at: Floats, steps: Floats, own: Callable[[Floats], Floats]) -> Slopes:
        values, gradients, informations = self._run(units, own(at), own(at + steps))
        gradients /= steps
        informations /= steps[:, :, None] * steps[:, None, :]
        return Slopes(values, gradients, informations)

    def _run(self, units: Ints, free: Floats, moved: Floats) -> Slopes:
        binding, panel, count = self.binding, self.panel, moved.shape[1]
        kernel, lanes = compiled(binding.model, "likelihood", _WIDE_ARGUMENTS), width(binding.model)
        data = (panel.edges, panel.rows, panel.payoffs, panel.known, binding.settings)
        units = np.asarray(units, dtype=np.int64)
        tasks, passes, places = _into_lanes(units.tobytes(), lanes)
        values = np.empty((len(tasks), 2, lanes))
        gradients, informations = (
            np.zeros((len(tasks), count, lanes)),
            np.zeros((len(tasks), count, count, lanes)),
        )
        batch = max(
            1, _NUMBERS_AT_ONCE // ((1 + count) * lanes * (len(self.all_values) + binding.state_size))
        )

        def work(part: slice) -> None:
            states = _aligned(count + 1, binding.state_size, lanes)
            scratch = _aligned(count + 2, panel.payoffs.shape[1], lanes)
            for begin in range(part.start, min(part.stop, len(tasks)), batch):
                some = slice(begin, min(begin + batch, part.stop))
                copies = np.empty((len(tasks[some]), 1 + count, len(self.all_values), lanes))
                copies[:] = self.all_values[:, None]
                copies[:, :, self.free] = free[tasks[some]].swapaxes(1, 2)[:, None]
                copies[:, np.arange(1, 1 + count), self.free[:count]] = moved[tasks[some]].swapaxes(1, 2)
                subjects = units[tasks[some, 0]]
                results = (values[some], gradients[some], informations[some])
                kernel(*data, subjects, *binding.pack(copies), states, scratch, *results)

        share(work, len(tasks), len(tasks) * (1 + count) * len(panel.rows) // len(panel.subject))
        if lanes == 1:
            _discard_failures(binding.model, values, gradients, informations)
        logs = (values[:, 0] + np.log(values[:, 1]))[passes, places]
        return Slopes(logs, gradients[passes, :, places], informations[passes, :, :, places])


def _discard_failures(model: Model, values: Floats, gradients: Floats, informations: Floats) -> None:
    """A user's rules may overflow at extreme values, which the search then avoids."""
    failed = ~(np.isfinite(values).all(axis=(1, 2)) & (values[:, 1, 0] > 0))
    if failed.all() and not gradients.size:
        raise no_probabilities(model)
    values[failed] = [[_HOPELESS], [1.0]]
    for slopes in (gradients, informations):
        np.nan_to_num(slopes, copy=False, posinf=0, neginf=0)


@lru_cache(maxsize=8)
def _into_lanes(listed: bytes, lanes: int) -> tuple[Ints, Ints, Ints]:
    """Deal each unit's tasks into passes over its rounds.

    Returns the task in each lane of each pass, [passes, lanes], and each task's pass and lane.
    """
    units = np.frombuffer(listed, dtype=np.int64)
    order = np.argsort(units, kind="stable")
    rank = np.arange(len(units)) - np.searchsorted(units[order], units[order])
    leads = rank % lanes == 0
    passes, places = np.empty((2, len(units)), dtype=np.intp)
    passes[order], places[order] = np.cumsum(leads) - 1, rank % lanes
    tasks = np.repeat(order[leads, None], lanes, axis=1)
    tasks[passes, places] = np.arange(len(units))
    return tasks, passes, places


def _aligned(*shape: int) -> Floats:
    """Working memory on cache lines of its own."""
    size = math.prod(shape)
    memory = np.empty(size + 16)
    return memory[-memory.ctypes.data // 8 % 8 :][:size].reshape(shape)
