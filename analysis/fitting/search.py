"""Maximising many functions at once inside bounds, by Fisher scoring in a trust region.

The Fisher information is the curvature only where the model is right. So each accepted step adds a secant
(BFGS) correction to it, which makes real data converge as fast as simulated.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from analysis.arrays import Bools, Floats, Ints
from analysis.fitting.likelihood import Slopes
from analysis.models.compiling import announced

MOST_STEPS = 150
# A search that is behind a rival stops when its next step promises less than these together.
_TRAILING, _SHARE_OF_GAP = 1e-3, 3e-3
# The columns of a search's progress.
_VALUE, _RADIUS, _PROMISE, _LENGTH = range(4)
_helper = register_jitable(_nrt=False, error_model="numpy")


class Found(NamedTuple):
    points: Floats  # [problems, F]
    values: Floats
    converged: Bools
    gradients: Floats
    corrections: Floats  # [problems, F, F], which a nearby search can start from


def maximise(
    evaluate: Callable[[Ints, Floats], Slopes],
    starts: Floats,
    lowest: Floats,
    highest: Floats,
    tolerance: float,
    *,
    most_steps: int = MOST_STEPS,
    corrections: Floats | None = None,
    rivals: int = 1,
) -> Found:
    """`evaluate(problems, points)` is called with those that can still gain more than `tolerance`.

    Bounds are [F] or [problems, F]. Equal bounds hold a parameter still. Problems come in runs of `rivals`,
    of which only the highest matters, so one that is behind stops sooner.
    """
    count, size = starts.shape
    bounds = np.empty((count, 2, size))
    bounds[:, 0], bounds[:, 1] = lowest, highest
    # The best point, the gradient there, and the point to try next.
    vectors = np.zeros((count, 3, size))
    vectors[:, 0] = vectors[:, 2] = np.clip(starts, lowest, highest)
    # The curvature, and the part of it that is correction.
    matrices = np.zeros((count, 2, size, size))
    if corrections is not None:
        matrices[:, 1] = corrections
    progress = np.tile([-np.inf, 1.0, 0.0, 0.0], (count, 1))
    active, work = np.arange(count), np.empty((size + 4, size))
    for _ in range(most_steps):
        slopes = evaluate(active, vectors[active, 2])
        _advance(active, *slopes, bounds, vectors, matrices, progress, work)
        enough: Floats | float = tolerance
        if rivals > 1:
            heights = progress[:, _VALUE].reshape(-1, rivals)
            behind = (heights.max(axis=1, keepdims=True) - heights).ravel()[active]
            enough = np.where(behind > 0, _TRAILING + _SHARE_OF_GAP * behind, tolerance)
        active = active[progress[active, _PROMISE] > enough]
        if not len(active):
            break
    values = progress[:, _VALUE]
    converged = (progress[:, _PROMISE] <= tolerance) & (values > -np.inf)
    return Found(vectors[:, 0], values, converged, vectors[:, 1], matrices[:, 1])


def _advance_all(
    active: Ints,
    values: Floats,
    gradients: Floats,
    informations: Floats,
    bounds: Floats,
    vectors: Floats,
    matrices: Floats,
    progress: Floats,
    work: Floats,
) -> None:
    """Accept or refuse each problem's trial point, and propose the next."""
    for task in range(len(active)):
        problem = active[task]
        state, own = progress[problem], vectors[problem]
        gain = values[task] - state[_VALUE]
        first = state[_VALUE] == -math.inf
        if not first and not gain > 0.25 * state[_PROMISE]:
            state[_RADIUS] = state[_LENGTH] * (0.5 if gain > 0 else 0.25)
        elif not first and gain > 0.6 * state[_PROMISE]:
            state[_RADIUS] = min(max(state[_RADIUS], 2.5 * state[_LENGTH]), 4.0)
        if gain > 0:
            _accept(own, gradients[task], informations[task], matrices[problem], first, work)
            state[_VALUE] = values[task]
        state[_PROMISE], state[_LENGTH] = _propose(
            own, matrices[problem, 0], bounds[problem], state[_RADIUS], work
        )


_advance = announced(_advance_all, "the search", _nrt=False)


@_helper
def _accept(
    own: Floats, gradient: Floats, information: Floats, matrices: Floats, first: bool, work: Floats
) -> None:
    size = len(gradient)
    curvature, correction, pushed, change = matrices[0], matrices[1], work[size], work[size + 1]
    for row in range(size):
        work[size + 3, row] = 1.0
        for column in range(size):
            curvature[row, column] = information[row, column] + correction[row, column]
    # An old correction can be more than the new information will bear.
    keep = 1.0 if _factor(curvature, work[size + 3], 1e-9, work) else 0.0
    modelled, observed = 0.0, 0.0
    for row in range(size):
        pushed[row], change[row] = 0.0, own[1, row] - gradient[row]
        for column in range(size):
            correction[row, column] *= keep
            curvature[row, column] = information[row, column] + correction[row, column]
            pushed[row] += curvature[row, column] * (own[2, column] - own[0, column])
        modelled += pushed[row] * (own[2, row] - own[0, row])
        observed += change[row] * (own[2, row] - own[0, row])
    if not first and modelled > 1e-14:
        # Powell's damping keeps the curvature positive.
        trust = 1.0 if observed >= 0.2 * modelled else 0.8 * modelled / (modelled - observed)
        for row in range(size):
            change[row] = trust * change[row] + (1 - trust) * pushed[row]
        observed = trust * observed + (1 - trust) * modelled
        for row in range(size):
            for column in range(size):
                term = change[row] * change[column] / observed - pushed[row] * pushed[column] / modelled
                correction[row, column] += term
                curvature[row, column] += term
    for row in range(size):
        own[0, row], own[1, row] = own[2, row], gradient[row]


@_helper
def _propose(
    own: Floats, curvature: Floats, bounds: Floats, radius: float, work: Floats
) -> tuple[float, float]:
    """The least damped step that fits the radius. Returns the gain that it promises, and its length."""
    size = len(curvature)
    point, gradient, trial, damping = own[0], own[1], own[2], 1e-9
    tried, shortness = 0.0, 0.0
    for _ in range(60):
        if not _bounded_step(own, curvature, bounds, damping, work):
            damping *= 30
            continue
        length, promise = 0.0, 0.0
        for row in range(size):
            length = max(length, abs(trial[row] - point[row]) / _reach(bounds, row))
            slope = gradient[row]
            for column in range(size):
                slope -= 0.5 * curvature[row, column] * (trial[column] - point[column])
            promise += slope * (trial[row] - point[row])
        if length <= radius:
            return promise, length
        # One over the length is nearly linear in the damping, so two tries point to the right one.
        rise = (1 / length - shortness) / (damping - tried) if tried else 0.0
        aim = damping + (1.15 / radius - 1 / length) / rise if rise > 0 else math.inf
        tried, shortness = damping, 1 / length
        damping = max(1.5 * damping, min(aim, 10 * damping + promise / (length * radius)))
    return 0.0, 0.0


@_helper
def _reach(bounds: Floats, row: int) -> float:
    """A step of ordinary size: a third of a share, or one unit of a logarithm."""
    return 0.35 if bounds[1, row] - bounds[0, row] <= 1 else 1.0


@_helper
def _bounded_step(own: Floats, curvature: Floats, bounds: Floats, damping: float, work: Floats) -> bool:
    """Head for the quadratic's peak. Each bound met on the way holds its parameter, and the rest go on."""
    size = len(curvature)
    point, gradient, trial, step, free = own[0], own[1], own[2], work[size + 2], work[size + 3]
    for row in range(size):
        trial[row] = point[row]
        stuck = point[row] <= bounds[0, row] if gradient[row] < 0 else point[row] >= bounds[1, row]
        free[row] = 0.0 if stuck else 1 / _reach(bounds, row) ** 2
    for _ in range(size):
        if not _factor(curvature, free, damping, work):
            return False
        for row in range(size):
            slope = gradient[row] - damping * free[row] * (trial[row] - point[row])
            for column in range(size):
                slope -= curvature[row, column] * (trial[column] - point[column])
            for column in range(row):
                slope -= work[row, column] * step[column]
            step[row] = slope / work[row, row] if free[row] else 0.0
        share, blocked, wall = 1.0, -1, 0.0
        for row in range(size - 1, -1, -1):
            for later in range(row + 1, size):
                step[row] -= work[later, row] * step[later]
            step[row] /= work[row, row]
            edge = bounds[1, row] if step[row] > 0 else bounds[0, row]
            if abs(edge - trial[row]) < share * abs(step[row]):
                share, blocked, wall = (edge - trial[row]) / step[row], row, edge
        for row in range(size):
            trial[row] += share * step[row]
        if blocked < 0:
            break
        trial[blocked], free[blocked] = wall, 0.0
    return True


@_helper
def _factor(matrix: Floats, free: Floats, damping: float, factor: Floats) -> bool:
    """Cholesky's factor of the damped matrix, with identity rows for held parameters, if it has one."""
    for row in range(len(matrix)):
        for column in range(row + 1):
            entry = matrix[row, column] if free[row] and free[column] else 0.0
            if column == row:
                entry += damping * free[row] if free[row] else 1.0
            for earlier in range(column):
                entry -= factor[row, earlier] * factor[column, earlier]
            if column == row and not entry > 0:
                return False
            factor[row, column] = math.sqrt(entry) if column == row else entry / factor[column, column]
    return True
