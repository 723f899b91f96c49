"""Kill the server at random moments under load, and count the acknowledged choices that are lost.

    python benchmarks/kills.py [--quick] [--postgres]

Every second kill comes while the host downloads the choices and `playfit export` runs. The stored data are
checked after each kill, before the restart. --postgres starts a cluster of its own from Debian's binaries.
"""

import argparse
import asyncio
import subprocess
import time
from contextlib import nullcontext, suppress

import numpy as np
import requests

from apps.lab.server import processes
from apps.lab.server.rehearsal import Cast, Troupe
from apps.lab.server.scratch import ScratchServer
from bots.host import press


async def survive(server, kills, players, seed=0):
    """Returns the review after each kill, and the last one after the session's end."""
    rng = np.random.default_rng(seed)
    settings = {"rounds": 5000, "matching": "strangers"}
    troupe = Troupe(server, "rock_paper_scissors", Cast(players, think=(0, 0.3), seed=seed), settings)
    browser, running, reviews = server.log_in(), await troupe.begin(), []
    for kill in range(kills):
        await under_load(troupe)
        exports = await start_exports(server, browser, troupe.session.code) if kill % 2 else []
        await asyncio.sleep(rng.uniform(0, 0.8))
        server.kill()
        # Replies that were already on their way count as acknowledged too.
        await asyncio.sleep(0.1)
        reviews.append(troupe.review())
        await asyncio.gather(*exports, asyncio.to_thread(server.start))
    await under_load(troupe)
    await press(browser, troupe.session.host_url, "end")
    await troupe.end(running)
    return [*reviews, troupe.review()]


async def under_load(troupe):
    """Wait until every bot has had another round's result."""
    played, give_up = [len(bot.client.history) for bot in troupe.bots], time.monotonic() + 120
    while any(len(bot.client.history) <= before for bot, before in zip(troupe.bots, played, strict=True)):
        assert time.monotonic() < give_up, "Play didn't go on."
        await asyncio.sleep(0.02)


async def start_exports(server, browser, code):
    def download():
        with suppress(requests.RequestException):
            browser.get(f"{server.url}/playfit/files/{code}/choices.csv")

    def export():
        command = processes.python(
            "playfit", "export", "--data", server.folder, "--out", server.folder / "all.csv"
        )
        subprocess.run(command, env=server.environment, check=True, stdout=subprocess.DEVNULL)

    return [asyncio.create_task(asyncio.to_thread(job)) for job in (download, export)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    if options.postgres:
        from tests.lab.postgres import cluster
    with cluster() if options.postgres else nullcontext() as url, ScratchServer(database_url=url) as server:
        reviews = asyncio.run(survive(server, *((2, 12) if options.quick else (20, 60))))
    for number, review in enumerate(reviews, 1):
        moment = f"kill {number}" if number < len(reviews) else "the end"
        print(
            f"{moment:>8}: {review.decisions_acknowledged:,} acknowledged, "
            f"{review.decisions_stored:,} stored, {review.decisions_lost} lost"
        )
    print(f"Finished: {reviews[-1].finished}. Missed rounds: {reviews[-1].timeouts}.")
    raise SystemExit(any(review.decisions_lost for review in reviews) or not reviews[-1].finished)


if __name__ == "__main__":
    main()
