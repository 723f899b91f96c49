"""How estimates are printed."""

import pytest

from analysis.fitting.estimates import Estimate


@pytest.mark.parametrize(
    ("numbers", "texts"),
    [
        ((0.6127, 0.5512, 0.6841), ("0.61", "0.55 to 0.68")),
        ((1.04, 0.962, 2.03), ("1.04", "0.96 to 2.0")),
        ((1.0, 0.71, 1.0), ("1", "0.71 to 1")),
        ((0.9, 0.03, 2.5), ("0.9", "0.03 to 2.5")),
    ],
)
def test_digits_follow_the_interval_and_only_a_bound_looks_like_one(numbers, texts):
    estimate = Estimate("x", numbers[0], "", *numbers[1:])
    assert (estimate.value_text(), estimate.interval_text()) == texts


@pytest.mark.parametrize(("high", "text"), [(4.0, "not pinned down"), (0.83, "0 (0 to 0.83)")])
def test_a_spread_whose_interval_is_the_whole_range_has_no_value(high, text):
    assert Estimate("x", 1, spread=0.0, spread_low=0.0, spread_high=high).spread_text() == text
