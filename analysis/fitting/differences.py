"""Whether a parameter differs between treatments or roles.

The test is the likelihood ratio against one shared value, divided by its design effect (Rao and Scott's
correction) and read as F. The other parameters stay free in each group.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from analysis.arrays import Floats, Ints
from analysis.fitting.covariance import LEAST_DESIGN_EFFECT, Covariance
from analysis.fitting.intervals import PROFILE_TOLERANCE, held_at
from analysis.fitting.likelihood import Slopes
from analysis.fitting.objective import Optimum
from analysis.fitting.search import maximise


class Peak(NamedTuple):
    optimum: Optimum
    covariance: Covariance


class Test(NamedTuple):
    statistic: float
    freedom: tuple[int, float]
    p_value: float


def difference_test(groups: Sequence[Peak], index: int) -> Test | None:
    """None where a group has a single cluster, and so no estimate of its variance."""
    counts = np.array([len(group.covariance.labels) for group in groups])
    if counts.min() < 2:
        return None
    variances = [group.covariance.of(index) for group in groups]
    labels = np.unique(np.concatenate([group.covariance.labels for group in groups]))
    influence = np.zeros((len(groups), len(labels)))
    for row, group, variance in zip(influence, groups, variances, strict=True):
        row[np.searchsorted(labels, group.covariance.labels)] = variance.influence

    precision = np.array([1 / variance.model for variance in variances])
    contrast = np.diag(precision) - np.outer(precision, precision) / precision.sum()
    influence *= np.sqrt([[variance.model / variance.unclustered] for variance in variances])
    parts = contrast * (influence @ influence.T)
    between = len(groups) - 1
    effect = max(float(parts.sum()) / between, LEAST_DESIGN_EFFECT)
    if counts.sum() == len(labels) and parts.trace() > 0:
        # Separate clusters in each group: Welch's degrees of freedom.
        within = float(parts.trace() ** 2 / (np.diag(parts) ** 2 / (counts - 1)).sum())
    else:
        within = len(labels) - 1.0

    ratio = 2 * (sum(group.optimum.value for group in groups) - _shared(groups, index, precision))
    statistic = max(ratio, 0) / (effect * between)
    return Test(statistic, (between, within), float(special.fdtrc(between, within, statistic)))


def _shared(groups: Sequence[Peak], index: int, precision: Floats) -> float:
    """The highest log-likelihood with this coordinate equal in all groups."""
    tangents = [group.covariance.of(index).tangent for group in groups]

    def evaluate(_: Ints, points: Floats) -> Slopes:
        found = [
            held_at(group.optimum, tangent, index, points[0, 0])
            for group, tangent in zip(groups, tangents, strict=True)
        ]
        value, slope = sum(item.value for item in found), sum(item.gradient[index] for item in found)
        return Slopes(np.array([value]), np.array([[slope]]), np.array([[[precision.sum()]]]))

    peaks = np.array([group.optimum.point[index] for group in groups])
    start = np.array([[precision @ peaks / precision.sum()]])
    limits = peaks.min(keepdims=True), peaks.max(keepdims=True)
    return float(maximise(evaluate, start, *limits, PROFILE_TOLERANCE).values[0])
