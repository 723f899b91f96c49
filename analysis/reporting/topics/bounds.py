"""Route choice and Hotelling: outcomes against what theory guarantees."""

import numpy as np
import pandas as pd

from analysis import theory
from analysis.averages import mean
from analysis.errors import InputError
from analysis.games import Hotelling
from analysis.reporting import style
from analysis.reporting.equilibria import Equilibrium
from analysis.reporting.parts import Exhibit, Headline
from analysis.reporting.record import Record
from analysis.reporting.wording import brief, number
from analysis.theory.welfare import score_from_payoffs

_LOOKS = {
    "optimum": (style.COLOURS[2], "dots"),
    "worst pure equilibrium": (style.GREY, "dashes"),
    "bound, given their regret": (style.COLOURS[5], "dashdot"),
}


def travel_time(record: Record, equilibria: list[Equilibrium]) -> list[Exhibit]:
    game, rows = record.game, record.counted & record.play.complete
    if not rows.any():
        return []
    totals = theory.match_scores(record.play)
    observed, path = mean(totals[rows]), record.path(totals)
    text = f"All {game.players} drivers together took {number(observed)} a round on average."
    levels, headline, note = {}, None, ""
    if equilibria:
        worst = min(one.payoffs[list(game.seats)].sum() for one in equilibria)
        levels["worst pure equilibrium"] = float(score_from_payoffs(game, worst))
    try:
        check = theory.cost_against_bound(record.play.select(rows))
        price = theory.best_smoothness(game).price
    except InputError as error:
        note = str(error)
    else:
        levels = {"optimum": check.optimum, **levels, "bound, given their regret": check.bound}
        headline = Headline(f"{number(observed / check.optimum, 2)}×", "the least possible travel time")
        text += (
            f" That is {number(observed / check.optimum, 3)} times the optimum of {brief(check.optimum)}. "
            f"Given their regret, smoothness allows at most {number(check.bound)}."
        )
        note = f"The bound limits the mean. With no regret it is {number(price, 3)} times the optimum."

    ax = record.time_axes("Total travel time")
    keys = [record.draw(ax, path, 0, "observed")]
    keys += [style.level(ax, value, label, *_LOOKS[label]) for label, value in levels.items()]
    return [
        Exhibit(
            "travel-time",
            "Travel time against its bounds",
            text,
            style.finish(ax, keys),
            data=pd.DataFrame({"round": record.x, "observed": path, **levels}),
            note=note,
            headline=headline,
            facts={"observed": observed, "levels": levels},
        )
    ]


def guarantee(record: Record, game: Hotelling) -> list[Exhibit]:
    rows = record.counted & record.play.complete
    if not rows.any():
        return []
    spells = theory.regrets(record.play.select(rows))
    regret, customers = spells["external"].to_numpy(), spells["payoff"].to_numpy()
    reach = np.array([min(regret.min(), 0), max(regret.max(), game.guarantee / 4)])
    reach += 0.05 * np.ptp(reach) * np.array([-1, 1])
    ax = style.axes("Regret (customers a round)", "Customers a round")
    ax.plot(reach, game.guarantee - reach, color=style.COLOURS[5], linestyle=style.DASHES, linewidth=1.3)
    ax.plot(regret, customers, "o", color=style.COLOURS[0], markersize=6, alpha=0.7)
    ax.set_xlim(*reach)
    keys = [
        style.Key("a player", style.COLOURS[0], "dot"),
        style.Key("guarantee, less regret", style.COLOURS[5], "dashes"),
        style.level(ax, sum(game.people) / game.players, "equal shares", kind="dots"),
    ]
    met = int((customers >= game.guarantee - regret - 1e-9).sum())
    return [
        Exhibit(
            "guarantee",
            "Customers against the guarantee",
            f"A player with no regret is guaranteed {brief(game.guarantee)} customers a round. {met:,} of "
            f"{len(spells):,} got that, less their regret, or more. The least was {number(customers.min())}.",
            style.finish(ax, keys),
            data=spells.assign(guarantee=game.guarantee),
            note="The guarantee is N/(2(k − 1)), for N customers and k players.",
            headline=Headline(f"{met:,} of {len(spells):,}", "got their guarantee"),
            facts={"guarantee": game.guarantee, "met": met, "players": len(spells)},
        )
    ]
