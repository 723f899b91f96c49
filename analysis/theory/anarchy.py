"""The price of anarchy: how many times worse than the optimum the worst equilibrium is."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.games import Congestion, Game
from analysis.games.crowds import all_crowds, count_crowds
from analysis.theory.bimatrix import nash_equilibria
from analysis.theory.correlated import Extremes, correlated_equilibria
from analysis.theory.limits import TooLarge, payoff_range
from analysis.theory.nash import equilibrium_mixtures, is_equilibrium
from analysis.theory.profiles import Profiles, all_profiles
from analysis.theory.programs import Infeasible, minimise
from analysis.theory.welfare import score_sign, scores

_MOST_SUPPORTS = 1_000


@dataclass(frozen=True)
class Anarchy:
    """`best` and `worst` hold the scores of "pure", "mixed", "correlated" and "no_regret" play.

    A kind is absent if the game has no such equilibrium or is too large. No-regret play tends to the coarse
    correlated equilibria. Unless `mixed_is_exact`, "mixed" covers only the Nash equilibria that were found,
    and the true worst lies between that and the worst correlated equilibrium.
    """

    sign: int
    optimum: float
    best: dict[str, float]
    worst: dict[str, float]
    mixed_is_exact: bool
    distributions: dict[str, Extremes]
    unsolved: list[str]

    @property
    def prices(self) -> dict[str, float | None]:
        """None where a score isn't positive, since a ratio then means nothing."""
        return {
            kind: (self.optimum / worst) ** self.sign if min(worst, self.optimum) > 0 else None
            for kind, worst in self.worst.items()
        }


def price_of_anarchy(game: Game) -> Anarchy:
    profiles, sign, tolerance = all_profiles(game), score_sign(game), 1e-7 * payoff_range(game)
    score = scores(game, profiles)
    found = {"pure": score[is_equilibrium(game, profiles)].tolist()}
    found["mixed"], exact = _mixed_scores(game, profiles, score)
    found["mixed"] += found["pure"]
    distributions, unsolved = {}, []
    for kind in ("correlated", "no_regret"):
        try:
            distributions[kind] = correlated_equilibria(game, coarse=kind == "no_regret")
            found[kind] = [extreme.score for extreme in distributions[kind]]
        except TooLarge as error:
            unsolved.append(str(error))
    if not exact and "correlated" in found:
        exact = any(abs(mixed - found["correlated"][1]) <= tolerance for mixed in found["mixed"])
    if not exact and isinstance(game, Congestion):
        with suppress(TooLarge):
            found["mixed"] += _slowest_mixed_equilibria(game)
            exact = True
    found["optimum"] = [score.min(), score.max()]
    ranked = {
        kind: sorted((float(value) if abs(value) > tolerance else 0.0 for value in values), reverse=sign < 0)
        for kind, values in found.items()
        if values
    }
    optimum = ranked.pop("optimum")[-1]
    best, worst = ({kind: values[end] for kind, values in ranked.items()} for end in (-1, 0))
    return Anarchy(sign, optimum, best, worst, exact, distributions, unsolved)


def _mixed_scores(game: Game, profiles: Profiles, score: Floats) -> tuple[list[float], bool]:
    """The scores of the Nash equilibria that can be listed, and whether the extremes are among them."""
    try:
        if game.players != 2:
            # Pure equilibria are counted already, and only the last of these can be mixed.
            chances = all_crowds(game.seats, game.sizes).chances(equilibrium_mixtures(game)[-1])
            return [float(chances @ score)], game.players == 1
        pairs = nash_equilibria(game)
    except InputError:
        return [], False
    table = np.zeros([game.sizes[role] for role in game.seats])
    if len(game.roles) == 1:
        table[*profiles.moves.T[::-1]] = score
    table[*profiles.moves.T] = score
    return [float(row @ table @ column) for row, column in pairs], True


def _slowest_mixed_equilibria(game: Congestion) -> list[float]:
    """The total time of the slowest equilibrium for each way to give the drivers sets of routes to mix.

    A route's expected time is linear in the others' mixtures, so each way is a linear program, and drivers
    with one trip and one set may be taken to mix alike.
    """
    sets = [2**routes - 1 for routes in game.sizes]
    if count_crowds(game.seats, sets) > _MOST_SUPPORTS:
        raise TooLarge(game, "search its mixed equilibria")
    totals = []
    for moves in all_crowds(game.seats, sets).moves:
        kinds, drivers = np.unique(np.column_stack([game.seats, moves + 1]), axis=0, return_counts=True)
        uses = np.vstack([game.uses[role] for role, _ in kinds])
        mixed = np.array([bits >> route & 1 for role, bits in kinds for route in range(game.sizes[role])]) > 0
        owner = np.repeat(np.eye(len(kinds)), [game.sizes[role] for role, _ in kinds], axis=0)
        rivals = owner @ drivers - owner @ owner.T
        # The variables are each kind's mixture, and then its expected time, which no route may beat.
        saving = np.hstack([-(uses * game.per_driver) @ uses.T * rivals, owner])
        alone = uses @ game.delays(np.ones(len(game.roads)))
        with suppress(Infeasible):
            solution = minimise(
                np.concatenate([np.zeros(len(uses)), -drivers]),
                A_ub=saving,
                b_ub=alone,
                A_eq=np.vstack([saving[mixed], np.hstack([owner.T, 0 * np.eye(len(kinds))])]),
                b_eq=np.concatenate([alone[mixed], np.ones(len(kinds))]),
                bounds=[(0, int(used)) for used in mixed] + [(0, None)] * len(kinds),
            )
            totals.append(float(solution[len(uses) :] @ drivers))
    return totals
