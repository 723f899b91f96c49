import pytest

from tests.lab.harness import ROCK, Room


def paid(action=ROCK, **settings):
    """One person against a computer that always plays rock."""
    return Room(computer="script:rock", **settings).begin(1).play_out(lambda _: action)


@pytest.mark.parametrize(
    ("settings", "bonus", "total"),
    [
        # 3 × 0.335 is 1.005. Rounding each round would give 1.02, and binary fractions 1.00.
        ({"tie": 0.335, "real_world_currency_per_point": 1}, "1.01", "1.01"),
        ({"tie": 1, "real_world_currency_per_point": 0.015, "participation_fee": 2.5}, "0.05", "2.55"),
        ({"tie": -2, "endowment": 10, "real_world_currency_per_point": 0.5}, "2.00", "2.00"),
        (
            {"tie": -9, "endowment": 10, "real_world_currency_per_point": 1, "participation_fee": 4},
            "0.00",
            "4.00",
        ),
        ({"tie": -9, "floor": 2, "real_world_currency_per_point": 1}, "2.00", "2.00"),
        (
            {"tie": 7, "practice_rounds": 2, "paid_rounds": 2, "real_world_currency_per_point": 1},
            "14.00",
            "14.00",
        ),
    ],
)
def test_payments_by_hand(settings, bonus, total):
    room = paid(win=0, loss=0, **settings)
    screen, row = room.view(1)["ending"]["payment"], room.payments()[1]
    assert (screen["bonus"], screen["total"], row["bonus"], row["total"]) == (
        f"${bonus}",
        f"${total}",
        bonus,
        total,
    )


def test_the_drawn_rounds_are_the_ones_that_pay():
    drawn = set()
    for seed in range(20):
        settings = {
            "paid_rounds": 2,
            "practice_rounds": 1,
            "endowment": 50,
            "real_world_currency_per_point": 1,
        }
        room = Room(game="lemons", rounds=4, seed=seed, **settings).begin(1).play_out(lambda _: 10)
        payment = room.view(1)["ending"]["payment"]
        drawn |= set(payment["paid_turns"])
        points = sum(room.rows()[turn]["payoff"] for turn in set(payment["paid_turns"]))
        assert payment["bonus"] == f"${50 + points:.2f}"
    assert drawn == {1, 2, 3, 4}


def test_leaving_after_a_lucky_round_does_not_pay():
    bonuses = []
    for seed in range(20):
        settings = {"paid_rounds": 1, "misses_allowed": 1, "real_world_currency_per_point": 1}
        room = Room(computer="script:scissors", rounds=20, seed=seed, **settings).begin(1)
        room.choose(1, ROCK)
        room.wait(30)
        room.wait(180)
        assert room.outcome(1) == "dropped_out"
        bonuses.append(float(room.payments()[1]["bonus"]))
    assert sum(bonuses) <= 3 * 2  # about one draw in twenty finds the won round


def test_a_class_is_never_shown_money():
    assert paid().view(1)["ending"]["payment"] is None


def test_labels_stay_out_of_the_choices_table():
    room = Room()
    room.open(1, "5f8e7d6c5b4a")
    room.read(1)
    room.host("start")
    assert "5f8e7d6c5b4a" not in str(room.play_out().rows())
    assert room.payments()[1]["label"] == "5f8e7d6c5b4a"
