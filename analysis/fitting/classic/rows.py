"""Which rows these analyses describe."""

from analysis.arrays import Bools
from analysis.data.play import SOURCES, Play

ONLY_BOTS = "There are no people's choices here, so these are the bots'."


def learners_choices(play: Play) -> tuple[Bools, list[str]]:
    """The choices of people in the roles that learn, or of bots if there are no people, and notes on that."""
    rows = (play.role[:, None] == play.game.learning_roles).any(axis=1)
    people, bots = (rows & (play.action >= 0) & (play.source == SOURCES.index(name)) for name in SOURCES[:2])
    used, notes = (people, []) if people.any() else (bots, [ONLY_BOTS] * bool(bots.any()))
    if left_out := int(rows.sum() - used.sum()):
        notes.append(
            f"{play.game.title}: left out {left_out:,} of {rows.sum():,} rows, as timeouts or computers'."
        )
    return used, notes
