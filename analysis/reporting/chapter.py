"""Which exhibits a game gets, and in what order."""

from collections.abc import Callable, Sequence

from analysis.errors import counted
from analysis.games import Auction, Congestion, Hotelling, Lemons
from analysis.reporting import style
from analysis.reporting.equilibria import Equilibrium, equilibria_of
from analysis.reporting.methods import methods
from analysis.reporting.parts import Chapter, Exhibit, Topic
from analysis.reporting.record import Record
from analysis.reporting.study import Study
from analysis.reporting.topics import (
    auctions,
    bounds,
    cohorts,
    coordination,
    cycles,
    earnings,
    joint,
    learning,
    lemons,
    paths,
    regret,
    sample,
)


def chapters_of(
    records: Sequence[Record], exclusions: Sequence[str], study_of: Callable[[Record], Study]
) -> tuple[Chapter, ...]:
    with style.styled():
        chapters = _lemons_together(records)
        for record in records:
            study = study_of(record)
            counts = Topic("The sample", [sample.counts(record, exclusions)])
            topics = [*_describe(record), *learning.learning(study), counts]
            verdict = learning.verdict(study)
            chapters.append(
                Chapter(record.game.title, sample.outline(record), verdict, topics, methods(record, study))
            )
    return tuple(chapters)


def _describe(record: Record) -> list[Topic]:
    """All that can be said without fitting a model."""
    if not record.players:
        return []
    equilibria = equilibria_of(record.game)
    topics = [
        Topic("How play went", _play(record, equilibria)),
        _family(record, equilibria),
        Topic("Earnings and regret", [*earnings.earnings(record, equilibria), *regret.regret(record)]),
    ]
    return [topic for topic in topics if topic.exhibits]


def _lemons_together(records: Sequence[Record]) -> list[Chapter]:
    """A chapter that compares the treatments, where they are spread over several games."""
    markets = [record for record in records if isinstance(record.game, Lemons)]
    arms = lemons.arms_of(markets)
    if len(markets) < 2 or not arms:
        return []
    topic = Topic("The treatments", [*lemons.bids(arms), *lemons.trade(arms)])
    title = "Buyer and seller: all treatments"
    return [Chapter(title, counted(len(arms), "treatment"), topic.exhibits[0].text, [topic])]


def _play(record: Record, equilibria: list[Equilibrium]) -> list[Exhibit]:
    if isinstance(record.game, Lemons):
        return [*lemons.bids(lemons.arms_of([record])), *cohorts.by_cohort(record, equilibria)]
    return [
        exhibit
        for make in (paths.by_round, cohorts.by_cohort, paths.by_treatment)
        for exhibit in make(record, equilibria)
    ]


def _family(record: Record, equilibria: list[Equilibrium]) -> Topic:
    game = record.game
    if isinstance(game, Lemons):
        return Topic(
            "The market",
            [*lemons.response(record), *lemons.trade(lemons.arms_of([record])), *lemons.markups(record)],
        )
    if isinstance(game, Congestion):
        return Topic("The price of anarchy", bounds.travel_time(record, equilibria))
    if isinstance(game, Hotelling):
        return Topic("The guarantee", bounds.guarantee(record, game))
    if isinstance(game, Auction):
        return Topic("Values from bids", auctions.values(record))
    if (meeting := coordination.meeting_payoffs(game)) is not None:
        return Topic("Coordination", coordination.coordination(record, meeting))
    if order := cycles.cycle_order(game):
        return Topic("Cycles", [*cycles.cycles(record, order), *joint.joint_play(record)])
    return Topic("Joint play", joint.joint_play(record))
