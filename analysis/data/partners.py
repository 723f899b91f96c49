"""Who met whom, and whether they agree about what was chosen."""

import numpy as np

from analysis.arrays import Ints
from analysis.data.column import combined
from analysis.data.panel import Panel, optional_labels


def find_matches(panel: Panel) -> Ints:
    """[N]: a code for each match of each round, or −1 where the table doesn't say."""
    sheet = panel.sheet
    if "match" not in sheet:
        return np.full(len(sheet), -1)
    match = optional_labels(sheet["match"])
    return np.where(
        match.blank, -1, combined(panel.moment, optional_labels(sheet["cohort"]).codes, match.codes)
    )
