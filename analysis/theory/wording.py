"""Numbers, mixtures and profiles as people read them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Ints
from analysis.games import Game
from analysis.results import Section
from analysis.theory.profiles import counts_by_name


def figure(value: float | Floats | None) -> str:
    """At most four decimals, but three significant digits of a small number. A missing one is a dash."""
    if value is None or not np.isfinite(value):
        return "–"
    value = round(float(value), 9) + 0.0
    if abs(value) < 0.01:
        return np.format_float_positional(value, 3, fractional=False, trim="-")
    return np.format_float_positional(value, 4, trim="-")


def mixture_text(actions: Sequence[str], mixture: Floats, most: int | None = None) -> str:
    """The actions in use with their shares, or only the `most` likeliest."""
    used = np.argsort(-mixture.round(9), kind="stable")[: np.count_nonzero(mixture > 1e-9)]
    if len(used) == 1:
        return actions[used[0]]
    shares = [f"{actions[action]}: {round(mixture[action], 3):g}" for action in np.sort(used[:most])]
    return ", ".join(shares + ["…"] * (len(shares) < len(used)))


def moves_by_role(game: Game, moves: Ints) -> dict[str, str]:
    return {
        role: ", ".join(action if count == 1 else f"{count} × {action}" for action, count in counts.items())
        for role, counts in counts_by_name(game, moves).items()
    }


def section(title: str, rows: pd.DataFrame | Sequence[Mapping[str, object]], *notes: str) -> Section:
    """A section whose numbers are ready to print. Empty notes and an empty table are left out."""
    table = pd.DataFrame(rows).map(lambda cell: cell if isinstance(cell, str) else figure(cell))
    return Section(title, table if len(table) else None, [note for note in notes if note])


def more(total: int, shown: int) -> str:
    return f"These are {shown} of {total:,}. The JSON (--json) and Python results have all." * (total > shown)
