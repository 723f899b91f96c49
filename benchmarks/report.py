"""How long `playfit report` takes as a whole command, and what an open Report tab costs the players.

python benchmarks/report.py [--quick] [--data FOLDER]
"""

import argparse
import asyncio
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import analysis
from apps.lab.server.rehearsal import Cast, Troupe
from apps.lab.server.scratch import ScratchServer

GAMES = (
    "rock_paper_scissors",
    "stag_hunt",
    "minimum_effort",
    "lemons",
    "route_choice",
    "hotelling",
    "first_price",
)
LEARNERS = "ewa:retention=0.8~0.5,imagination=0.6~0.5"


def timed_report(folder: Path, *arguments: object) -> tuple[float, dict]:
    command = [sys.executable, "-m", "playfit", "report", *map(str, arguments), "--json"]
    start = time.perf_counter()
    done = subprocess.run([*command, "--out", str(folder / "report.html")], capture_output=True, check=True)
    return time.perf_counter() - start, json.loads(done.stdout)["games"][0]["findings"]


def commands(folder: Path, data: Path, quick: bool) -> None:
    for number, name in enumerate(GAMES[:1] if quick else GAMES):
        matching = "strangers" if analysis.get_game(name).players == 2 else "partners"
        table = folder / f"{name}.csv"
        analysis.simulate(name, LEARNERS, players=37, rounds=30, seed=number, matching=matching).save(table)
        if number == 0:
            timed_report(folder, table)  # compiles whatever isn't in the cache yet
        seconds = [timed_report(folder, table)[0] for _ in range(3 if number == 0 and not quick else 1)]
        print(f"{name}, 37 players × 30 rounds: {statistics.median(seconds):.1f} s (target 5 s)", flush=True)
    wang = data / "rps_wang"
    if not quick and wang.is_dir():
        took, findings = timed_report(folder, wang / "choices.csv", "--game", wang / "game.toml")
        rate = findings["cycling"]["rate"]
        print(f"rps_wang, 72 × 300: {took:.1f} s (target 20 s); cycling {rate:+.3f} a round")


def watch(server: ScratchServer, code: str, stop: threading.Event, editions: list[str]) -> None:
    """Ask as the page's script does."""
    browser, have = server.log_in(), ""
    while not stop.wait(1):
        reply = browser.get(f"{server.url}/playfit/report/{code}", params={"have": have})
        reply.raise_for_status()
        if reply.status_code == 200:
            have = reply.headers["Edition"]
            editions.append(reply.text)


def rehearsal(players: int, rounds: int, tab_open: bool) -> None:
    with ScratchServer() as server:
        troupe = Troupe(server, "rock_paper_scissors", Cast(players, think=(0.5, 1.5)), {"rounds": rounds})
        stop, editions = threading.Event(), list[str]()
        tab = threading.Thread(target=watch, args=(server, troupe.session.code, stop, editions), daemon=True)
        if tab_open:
            tab.start()
        result = asyncio.run(troupe.play())
        stop.set()
    drawn, ranked = (sum(mark in page for page in editions) for mark in ("<svg", "model-ranking"))
    shown = f"open ({drawn} editions during play, {ranked} with models)" if tab_open else "closed"
    print(f"{players} players × {rounds} rounds, tab {shown}: p95 {result.latency_p95_ms} ms (target 100 ms)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--only", choices=("commands", "tab"))
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    options = parser.parse_args()
    if options.only != "tab":
        with tempfile.TemporaryDirectory() as folder:
            commands(Path(folder), options.data, options.quick)
    if options.only != "commands":
        for tab_open in (False, True):
            rehearsal(*((20, 8) if options.quick else (200, 20)), tab_open)


if __name__ == "__main__":
    main()
