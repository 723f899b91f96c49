"""The demo: bots with known rules play three games on a real server, and the analysis finds those rules."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import analysis
from analysis.results import Result, Section
from apps.lab.server.export import write_csv
from apps.lab.server.rehearsal import Cast, Rehearsal, Troupe
from apps.lab.server.scratch import ScratchServer

PLAYERS = 36


class Act(NamedTuple):
    preset: str
    model: str
    parameters: dict[str, float]
    settings: dict[str, Any]

    @property
    def bots(self) -> str:
        return f"{self.model}:" + ",".join(f"{name}={value}" for name, value in self.parameters.items())


ACTS = (
    Act(
        "coordination",
        "reinforcement",
        {"strength": 2, "forgetting": 0.2, "experimentation": 0.1},
        {"rounds": 40, "matching": "strangers"},
    ),
    Act(
        "rock_paper_scissors",
        "ewa",
        {"sensitivity": 1, "retention": 0.6, "imagination": 0.3, "cumulation": 1},
        {"rounds": 40, "matching": "strangers"},
    ),
    Act("buyer_seller", "recency", {"sensitivity": 2, "recency": 0.4}, {"rounds": 30}),
)


class Scene(NamedTuple):
    act: Act
    fits: Any  # the main models, pooled
    choices: Path
    report: Path


@dataclass(frozen=True, repr=False)
class Demo(Result):
    scenes: list[Scene]

    def to_dict(self) -> dict[str, Any]:
        games = [
            {
                "preset": act.preset,
                "bots": act.bots,
                "choices": str(choices),
                "report": str(report),
                **fits.to_dict(),
            }
            for act, fits, choices, report in self.scenes
        ]
        return {"games": games}

    def sections(self) -> list[Section]:
        import pandas as pd

        sections = []
        for act, fits, choices, report in self.scenes:
            fit = fits[act.model]
            rows = [
                (found.label, f"{act.parameters[name]:g}", found.value_text(), found.interval_text())
                for name, found in fit.parameters.items()
            ]
            table = pd.DataFrame(rows, columns=["parameter", "true", "fitted", "95% interval"])
            ranking = ", ".join(
                f"{one.model} {one.bic:,.0f}" for one in sorted(fits, key=lambda one: one.bic)
            )
            notes = [f"{found.label}: {found.status}." for found in fit.parameters.values() if found.status]
            notes += [f"BIC, best first: {ranking}.", f"Choices: {choices}", f"Report:  {report}"]
            title = f"{fit.game.title}: {fit.choices:,} choices by {PLAYERS} bots that follow {act.model}"
            sections.append(Section(title, table, notes))
        return sections


def demo(folder: Path, seed: int, progress: Callable[[str], None]) -> Demo:
    progress("Bots are playing three games on an oTree server...")
    with ScratchServer() as server:
        played = asyncio.run(_play(server, seed))
    progress("Fitting models and drawing reports. The first time, the models take a while to compile...")
    scenes = []
    for act, rehearsal in zip(ACTS, played, strict=True):
        choices, page = folder / f"{act.preset}.csv", folder / f"{act.preset}.html"
        write_csv(rehearsal.table, choices)
        data = analysis.load(choices)
        scenes.append(Scene(act, analysis.fit(data, level="pooled"), choices, page))
        analysis.report(data, out=page, seed=seed)
    return Demo(scenes)


async def _play(server: ScratchServer, seed: int) -> list[Rehearsal]:
    troupes = [
        Troupe(server, act.preset, Cast(PLAYERS, model=act.bots, seed=seed), act.settings) for act in ACTS
    ]
    return await asyncio.gather(*(troupe.play() for troupe in troupes))
