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
        free = np.ascontiguousarray(np.broadcast_to(free, (len(units), len(self.free))))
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
        informations /= np.einsum("ja,jb->jab", steps, steps)
        return Slopes(values, gradients, informations)

    def _run(self, units: Ints, free: Floats, moved: Floats) -> Slopes:
        binding, panel, count = self.binding, self.panel, moved.shape[1]
        kernel, lanes = compiled(binding.model, "likelihood", _WIDE_ARGUMENTS), width(binding.model)
        data = (panel.edges, panel.rows, panel.payoffs, panel.known, binding.settings)
        units = np.asarray(units, dtype=np.int64)
        tasks, places = _into_lanes(units.tobytes(), lanes)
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
                base = np.empty((len(tasks[some]), 1, len(self.all_values), lanes))
                base[:] = self.all_values[:, None]
                base[:, 0, self.free] = free.take(tasks[some], axis=0).swapaxes(1, 2)
                copies, nudged = base.repeat(1 + count, axis=1), moved.take(tasks[some], axis=0)
                for copy in range(count):
                    copies[:, 1 + copy, self.free[copy]] = nudged[:, :, copy]
                subjects = units[tasks[some, 0]]
                results = (values[some], gradients[some], informations[some])
                kernel(*data, subjects, *binding.pack(copies), states, scratch, *results)

        share(work, len(tasks), len(tasks) * (1 + count) * len(panel.rows) // len(panel.subject))
        if lanes == 1:
            _discard_failures(binding.model, values, gradients, informations)
        logs = values[:, 0] + np.log(values[:, 1])
        return Slopes._make(_by_task(array, places) for array in (logs, gradients, informations))


def _discard_failures(model: Model, values: Floats, gradients: Floats, informations: Floats) -> None:
    """A user's rules may overflow at extreme values, which the search then avoids."""
    failed = ~(np.isfinite(values).all(axis=(1, 2)) & (values[:, 1, 0] > 0))
    if failed.all() and not gradients.size:
        raise no_probabilities(model)
    values[failed] = [[_HOPELESS], [1.0]]
    for slopes in (gradients, informations):
        np.nan_to_num(slopes, copy=False, posinf=0, neginf=0)


@lru_cache(maxsize=8)
def _into_lanes(listed: bytes, lanes: int) -> tuple[Ints, Ints]:
    """Deal each run of tasks for one unit into passes over its rounds.

    Returns the task in each lane of each pass, [passes, lanes], and each task's place in that array.
    """
    units = np.frombuffer(listed, dtype=np.int64)
    order = np.arange(len(units))
    began = np.maximum.accumulate(np.where(np.diff(units, prepend=-1), order, 0))
    lane = (order - began) % lanes
    places = (np.cumsum(lane == 0) - 1) * lanes + lane
    tasks = np.repeat(order[lane == 0], lanes)
    tasks[places] = order
    return tasks.reshape(-1, lanes), places


def _by_task(array: Floats, places: Ints) -> Floats:
    """From [passes, ..., lanes] to [tasks, ...]."""
    flat = array.transpose(0, -1, *range(1, array.ndim - 1)).reshape(
        len(array) * array.shape[-1], *array.shape[1:-1]
    )
    return flat if len(flat) == len(places) else flat.take(places, axis=0)


def _aligned(*shape: int) -> Floats:
    """Working memory on cache lines of its own."""
    size = math.prod(shape)
    memory = np.empty(size + 16)
    return memory[-memory.ctypes.data // 8 % 8 :][:size].reshape(shape)
