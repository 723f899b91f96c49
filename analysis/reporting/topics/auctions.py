"""Auctions: each bidder's rationalizable set, and the value inferred from it against the true one."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from analysis import theory
from analysis.errors import counted
from analysis.reporting import style
from analysis.reporting.parts import Exhibit, Headline
from analysis.reporting.record import Record
from analysis.reporting.wording import brief, number
from analysis.theory.rationalizable import RationalizableSet


def values(record: Record) -> list[Exhibit]:
    sets = theory.rationalizable_sets(record.play.select(record.counted))
    if not sets:
        return []
    groups = [[one for one in sets if one.true_value == value] for value in {one.true_value for one in sets}]
    groups.sort(key=lambda group: -group[0].true_value)
    return [_inferred(sets), *map(_sets, groups)]


def _inferred(sets: list[RationalizableSet]) -> Exhibit:
    fields = ("session", "subject", "block", "role", "rounds", "true_value", "inferred_value")
    data = pd.DataFrame(
        [
            (*(getattr(one, name) for name in fields), *one.least_regret_values, one.multiplicative_value)
            for one in sets
        ],
        columns=[*fields, "lowest_value", "highest_value", "multiplicative_value"],
    )
    true, inferred, top = data["true_value"], data["inferred_value"], sets[0].highest_value
    # Bidders with one value stand side by side.
    peers = data.groupby("true_value")["true_value"]
    x = true + 0.09 * top * ((peers.cumcount() + 0.5) / peers.transform("size") - 0.5)
    ax = style.axes("True value", "Value inferred from bids")
    ax.plot([0, top], [0, top], color=style.GREY, linestyle=style.DASHES, linewidth=1.2)
    ax.vlines(x, data["lowest_value"], data["highest_value"], color=style.COLOURS[4], linewidth=1)
    ax.plot(x, inferred, "o", color=style.COLOURS[0], markersize=5, alpha=0.8)
    keys = [
        style.Key("a bidder", style.COLOURS[0], "dot"),
        style.Key("values that fit as well", style.COLOURS[4]),
        style.Key("exact", style.GREY, "dashes"),
    ]
    miss = float((inferred - true).abs().median())
    return Exhibit(
        "inferred-values",
        "Can the bids give away the values?",
        f"The value that leaves a bidder least regret missed the true one by {number(miss)} at the median.",
        style.finish(ax, keys),
        data=data,
        note="The estimates use only the bids. Where several values fit equally, the dot is their middle.",
        headline=Headline(number(miss), "median miss of the inferred value"),
        facts={"median_miss": miss},
    )


def _sets(sets: list[RationalizableSet]) -> Exhibit:
    true, top = sets[0].true_value, sets[0].highest_value
    edges = [np.column_stack([one.corners, one.regret(one.corners)]) for one in sets]
    least = np.array([(one.inferred_value, float(one.regret(one.inferred_value))) for one in sets])
    floor, ceiling = min(least[:, 1].min(), 0), max(max(edge[:, 1].max() for edge in edges), top / 20)
    ax = style.axes("Value", "Regret (points a round)")
    for edge in edges[:30]:
        ax.fill(
            *np.vstack([edge, [(top, 2 * ceiling), (0, 2 * ceiling)]]).T,
            color=style.COLOURS[4],
            lw=0,
            alpha=0.3 / min(len(edges), 30),
        )
    ax.add_collection(LineCollection(edges, colors=style.COLOURS[0], linewidths=1, alpha=0.6))
    ax.plot(
        *least.T, "o", color=style.COLOURS[1], markersize=6, mec="white", mew=0.6, zorder=4, clip_on=False
    )
    ax.axvline(true, color=style.INK, linestyle=style.DASHES, linewidth=1.2, clip_on=False)
    ax.set(xlim=(0, top), ylim=(floor - 0.05 * (ceiling - floor), ceiling))
    keys = [
        style.Key("edge of a set", style.COLOURS[0]),
        style.Key("inferred value", style.COLOURS[1], "dot"),
        style.Key("true value", style.INK, "dashes"),
    ]
    return Exhibit(
        "rationalizable-sets",
        f"Rationalizable sets: value {brief(true)}",
        f"For {counted(len(sets), 'bidder')} with a value of {brief(true)}, the median inferred value is "
        f"{number(np.median(least[:, 0]))}.",
        style.finish(ax, keys),
        data=pd.DataFrame(
            [
                (one.session, one.subject, one.block, *point)
                for one, edge in zip(sets, edges, strict=True)
                for point in edge
            ],
            columns=["session", "subject", "block", "value", "regret"],
        ),
        note="Each line is one bidder. Any value and regret above it is consistent with that bidder's bids.",
    )
