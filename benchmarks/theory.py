"""CPU-seconds to solve games, to measure play, and to run the two classic analyses.

python benchmarks/theory.py [--quick]
"""

import sys

import numpy as np

import analysis
from benchmarks.measuring import timed


def variant(name, **changes):
    game = analysis.get_game(name)
    return analysis.get_game({"kind": game.kind, **game.spec(), **changes})


def random_matrix(size):
    payoffs = np.random.default_rng(size).integers(0, 100, (size, size, 2)).tolist()
    return {"roles": ["row", "column"], "actions": [list(range(size))] * 2, "payoffs": payoffs}


def show(label, function, *arguments, **options):
    def attempt():
        try:
            function(*arguments, **options)
        except analysis.InputError:
            return "  refused"
        return ""

    remark, _, cpu = timed(attempt)
    print(f"{label:<50}{cpu:7.2f}{remark}", flush=True)


def main(quick):
    show("first solve, with imports", lambda: analysis.solve("stag_hunt"))
    games = {name: name for name in ("shapley", "route_choice", "hotelling_town", "second_price")}
    games["40 × 40 matrix"] = random_matrix(40)
    if not quick:
        games["12 × 12 matrix"] = random_matrix(12)
        games["200 drivers"] = variant("route_choice", trips=[{"from": "home", "to": "work", "drivers": 200}])
        games["minimum effort for 16"] = variant("minimum_effort", players=16)
        games["four bidders"] = variant("second_price", values=[3, 4, 6, 8])
    for label, game in games.items():
        show(f"solve {label}", analysis.solve, game)
    for rounds in (30,) if quick else (30, 3_000, 30_000):
        choices = analysis.simulate("route_choice", "recency", players=36, rounds=rounds)
        show(f"solve route_choice with {len(choices):,} choices", analysis.solve, choices=choices)
    pairs = analysis.simulate("sa8", "reinforcement", players=40, rounds=30 if quick else 210)
    show("fit_msd, reinforcement on sa8", analysis.fit_msd, pairs, models="reinforcement", workers=1)
    buyers = analysis.simulate(
        "lemons", "recency:sensitivity=2~0.5,recency=0.3~1", players=40 if quick else 400
    )
    show(f"analyse_lemons, {len(buyers):,} choices", analysis.analyse_lemons, buyers)


if __name__ == "__main__":
    main("--quick" in sys.argv)
