"""`playfit recover`"""

from typing import Annotated

import typer

import analysis
from playfit import options, planning
from playfit.presets import GameOrPreset, game_or_preset


def command(
    game: GameOrPreset,
    models: planning.People = None,
    players: int = 40,
    rounds: Annotated[int | None, typer.Option(help="In each block. By default the preset's, or 30.")] = None,
    datasets: Annotated[int, typer.Option(help="How many to simulate from each model.")] = 100,
    intervals: Annotated[str, typer.Option(help="profile, wald, bootstrap or none.")] = "profile",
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
    """Simulate a design, and see whether the parameters and the model come back."""
    planning.check_page(out)
    result = analysis.recover(
        game_or_preset(game),
        models,
        players,
        rounds,
        datasets=datasets,
        intervals=intervals,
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
