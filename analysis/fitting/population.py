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
    """The normal approximation to each unit's posterior of u, at one point."""

    link: Floats  # [F], μ
    spread: Floats  # [F], σ
    slope: Floats  # [F], dx/dμ
    bend: Floats  # [F], the derivative of that by x
    rate: Floats  # [F], dt/dμ
    pull: Floats  # [N, F], h − Λt
    mean: Floats  # [N, F]
    root: Floats  # [N, F, F], upper triangular, with root·root' = covariance
    covariance: Floats


class _Posterior(NamedTuple):
    """Means over the weighted points. The nodes are z, with u = mean + root·z, and g is the score."""

    placed: _Placement
    values: Floats  # [N]
    node: Floats  # [N, F], the mean of z
    node_square: Floats  # [N, F, F], of z·z'
    gradient: Floats  # [N, F], of g
    gradient_node: Floats  # [N, F, F], of g·z'
    information: Floats  # [N, F, F]

    @property
    def deviation(self) -> Floats:
        """The mean of u."""
        return self.placed.mean + _times(self.placed.root, self.node)

    @property
    def misfit(self) -> float:
        """The mean squared distance, in standard deviations, from the points' centre to the posterior's."""
        return float(np.vdot(self.node, self.node)) / len(self.node)


class Population(Objective):
    tolerance = 5e-3

    def __init__(self, likelihood: Likelihood, units: Ints, shells: int) -> None:
        self.likelihood, self.units, self.size = likelihood, units, len(likelihood.free)
        lowest, highest = likelihood.scales.inside(MARGIN)
        self.lowest = np.append(lowest, spread_to_search(np.full(self.size, LEAST_SPREAD)))
        self.highest = np.append(highest, spread_to_search(np.full(self.size, MOST_SPREAD)))
        self.shells, self.turns = shells, 1
        self._identity = np.eye(self.size)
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
        return (
            self if (shells, turns) == (self.shells, self.turns) else self._with(shells=shells, turns=turns)
        )

    def evaluate(self, point: Floats) -> Evaluation:
        seen, size = self._posterior(point), self.size
        placed, root = seen.placed, seen.placed.root
        spread, variance_slope = placed.spread, placed.spread**2 + _OFFSET

        # The points follow the placement, which follows t and s. What moving a point gains is σ·g − u.
        drift = _times(placed.covariance, spread * seen.gradient - seen.deviation)
        gains = (
            spread[:, None] * seen.gradient_node - _outer(placed.mean, seen.node) - root @ seen.node_square
        )
        twist = root.mT @ gains * (np.tri(size).T - self._identity / 2)
        by_precision = _outer(drift, placed.mean) + root @ twist @ root.mT
        coupling = self._precision * (spread * placed.rate)
        by_scale = drift * placed.pull - np.vecdot(
            coupling, by_precision + by_precision.mT + placed.covariance
        )
        by_link = seen.gradient - _times(coupling, drift) * placed.rate
        by_median = by_link / placed.slope + by_scale * (spread * placed.bend * self._blend[1])
        by_spread = seen.gradient * placed.mean + np.vecdot(seen.gradient_node, root) + by_scale * placed.rate

        # The information is that of the sites, which form a normal random-effects model.
        marginal = self._precision - coupling @ placed.covariance @ coupling.mT
        along, across = placed.rate / placed.slope, placed.rate**2 * variance_slope
        information = np.zeros((2 * size, 2 * size))
        information[:size, :size] = marginal.sum(axis=0) * _outer(along, along)
        information[size:, size:] = (marginal**2).sum(axis=0) * _outer(across, across) / 2

        # Each unit bears an equal share of the penalty.
        information[size:, size:] += self._identity * (variance_slope / (2 * SPREAD_SCALE**2))
        share = 1 / (2 * SPREAD_SCALE**2 * len(self.units))
        gradients = np.concatenate([by_median, (by_spread / (2 * spread) - share) * variance_slope], axis=1)
        return Evaluation(seen.values - share * (spread @ spread), gradients, information)

    def adapted(self, point: Floats) -> Self:
        seen = self._posterior(point)
        placed, spread, deviation = seen.placed, seen.placed.spread, seen.deviation
        curvature = seen.information * _outer(spread, spread)
        implied = np.asarray(np.linalg.inv(self._identity + curvature), float)
        # A Newton step from the points' mean, kept short in case they were badly placed.
        step = _times(implied, spread * seen.gradient - deviation)
        step /= np.maximum(1, np.abs(step).max(axis=1, keepdims=True))

        # Next to a plateau the information overstates the curvature. The points' own scatter corrects it.
        scatter = placed.root @ (seen.node_square - _outer(seen.node, seen.node)) @ placed.root.mT
        explained = curvature @ implied
        expected, found = _trace(curvature, implied), _trace(curvature, scatter)
        softness = np.clip(1 + (expected / found - 1) * expected / _trace(explained, explained), 0.05, 1)

        wide = np.clip(2 * spread - 0.3, 0, 1)
        blend, precision = (wide, (1 - wide) / placed.slope), softness * seen.information
        pull = _times(self._identity + softness * curvature, deviation + step) / spread
        shift = pull + precision @ (blend[0] * placed.link + blend[1] * point[: self.size])
        refitted = self._with(_blend=blend, _precision=precision, _shift=shift)
        refitted._least_misfit = min(refitted._posterior(point).misfit, _ALLOWED_MISFIT)
        return refitted

    def serving(self, point: Floats) -> Self:
        current = self
        for _ in range(_MOST_REFITS):
            before = current._posterior(point).misfit
            if before <= self._least_misfit + _ALLOWED_MISFIT:
                break
            current = current.adapted(point)
            if (after := current._posterior(point).misfit) > 0.7 * before:
                # Posteriors that are far from normal fit no better than this.
                current._least_misfit = min(after, 3 * _ALLOWED_MISFIT)
                break
        return current

    def unpenalised(self, point: Floats) -> Floats:
        """Each unit's log-likelihood, by the rule that the search uses."""
        return self._posterior(point).values

    def integrate(self, point: Floats, shells: int = 4, turns: int = 2) -> tuple[Floats, Floats]:
        """Without the penalty: each unit's log-likelihood [N], and its posterior mean link [N, F]."""
        placed, values, means = self._place(point), np.empty(len(self.units)), np.empty(self._shift.shape)
        batch = max(1, _POINTS_AT_ONCE // (2 * self.size * shells * turns))
        for begin in range(0, len(values), batch):
            some = slice(begin, begin + batch)
            _, links, log_weights = self._points(placed, some, shells, turns)
            own = self.likelihood.scales.from_link(links.reshape(-1, self.size))
            heights = self.likelihood.values(np.repeat(self.units[some], links.shape[1]), own)
            values[some], weights = _normalised(heights.reshape(log_weights.shape) + log_weights)
            means[some] = (weights[:, None] @ links)[:, 0]
        return values, means

    def _with(self, **changes: object) -> Self:
        other = copy(self)
        vars(other).update(changes, _recent={})
        return other

    def _posterior(self, point: Floats) -> _Posterior:
        key = point.tobytes()
        if key not in self._recent:
            self._recent = dict([*self._recent.items()][-3:]) | {key: self._weigh(point)}
        return self._recent[key]

    def _weigh(self, point: Floats) -> _Posterior:
        placed, (units, size) = self._place(point), self._shift.shape
        nodes, links, log_weights = self._points(placed, slice(None), self.shells, self.turns)
        slopes = self.likelihood.by_link(np.repeat(self.units, nodes.shape[1]), links.reshape(-1, size))
        values, weights = _normalised(slopes.values.reshape(units, -1) + log_weights)
        gradients, weighted = slopes.gradients.reshape(nodes.shape), weights[:, :, None] * nodes

        def mean(of: Floats) -> Floats:
            return np.asarray(weights[:, None] @ of.reshape(*weights.shape, -1))[:, 0]

        moments = mean(nodes), nodes.mT @ weighted, mean(gradients), gradients.mT @ weighted
        return _Posterior(placed, values, *moments, mean(slopes.informations).reshape(units, size, size))

    def _place(self, point: Floats) -> _Placement:
        median, spread = point[: self.size], spread_from_search(point[self.size :])
        link, slope, bend = self.likelihood.scales.link_at(median)
        rate = self._blend[0] + self._blend[1] * slope
        scale = spread * rate
        root = np.linalg.inv(np.linalg.cholesky(self._identity + self._precision * _outer(scale, scale))).mT
        covariance = root @ root.mT
        pull = self._shift - self._precision @ (self._blend[0] * link + self._blend[1] * median)
        mean = _times(covariance, scale * pull)
        return _Placement(link, spread, slope, bend, rate, pull, mean, root, covariance)

    def _points(self, placed: _Placement, some: slice, shells: int, turns: int) -> tuple[Floats, ...]:
        """The rule's nodes [N, M, F], their links, and their log-weights under the population, [N, M]."""
        patterns, log_weights = normal_rule(self.size, shells, turns)
        nodes, root = patterns[self.units[some] % PATTERNS], placed.root[some]
        deviations = placed.mean[some, None] + nodes @ root.mT
        volume = np.log(root.diagonal(axis1=1, axis2=2)).sum(axis=1, keepdims=True)
        densities = np.einsum("nmf,nmf->nm", nodes + deviations, nodes - deviations) / 2
        return nodes, placed.link + placed.spread * deviations, log_weights + volume + densities


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[:, :, None])[:, :, 0]


def _outer(left: Floats, right: Floats) -> Floats:
    return left[..., :, None] * right[..., None, :]


def _trace(left: Floats, right: Floats) -> Floats:
    """[N, 1, 1]: the trace of the product, kept above 0."""
    return np.asarray(np.einsum("nab,nba->n", left, right))[:, None, None] + 1e-9


def _normalised(logs: Floats) -> tuple[Floats, Floats]:
    """The logarithm of each row's sum, and each entry's share of it."""
    top = logs.max(axis=1, keepdims=True)
    weights = np.exp(logs - top)
    total = weights.sum(axis=1, keepdims=True)
    return (top + np.log(total))[:, 0], weights / total
