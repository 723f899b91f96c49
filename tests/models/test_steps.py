"""A few rounds of each rule, worked by hand. In rock-paper-scissors a win pays 2, a tie 1 and a loss 0."""

import numpy as np
import pytest

import analysis
from analysis.models import Learner

ROCK, PAPER, SCISSORS = range(3)


def after(model, *rounds, game="rock_paper_scissors", feedback="actions"):
    learner = Learner(model, analysis.get_game(game), 0, np.random.default_rng(0))
    for action, other in rounds:
        learner.learn(action, [other], feedback=feedback)
    return learner


def assert_odds(learner, weights):
    assert learner.probabilities() == pytest.approx(np.divide(weights, np.sum(weights)))


@pytest.mark.parametrize(
    ("model", "logits"),
    [
        # The payoffs are (2, 0, 1) against scissors, and then (1, 2, 0) against rock.
        ("multiplicative_weights:sensitivity=0.5", [1.5, 1, 0.5]),
        # (1, 1, 1), then (1.5, 0.5, 1), then (1.25, 1.25, 0.5).
        ("recency:sensitivity=2,recency=0.5", [2.5, 2.5, 1]),
        ("q_learning:sensitivity=2,recency=0.5", [3, 3, 2]),
        # N is 1.25 and then 1.3125. N·A is (2, 0, 0.5), and then half of that plus (0.5, 2, 0).
        ("ewa:sensitivity=1.3125,retention=0.5,imagination=0.5,cumulation=0.5", [1.5, 2, 0.25]),
        # The prior counts as one round.
        ("fictitious_play:sensitivity=3,retention=1", [3, 2, 1]),
        ("fictitious_play:sensitivity=1,retention=0", [1, 2, 0]),
        # φ is 1 and then 3/4, so N is 2 and then 2.5. Only the winning moves are reinforced.
        ("self_tuning_ewa:sensitivity=2.5", [1.5, 2, 0]),
        ("multiplicative_weights:sensitivity=0.5,stickiness=-2", [1.5, -1, 0.5]),
        ("multiplicative_weights:sensitivity=0.5,start.rock=4,start.paper=-2", [3.5, 0, 0.5]),
    ],
)
def test_two_wins_under_a_logit_rule(model, logits):
    assert_odds(after(model, (ROCK, SCISSORS), (PAPER, ROCK)), np.exp(logits))


def test_reinforcement_forgets_and_spills_over():
    model = "reinforcement:strength=3,forgetting=0.1,experimentation=0.2"
    assert_odds(after(model), [1, 1, 1])
    assert_odds(after(model, (ROCK, SCISSORS)), [0.9 + 1.6, 0.9 + 0.2, 0.9 + 0.2])


def test_reinforcement_with_two_actions_spills_all_of_epsilon_to_the_other():
    # In Erev and Roth's ml the row player's X is 4 and the lowest payoff −9, so 3 points reward 12.
    model = "reinforcement:strength=9,forgetting=0.1,experimentation=0.2"
    assert_odds(after(model, (0, 0), game="ml"), [16.2 + 9.6, 16.2 + 2.4])


def test_regret_matching_follows_regret_and_repeats_without_any():
    model = "regret_matching:tremble=0.3"
    assert_odds(after(model, (ROCK, PAPER)), [0.1, 0.1 + 0.7 / 3, 0.1 + 1.4 / 3])
    assert_odds(after(model, (PAPER, ROCK)), [0.1, 0.8, 0.1])


def test_regret_matching_takes_rounding_error_for_no_regret():
    # 0.1 + 0.2 − 0.3 is a little above zero.
    game = {"actions": ["a", "b", "c"], "payoffs": [[0, 0, 0.3], [0.1, 0.2, 0], [0, 0, 0]]}
    assert_odds(after("regret_matching:tremble=0.3", (0, 0), (0, 1), (0, 2), game=game), [0.8, 0.1, 0.1])


@pytest.mark.parametrize("t", [2, 3, 10])
def test_self_tuning_ewa_forgets_after_a_surprise(t):
    retention = (2 * t - 1) / t**2
    attractions = np.array([retention * 2 * (t - 1), 2, 0]) / (retention * t + 1)
    learner = after("self_tuning_ewa:sensitivity=1", *[(ROCK, SCISSORS)] * (t - 1), (PAPER, ROCK))
    assert_odds(learner, np.exp(attractions))


def test_recency_keeps_the_value_of_an_action_whose_payoff_is_unknown():
    learner = after("recency:sensitivity=1,recency=0.5", (ROCK, SCISSORS), feedback="own")
    assert_odds(learner, np.exp([1.5, 1, 1]))


def test_an_infinite_sensitivity_is_the_best_reply_with_ties_split():
    model = "fictitious_play:sensitivity=inf"
    assert_odds(after(model, (ROCK, SCISSORS)), [1, 0, 0])
    assert_odds(after(model, (ROCK, SCISSORS), (ROCK, ROCK), (ROCK, ROCK)), [1, 1, 0])


def test_a_reset_forgets_the_attractions_and_the_last_move():
    learner = after("ewa:stickiness=3", (ROCK, SCISSORS))
    learner.reset()
    assert_odds(learner, [1, 1, 1])


def test_a_learner_draws_from_its_probabilities():
    learner = after("fixed_mix:rock=3,paper=1")
    counts = np.bincount([learner.choose() for _ in range(4000)], minlength=3)
    assert counts[SCISSORS] == 0 and counts[ROCK] == pytest.approx(3000, abs=110)
