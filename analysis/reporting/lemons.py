"""The tables of `playfit lemons`, for a paper."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from analysis.fitting.classic.lemons_results import LemonsAnalysis
from analysis.reporting.parts import Chapter, Exhibit, Topic
from analysis.reporting.result import Report


def lemons_report(result: LemonsAnalysis, inputs: Sequence[Path] = ()) -> Report:
    """`save_paper` writes each printed table as LaTeX and CSV, and never replaces one of `inputs`."""
    exhibits = [
        Exhibit(
            "-".join(re.findall(r"[a-z0-9]+", part.title.casefold())[:8]),
            part.title,
            " ".join(part.notes),
            table=part.table,
        )
        for part in result.sections()
        if part.table is not None
    ]
    chapter = Chapter("Buyer and seller", "", "", [Topic("Tables", exhibits)])
    return Report(
        (chapter,),
        {"Playfit": version("playfit"), "Data (SHA-256 of the checked table)": result.digest},
        tuple(inputs),
    )
