"""A log-likelihood over some units, as a function of one point. Intervals and tests need only this."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.likelihood import Likelihood, Slopes
from analysis.fitting.search import MOST_STEPS, maximise
from analysis.fitting.starts import TOLERANCE

_MOST_ADAPTATIONS = 10
_STEPS_BETWEEN_ADAPTATIONS = 4
# Once a round of steps gains less than this, the approximation is left alone.
_WORTH_ADAPTING = 0.5
_ALLOWED_MISFIT = 0.15


class Evaluation(NamedTuple):
    values: Floats  # [units]
    gradients: Floats  # [units, D]
    information: Floats  # [D, D]


class Optimum(NamedTuple):
    point: Floats
    value: float
    converged: bool
    gradient: Floats
    correction: Floats | None = None


class Objective(ABC):
    units: Ints
    lowest: Floats
    highest: Floats
    # The smallest gain worth a further step.
    tolerance = TOLERANCE
    # Whether the function is an approximation that `adapt` improves near a point.
    adaptive = False

    @abstractmethod
    def evaluate(self, point: Floats) -> Evaluation: ...

    @abstractmethod
    def subset(self, places: Ints) -> Self:
        """An independent copy over these of its units, which may repeat."""

    def copy(self) -> Self:
        return self.subset(np.arange(len(self.units)))

    def adapt(self, point: Floats) -> None:  # noqa: B027
        """Fit the approximation to this point."""

    def misfit(self, point: Floats) -> float:
        """How badly the approximation is placed for this point."""
        return 0.0

    def climb(
        self,
        start: Floats,
        hold: int | None = None,
        tolerance: float = 0.0,
        correction: Floats | None = None,
        adapt: bool = True,
    ) -> Optimum:
        """The nearest peak, with the coordinate `hold` kept where it starts."""
        lowest, highest, point = (
            self.lowest.copy(),
            self.highest.copy(),
            np.clip(start, self.lowest, self.highest),
        )
        if hold is not None:
            lowest[hold] = highest[hold] = point[hold]
        tolerance = max(tolerance, self.tolerance)
        heights: list[float] = []

        def evaluate(_: Ints, points: Floats) -> Slopes:
            values, gradients, information = self.evaluate(points[0])
            heights.append(float(values.sum()))
            return Slopes(np.array(heights[-1:]), gradients.sum(axis=0)[None], information[None].copy())

        adapting = self.adaptive and adapt
        for left in reversed(range(_MOST_ADAPTATIONS)):
            if adapting:
                self.adapt(point)
            heights.clear()
            steps = _STEPS_BETWEEN_ADAPTATIONS if adapting else MOST_STEPS
            found = maximise(
                evaluate, point[None], lowest, highest, tolerance, most_steps=steps, corrections=correction
            )
            point, correction = found.points[0], found.corrections[0]
            settled = found.values[0] - heights[0] < _WORTH_ADAPTING
            if not adapting or (settled and found.converged[0]):
                break
            adapting = not settled and left > 1
        return Optimum(
            point, float(found.values[0]), bool(found.converged[0]), found.gradients[0], correction
        )

    def climb_nearby(
        self, start: Floats, hold: int | None = None, tolerance: float = 0.0, correction: Floats | None = None
    ) -> Optimum:
        """The same, with the approximation left as it is while it serves, so that heights compare exactly."""
        found = self.climb(start, hold, tolerance, correction, adapt=False)
        if self.misfit(found.point) > _ALLOWED_MISFIT:
            return self.copy().climb(found.point, hold, tolerance, found.correction)
        return found


class Pooled(Objective):
    """Everyone has the same values. The point is on the search scale."""

    def __init__(self, likelihood: Likelihood, units: Ints) -> None:
        self.likelihood, self.units = likelihood, units
        self.lowest, self.highest = likelihood.scales.lowest, likelihood.scales.highest

    def evaluate(self, point: Floats) -> Evaluation:
        values, gradients, informations = self.likelihood.by_search(
            self.units, np.tile(point, (len(self.units), 1))
        )
        return Evaluation(values, gradients, informations.sum(axis=0))

    def subset(self, places: Ints) -> Self:
        return type(self)(self.likelihood, self.units[places])
