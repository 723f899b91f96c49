from typing import Annotated

import typer

import analysis
from playfit.options import AsJson, Files, GameOption, OnlyGames, Paper, Sessions
from playfit.output import save_paper, show


def command(
    files: Files,
    game: GameOption = None,
    level: Annotated[str, typer.Option(help="Of the recency fits: population or pooled.")] = "population",
    last_rounds: Annotated[int, typer.Option(help="How many final rounds count as experienced play.")] = 10,
    most_lags: Annotated[int, typer.Option(help="The most lagged values that BIC may choose.")] = 5,
    paper: Paper = None,
    sessions: Sessions = None,
    games: OnlyGames = None,
    as_json: AsJson = False,
) -> None:
    """Analyse buyers and sellers by treatment, as Fudenberg and Peysakhovich did."""
    choices = analysis.load(files, game, sessions, games)
    found = analysis.analyse_lemons(choices, level=level, last_rounds=last_rounds, most_lags=most_lags)
    show(found, as_json)
    if paper:
        save_paper(found, choices, paper)
