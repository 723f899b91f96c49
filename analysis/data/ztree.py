"""z-Tree's data file, in which several tables take turns.

Every line starts with the session, the treatment's number and the table's name. A table's header comes again
whenever its rows do, and may differ from one treatment to the next.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

SESSION, TREATMENT = "z-Tree session", "z-Tree treatment"


def is_ztree(rows: Sequence[Sequence[object]]) -> bool:
    return any(list(row[2:4]) in (["globals", "Period"], ["subjects", "Period"]) for row in rows)


def subjects_tables(grid: pd.DataFrame) -> Iterator[tuple[list[object], pd.DataFrame]]:
    """The header and the rows of the subjects table, for each header that it has."""
    rows = grid[grid[2] == "subjects"].drop(columns=2)
    starts = (rows[3] == "Period").to_numpy()
    headers = [tuple(header) for header in rows[starts].to_numpy()[:, 2:]]
    distinct = list(dict.fromkeys(headers))
    under = np.array([-1, *map(distinct.index, headers)])[np.cumsum(starts)]
    for code, header in enumerate(distinct):
        yield [SESSION, TREATMENT, *header], rows[(under == code) & ~starts]
