"""What a reader needs to make a report again."""

import os
import platform
import shlex
import subprocess
from collections.abc import Iterable, Mapping
from importlib.metadata import version

from analysis.data import Choices

_PACKAGES = ("playfit", "numpy", "scipy", "pandas", "numba", "matplotlib")


def provenance(choices: Choices, seed: int, command: str) -> dict[str, str]:
    versions = [f"{name} {version(name)}" for name in _PACKAGES]
    return {
        "Command": command,
        "Seed": str(seed),
        "Data (SHA-256 of the checked table)": choices.digest,
        "Versions": ", ".join([*versions, f"Python {platform.python_version()}"]),
    }


def command_line(files: Iterable[object], options: Mapping[str, Iterable[object]]) -> str:
    """`playfit report` as this system's shell wants it. An option is repeated for each of its values."""
    words = ["playfit", "report", *map(str, files)]
    for option, values in options.items():
        words += [word for value in values if value is not None for word in (option, str(value))]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
