"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Choices tables.", show_default=False)]
GameArgument = Annotated[str, typer.Argument(metavar="GAME", help="A built-in game's name, or a game file.")]
GameOption = Annotated[
    str | None,
    typer.Option("--game", help="A built-in game or a game file. Playfit's own tables don't need it."),
]
Sessions = Annotated[list[str] | None, typer.Option("--session", help="Use only this session. Repeatable.")]
OnlyGames = Annotated[
    list[str] | None, typer.Option("--only-game", help="Use only the game with this title. Repeatable.")
]
Models = Annotated[
    list[str] | None,
    typer.Option("--model", help="NAME[:parameter=value,...], or a Python file with your own. Repeatable."),
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
