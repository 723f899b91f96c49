"""Which rows a fit uses, which clusters they form, and what to tell the user about both."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis.arrays import Bools, Ints
from analysis.data.play import SOURCES, Play
from analysis.errors import InputError, counted
from analysis.fitting.panel import Panel, make_panel
from analysis.games import FEEDBACKS
from analysis.games import spec as keys

FEWEST_CLUSTERS = 5
GROUPINGS = ("treatment", "role")
NEEDS_FORGONE = "it needs the payoffs of the actions not chosen, and subjects saw only their own"


@dataclass(frozen=True)
class Clusters:
    of_unit: Ints
    kind: str  # "cohort", "session" or "subject"
    note: str = ""

    def count(self, units: Ints) -> int:
        return len(np.unique(self.of_unit[units]))


@dataclass(frozen=True, eq=False)
class Sample:
    play: Play
    used: Bools
    by: str | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def panel(self) -> Panel:
        return make_panel(self.play, self.used, getattr(self.play, self.by) if self.by else None)

    @cached_property
    def groups(self) -> dict[str, Ints]:
        """Each group's units, by its name. Without `by` there is one group, named ""."""
        names = {"treatment": self.play.treatments, "role": self.play.game.roles}.get(self.by or "", ("",))
        return {names[code]: np.flatnonzero(self.panel.group == code) for code in np.unique(self.panel.group)}

    @cached_property
    def blind(self) -> Bools:
        """The rows whose feedback never lets a subject work out a forgone payoff."""
        own = self.used & (self.play.feedback == FEEDBACKS.index("own"))
        told = own.any() and (self.panel.known[own[self.panel.origin]].sum(axis=1) > 1).any()
        return own & (not told)

    def only(self, rows: Bools) -> "Sample":
        return Sample(self.play, self.used & rows, self.by)

    @cached_property
    def clusters(self) -> Clusters:
        play, subjects = self.play, self.panel.subject
        if play.cohort_basis == "subject":
            return Clusters(
                subjects, "subject", "The table names no cohorts, so errors are clustered by subject."
            )
        cohorts = Clusters(_linked_cohorts(play)[subjects], play.cohort_basis)
        fewest = min(map(cohorts.count, self.groups.values()))
        if fewest >= FEWEST_CLUSTERS:
            return cohorts
        where = f" in one {self.by}" if self.by else ""
        alone = play.game.players == 1
        warning = (
            "" if alone else " People who played each other aren't independent, so they may be too small."
        )
        note = f"With only {counted(fewest, cohorts.kind)}{where}, errors are clustered by subject.{warning}"
        return Clusters(subjects, "subject", note)


def people_in(play: Play, by: str | None = None) -> Sample:
    """People's own choices, or the bots' where no person chose."""
    modelled = np.isin(play.role, play.game.learning_roles)
    chose = modelled & (play.action >= 0) & (play.source != SOURCES.index("timeout"))
    by_bots = chose & (play.source == SOURCES.index("bot"))
    only_bots = by_bots.any() and not (chose & ~by_bots).any()
    used = chose if only_bots else chose & ~by_bots
    notes = ["No person made these choices: the bots' are fitted."] if only_bots else []
    left_out = {
        "without a choice": modelled & ~chose,
        "played by computers": chose & ~used,
        "of a role that the models don't describe": ~modelled,
    }
    parts = [f"{counted(int(rows.sum()), 'row')} {why}" for why, rows in left_out.items() if rows.any()]
    if parts:
        notes.append(f"Left out: {'; '.join(parts)}.")
    sample = Sample(play, used, by and keys.one_of(by, "grouping", GROUPINGS), tuple(notes))
    if by and used.any() and len(sample.groups) < 2:
        raise InputError(
            f"'{play.game.title}' has only one {by} in these data, so it can't be fitted by {by}."
        )
    return sample


def _linked_cohorts(play: Play) -> Ints:
    """[subjects]: cohorts that share a subject are one cluster."""
    cluster = np.arange(len(play.cohorts))
    while True:
        of_subject = np.full(len(play.subjects), len(cluster))
        np.minimum.at(of_subject, play.subject, cluster[play.cohort])
        merged = cluster.copy()
        np.minimum.at(merged, play.cohort, of_subject[play.subject])
        if np.array_equal(merged, cluster):
            return of_subject
        cluster = merged[merged]
