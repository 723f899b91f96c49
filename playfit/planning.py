"""What `playfit recover` and `playfit power` share."""

from __future__ import annotations

import sys
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from analysis.errors import InputError, unknown
from playfit.output import show

if TYPE_CHECKING:
    from analysis.fitting.planning.power_grid import Power
    from analysis.fitting.planning.recovery import Recovery
    from analysis.simulation.design import Design

GameOrPreset = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="A built-in game, a game file or a lab preset (preset:NAME, if a game has its name).",
    ),
]
People = Annotated[
    list[str] | None,
    typer.Option("--model", help="The people to simulate: NAME[:parameter=median[~spread],...]. Repeatable."),
]
Level = Annotated[str, typer.Option(help="The estimator that the study will use: population or pooled.")]
Spread = Annotated[float, typer.Option(help="How much people differ, where --model doesn't say.")]
Fix = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="Hold a parameter in both the people and the fit."),
]
Pilot = Annotated[
    Path | None,
    typer.Option(help="Simulate people like these: a choices table, or a .json from `fit --json`."),
]
Timeouts = Annotated[float, typer.Option(help="The chance of missing each round.")]
Matching = Annotated[str | None, typer.Option(help="partners, strangers or perfect_strangers.")]
Feedback = Annotated[str | None, typer.Option(help="own, actions or forgone.")]
CohortSize = Annotated[int | None, typer.Option(help="How many people can meet each other.")]
Workers = Annotated[int | None, typer.Option(help="By default, every core.")]
RayAddress = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Run on this Ray cluster.")]
Checkpoint = Annotated[Path | None, typer.Option(help="Keep finished runs here, to reuse in a larger study.")]
Page = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a page with figures.")]


def game_or_preset(name: str) -> str | Design:
    from analysis.games import builtin_names

    if isfile(name) or name.strip().casefold() in builtin_names():
        return name
    from apps.lab.config.presets import preset_config, preset_design, presets

    preset = name.removeprefix("preset:")
    if preset == name and name not in presets():
        raise InputError(
            f"{unknown('game or preset', name, sorted({*builtin_names(), *presets()}))} Or give a game file."
        )
    if preset_config(preset).get("treatments"):
        print(f"The preset '{preset}' has several treatments. Planning for the first.", file=sys.stderr)
    return preset_design(preset)


def check_page(out: Path | None) -> None:
    from analysis.reporting.page import check_name

    if out:
        check_name(out, "For the numbers, use --json.")


def present(result: Recovery | Power, out: Path | None, as_json: bool) -> None:
    show(result, as_json)
    if out:
        from analysis.reporting.planning import planning_report

        planning_report(result).save(out)
        print(f"Wrote {out}", file=sys.stderr)
