"""How long a choices table takes to load, and how much memory, at two sizes ten times apart.

    python benchmarks/load.py [--quick]

Each load runs in a fresh process, so its peak memory includes Python and pandas.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 100
GAME = "rock_paper_scissors"
# The fewest columns, with --game; all that the lab exports, shuffled; and a group column, to import.
LAYOUTS = ("plain", "export", "by group")


def write(layout: str, rows: int, path: Path) -> None:
    import numpy as np
    import pandas as pd

    from analysis.games import game_to_text, get_game

    rng, game = np.random.default_rng(0), get_game(GAME)
    subject, time_ = np.divmod(np.arange(rows), ROUNDS)
    action = rng.integers(3, size=rows)
    others = action[(subject ^ 1) * ROUNDS + time_]
    names = np.array(game.actions[0])
    table = pd.DataFrame({"subject": subject, "round": time_ + 1, "action": names[action]})
    if layout == "by group":
        table["group"] = subject // 2
    else:
        table["others"] = names[others]
    if layout == "export":
        table = table.assign(
            session=[f"s{number:07d}" for number in subject // 40],
            cohort=subject % 40 // 2,
            treatment="baseline",
            block=1,
            role="player",
            chance="",
            payoff=game.earned(0, action, others[:, None], np.empty((rows, 0))),
            source="human",
            feedback="actions",
            match=1,
            partner=subject ^ 1,
            partner_is_computer=0,
            stand_in="",
            response_seconds=rng.gamma(2, 2, rows).round(3),
            practice=0,
            format_version=1,
            game=game_to_text(game),
        ).sample(frac=1, random_state=0)
    table.to_csv(path, index=False)


def measure(layout: str, path: str) -> None:
    import resource

    from analysis.data import import_choices, load

    started, cpu = time.perf_counter(), time.process_time()
    rows = len(import_choices(path, GAME) if layout == "by group" else load(path, GAME))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps([rows, time.perf_counter() - started, time.process_time() - cpu, peak]))


def in_own_process(*arguments: object) -> str:
    command = [sys.executable, __file__, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the rows")
    parser.add_argument("--write", nargs=3, help=argparse.SUPPRESS)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.write:
        return write(options.write[0], int(options.write[1]), Path(options.write[2]))
    if options.measure:
        return measure(*options.measure)
    most = 100_000 if options.quick else 1_000_000
    print(f"{'layout':9} {'rows':>10} {'file MB':>8} {'seconds':>8} {'CPU s':>6} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "choices.csv"
        for layout in LAYOUTS:
            for size in (most // 10, most):
                in_own_process("--write", layout, size, path)
                rows, seconds, cpu, peak = json.loads(in_own_process("--measure", layout, path))
                megabytes = path.stat().st_size / 1e6
                print(f"{layout:9} {rows:10,} {megabytes:8.0f} {seconds:8.2f} {cpu:6.2f} {peak:8.0f}")


if __name__ == "__main__":
    main()
