"""The spread of a model's parameters over people."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from analysis.arrays import Floats
from analysis.fitting.estimates import FLAT, UNLIMITED, Estimate
from analysis.fitting.results import Fit
from analysis.reporting import style
from analysis.reporting.parts import Exhibit
from analysis.reporting.wording import model_title, number, series

_MEANINGS = {
    "sensitivity": "how surely the best action is picked",
    "retention": "how much of the past is kept",
    "imagination": "weight on what would have paid",
    "cumulation": "adding payoffs up, not averaging",
    "recency": "weight on the latest round",
    "strength": "how firm the first leanings are",
    "forgetting": "how fast the past fades",
    "experimentation": "spill-over to other actions",
    "tremble": "how often a choice is random",
    "stickiness": "pull of the last choice",
}
_MOST_DOTS = 400
_MOST_ROWS = 5
_GOLDEN = (5**0.5 - 1) / 2


def spread(fit: Fit) -> list[Exhibit]:
    """Shares of 1 go on one axis, and every other parameter on its own."""
    assert fit.spec is not None
    bounds = {one.name: (one.lower, one.upper) for one in fit.spec.model.parameters}
    estimates = [
        one
        for one in fit.parameters.values()
        if one.name in fit.subjects and one.status not in (FLAT, UNLIMITED)
    ]
    shares = [one for one in estimates if bounds.get(one.name) == (0, 1)]
    groups = [shares[:_MOST_ROWS], *([one] for one in estimates if one not in shares)]
    return [_strips(fit, group, group[0] in shares) for group in groups[:3] if group]


def _strips(fit: Fit, estimates: list[Estimate], are_shares: bool) -> Exhibit:
    ax = style.axes("Estimate", "", grid="x")
    ax.set(yticks=[], ylim=(len(estimates) - 0.62, -0.72))
    ax.spines["left"].set_visible(False)
    for row, estimate in enumerate(estimates):
        values = np.sort(fit.subjects[estimate.name].to_numpy())[:: -(-len(fit.subjects) // _MOST_DOTS)]
        # Neighbours in value land far apart in height.
        heights = row + 0.46 * (np.arange(len(values)) * _GOLDEN % 1 - 0.5)
        ax.plot(
            values, heights, "o", color=style.COLOURS[0], alpha=0.6, markersize=6 if len(values) < 100 else 4
        )
        ax.plot([estimate.estimate] * 2, [row - 0.3, row + 0.3], color=style.COLOURS[5], linewidth=2.2)
        meaning = f": {_MEANINGS[estimate.name]}" if estimate.name in _MEANINGS else ""
        label = style.shorten(estimate.label + meaning, style.WIDTH - 34)
        ax.text(0, row - 0.33, label, va="bottom", transform=ax.get_yaxis_transform())
    if are_shares:
        ax.set_xlim(-0.03, 1.03)
    else:
        _scale(ax, np.append(values, estimates[0].estimate))
    keys = [
        style.Key("a player", style.COLOURS[0], "dot"),
        style.Key("population's median", style.COLOURS[5]),
    ]
    ranges = series(_range(fit, one) for one in estimates)
    return Exhibit(
        "parameters",
        f"How players differ in {series(one.name for one in estimates)}",
        f"Under {model_title(fit.model)}, the middle half have {ranges}.",
        style.finish(ax, keys, max(62 * len(estimates), 140)),
        data=fit.subjects,
        note="Where a player's choices tell little, their estimate is drawn toward the population's.",
    )


def _range(fit: Fit, estimate: Estimate) -> str:
    low, high = (number(value) for value in fit.subjects[estimate.name].quantile([0.25, 0.75]))
    return f"{estimate.name} near {low}" if low == high else f"{estimate.name} of {low} to {high}"


def _scale(ax: Axes, values: Floats) -> None:
    low, high = values.min(), values.max()
    if low > 0 and high > 10 * low:
        ax.set(xscale="log", xlabel="Estimate (log scale)")
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3) if high < 300 * low else (1,), numticks=6))
        ax.xaxis.set_minor_locator(NullLocator())
        ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    elif low >= 0:
        ax.set_xlim(0, 1.15 * high or 1)
