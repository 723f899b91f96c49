"""The argument that names a game or one of the lab's presets."""

from __future__ import annotations

import sys
from os.path import isfile
from typing import TYPE_CHECKING, Annotated

import typer

from analysis.errors import InputError, unknown

if TYPE_CHECKING:
    from analysis.simulation.design import Design

GameOrPreset = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="A built-in game, a game file or a lab preset (preset:NAME, if a game has its name).",
    ),
]


def game_or_preset(name: str) -> str | Design:
    from analysis.games import builtin_names

    if isfile(name) or name.startswith("{") or name.strip().casefold() in builtin_names():
        return name
    from apps.lab.config.presets import preset_config, preset_design, presets

    preset = name.removeprefix("preset:")
    if preset == name and name not in presets():
        raise InputError(
            f"{unknown('game or preset', name, sorted({*builtin_names(), *presets()}))} Or give a game file."
        )
    if preset_config(preset).get("treatments"):
        print(f"The preset '{preset}' has several treatments. Using the first.", file=sys.stderr)
    return preset_design(preset)
