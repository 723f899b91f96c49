"""`report`: from choices tables to a debrief."""

from os import PathLike

from analysis.data import Choices, load
from analysis.data.loading import Labels
from analysis.data.reading import Sources
from analysis.games.catalogue import GameSource
from analysis.reporting import style
from analysis.reporting.chapter import describe, lemons_together
from analysis.reporting.parts import Chapter, Topic
from analysis.reporting.provenance import command_line, provenance
from analysis.reporting.record import Record
from analysis.reporting.result import Report
from analysis.reporting.topics import sample


def report(
    data: Sources | Choices,
    game: GameSource | None = None,
    out: str | PathLike[str] | None = None,
    *,
    paper: str | PathLike[str] | None = None,
    sessions: Labels = None,
    games: Labels = None,
    models: object = None,
    seed: int = 0,
) -> Report:
    """The debrief of one or more choices tables.

    `out` is an HTML file to write, and `paper` a folder for vector figures, tables and the methods.
    """
    choices = load(data, game, sessions, games)
    records = [Record(play) for play in choices.plays]
    with style.styled():
        chapters = lemons_together(records)
        for record in records:
            topics = [*describe(record), Topic("The sample", [sample.counts(record, choices.notes)])]
            chapters.append(Chapter(record.game.title, sample.outline(record), "", topics))
    command = command_line(choices.paths, {"--seed": [seed], "--out": [out]})
    made = Report(tuple(chapters), provenance(choices, seed, command), choices.paths)
    if out is not None:
        made.save(out)
    if paper is not None:
        made.save_paper(paper)
    return made
