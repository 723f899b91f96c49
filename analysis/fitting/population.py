"""Random effects: each unit has its own values, drawn from one population.

On the link scale (see `analysis.models.scales`) a unit's values are μ + σ·u, with u standard normal. Its
likelihood is the average over u, found by adaptive cubature: the points are placed by a normal
approximation to the unit's posterior, and weighted by the true likelihood.

That approximation comes from a *site*: a quadratic h·y − ½·y'Λy that stands for the unit's log-likelihood,
in y = t + s·u. While the sites are kept, the objective is smooth and its gradient below is exact. `adapt`
refits them. For a widely spread parameter, y is the link itself: t = μ and s = σ. For one that hardly varies,
y follows the search scale x, on which a median can reach its bound: t = x/j and s = σ·(dx/dμ)/j, where j is
dx/dμ when the sites were fitted. Between the two, y is a blend.

Axes: N units, M points, F parameters. The point is x, followed by log(σ² + 0.1).
"""

from copy import copy
from typing import NamedTuple, Self

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.fitting.cubature import PATTERNS, normal_rule
from analysis.fitting.likelihood import Likelihood
from analysis.fitting.objective import Evaluation, Objective

# How near a median comes to a bound, where its link would be infinite.
MARGIN = 1e-5
# The least spread is reported as none. Below it the rule's error would swamp the gradient.
LEAST_SPREAD, MOST_SPREAD = 0.02, 4.0
# The scale of a half-normal penalty on each spread, which settles those that the data leave open.
SPREAD_SCALE = 1.5
_OFFSET = 0.1
_POINTS_AT_ONCE = 200_000


def spread_to_search(spread: Floats) -> Floats:
    return np.log(spread**2 + _OFFSET)


def spread_from_search(point: Floats) -> Floats:
    return np.sqrt(np.exp(point) - _OFFSET)


class _Placement(NamedTuple):
    """The normal approximation to each unit's posterior of u."""

    spread: Floats  # [F], σ
    scale: Floats  # [F], s
    rate: Floats  # [F], dt/dμ
    pull: Floats  # [N, F], h − Λt
    mean: Floats  # [N, F]
    root: Floats  # [N, F, F], upper triangular, with root·root' = covariance
    covariance: Floats


class _Posterior(NamedTuple):
    """Posterior means, on the link scale, from which the sites are refitted."""

    point: Floats
    shells: int
    deviation: Floats  # [N, F], u
    covariance: Floats  # [N, F, F], of u
    gradient: Floats  # [N, F]
    information: Floats  # [N, F, F]


class Population(Objective):
    adaptive = True
    tolerance = 5e-3

    def __init__(self, likelihood: Likelihood, units: Ints) -> None:
        self.likelihood, self.units, self.size = likelihood, units, len(likelihood.free)
        lowest, highest = likelihood.scales.inside(MARGIN)
        self.lowest = np.append(lowest, spread_to_search(np.full(self.size, LEAST_SPREAD)))
        self.highest = np.append(highest, spread_to_search(np.full(self.size, MOST_SPREAD)))
        self.shells, self.turns, self._penalised = 1, 1, len(units)
        self._shift = np.zeros((len(units), self.size))
        self._precision = np.zeros((len(units), self.size, self.size))
        # The weights in t of the link and of the search scale.
        self._blend = np.ones(self.size), np.zeros(self.size)
        self._recent: list[_Posterior] = []

    def subset(self, places: Ints) -> Self:
        part = copy(self)
        part.units, part._shift, part._precision = (
            self.units[places],
            self._shift[places],
            self._precision[places],
        )
        part._recent, part._penalised = [], len(places)
        return part

    def on(self, likelihood: Likelihood) -> Self:
        """The same units with other rows scored."""
        other = self.copy()
        other.likelihood = likelihood
        return other

    def evaluate(self, point: Floats) -> Evaluation:
        scales, (units, size) = self.likelihood.scales, self._shift.shape
        median, placed = point[:size], self._place(point)
        nodes, deviations, log_weights = self._points(placed, slice(None), self.shells, self.turns)
        links = (scales.link_of(median) + placed.spread * deviations).reshape(-1, size)
        slopes = self.likelihood.by_link(np.repeat(self.units, nodes.shape[1]), links)
        values, weights = _normalised(slopes.values.reshape(units, -1) + log_weights)

        weighted = weights[:, :, None] * slopes.gradients.reshape(nodes.shape)
        gradient, spreading = weighted.sum(axis=1), (weighted * deviations).sum(axis=1)
        information = (weights[:, None] @ slopes.informations.reshape(units, -1, size**2)).reshape(
            -1, size, size
        )
        # The slope of the log-posterior at each point says what moving that point would gain.
        slack = weighted * placed.spread - weights[:, :, None] * deviations
        mean_slack = slack.sum(axis=1)
        mean = placed.spread * gradient - mean_slack
        centred = deviations - mean[:, None]
        covariance = centred.mT @ (weights[:, :, None] * centred)
        latest = _Posterior(point.copy(), self.shells, mean, covariance, gradient, information)
        self._recent = [*self._recent[-3:], latest]

        # The points follow the placement, which follows t and s.
        drift = _times(placed.covariance, mean_slack)
        coupling = self._precision * placed.scale
        twist = placed.root.mT @ (slack.mT @ nodes) * (np.tri(size).T - np.eye(size) / 2)
        by_precision = drift[:, :, None] * placed.mean[:, None] + placed.root @ twist @ placed.root.mT
        by_scale = drift * placed.pull - (
            coupling * (by_precision + by_precision.mT + placed.covariance)
        ).sum(axis=2)
        slope, bend = scales.slopes(median)
        by_link = gradient - _times(coupling, drift) * placed.rate
        by_median = by_link / slope + by_scale * placed.spread * bend * self._blend[1]
        variance_slope = placed.spread**2 + _OFFSET
        by_spread = (spreading + by_scale * placed.rate) * variance_slope / (2 * placed.spread)

        # The information is that of the sites, which form a normal random-effects model.
        marginal = self._precision - coupling @ placed.covariance @ coupling.mT
        stretch = placed.rate**2 * variance_slope
        total = np.zeros((2 * size, 2 * size))
        total[:size, :size] = marginal.sum(axis=0) * np.outer(placed.rate / slope, placed.rate / slope)
        total[size:, size:] = (marginal**2).sum(axis=0) * np.outer(stretch, stretch) / 2
        # Each unit bears an equal share of the penalty.
        share = 1 / (2 * SPREAD_SCALE**2 * self._penalised)
        total[size:, size:] += np.diag(variance_slope * share * units)
        values = values - share * (placed.spread**2).sum()
        return Evaluation(values, np.hstack([by_median, by_spread - share * variance_slope]), total)

    def adapt(self, point: Floats) -> None:
        _, _, deviation, covariance, gradient, information = self._posterior(point)
        median, spread = point[: self.size], spread_from_search(point[self.size :])
        slope, identity = self.likelihood.scales.slopes(median)[0], np.eye(self.size)
        curvature = information * np.outer(spread, spread)
        implied = np.linalg.inv(identity + curvature)
        # A Newton step from the points' mean, kept short in case they were badly placed.
        step = _times(implied, spread * gradient - deviation)
        step /= np.maximum(1, np.abs(step).max(axis=1, keepdims=True))
        # Next to a plateau the information overstates the curvature. The points' spread corrects it.
        softness = np.ones((len(step), 1, 1))
        # One shell can't measure a spread.
        if self.shells > 1:
            explained = curvature @ implied
            expected = np.trace(explained, axis1=1, axis2=2)
            seen, rate = (
                (curvature * covariance).sum(axis=(1, 2)),
                (explained * explained.mT).sum(axis=(1, 2)),
            )
            ratio = (expected + 1e-9) / (seen + 1e-9)
            softness[:, 0, 0] = np.clip(1 + (ratio - 1) * expected / (rate + 1e-9), 0.05, 1)
        wide = np.clip(2 * spread - 0.3, 0, 1)
        self._blend = wide, (1 - wide) / slope
        self._precision = softness * information
        pull = _times(identity + softness * curvature, deviation + step) / spread
        self._shift = pull + self._precision @ self._centre(median)
        self._recent = []

    def misfit(self, point: Floats) -> float:
        """The mean squared distance, in standard deviations, from the points' centre to the posterior's."""
        placed = self._place(point)
        gap = np.linalg.solve(placed.root, (self._posterior(point).deviation - placed.mean)[:, :, None])
        return float((gap**2).sum() / len(gap))

    def _posterior(self, point: Floats) -> _Posterior:
        for posterior in self._recent:
            if posterior.shells == self.shells and np.array_equal(posterior.point, point):
                return posterior
        self.evaluate(point)
        return self._recent[-1]

    def integrate(self, point: Floats, shells: int = 5, turns: int = 2) -> tuple[Floats, Floats]:
        """By a finer rule: each unit's log-likelihood [N], and its posterior mean link [N, F]."""
        placed, centre = self._place(point), self.likelihood.scales.link_of(point[: self.size])
        values, means = np.empty(len(self.units)), np.empty(self._shift.shape)
        batch = max(1, _POINTS_AT_ONCE // (2 * self.size * shells * turns))
        for begin in range(0, len(values), batch):
            some = slice(begin, begin + batch)
            _, deviations, log_weights = self._points(placed, some, shells, turns)
            links = centre + placed.spread * deviations
            own = self.likelihood.scales.from_link(links.reshape(-1, self.size))
            heights = self.likelihood.values(np.repeat(self.units[some], links.shape[1]), own)
            values[some], weights = _normalised(heights.reshape(log_weights.shape) + log_weights)
            means[some] = (weights[:, None] @ links)[:, 0]
        return values, means

    def _centre(self, median: Floats) -> Floats:
        return self._blend[0] * self.likelihood.scales.link_of(median) + self._blend[1] * median

    def _place(self, point: Floats) -> _Placement:
        median, spread = point[: self.size], spread_from_search(point[self.size :])
        rate = self._blend[0] + self._blend[1] * self.likelihood.scales.slopes(median)[0]
        scale = spread * rate
        precision = np.eye(self.size) + self._precision * np.outer(scale, scale)
        root = np.linalg.inv(np.linalg.cholesky(precision)).mT
        covariance, pull = root @ root.mT, self._shift - self._precision @ self._centre(median)
        return _Placement(spread, scale, rate, pull, _times(covariance, scale * pull), root, covariance)

    def _points(
        self, placed: _Placement, some: slice, shells: int, turns: int
    ) -> tuple[Floats, Floats, Floats]:
        """The rule's nodes [N, M, F], the same as values of u, and their log-weights under the prior [N, M]."""
        patterns, log_weights = normal_rule(self.size, shells, turns)
        nodes, root = patterns[self.units[some] % PATTERNS], placed.root[some]
        deviations = placed.mean[some, None] + nodes @ root.mT
        volume = np.log(np.diagonal(root, axis1=1, axis2=2)).sum(axis=1, keepdims=True)
        return nodes, deviations, log_weights + volume + (nodes**2 - deviations**2).sum(axis=2) / 2


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[:, :, None])[:, :, 0]


def _normalised(logs: Floats) -> tuple[Floats, Floats]:
    """The logarithm of each row's sum, and each entry's share of it."""
    top = logs.max(axis=1, keepdims=True)
    weights = np.exp(logs - top)
    total = weights.sum(axis=1, keepdims=True)
    return (top + np.log(total))[:, 0], weights / total
