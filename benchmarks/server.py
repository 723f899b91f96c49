"""Playfit beside two plain oTree apps: rock-paper-scissors, 500 players who think for 2 to 6 s, SQLite.

    python benchmarks/server.py [--quick] [--players N] [--only playfit|live|pages|rounds]

CPU time is the server's, during play. Latency runs from a pair's last choice to each result.
The app with pages plays one whole round, since it can't keep up with these players. It runs without
oTree's timeout worker, which it doesn't need: that loads the page of anyone who is slow to leave a wait page
while it holds SQLite's write lock, so the server waits for the lock and fails with "database is locked".
A row is printed only if every player finished without an error.
"""

import argparse
import asyncio
import os
import shutil
import sqlite3
import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil

from apps.lab.server.rehearsal import Cast, Troupe
from apps.lab.server.scratch import ScratchServer
from benchmarks.plain_otree.clients import LivePlayer, PagePlayer

ROUNDS = 5
MOST_SECONDS = 300
PLAIN = {
    "live": ("with_live_page", LivePlayer, ROUNDS, "SELECT count(*) FROM with_live_page_decision"),
    "pages": ("with_pages", PagePlayer, 1, "SELECT count(action) FROM with_pages_player"),
}


class PlainServer(ScratchServer):
    def launch(self, log):
        shutil.copytree(Path(__file__).with_name("plain_otree"), self.folder, dirs_exist_ok=True)
        (self.folder / "_static").mkdir()
        scripts = sysconfig.get_path("scripts")
        environment = self.environment | {"PATH": scripts + os.pathsep + os.environ["PATH"]}
        command = [shutil.which("otree", path=scripts), "prodserver", f"127.0.0.1:{self.port}"]
        return subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)


async def plain(name, count, think):
    app, kind, rounds, counting = PLAIN[name]
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(count))
    with PlainServer() as server:
        if name == "pages":
            for worker in psutil.Process(server.process.pid).children():
                worker.kill()
        session, rng = server.create_session(app, count), np.random.default_rng(0)
        players = [kind(server.url, session.join_url, rng, think) for _ in range(count)]
        ready = asyncio.Barrier(count + 1)
        playing = [asyncio.create_task(player.play(rounds, ready)) for player in players]
        await ready.wait()
        cpu = server.cpu_seconds()
        await asyncio.wait_for(asyncio.gather(*playing), MOST_SECONDS)
        cpu, megabytes = server.cpu_seconds() - cpu, server.megabytes()
        with closing(sqlite3.connect(server.folder / "db.sqlite3")) as database:
            [(stored,)] = database.execute(counting)
    latencies = [
        seen - max(player.sent_at[turn], players[index ^ 1].sent_at[turn])
        for index, player in enumerate(players)
        for turn, seen in player.result_at.items()
    ]
    return stored, cpu, 1000 * np.percentile(latencies, 95), megabytes


async def playfit(count, think):
    with ScratchServer() as server:
        result = await Troupe(server, "rock_paper_scissors", Cast(count, think), {"rounds": ROUNDS}).play()
    assert result.finished and not result.decisions_lost
    return result.decisions_stored, result.server_cpu_s, result.latency_p95_ms, result.server_memory_mb


async def early_and_late(count, stretch):
    """CPU milliseconds a decision in the first and last rounds of 300. One cohort keeps them in step."""
    with ScratchServer() as server:
        settings = {"rounds": 301, "matching": "strangers", "cohort_size": count}
        troupe = Troupe(server, "rock_paper_scissors", Cast(count), settings)
        running, history, marks = await troupe.begin(), troupe.bots[0].client.history, []
        for done in (0, stretch, 300 - stretch, 300):
            while len(history) < done:
                await asyncio.sleep(0.001)
            marks.append((server.cpu_seconds(), len(history)))
        await troupe.end(running)
    spans = (np.subtract(marks[start + 1], marks[start]) for start in (0, 2))
    return [1000 * cpu / (rounds * count) for cpu, rounds in spans]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--players", type=int, default=500, help="an even number")
    parser.add_argument("--only", choices=["playfit", *PLAIN, "rounds"], action="append")
    options = parser.parse_args()
    count, think = (20, (0.1, 0.3)) if options.quick else (options.players, (2, 6))
    parts, rates = options.only or ["playfit", *PLAIN, "rounds"], {}
    print(f"{count} players, thinking {think[0]} to {think[1]} s")
    print(f"{'':8}{'decisions':>10}{'CPU s':>8}{'a CPU s':>9}{'p95 ms':>9}{'MB':>6}")
    for name in (part for part in parts if part != "rounds"):
        run = playfit(count, think) if name == "playfit" else plain(name, count, think)
        stored, cpu, p95, megabytes = asyncio.run(run)
        rates[name] = stored / cpu
        print(f"{name:8}{stored:10,}{cpu:8.1f}{rates[name]:9,.0f}{p95:9,.0f}{megabytes:6.0f}", flush=True)
    if {"playfit", "live"} <= set(rates):
        print(f"Playfit stores {rates['playfit'] / rates['live']:.1f} times what the live page does.")
    if "rounds" in parts:
        early, late = asyncio.run(early_and_late(4 if options.quick else 60, 30))
        print(f"CPU ms a decision: {early:.2f} in rounds 1 to 30, {late:.2f} in rounds 271 to 300.")


if __name__ == "__main__":
    main()
