import sys
from pathlib import Path
from typing import Annotated

import typer

from playfit.options import AsJson, Files, GameOption, OnlyGames, Sessions
from playfit.output import show


def command(
    files: Files,
    game: GameOption = None,
    level: Annotated[str, typer.Option(help="Of the recency fits: population or pooled.")] = "population",
    last_rounds: Annotated[int, typer.Option(help="How many final rounds count as experienced play.")] = 10,
    most_lags: Annotated[int, typer.Option(help="The most lagged values that BIC may choose.")] = 5,
    paper: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the tables as LaTeX and CSV.")
    ] = None,
    sessions: Sessions = None,
    games: OnlyGames = None,
    as_json: AsJson = False,
) -> None:
    """Analyse buyers and sellers by treatment, as Fudenberg and Peysakhovich did."""
    from analysis.fitting.classic.lemons import analyse_lemons

    found = analyse_lemons(
        files, game, level=level, last_rounds=last_rounds, most_lags=most_lags, sessions=sessions, games=games
    )
    show(found, as_json)
    if paper:
        from analysis.reporting.lemons import lemons_report

        lemons_report(found, files).save_paper(paper)
        print(f"Wrote {paper}", file=sys.stderr)
