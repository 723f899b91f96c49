"""How long a choices table takes to load, and how much memory, at two sizes ten times apart.

    python benchmarks/load.py [--quick]

Each load runs in a fresh process, so its peak memory includes Python and pandas.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import analysis
from analysis.games import game_to_text, get_game
from benchmarks.measuring import run_python, timed

ROUNDS = 100
GAME = "rock_paper_scissors"
# The fewest columns, with --game; all that the lab exports, shuffled; the same with an accent in every row;
# and a group column, to import.
LAYOUTS = ("plain", "export", "accents", "by group")


def write(layout: str, rows: int, path: Path, seed: int) -> None:
    rng, game = np.random.default_rng(seed), get_game(GAME)
    subject, time = np.divmod(np.arange(rows), ROUNDS)
    action = rng.integers(3, size=rows)
    others = action[(subject ^ 1) * ROUNDS + time]
    names = np.array(game.actions[0])
    table = pd.DataFrame({"subject": subject, "round": time + 1, "action": names[action]})
    if layout == "by group":
        table["group"] = subject // 2
    else:
        table["others"] = names[others]
    if layout in ("export", "accents"):
        table = table.assign(
            session=[f"s{number:07d}" for number in subject // 40],
            cohort=subject % 40 // 2,
            treatment="contrôle" if layout == "accents" else "baseline",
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
        ).sample(frac=1, random_state=rng)
    table.to_csv(path, index=False)


def loaded(layout: str, rows: int, path: Path, seed: int = 0) -> tuple[float, float, float]:
    """Seconds, CPU-seconds and peak megabytes."""
    write(layout, rows, path, seed)
    ran = run_python(__file__, "--measure", "import_choices" if layout == "by group" else "load", path)
    found, wall, cpu = json.loads(ran.output)
    assert found == rows
    return wall, cpu, ran.megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the rows")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        read = getattr(analysis, options.measure[0])
        return print(json.dumps(timed(lambda: len(read(options.measure[1], GAME)))))
    most = 100_000 if options.quick else 1_000_000
    print(f"{'layout':9} {'rows':>10} {'file MB':>8} {'seconds':>8} {'CPU s':>6} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "choices.csv"
        for layout in LAYOUTS:
            for rows in (most // 10, most):
                seconds, cpu, peak = loaded(layout, rows, path)
                megabytes = path.stat().st_size / 1e6
                print(f"{layout:9} {rows:10,} {megabytes:8.0f} {seconds:8.2f} {cpu:6.2f} {peak:8.0f}")


if __name__ == "__main__":
    main()
