"""Values inferred from bids, and the lemons game's benchmarks and mark-ups."""

import numpy as np
import pandas as pd
import pytest

from analysis import get_game, load, simulate, theory


@pytest.mark.parametrize("name", ["first_price", "second_price"])
def test_the_boundary_at_the_true_value_is_the_bidders_regret(name):
    play = simulate(
        name, "multiplicative_weights:sensitivity=0.2", players=6, rounds=200, timeouts=0.1
    ).plays[0]
    sets, values = theory.rationalizable_sets(play), np.linspace(0, 10, 1001)
    assert [one.regret(one.true_value) for one in sets] == pytest.approx(
        theory.regrets(play)["external"].tolist()
    )
    for one in sets:
        assert np.interp(values, one.corners, one.regret(one.corners)) == pytest.approx(one.regret(values))
        assert one.regret(one.inferred_value) <= one.regret(values).min() + 1e-9
        gaining = np.append(values[values * one.units > one.cost], one.multiplicative_value)
        shares = one.regret(gaining) / (gaining * one.units - one.cost)
        assert shares[-1] <= shares.min() + 1e-9


def test_a_set_by_hand(recorded, variant):
    # Bidding 3 wins against the 2 only. Always bidding 0 would have saved 1.5 a round, and lost half a unit.
    one = theory.rationalizable_sets(
        recorded(variant("first_price", values=[5, 5]), [["3", "2"], ["3", "6"]])
    )[0]
    assert (one.units, one.cost, float(one.regret(0))) == (0.5, 1.5, 1.5)
    assert one.regret(np.array([3, 4, 10])).tolist() == [0.25, 0, 0]
    assert one.least_regret_values == (4, 10) and one.inferred_value == 7


def test_a_bidder_who_never_wins_has_no_multiplicative_estimate(recorded):
    assert (
        theory.rationalizable_sets(recorded("first_price", [["0", "5", "5"]]))[0].multiplicative_value is None
    )


@pytest.mark.parametrize("rule", ["first_price", "second_price"])
@pytest.mark.parametrize("value", [3, 6, 8])
def test_values_are_recovered_against_a_random_rival(variant, rule, value):
    game = variant("first_price", rule=rule, values=[value, 5])
    play = simulate(
        game, ["multiplicative_weights:sensitivity=0.05", "uniform"], players=6, rounds=5000
    ).plays[0]
    learners = theory.rationalizable_sets(play)[:3]
    assert [one.true_value for one in learners] == [value] * 3
    assert [one.inferred_value for one in learners] == pytest.approx([value] * 3, abs=1)


def test_lemons_benchmarks():
    assert theory.lemons_benchmarks(get_game("lemons")) == {"nash": 3, "cursed": 4, "behavioural": 2}
    assert theory.lemons_benchmarks(get_game("lemons_6_recaps")) == {
        "nash": 6,
        "cursed": 5.5,
        "behavioural": 4,
    }
    assert theory.equilibrium_mixtures(get_game("lemons_6_human_seller"))[0][0].argmax() == 6


def test_sellers_markups_by_hand():
    rows = [
        (1, "3", "5", 2.5, "human"),
        (2, "7", "5", 4.0, "human"),
        (3, "", "", 1.0, "timeout"),
        (4, "9", "2", 8.2, "bot"),
    ]
    table = pd.DataFrame(rows, columns=["round", "action", "others", "chance", "source"])
    play = load(table.assign(subject="s", role="seller"), "lemons_human_seller").plays[0]
    person, computer = theory.seller_markups(play).iloc[:, 2:].to_numpy().tolist()
    assert person == ["human", 2, 1.75, 1, 0.5, 0.5]
    assert computer == ["bot", 1, pytest.approx(0.8), 0, 1, 0]
