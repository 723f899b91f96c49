"""The likelihood of each unit's choices, as a function of a model's free parameters.

J counts tasks, each a unit with its own values, and F counts free parameters.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.panel import Panel
from analysis.fitting.threads import share
from analysis.models.binding import Binding
from analysis.models.compiling import compiled
from analysis.models.rules.static import EQUILIBRIUM, NASH
from analysis.models.scales import Scales

_STEP = 2e-7
_NUMBERS_AT_ONCE = 2_000_000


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
        self._values = np.array(
            [self.held.get(name, value) for name, value in zip(binding.names, binding.values, strict=True)]
        )

    def holding(self, values: Mapping[str, float]) -> "Likelihood":
        return Likelihood(self.binding, self.panel, self.held | dict(values))

    def identified(self) -> "Likelihood":
        """For a search that can't count or enumerate: each mixture's last weight is 1."""
        if EQUILIBRIUM in self.names and self.binding.model is NASH:
            return self.holding({EQUILIBRIUM: 1})
        if not self.binding.table or self.binding.given:
            return self
        return self.holding(
            dict.fromkeys(dict(zip(self.binding.table.mixture, self.names, strict=True)).values(), 1)
        )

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
        binding, panel, (tasks, count) = self.binding, self.panel, moved.shape
        found = Slopes(np.empty(tasks), np.zeros((tasks, count)), np.zeros((tasks, count, count)))
        kernel = compiled(binding.model, "likelihood")
        data = (panel.edges, panel.rows, panel.payoffs, panel.known, binding.settings)
        units = np.ascontiguousarray(units, dtype=np.int64)
        batch = max(1, _NUMBERS_AT_ONCE // ((1 + count) * (len(self._values) + binding.state_size)))

        def work(part: slice) -> None:
            # The spare rows keep other threads' memory off these cache lines.
            states = np.empty((count + 9, binding.state_size))[4:-4]
            scratch = np.empty((count + 10, panel.payoffs.shape[1]))[4:-4]
            for begin in range(part.start, min(part.stop, tasks), batch):
                some = slice(begin, min(begin + batch, part.stop))
                base = np.tile(self._values, (len(free[some]), 1))
                base[:, self.free] = free[some]
                copies = np.repeat(base[:, None], 1 + count, axis=1)
                copies[:, np.arange(1, 1 + count), self.free[:count]] = moved[some]
                results = (array[some] for array in found)
                kernel(*data, units[some], *binding.pack(copies), states, scratch, *results)

        share(work, tasks, tasks * (1 + count) * len(panel.rows) // len(panel.subject))
        return found
