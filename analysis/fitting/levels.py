"""Estimating one model at one level: pooled, by subject, or as a population."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.fitting import counting
from analysis.fitting.likelihood import Likelihood
from analysis.fitting.objective import Optimum, Pooled
from analysis.fitting.population import LEAST_SPREAD, Population, spread_to_search
from analysis.fitting.starts import Peaks, nested, ordinary, pooled_peak, unit_peaks
from analysis.models.rules.static import EQUILIBRIUM, NASH

# Log-likelihoods from the rough rule that end this close count as one peak.
_ROUGH_AGREEMENT = 1.0
_ROUGH_TOLERANCE = 0.05
# The shells and turns of a rule, those of the rule that checks it, and the error allowed in a typical unit's
# log-likelihood. The search moves on to the next rule if that is exceeded.
_RULES = (((2, 1), (8, 2), 0.04), ((3, 1), (9, 3), 0.08), ((5, 2), (10, 6), 0.0))


@dataclass(frozen=True)
class Solution:
    """N units and F free parameters."""

    level: str
    likelihood: Likelihood
    units: Ints
    values: Floats  # [N], log-likelihoods
    own: Floats  # [N, F], each unit's parameter values
    size: int  # the number of values estimated
    converged: Bools  # [N] by subject, and otherwise [1]
    agreed: Ints  # the same shape
    tried: int
    optimum: Optimum | None = None
    # How far the integrated log-likelihood may be from the exact one.
    error: float = 0.0
    # Parameters that are tried one value at a time, and each unit's best.
    picked: tuple[tuple[str, Floats], ...] = ()


def solve(level: str, likelihood: Likelihood, units: Ints) -> Solution:
    if likelihood.binding.model is NASH and EQUILIBRIUM in likelihood.names:
        return _best_equilibrium(level, likelihood, units)
    count, size = len(units), len(likelihood.free)
    if not size:
        own, once = np.empty((count, 0)), np.ones(count if level == "subject" else 1, dtype=int)
        return Solution(level, likelihood, units, likelihood.values(units, own), own, 0, once > 0, once, 1)
    if counting.is_counted(likelihood):
        return _counted(level, likelihood, units)
    if level == "subject":
        peaks = unit_peaks(likelihood, units)
        own = likelihood.scales.from_search(peaks.points)
        return Solution(
            level,
            likelihood,
            units,
            peaks.values,
            own,
            count * size,
            *peaks[2:4],
            int(np.median(peaks.tried)),
        )
    if level == "population":
        return _population(likelihood, units, pooled_peak(likelihood, units, Population.tolerance / 5))
    peak = pooled_peak(likelihood, units)
    point, own = peak.points[0], np.tile(likelihood.scales.from_search(peak.points), (count, 1))
    optimum = Optimum(Pooled(likelihood, units), point, peak.values[0], peak.converged[0], np.zeros(size))
    return Solution(
        level, likelihood, units, likelihood.values(units, own), own, size, *peak[2:4], peak.tried[0], optimum
    )


def solve_all(level: str, likelihoods: Sequence[Likelihood], units: Ints) -> list[Solution]:
    """No model ends below another of these that it nests."""
    solutions = [solve(level, likelihood, units) for likelihood in likelihoods]
    order = sorted(range(len(solutions)), key=lambda index: solutions[index].size)
    for inner, outer in combinations(order, 2):
        if not solutions[inner].likelihood.binding.given:
            solutions[outer] = _no_worse_than(solutions[outer], solutions[inner])
    return solutions


def _counted(level: str, likelihood: Likelihood, units: Ints) -> Solution:
    """A table has too many entries to vary between people, so a population of it is pooled."""
    counts = counting.tally(likelihood, units)
    if level != "subject":
        level, counts = "pooled", counts.sum(axis=0, keepdims=True)
    own = np.broadcast_to(counting.shares(likelihood, counts), (len(units), counts.shape[1]))
    size, once = counting.free_shares(likelihood, counts), np.ones(len(counts), dtype=int)
    return Solution(level, likelihood, units, likelihood.values(units, own), own, size, once > 0, once, 1)


def as_type(likelihood: Likelihood, units: Ints) -> Likelihood:
    """For a mixture, whose search can't count or enumerate. Each table's last weight is 1."""
    if EQUILIBRIUM in likelihood.names and likelihood.binding.model is NASH:
        return solve("pooled", likelihood, units).likelihood
    if not counting.is_counted(likelihood):
        return likelihood
    assert likelihood.binding.table
    last = dict(zip(likelihood.binding.table.mixture, likelihood.names, strict=True))
    return likelihood.holding(dict.fromkeys(last.values(), 1))


def _best_equilibrium(level: str, likelihood: Likelihood, units: Ints) -> Solution:
    numbers = np.arange(1, likelihood.parameters[likelihood.names.index(EQUILIBRIUM)].upper)
    each = [likelihood.holding({EQUILIBRIUM: number}) for number in numbers]
    tries = [solve("subject" if level == "subject" else "pooled", option, units) for option in each]
    values = np.array([attempt.values for attempt in tries])
    overall = int(values.sum(axis=1).argmax())
    if level != "subject":
        return solve(level, each[overall], units) if level == "population" else tries[overall]
    best, everyone = values.argmax(axis=0), np.arange(len(units))
    own = np.array([attempt.own for attempt in tries])[best, everyone]
    return replace(
        tries[overall], values=values[best, everyone], own=own, picked=((EQUILIBRIUM, numbers[best]),)
    )


def _population(likelihood: Likelihood, units: Ints, pooled: Peaks) -> Solution:
    """A rough rule picks among the starts, and finer ones finish the best."""
    size = len(likelihood.free)
    starts = [
        _widened(likelihood, pooled.points[0], 0.03, 0.4),
        _widened(likelihood, ordinary(likelihood, pooled.points[0]), 0.15, 1.2),
    ]
    climbs = [_rough_climb(likelihood, units, start) for start in starts]
    heights = np.array([found.value for found in climbs])
    agreed = np.array([(heights >= heights.max() - _ROUGH_AGREEMENT).sum()])
    solution = _finished(climbs[int(heights.argmax())], agreed, len(starts))
    if solution.values.sum() < pooled.values[0]:
        # The pooled model is the population with no spread.
        point = np.append(pooled.points[0], spread_to_search(np.full(size, LEAST_SPREAD)))
        own = np.tile(likelihood.scales.from_search(pooled.points[0]), (len(units), 1))
        solution = _moved_to(solution, point, likelihood.values(units, own), own)
    return solution


def _no_worse_than(solution: Solution, simpler: Solution) -> Solution:
    """A population that falls below one that it nests starts again from there, and keeps the better."""
    likelihood, restriction = (
        solution.likelihood,
        nested(solution.likelihood).get(simpler.likelihood.binding.spec.name),
    )
    if solution.level != "population" or not restriction or solution.values.sum() >= simpler.values.sum():
        return solution
    scales = likelihood.scales
    own = scales.from_search(
        scales.to_search(np.array([restriction.get(key, 0.0) for key in likelihood.names]))
    )
    reachable = {key: value for key, value in zip(likelihood.names, own, strict=True) if key in restriction}
    inner = solve("population", likelihood.holding(reachable), solution.units)
    if inner.optimum is None:
        return solution
    size, kept = len(likelihood.free), np.isin(likelihood.names, inner.likelihood.names)
    own = np.tile(own, (len(solution.units), 1))
    point = np.append(likelihood.scales.to_search(own[0]), spread_to_search(np.full(size, LEAST_SPREAD)))
    point[np.tile(kept, 2)], own[:, kept] = inner.optimum.point, inner.own
    again = _finished(_rough_climb(likelihood, solution.units, point), solution.agreed, solution.tried + 1)
    # Where the two models are the same one, they are two estimates of one integral.
    same = abs(inner.values.sum() - simpler.values.sum()) <= _ROUGH_AGREEMENT
    values = simpler.values if same and simpler.values.sum() > inner.values.sum() else inner.values
    return max(solution, again, _moved_to(again, point, values, own), key=lambda item: item.values.sum())


def _widened(likelihood: Likelihood, median: Floats, margin: float, spread: float) -> Floats:
    inside = np.clip(median, *likelihood.scales.inside(margin))
    return np.append(inside, spread_to_search(np.full(len(median), spread)))


def _rough_climb(likelihood: Likelihood, units: Ints, start: Floats) -> Optimum:
    population = Population(likelihood, units, _RULES[0][0][0])
    start = np.clip(start, population.lowest, population.highest)
    return population.adapted(start).climb_adapting(start, _ROUGH_TOLERANCE)


def _population_of(found: Optimum) -> Population:
    assert isinstance(found.objective, Population)
    return found.objective


def _finished(found: Optimum, agreed: Ints, tried: int) -> Solution:
    for rule, finer, allowed in _RULES:
        population = _population_of(found)
        finest = population.by_rule(*rule)
        climb = finest.climb if finest is population else finest.climb_adapting
        found = climb(found.point, correction=found.correction)
        values, means = _population_of(found).integrate(found.point, *finer)
        error = float(np.linalg.norm(values - _population_of(found).unpenalised(found.point)))
        if error <= allowed * np.sqrt(len(values)):
            break
    likelihood, converged = population.likelihood, np.array([found.converged])
    own, size = likelihood.scales.from_link(means), len(found.point)
    return Solution(
        "population", likelihood, population.units, values, own, size, converged, agreed, tried, found, error
    )


def _moved_to(solution: Solution, point: Floats, values: Floats, own: Floats) -> Solution:
    assert solution.optimum
    objective = solution.optimum.objective
    point = np.clip(point, objective.lowest, objective.highest)
    objective = objective.serving(point).adapted(point)
    at = objective.evaluate(point)
    optimum = Optimum(objective, point, float(at.values.sum()), True, at.gradients.sum(axis=0))
    return replace(solution, values=values, own=own, optimum=optimum)
