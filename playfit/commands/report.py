"""`playfit report`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from playfit import options
from playfit.output import show


def command(
    files: options.Files,
    out: Annotated[Path, typer.Option(help="The page to write.", metavar="FILE.html")] = Path("report.html"),
    game: options.GameOption = None,
    paper: Annotated[
        Path | None,
        typer.Option(help="Also write vector figures, tables and the methods to this folder.", metavar="DIR"),
    ] = None,
    models: options.Models = None,
    no_models: Annotated[bool, typer.Option("--no-models", help="Describe play, and fit nothing.")] = False,
    sessions: options.Sessions = None,
    games: options.OnlyGames = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Write the debrief: one self-contained page."""
    from analysis.reporting import report

    ranked = [] if no_models else models or None
    made = report(files, game, out, paper=paper, models=ranked, sessions=sessions, games=games, seed=seed)
    show(made, as_json)
    print(f"Wrote {out}" + (f" and {paper}" if paper else ""), file=sys.stderr)
