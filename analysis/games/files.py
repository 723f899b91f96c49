"""Reading a game file."""

import tomllib
from pathlib import Path
from typing import Any

from analysis.errors import InputError


def read_spec(path: Path) -> dict[str, Any]:
    """The keys of a TOML game file."""
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"It can't be read as a game file: {error}") from error
