"""Buyer and seller: bids against the benchmarks, trade and losses by treatment, and sellers' mark-ups.

Treatments with other sellers or another premium are other games, so these take several records.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis import theory
from analysis.arrays import Bools
from analysis.games import FEEDBACKS, HumanSellerLemons, Lemons
from analysis.games.lemons import BIDS, BUYER, SELLER
from analysis.reporting import style
from analysis.reporting.averages import mean, mean_and_error
from analysis.reporting.parts import Exhibit, Headline
from analysis.reporting.record import Record
from analysis.reporting.wording import brief, count, number, series, share, with_error

_BENCHMARKS = {
    "nash": ("Nash", style.INK),
    "cursed": ("cursed", style.COLOURS[5]),
    "behavioural": ("behavioural", style.GREY),
}


class Arm(NamedTuple):
    """The buyers' choices in one treatment."""

    name: str
    record: Record
    game: Lemons
    rows: Bools


def arms_of(records: Sequence[Record]) -> list[Arm]:
    arms = []
    for record in records:
        play, game = record.play, record.game
        assert isinstance(game, Lemons)
        buyers = record.counted & (play.role == BUYER)
        for treatment, feedback in np.unique(
            np.column_stack([play.treatment, play.feedback])[buyers], axis=0
        ):
            name = play.treatments[treatment] or _usual_name(game, FEEDBACKS[feedback])
            arms.append(
                Arm(name, record, game, buyers & (play.treatment == treatment) & (play.feedback == feedback))
            )
    if len({arm.game.premium for arm in arms}) > 1:
        arms = [arm._replace(name=f"{arm.name}, k = {brief(arm.game.premium)}") for arm in arms]
    seen: Counter[str] = Counter()
    for place, arm in enumerate(arms):
        seen[arm.name] += 1
        arms[place] = arm._replace(name=arm.name + f" ({seen[arm.name]})" * (seen[arm.name] > 1))
    return arms


def _usual_name(game: Lemons, feedback: str) -> str:
    if game.sellers > 1:
        return game.display
    name = {"own": "baseline", "actions": "counterfactual"}.get(feedback, "forgone payoffs")
    return name + ", human sellers" * isinstance(game, HumanSellerLemons)


def bids(arms: list[Arm]) -> list[Exhibit]:
    """A figure for each premium, since the benchmarks depend on it."""
    premiums = sorted({arm.game.premium for arm in arms})
    return [_bids([arm for arm in arms if arm.game.premium == premium]) for premium in premiums]


def _bids(arms: list[Arm]) -> Exhibit:
    longest = max((arm.record for arm in arms), key=lambda record: record.rounds)
    ax = longest.time_axes("Mean bid")
    keys, tables, late = [], [], {}
    for look, (name, record, _, rows) in enumerate(arms):
        offers = BIDS[record.play.action[rows]]
        path = record.path(record.play.action.astype(float), rows)
        keys.append(record.draw(ax, path, look, name))
        tables.append(pd.DataFrame({"treatment": name, "round": record.x, "mean_bid": path}))
        late[name] = offers[record.late[rows]]
    benchmarks = theory.lemons_benchmarks(arms[0].game)
    keys += [
        style.level(ax, bid, f"{_BENCHMARKS[key][0]} {brief(bid)}", _BENCHMARKS[key][1])
        for key, bid in benchmarks.items()
    ]
    low, high = ax.get_ylim()
    ax.set_ylim(max(np.floor(low - 0.5), -0.3), min(np.ceil(high + 0.5), 10.3))
    style.whole(ax.yaxis)
    overall, nash = mean(np.concatenate(list(late.values()))), benchmarks["nash"]
    said = series(number(mean(own)) + f" in {name}" * (len(arms) > 1) for name, own in late.items())
    return Exhibit(
        "bids",
        f"Bids against the benchmarks, k = {brief(arms[0].game.premium)}",
        f"In the {longest.phase_name('last')} the mean bid was {said}. Nash bids {brief(nash)}.",
        style.finish(ax, keys),
        data=pd.concat(tables).assign(**benchmarks),
        note="A cursed buyer forgets that only low values sell. A behavioural one expects any bid to buy what "
        "the usual one did.",
        headline=Headline(number(overall), f"late mean bid; Nash is {brief(nash)}"),
        facts={"late": {name: mean(own) for name, own in late.items()}, "benchmarks": benchmarks},
    )


def trade(arms: list[Arm]) -> list[Exhibit]:
    rows = [_outcomes(arm) for arm in arms if (arm.rows & arm.record.play.complete).any()]
    if not rows:
        return []
    data = pd.DataFrame(rows)
    ax = style.axes("Share of offers", "", grid="x")
    style.name_rows(ax, list(data["treatment"]))
    style.bars(ax, np.zeros(len(data)), data["traded"].to_numpy(), style.COLOURS[0])
    style.bars(ax, np.zeros(len(data)), data["lost"].to_numpy(), style.COLOURS[1])
    ax.set_xlim(0, 1)
    style.percent(ax.xaxis)
    keys = [
        style.Key("bought at a loss", style.COLOURS[1], "patch"),
        style.Key("other purchases", style.COLOURS[0], "patch"),
    ]
    traded, lost = (float(np.average(data[name], weights=data["bids"])) for name in ("traded", "lost"))
    text = f"{share(traded)} of offers were accepted"
    text += f", and {share(lost / traded)} of those purchases lost the buyer points." if traded else "."
    table = pd.DataFrame(
        {
            "Treatment": data["treatment"],
            "Buyers": data["buyers"],
            "Mean bid": [
                with_error(*pair, 2) for pair in zip(data["mean_bid"], data["bid_error"], strict=True)
            ],
            "Traded": data["traded"].map(share),
            "At a loss": data["lost"].map(share),
            "Profit a round": data["profit"].map(number),
        }
    )
    figure = style.finish(ax, keys, float(np.clip(42 * len(data), 70, 190)))
    return [
        Exhibit(
            "trade",
            "Trade and losses by treatment",
            text,
            figure,
            data=data,
            facts={"traded": traded, "lost": lost},
        ),
        Exhibit(
            "treatments",
            "The treatments in numbers",
            "Over all rounds. Trades and losses are shares of all offers.",
            table=table,
            data=data,
            note="Standard errors are clustered by cohort, or by buyer with fewer than five cohorts.",
        ),
    ]


def _outcomes(arm: Arm) -> dict[str, object]:
    play = arm.record.play
    rows = arm.rows & play.complete
    offers, values = BIDS[play.action[rows]], play.chance[rows]
    bought = arm.game.bought(BUYER, play.action[rows], play.others[rows], values)
    bid, error = mean_and_error(offers, arm.record.clusters[0][rows])
    return {
        "treatment": arm.name,
        "buyers": len(np.unique(play.subject[rows])),
        "bids": len(offers),
        "mean_bid": bid,
        "bid_error": error,
        "traded": bought.mean(),
        "lost": (bought & (values + arm.game.premium < offers[:, None] - 1e-9)).mean(),
        "profit": mean(arm.record.earned[rows]),
    }


def markups(record: Record) -> list[Exhibit]:
    if not isinstance(record.game, HumanSellerLemons) or SELLER not in record.roles:
        return []
    sellers = theory.seller_markups(record.play.select(record.counted))
    if sellers.empty:
        return []
    ax = style.axes("Sellers, from the highest mark-up down", "Ask above the honest one")
    style.ranked(ax, sellers["excess"].to_numpy())
    markup, honest = (
        float(np.average(sellers[name], weights=sellers["rounds"])) for name in ("markup", "honest")
    )
    return [
        Exhibit(
            "markups",
            "Sellers' mark-ups",
            f"On average {count(len(sellers), 'seller')} asked {number(markup)} above the value, and "
            f"{share(honest)} of the asks were honest.",
            style.finish(ax),
            data=sellers,
            note="The bid sets the price, so a seller does best to ask the first whole number above the value.",
            facts={"markup": markup, "honest": honest},
        )
    ]
