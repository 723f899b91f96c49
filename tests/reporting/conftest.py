"""Small tables written by hand, and simulated classes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis.data import Choices


@pytest.fixture(scope="session")
def describe():
    """A report without models."""
    return lambda data, game=None, **options: analysis.report(data, game, models=[], **options)


@pytest.fixture(scope="session")
def pairs():
    """A table from the moves of pairs, each given as (one player's moves, the other's)."""

    def table(*matches, **columns):
        rows = [
            {"cohort": cohort, "subject": f"{cohort}-{seat}", "round": number, "action": own, "others": other}
            for cohort, match in enumerate(matches, 1)
            for seat in (0, 1)
            for number, (own, other) in enumerate(zip(match[seat], match[1 - seat], strict=True), 1)
        ]
        return pd.DataFrame(rows).assign(**columns)

    return table


@pytest.fixture(scope="session")
def class_of():
    """Simulated play of a built-in game, marked as people's."""

    @cache
    def play(name, matches=6, rounds=8, model="ewa", **options):
        players = matches * analysis.get_game(name).players
        (made,) = analysis.simulate(name, model, players, rounds, **options).plays
        return Choices.of(replace(made, source=np.where(made.source == 1, 0, made.source)))

    return play
