"""One game's rows of a choices table, checked and coded for analysis."""

from dataclasses import dataclass

import pandas as pd

from analysis.arrays import Bools, Floats, Ints
from analysis.games import Game

SOURCES = ("human", "bot", "timeout")


@dataclass(frozen=True, eq=False)
class Play:
    """N rows, sorted by subject, block and round, without practice rounds. Codes count from 0.

    `subjects` has a row for each subject code, with the text columns `session` and `subject`.
    """

    game: Game
    subjects: pd.DataFrame
    treatments: tuple[str, ...]  # the name of each treatment code; ("",) if the table has none
    cohorts: tuple[str, ...]  # the label of each cohort code
    # What stands for a cohort: "cohort" if the table has that column, else "session" if it has that one,
    # else "subject". Cohorts of different sessions are different cohorts.
    cohort_basis: str

    subject: Ints  # [N]
    cohort: Ints  # [N]
    treatment: Ints  # [N]
    block: Ints  # [N], the block's rank among all blocks
    round: Ints  # [N], as recorded
    role: Ints  # [N]
    action: Ints  # [N], −1 where the subject made no choice
    others: Ints  # [N, players − 1], all −1 where unrecorded
    chance: Floats  # [N, draws], all NaN where unrecorded
    feedback: Ints  # [N], into FEEDBACKS
    source: Ints  # [N], into SOURCES

    def __len__(self) -> int:
        return len(self.action)

    @property
    def complete(self) -> Bools:
        """[N]: the rows that can be learnt from, which have an action and all that sets its payoff."""
        return (self.action >= 0) & (self.others >= 0).all(axis=1) & (self.chance == self.chance).all(axis=1)
