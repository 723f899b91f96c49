"""Regret, and what play with no regret converges to."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import entr

from analysis import get_game, load, simulate, theory
from analysis.models import Learner

ROUNDS = 1000
# [round, action]. The first round puts follow-the-leader on the wrong foot, where it stays.
ALTERNATING = np.array([[0.5, 0], *[[0, 1], [1, 0]] * (ROUNDS // 2)])[:ROUNDS]
ALWAYS_BEST = np.tile([1.0, 0, 1], (ROUNDS, 1))


def mixtures_against(bimatrix, model, costs):
    """What the model plays in each round, when an opponent deals it these costs."""
    distinct, dealt = np.unique(np.vstack([costs, np.ones(costs.shape[1])]), axis=0, return_inverse=True)
    learner = Learner(model, bimatrix(1 - distinct.T, distinct.T), 0, np.random.default_rng(0))
    mixtures = []
    for column in dealt[:-1]:
        mixtures.append(np.array(learner.probabilities()))
        learner.learn(learner.choose(), [column], [], "actions")
    return np.array(mixtures)


def marginals(play, role):
    return (
        np.bincount(play.action[play.role == role], minlength=play.game.sizes[role])
        / (play.role == role).sum()
    )


def test_smoothed_fictitious_play_is_multiplicative_weights(bimatrix):
    costs, weight = np.random.default_rng(0).random((12, 4)), 1.6
    mixtures = mixtures_against(bimatrix, f"multiplicative_weights:sensitivity={1 / weight}", costs)
    for now, mixture in enumerate(mixtures):
        smoothed = minimize(
            lambda p, totals: -(p @ totals + weight * entr(p).sum()),
            np.full(4, 0.25),
            args=((1 - costs[:now]).sum(axis=0),),
            bounds=[(1e-9, 1)] * 4,
            constraints={"type": "eq", "fun": lambda p: p.sum() - 1},
            tol=1e-13,
        )
        assert mixture == pytest.approx(smoothed.x, abs=1e-5)


@pytest.mark.parametrize(
    ("costs", "breaker"), [(ALTERNATING, "multiplicative_weights:sensitivity=inf"), (ALWAYS_BEST, "uniform")]
)
def test_the_regret_bound_holds_where_simpler_rules_break_it(bimatrix, costs, breaker):
    actions, best = costs.shape[1], costs.sum(axis=0).min()
    epsilon = np.sqrt(np.log(actions) / ROUNDS)
    tuned, broken = (
        (mixtures_against(bimatrix, model, costs) * costs).sum()
        for model in (f"multiplicative_weights:sensitivity={-np.log(1 - epsilon)}", breaker)
    )
    assert tuned <= best / (1 - epsilon) + np.log(actions) / epsilon < broken
    reported = theory.regret_bound(bimatrix(np.eye(actions), np.eye(actions)), 0, ROUNDS)
    assert reported == pytest.approx(2 * epsilon)
    assert (tuned - best) / ROUNDS <= reported < (broken - best) / ROUNDS


def test_regret_by_hand(recorded):
    rounds = [["rock", "paper"], ["rock", "paper"], ["paper", "scissors"], ["scissors", "rock"]]
    play = recorded("rock_paper_scissors", rounds)
    loser, winner = theory.regrets(play).to_dict("records")
    # Scissors would have paid 2 + 2 + 1 + 0, and swapping each move for the winning one, 2 every round.
    assert [loser[key] for key in ("payoff", "best_action", "external", "swap")] == [0, "scissors", 1.25, 2]
    assert [winner[key] for key in ("payoff", "best_action", "external", "swap")] == [2, "paper", -0.75, 0]
    assert theory.regret_paths(play)["external"].tolist() == pytest.approx(
        [2, 2, 5 / 3, 1.25, 0, 0, -1 / 3, -0.75]
    )


def test_timeouts_computers_and_blocks_are_kept_apart():
    table = simulate("stag_hunt", "uniform", players=4, rounds=10, blocks=2, timeouts=0.2, seed=1).table
    table.loc[(table["source"] == "bot") & (table["round"] % 2 == 0), "source"] = "human"
    play = load(table).plays[0]
    spells, paths = theory.regrets(play), theory.regret_paths(play)
    expected = table[table["source"] != "timeout"].groupby(["subject", "block", "source"]).size()
    assert sorted(spells["rounds"]) == sorted(expected)
    assert (paths["external"].isna() == (play.action < 0)).all()
    assert (spells["swap"] >= spells["external"].clip(0) - 1e-12).all()


def test_luck_is_not_regret():
    play = simulate("sa2", "uniform", players=2, rounds=30).plays[0]
    assert theory.regrets(play).equals(theory.regrets(replace(play, chance=np.ones_like(play.chance))))


def test_distance_from_a_coarse_correlated_equilibrium_by_hand(recorded):
    dilemma = {"actions": ["help", "cheat"], "payoffs": [[3, 0], [5, 1]]}
    play = recorded(dilemma, [["help", "help"], ["help", "cheat"], *[["cheat", "cheat"]] * 3])
    # Only cheating by both is an equilibrium. Cheating would have gained 2 + 2 + 1 over ten choices.
    assert (theory.distance_from_cce(play), theory.cce_gap(play)) == pytest.approx((0.4, 0.5))
    turns = recorded("battle_of_the_sexes", [["opera", "opera"], ["football", "football"]])
    assert (theory.distance_from_cce(turns), theory.cce_gap(turns)) == (0, 0)


@pytest.mark.parametrize("name", ["shapley", "first_price", "braess", "sa8"])
def test_no_regret_learners_approach_the_coarse_correlated_equilibria(name):
    game, gaps = get_game(name), []
    spread = max(stakes.highest - stakes.lowest for stakes in game.stakes)
    for rounds in (30, 3000):
        sensitivity = np.sqrt(8 * np.log(max(game.sizes)) / rounds) / spread
        play = simulate(
            game, f"multiplicative_weights:sensitivity={sensitivity}", rounds=rounds, seed=2
        ).plays[0]
        gaps.append(theory.cce_gap(play) / spread)
    spells = theory.regrets(play)
    assert (spells["external"] <= spells["bound"]).all()
    assert gaps[1] < min(0.025, gaps[0] / 2)
    assert theory.distance_from_cce(play) < (0.3 if name in ("first_price", "braess") else 0.05)


def test_learners_reach_the_value_and_the_marginals_of_a_zero_sum_game():
    play = simulate("ml", "multiplicative_weights:sensitivity=0.02", players=10, rounds=4000).plays[0]
    assert play.payoff[play.role == 0].mean() == pytest.approx(0, abs=0.05)
    assert (marginals(play, 0)[0], marginals(play, 1)[0]) == pytest.approx((0.75, 0.25), abs=0.015)


def test_fictitious_play_converges_in_generic_two_by_two_games(bimatrix):
    games = [bimatrix(*tables) for tables in np.random.default_rng(4).normal(size=(8, 2, 2, 2))]
    # Play spirals in to a mixed equilibrium, which takes far longer than settling on a pure one.
    for game, rounds in [*((game, 300) for game in games), (get_game("ml"), 8000), (get_game("sa3"), 8000)]:
        play = simulate(game, "fictitious_play:sensitivity=inf,retention=1", rounds=rounds).plays[0]
        reached = np.hstack([marginals(play, role) for role in (0, 1)])
        assert min(np.abs(np.hstack(nash) - reached).max() for nash in theory.nash_equilibria(game)) < 0.04


def test_fictitious_play_cycles_in_shapleys_game():
    play = simulate("shapley", "fictitious_play:sensitivity=inf,retention=1", players=20, rounds=3000).plays[
        0
    ]
    pairs = [moves for moves in play.action.reshape(10, 2, -1) if moves[0, 0] != moves[1, 0]]
    assert len(pairs) >= 3
    for row, column in pairs:
        shares = np.eye(3)[row].cumsum(axis=0) / np.arange(1, 3001)[:, None]
        assert np.abs(shares[300:] - 1 / 3).max(axis=1).min() > 0.1
        # Play keeps going round the six cells off the diagonal, in ever longer runs.
        runs = np.diff(np.flatnonzero(np.diff(row)))
        assert (row != column)[300:].all() and (runs[-4:] > 1.5 * runs[-5:-1]).all()
