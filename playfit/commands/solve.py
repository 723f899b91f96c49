from pathlib import Path
from typing import Annotated

import typer

from playfit.options import AsJson, OnlyGames, Sessions
from playfit.output import show


def command(
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="GAME", help="A built-in game or a game file. Playfit's own tables don't need it."
        ),
    ] = None,
    choices: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also measure the regret of this table's play. Repeatable."),
    ] = None,
    sensitivity: Annotated[
        list[float] | None, typer.Option(help="A λ, per point, for the logit equilibria. Repeatable.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Solve what can be solved of a game that is too large.")
    ] = False,
    sessions: Sessions = None,
    games: OnlyGames = None,
    as_json: AsJson = False,
) -> None:
    """Equilibria, the price of anarchy, and the regret of observed play."""
    from analysis.theory.solver import solve

    show(
        solve(
            game, choices or None, sensitivities=sensitivity, partial=partial, sessions=sessions, games=games
        ),
        as_json,
    )
