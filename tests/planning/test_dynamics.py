"""The rule that benchmarks/planning.py times is the same rule in Playfit and in Nashpy."""

import runpy
from pathlib import Path

import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "planning.py"))


@pytest.mark.parametrize("library", ["playfit", "nashpy"])
def test_fictitious_play_approaches_the_same_equilibrium(library):
    assert BENCHMARK[f"with_{library}"](40) == pytest.approx(0.75, abs=0.03)
