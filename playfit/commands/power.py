"""`playfit power`"""

from typing import Annotated

import typer

import analysis
from playfit import options, planning
from playfit.presets import GameOrPreset, game_or_preset


def command(
    game: GameOrPreset,
    models: planning.People = None,
    effect: Annotated[
        str,
        typer.Option(
            metavar="NAME=VALUE",
            help="The treated group's value. Without it: can the first model be picked out?",
        ),
    ] = "",
    cohorts: Annotated[
        list[str] | None,
        typer.Option(metavar="N,...", help="Cohorts in each treatment. Alone, a subject is a cohort."),
    ] = None,
    rounds: Annotated[list[str] | None, typer.Option(metavar="T,...", help="Rounds in each block.")] = None,
    studies: Annotated[int, typer.Option(help="How many to simulate for each design.")] = 200,
    target: Annotated[float, typer.Option(help="The power wanted.")] = 0.8,
    alpha: Annotated[float, typer.Option(help="The test's significance level.")] = 0.05,
    pay: Annotated[float | None, typer.Option(help="For each subject and round.")] = None,
    fee: Annotated[float, typer.Option(help="For each subject, such as a show-up fee.")] = 0.0,
    treated_feedback: Annotated[
        str | None, typer.Option(help="If the treatment changes the feedback.")
    ] = None,
    treated_game: Annotated[
        str | None,
        typer.Option(metavar="GAME", help="If the treatment changes the game, such as its payoffs."),
    ] = None,
    level: planning.Level = "population",
    spread: planning.Spread = 0.5,
    fix: planning.Fix = None,
    pilot: planning.Pilot = None,
    timeouts: options.Timeouts = 0.0,
    matching: options.Matching = None,
    feedback: options.Feedback = None,
    cohort_size: options.CohortSize = None,
    blocks: int | None = None,
    seed: options.Seed = 0,
    workers: planning.Workers = None,
    ray_address: planning.RayAddress = None,
    checkpoint: planning.Checkpoint = None,
    out: planning.Page = None,
    as_json: options.AsJson = False,
) -> None:
    """Find the cheapest design that detects an effect, or picks the right model."""
    planning.check_page(out)
    result = analysis.power(
        game_or_preset(game),
        models,
        effect,
        cohorts=cohorts,
        rounds=rounds,
        studies=studies,
        target=target,
        alpha=alpha,
        pay=pay,
        fee=fee,
        treated_feedback=treated_feedback,
        treated_game=treated_game,
        level=level,
        spread=spread,
        fix=fix or (),
        pilot=pilot,
        timeouts=timeouts,
        matching=matching,
        feedback=feedback,
        cohort_size=cohort_size,
        blocks=blocks,
        seed=seed,
        workers=workers,
        ray_address=ray_address,
        checkpoint=checkpoint,
    )
    planning.present(result, out, as_json)
