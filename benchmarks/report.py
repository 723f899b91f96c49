"""How long `playfit report` takes on a large real study, and what an open Report tab costs the players.

python benchmarks/report.py [--quick] [--data FOLDER]
"""

import argparse
import asyncio
import json
import tempfile
import threading
from pathlib import Path

from apps.lab.server.rehearsal import Cast, Troupe
from apps.lab.server.scratch import ScratchServer
from benchmarks.measuring import run_playfit


def real_data(wang: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        arguments = (wang / "choices.csv", "--game", wang / "game.toml", "--out", Path(folder) / "page.html")
        ran = run_playfit("report", *arguments, "--json", repeats=3)
    rate = json.loads(ran.output)["games"][0]["findings"]["cycling"]["rate"]
    print(f"rps_wang, 72 × 300: {ran.wall:.1f} s (target 20 s); cycling {rate:+.3f} a round")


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
    parser.add_argument("--only", choices=("data", "tab"))
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    options = parser.parse_args()
    if options.only != "tab" and not options.quick and (options.data / "rps_wang").is_dir():
        real_data(options.data / "rps_wang")
    if options.only != "data":
        for tab_open in (False, True):
            rehearsal(*((20, 8) if options.quick else (200, 20)), tab_open)


if __name__ == "__main__":
    main()
