"""The rule that benchmarks/planning.py times is the same rule in Playfit and in Nashpy."""

import runpy
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "planning.py"))


@pytest.mark.parametrize("library", ["playfit", "nashpy"])
def test_fictitious_play_approaches_the_same_equilibrium(library):
    _, share = BENCHMARK[f"with_{library}"](40)
    assert share == pytest.approx(0.75, abs=0.03)
