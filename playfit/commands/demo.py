import sys
from pathlib import Path
from typing import Annotated

import typer

from playfit.options import AsJson, Seed
from playfit.output import show


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the tables and reports go.")] = Path(
        "playfit-demo"
    ),
    browse: Annotated[
        bool | None,
        typer.Option(
            "--open/--no-open", help="Open the reports.  [default: in a terminal]", show_default=False
        ),
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Let bots play the three games through oTree, fit models to their choices, and write reports."""
    import webbrowser

    from apps.lab.server.demo import demo

    result = demo(out, seed, lambda line: print(line, file=sys.stderr))
    show(result, as_json)
    if sys.stdout.isatty() if browse is None else browse:
        for scene in result.scenes:
            webbrowser.open(scene.report.resolve().as_uri())
