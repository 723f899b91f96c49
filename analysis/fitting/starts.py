"""Finding the highest of a likelihood's peaks, for everyone together or for each unit alone."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.fitting.likelihood import Likelihood, Slopes
from analysis.fitting.search import Found, maximise
from analysis.models.binding import Binding

TOLERANCE = 1e-6
# Starts whose log-likelihoods end this close have found the same peak.
AGREEMENT = 0.02
_ROUGH = 3e-5
_MOST_CANDIDATES = 64


class Peaks(NamedTuple):
    """One entry for each problem."""

    points: Floats
    values: Floats
    converged: Bools
    agreed: Ints
    tried: int


def pooled_peak(likelihood: Likelihood, units: Ints, starts: int = 4) -> Peaks:
    def evaluate(problems: Ints, points: Floats) -> Slopes:
        slopes = likelihood.by_search(np.tile(units, len(points)), np.repeat(points, len(units), axis=0))
        return Slopes(
            *(part.reshape(len(points), len(units), *part.shape[1:]).sum(axis=1) for part in slopes)
        )

    candidates = _candidates(likelihood)
    own = np.repeat(likelihood.scales.from_search(candidates), len(units), axis=0)
    heights = (
        likelihood.values(np.tile(units, len(candidates)), own).reshape(1, len(candidates), -1).sum(axis=2)
    )
    return _climb(likelihood, evaluate, _spread_out(candidates, heights, starts))


def unit_peaks(likelihood: Likelihood, units: Ints, pooled: Floats, starts: int = 12) -> Peaks:
    candidates = _candidates(likelihood)
    own = np.tile(likelihood.scales.from_search(candidates), (len(units), 1))
    heights = likelihood.values(np.repeat(units, len(candidates)), own).reshape(len(units), -1)
    chosen = _spread_out(candidates, heights, starts)
    shared = np.broadcast_to(pooled, (len(units), 1, len(pooled)))
    return _climb(
        likelihood,
        lambda problems, points: likelihood.by_search(units[problems], points),
        np.concatenate([shared, chosen], axis=1),
    )


def nested(likelihood: Likelihood) -> dict[str, Mapping[str, float]]:
    """The simpler models that the free parameters can reach, and the values that give each."""
    binding = likelihood.binding
    plain = _without_extensions(binding)
    restrictions = {name: {**values, **plain} for name, values in binding.model.nests.items()}
    restrictions[binding.model.name] = plain
    free = {
        name: {key: value for key, value in values.items() if key in likelihood.names}
        for name, values in restrictions.items()
    }
    return {name: values for name, values in free.items() if values}


def _without_extensions(binding: Binding) -> dict[str, float]:
    own = {parameter.name for parameter in binding.model.parameters}
    return {name: 0.0 for name in binding.names if name not in own} if binding.spec.extensions else {}


def _candidates(likelihood: Likelihood) -> Floats:
    grid = np.array(list(product(*(item.starting_values for item in likelihood.parameters))))
    if len(grid) > _MOST_CANDIDATES:
        grid = np.random.default_rng(0).choice(grid, _MOST_CANDIDATES, replace=False)
    return likelihood.scales.to_search(grid * likelihood.scales.units)


def _spread_out(candidates: Floats, heights: Floats, count: int) -> Floats:
    """[problems, starts, F]: the best candidate, then in turn the best that differs most from those taken."""
    differences = (candidates[:, None] != candidates).sum(axis=2)
    ranks = heights.argsort(axis=1).argsort(axis=1) / len(candidates)
    nearest = np.full(heights.shape, float(candidates.shape[1]))
    taken = []
    for _ in range(min(count, len(candidates))):
        taken.append(np.where(nearest > 0, ranks + 0.5 * nearest, -1).argmax(axis=1))
        nearest = np.minimum(nearest, differences[taken[-1]])
    return candidates[np.column_stack(taken)]


def _climb(likelihood: Likelihood, evaluate: Callable[[Ints, Floats], Slopes], starts: Floats) -> Peaks:
    """Search from the starts, and from the peak of each nested model, so as never to end below one."""
    scales, (problems, _, size) = likelihood.scales, starts.shape
    everyone = np.arange(problems)

    def search(points: Floats, tolerance: float, lowest: Floats, highest: Floats) -> Found:
        each = points.shape[1]
        flat, low, high = (
            np.broadcast_to(part, points.shape).reshape(-1, size) for part in (points, lowest, highest)
        )
        found = maximise(lambda tasks, at: evaluate(tasks // each, at), flat, low, high, tolerance)
        return Found._make(part.reshape(problems, each, *part.shape[1:]) for part in found)

    if restrictions := list(nested(likelihood).values()):
        own = np.array([[values.get(name, np.nan) for name in likelihood.names] for values in restrictions])
        held, fixed = ~np.isnan(own), scales.to_search(np.nan_to_num(own))
        limits = np.where(held, fixed, scales.lowest), np.where(held, fixed, scales.highest)
        faces = search(np.repeat(starts[:, :1], len(own), axis=1), _ROUGH, *limits)
        starts = np.concatenate([starts, faces.points], axis=1)
    rough = search(starts, _ROUGH, scales.lowest, scales.highest)
    best = search(
        rough.points[everyone, rough.values.argmax(axis=1), None], TOLERANCE, scales.lowest, scales.highest
    )
    agreed = (rough.values >= rough.values.max(axis=1, keepdims=True) - AGREEMENT).sum(axis=1)
    return Peaks(best.points[:, 0], best.values[:, 0], best.converged[:, 0], agreed, starts.shape[1])
