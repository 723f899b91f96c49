"""Random effects: each unit has its own values, drawn from one population.

On the link scale (see `analysis.models.scales`) a unit's values are μ + σ·u, with u standard normal. Its
likelihood is the average over u, found by adaptive cubature: the points are placed by a normal
approximation to the unit's posterior, and weighted by the true likelihood.

That approximation comes from a *site*: a quadratic h·y − ½·y'Λy that stands for the unit's log-likelihood,
in y = t + s·u. While the sites are kept, the objective is smooth and its gradient below is exact. `adapted`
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
_ALLOWED_MISFIT, _MOST_REFITS = 0.1, 4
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

    evaluation: Evaluation
    # The mean squared distance, in standard deviations, from the points' centre to the posterior's.
    misfit: float
    deviation: Floats  # [N, F], u
    covariance: Floats  # [N, F, F], of u
    gradient: Floats  # [N, F]
    information: Floats  # [N, F, F]


class Population(Objective):
    tolerance = 5e-3

    def __init__(self, likelihood: Likelihood, units: Ints) -> None:
        self.likelihood, self.units, self.size = likelihood, units, len(likelihood.free)
        lowest, highest = likelihood.scales.inside(MARGIN)
        self.lowest = np.append(lowest, spread_to_search(np.full(self.size, LEAST_SPREAD)))
        self.highest = np.append(highest, spread_to_search(np.full(self.size, MOST_SPREAD)))
        self.shells, self.turns = 1, 1
        self._shift = np.zeros((len(units), self.size))
        self._precision = np.zeros((len(units), self.size, self.size))
        # The weights in t of the link and of the search scale.
        self._blend = np.ones(self.size), np.zeros(self.size)
        # The misfit where the sites were fitted.
        self._least_misfit = 0.0
        self._recent: dict[bytes, _Posterior] = {}

    def subset(self, places: Ints) -> Self:
        sites = {"_shift": self._shift[places], "_precision": self._precision[places]}
        return self._with(units=self.units[places], **sites)

    def on(self, likelihood: Likelihood) -> Self:
        """The same units with other rows scored."""
        return self._with(likelihood=likelihood)

    def by_rule(self, shells: int, turns: int) -> Self:
        return self._with(shells=shells, turns=turns)

    def _with(self, **changes: object) -> Self:
        other = copy(self)
        vars(other).update(changes, _recent={})
        return other

    def evaluate(self, point: Floats) -> Evaluation:
        return self._posterior(point).evaluation

    def _evaluate(self, point: Floats) -> _Posterior:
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
        share = 1 / (2 * SPREAD_SCALE**2 * units)
        total[size:, size:] += np.diag(variance_slope * share * units)
        values = values - share * (placed.spread**2).sum()
        evaluation = Evaluation(values, np.hstack([by_median, by_spread - share * variance_slope]), total)
        misfit = float(((weights[:, None] @ nodes) ** 2).sum()) / units
        return _Posterior(evaluation, misfit, mean, covariance, gradient, information)

    def adapted(self, point: Floats) -> Self:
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
        blend = wide, (1 - wide) / slope
        precision = softness * information
        pull = _times(identity + softness * curvature, deviation + step) / spread
        shift = pull + precision @ self._centre(median, blend)
        refitted = self._with(_blend=blend, _precision=precision, _shift=shift)
        refitted._least_misfit = min(refitted._posterior(point).misfit, _ALLOWED_MISFIT)
        return refitted

    def serving(self, point: Floats) -> Self:
        current = self
        for _ in range(_MOST_REFITS):
            if current._posterior(point).misfit <= self._least_misfit + _ALLOWED_MISFIT:
                break
            current = current.adapted(point)
        return current

    def _posterior(self, point: Floats) -> _Posterior:
        key = point.tobytes()
        if key not in self._recent:
            self._recent = dict([*self._recent.items()][-3:]) | {key: self._evaluate(point)}
        return self._recent[key]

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

    def _centre(self, median: Floats, blend: tuple[Floats, Floats]) -> Floats:
        return blend[0] * self.likelihood.scales.link_of(median) + blend[1] * median

    def _place(self, point: Floats) -> _Placement:
        median, spread = point[: self.size], spread_from_search(point[self.size :])
        rate = self._blend[0] + self._blend[1] * self.likelihood.scales.slopes(median)[0]
        scale = spread * rate
        precision = np.eye(self.size) + self._precision * np.outer(scale, scale)
        root = np.linalg.inv(np.linalg.cholesky(precision)).mT
        covariance, pull = root @ root.mT, self._shift - self._precision @ self._centre(median, self._blend)
        return _Placement(spread, scale, rate, pull, _times(covariance, scale * pull), root, covariance)

    def _points(
        self, placed: _Placement, some: slice, shells: int, turns: int
    ) -> tuple[Floats, Floats, Floats]:
        """The rule's nodes [N, M, F], the same as values of u, and their log-weights [N, M]."""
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
