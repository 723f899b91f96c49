"""From session settings to the design of each treatment."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from analysis.errors import InputError
from analysis.games import Game, game_from_spec, get_game
from analysis.simulation.design import Design
from apps.lab.config import values
from apps.lab.config.fields import GAME_HELP
from apps.lab.config.plan import Treatment

MOST_ROUNDS = 5_000  # in all blocks together
MOST_IN_COHORT = 1_000
MOST_TREATMENTS = 20
# The server works in the data folder. This variable names the folder that it was started from.
STARTED_IN = "PLAYFIT_STARTED_IN"

_VARIABLE = (*GAME_HELP, "rounds", "blocks", "matching", "cohort_size", "feedback")
_RESULTS = ("tie", "win", "loss")


def treatments(config: Mapping[str, Any]) -> tuple[Treatment, ...]:
    """Read `low: feedback=own; high: feedback=forgone, premium=6`."""
    line = values.text(config["treatments"], "treatments").strip("; ")
    if not line:
        return (Treatment("", design(config)),)
    found: dict[str, Design] = {}
    # Rows of `payoffs` end in semicolons too, so only one that a name follows ends a treatment.
    for part in re.split(r";(?=[^;=]*:)", line):
        name, colon, changes = (piece.strip() for piece in part.partition(":"))
        if not colon or not name or "=" in name:
            raise InputError(f"In 'treatments', give {part.strip()!r} a name, as in low: feedback=own")
        if name in found or len(found) == MOST_TREATMENTS:
            raise InputError(f"'treatments' takes up to {MOST_TREATMENTS}, each with a name of its own.")
        changed = values.pairs(changes, "treatments", _VARIABLE) if changes else {}
        try:
            found[name] = design({**config, **changed})
        except InputError as error:
            raise InputError(f"In 'treatments', '{name}': {error}") from error
    return tuple(Treatment(*item) for item in found.items())


def design(config: Mapping[str, Any]) -> Design:
    rounds = values.whole(config["rounds"], "rounds", 1, MOST_ROUNDS)
    blocks = values.whole(config["blocks"], "blocks", 1, 100)
    if rounds * blocks > MOST_ROUNDS:
        raise InputError(f"'rounds' times 'blocks' can be at most {MOST_ROUNDS:,}. Play fewer.")
    size = values.whole(config["cohort_size"], "cohort_size", 0, MOST_IN_COHORT)
    matching = re.sub(r"[\s-]+", "_", str(config["matching"]).strip())
    made = Design(_game(config), rounds, blocks, matching, config["feedback"], size)
    if made.cohort_size > MOST_IN_COHORT:
        raise InputError(
            f"This 'matching' needs cohorts of {made.cohort_size:,}, and the limit is {MOST_IN_COHORT:,}. "
            "Play fewer 'rounds' or 'blocks'."
        )
    return made


def _game(config: Mapping[str, Any]) -> Game:
    try:
        game = get_game(_located(config["game"]))
    except InputError as error:
        raise InputError(f"In 'game': {error}") from error
    changes = {key: config[key] for key in GAME_HELP if key != "game" and config.get(key, "") != ""}
    if not changes:
        return game
    spec = {"kind": game.kind, **game.spec()}
    if all(key in changes for key in _RESULTS) and np.shape(spec.get("payoffs", ())) == (3, 3):
        points = [values.number(changes.pop(key), key) for key in _RESULTS]
        # Each action beats the one before it.
        spec["payoffs"] = [[points[(own - other) % 3] for other in range(3)] for own in range(3)]
    if "drivers" in changes and len(spec.get("trips", ())) == 1:
        spec["trips"] = [spec["trips"][0] | {"drivers": values.number(changes.pop("drivers"), "drivers")}]
    for key, value in changes.items():
        if key not in spec:
            raise InputError(f"'{key}' doesn't apply to '{game.title}'. Use a preset that suits this game.")
        if key == "payoffs":
            spec[key] = _table(value, np.shape(spec[key]))
        else:
            spec[key] = value if isinstance(spec[key], str) else values.number(value, key)
    return game_from_spec(spec)


def _located(source: Any) -> Any:
    if isinstance(source, Mapping):
        return source
    # Windows puts quotes around a copied path.
    return locate(values.text(source, "game", 1_000_000).strip('"'))


def locate(name: str) -> str:
    """A file is looked for in the data folder, and then where the server was started."""
    beside = Path(os.environ.get(STARTED_IN, ""), name)
    return str(beside) if not os.path.isfile(name) and os.path.isfile(beside) else name


def _table(given: Any, shape: tuple[int, ...]) -> Any:
    entries = [values.number(word, "payoffs") for word in re.findall(r"[^\s,;|/()\[\]]+", str(given))]
    if len(entries) != np.prod(shape):
        cells = "pairs of numbers" if len(shape) == 3 else "numbers"
        raise InputError(
            f"'payoffs' needs {shape[0]} rows of {shape[1]} {cells}, and has {len(entries)} numbers. "
            "Write decimals with a point."
        )
    return np.reshape(entries, shape).tolist()
