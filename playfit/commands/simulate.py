"""`playfit simulate`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

import analysis
from playfit.options import GameArgument, Seed


def command(
    game: GameArgument,
    model: Annotated[
        list[str], typer.Option(help="NAME[:parameter=value[~spread],...]. Give one, or one for each role.")
    ],
    out: Annotated[Path, typer.Option(help="The choices table to write.")],
    players: int = 24,
    rounds: Annotated[int, typer.Option(help="In each block.")] = 30,
    seed: Seed = 0,
    matching: Annotated[str, typer.Option(help="partners, strangers or perfect_strangers.")] = "partners",
    cohort_size: Annotated[int | None, typer.Option(help="How many people can meet each other.")] = None,
    blocks: int = 1,
    feedback: Annotated[str, typer.Option(help="own, actions or forgone.")] = "actions",
    timeouts: Annotated[float, typer.Option(help="The chance of missing each round.")] = 0.0,
) -> None:
    """Let learning models play, with no server, and write their choices."""
    choices = analysis.simulate(
        game,
        model,
        players,
        rounds,
        seed,
        matching=matching,
        feedback=feedback,
        cohort_size=cohort_size,
        blocks=blocks,
        timeouts=timeouts,
    )
    choices.save(out)
    print(f"Wrote {len(choices.table):,} rows to {out}.", file=sys.stderr)
