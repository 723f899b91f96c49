"""`solve`: all the theory that applies to a game, and to play of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from analysis.arguments import listed
from analysis.data import load
from analysis.errors import InputError
from analysis.games import Congestion, Game, Lemons, get_game
from analysis.games.catalogue import GameSource
from analysis.theory.anarchy import price_of_anarchy
from analysis.theory.bimatrix import nash_equilibria, zero_sum_value
from analysis.theory.lemons import lemons_benchmarks
from analysis.theory.limits import TooLarge, payoff_range
from analysis.theory.nash import equilibrium_mixtures, pure_equilibria
from analysis.theory.nonatomic import nonatomic_flows
from analysis.theory.observed import measure_play
from analysis.theory.qre import logit_qre
from analysis.theory.smoothness import best_smoothness
from analysis.theory.solution import Solution, Solutions

if TYPE_CHECKING:
    from analysis.data.loading import Labels

Part = TypeVar("Part")


def solve(
    game: GameSource | None = None,
    choices: Any = None,
    *,
    sensitivities: Sequence[float] | None = None,
    partial: bool = False,
    sessions: Labels = None,
    games: Labels = None,
) -> Solution | Solutions:
    """Equilibria and the price of anarchy, and with `choices`, the regret and bounds of that play.

    `choices` is anything that `load` reads, with its `sessions` and `games`. A table of several games gives
    `Solutions`. `sensitivities` are the λ of the logit equilibria. A game whose equilibria can't be listed is
    refused, unless there are choices or `partial` asks for whatever can be solved.
    """
    sensitivities = listed(sensitivities)
    if not all(0 <= sensitivity < float("inf") for sensitivity in sensitivities):
        raise InputError("A sensitivity must be a finite number, 0 or more.")
    if choices is None:
        if game is None or sessions or games:
            raise InputError("Name a game to solve, or give a choices table (--choices) to pick from.")
        return _solve(get_game(game), sensitivities, partial)
    loaded = load(choices, game, sessions, games)
    solutions = []
    for play in loaded.plays:
        measures = measure_play(play)
        observed = replace(measures, notes=(*loaded.notes, *measures.notes))
        solutions.append(replace(_solve(play.game, sensitivities, partial=True), observed=observed))
    return solutions[0] if len(solutions) == 1 else Solutions(tuple(solutions))


def _solve(game: Game, sensitivities: Sequence[float], partial: bool) -> Solution:
    unsolved: list[str] = []

    def attempt(find: Callable[[Game], Part], essential: bool = False) -> Part | None:
        try:
            return find(game)
        except InputError as error:
            if essential and not partial and isinstance(error, TooLarge):
                raise InputError(f"{error} Or add --partial, for the parts that can be solved.") from error
            unsolved.append(str(error))
            return None

    parts: dict[str, Any] = {}
    if isinstance(game, Lemons):
        parts |= {"nash": equilibrium_mixtures(game), "benchmarks": lemons_benchmarks(game)}
    else:
        if game.players == 2:
            parts |= {"nash": attempt(nash_equilibria, essential=True), "value": zero_sum_value(game)}
            if not parts["nash"]:
                parts["pure"] = attempt(pure_equilibria)
        else:
            parts |= {
                "pure": attempt(pure_equilibria, essential=True),
                "alike": attempt(equilibrium_mixtures),
            }
        parts["anarchy"] = anarchy = attempt(price_of_anarchy)
        if anarchy and anarchy.optimum > 0:
            parts["smoothness"] = attempt(best_smoothness)
        if anarchy:
            unsolved += anarchy.unsolved
    if isinstance(game, Congestion):
        parts["nonatomic"] = attempt(nonatomic_flows)
        parts["doubled"] = attempt(lambda network: nonatomic_flows(network, traffic=2).optimum)
    chosen = list(
        sensitivities or (float(f"{scaled / payoff_range(game):.1g}") for scaled in (1, 3, 10, 30, 100))
    )
    parts["qre"] = attempt(lambda one: logit_qre(one, chosen))
    return Solution(game, sensitivities=chosen, unsolved=tuple(dict.fromkeys(unsolved)), **parts)
