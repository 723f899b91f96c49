"""A solution as sections for people to read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.games import Game, Hotelling, HumanSellerLemons, Lemons
from analysis.results import Section
from analysis.theory.anarchy import Anarchy
from analysis.theory.bimatrix import payoff_tables
from analysis.theory.mixed import Profile
from analysis.theory.nonatomic import Flow, Flows
from analysis.theory.profiles import profiles_of
from analysis.theory.smoothness import Smoothness
from analysis.theory.welfare import score_name, score_sign, scores
from analysis.theory.wording import figure, mixture_text, more, moves_by_role, section

if TYPE_CHECKING:
    from analysis.theory.solution import Solution

_MOST_SHOWN = 16
_MOST_PROFILES = 9
_KINDS = {
    "pure": "pure Nash",
    "mixed": "any Nash",
    "correlated": "correlated",
    "no_regret": "coarse correlated (no regret)",
}


def solution_sections(solution: Solution) -> list[Section]:
    game, sections = solution.game, []
    if isinstance(game, Lemons):
        sections.append(_lemons(game, solution))
    elif solution.nash:
        sections.append(_two_players(game, solution.nash, solution.value))
    elif solution.value is not None:
        sections.append(section(f"{game.title}: value", [], _value(game, solution.value)))
    if solution.pure is not None:
        sections.append(_pure(game, solution.pure))
    # The pure ones are listed above, unless the game was too large for that.
    alike = [one for one in solution.alike or [] if solution.pure is None or min(map(max, one)) < 1]
    if alike:
        rows = [_mixtures(game, profile) for profile in alike[:_MOST_SHOWN]]
        title = f"{game.title}: equilibria in which a role's players share one mixture"
        sections.append(section(title, rows, more(len(alike), _MOST_SHOWN), "There may be other mixed ones."))
    if solution.anarchy:
        sections += [
            _anarchy(game, solution.anarchy, solution.smoothness),
            *_correlated(game, solution.anarchy),
        ]
    if solution.nonatomic and solution.doubled:
        sections.append(_nonatomic(game, solution.nonatomic, solution.doubled))
    if solution.qre:
        rows = [
            {"sensitivity": figure(sensitivity)} | _mixtures(game, mixtures, most=4)
            for sensitivity, mixtures in solution.logit
        ]
        sections.append(section("Logit quantal response equilibria, on the principal branch", rows))
    return sections + [section("Not solved", [], *solution.unsolved)] * bool(solution.unsolved)


def _mixtures(game: Game, profile: Sequence[Floats], most: int | None = None) -> dict[str, str]:
    return {
        game.roles[role]: mixture_text(game.actions[role], profile[role], most)
        for role in game.learning_roles
    }


def _lemons(game: Lemons, solution: Solution) -> Section:
    best = " or ".join(game.actions[0][profile[0].argmax()] for profile in solution.nash or [])
    return section(
        f"{game.title}: benchmarks",
        [{"theory": name, "bid": bid} for name, bid in (solution.benchmarks or {}).items()],
        f"These treat the value as continuous. In the game as played, the best bid is {best}.",
        "A seller can do no better than to ask the first whole number above the value."
        * isinstance(game, HumanSellerLemons),
    )


def _two_players(game: Game, nash: list[Profile], value: float | None) -> Section:
    names = game.roles if len(game.roles) == 2 else ("one player", "the other")
    first, second = payoff_tables(game)
    rows = [
        {
            names[0]: mixture_text(game.actions[0], row),
            names[1]: mixture_text(game.actions[-1], column),
            "expected payoffs": f"{figure(row @ first @ column)} and {figure(column @ second @ row)}",
        }
        for row, column in nash[:_MOST_SHOWN]
    ]
    # Two extreme equilibria that share a mixture have a line of equilibria between them.
    degenerate = any(
        len(np.unique(np.round(side, 9), axis=0)) < len(nash) for side in zip(*nash, strict=True)
    )
    return section(
        f"{game.title}: Nash equilibria",
        rows,
        more(len(nash), _MOST_SHOWN),
        "The game is degenerate, and these are its extreme equilibria. Where two share one player's mixture, "
        "every blend of them is an equilibrium too." * degenerate,
        "" if value is None else _value(game, value),
        _guarantee(game),
    )


def _value(game: Game, value: float) -> str:
    return f"The payoffs have a constant sum, and the game's value to '{game.roles[0]}' is {figure(value)}."


def _guarantee(game: Game) -> str:
    if not isinstance(game, Hotelling):
        return ""
    return f"A player with no regret gets at least N/(2(k − 1)) = {figure(game.guarantee)} customers."


def _pure(game: Game, pure: Ints) -> Section:
    score = scores(game, profiles_of(game, pure))
    shown = np.argsort(-score_sign(game) * score, kind="stable")[:_MOST_SHOWN]
    return section(
        f"{game.title}: pure Nash equilibria",
        [moves_by_role(game, pure[index]) | {score_name(game): score[index]} for index in shown],
        more(len(pure), _MOST_SHOWN) if len(pure) else "There is no pure equilibrium.",
        _guarantee(game),
    )


def _anarchy(game: Game, anarchy: Anarchy, smoothness: Smoothness | None) -> Section:
    rows = [
        {
            "equilibria": _KINDS[kind],
            "best": anarchy.best[kind],
            "worst": anarchy.worst[kind],
            "price of anarchy": price,
        }
        for kind, price in anarchy.prices.items()
    ]
    return section(
        f"Price of anarchy, by {score_name(game)}: the optimum is {figure(anarchy.optimum)}",
        rows,
        "A ratio needs totals above 0." * (None in anarchy.prices.values()),
        "'any Nash' covers the equilibria found. A worse one may exist, but none worse than a correlated one."
        * ("mixed" in anarchy.worst and not anarchy.mixed_is_exact),
        _smoothness(smoothness) if smoothness else "",
    )


def _smoothness(smoothness: Smoothness) -> str:
    if smoothness.price is None:
        return "No (λ, μ) bounds this game's price of anarchy."
    scope = "" if smoothness.every_optimum_tried else ", over a sample of the optima,"
    best = f"The best smoothness bound{scope} is {figure(smoothness.price)}"
    if smoothness.mu is None:
        return f"{best}, which every profile meets. Finite λ and μ only approach it."
    return f"{best}, from λ = {figure(smoothness.lambda_)} and μ = {figure(smoothness.mu)}."


def _correlated(game: Game, anarchy: Anarchy) -> list[Section]:
    sections = []
    for kind, extremes in anarchy.distributions.items():
        ends = (
            extremes._asdict()
            if figure(extremes[0].score) != figure(extremes[1].score)
            else {"any": extremes[0]}
        )
        rows = [
            {"equilibrium": f"{end}: {figure(one.score)}" * (index == 0), "probability": chance}
            | moves_by_role(game, one.moves[index])
            for end, one in ends.items()
            for index, chance in enumerate(one.chances[:_MOST_PROFILES])
        ]
        title = "Correlated equilibria" if kind == "correlated" else "Coarse correlated equilibria"
        alike = f"All have the same {score_name(game)}, and this is one of them." * (len(ends) == 1)
        sections.append(
            section(title, rows, alike, more(sum(len(one.chances) for one in ends.values()), len(rows)))
        )
    return sections


def _nonatomic(game: Game, flows: Flows, doubled: Flow) -> Section:
    named = {
        "equilibrium": flows.equilibrium,
        "optimum": flows.optimum,
        "optimum, twice the traffic": doubled,
    }
    rows = [
        {"flow": name} | _mixtures(game, flow.routes) | {"total time": flow.total_time}
        for name, flow in named.items()
    ]
    return section(
        "Non-atomic traffic",
        rows,
        f"The price of anarchy is {figure(flows.price_of_anarchy)}. With affine delays it is at most 4/3, "
        "and equilibrium takes no longer than the optimum for twice the traffic.",
    )
