"""The planning tools against their targets.

    python benchmarks/planning.py [simulation] [confusion] [null] [--level LEVEL] [--quick]

simulation  Fictitious play in Playfit, Nashpy and QuantEcon, in choices a CPU-second.
confusion   `recover` with four models × 100 data sets of 40 players × 50 rounds.
null        `power` with no true effect: how many of 1,000 studies reject at 5%.
"""

import argparse
import time

import numpy as np

import analysis
from analysis.fitting.planning.setting import share_error
from analysis.simulation.sessions import play_sessions

# Zero-sum, with the equilibrium (0.75, 0.25) for the row player, which all three must approach.
GAME = "ml"
EXACT_BEST_REPLY = "fictitious_play:sensitivity=inf,retention=1"
ROUNDS = 200


def with_playfit(pairs: int) -> float:
    design = analysis.Design(analysis.get_game(GAME), ROUNDS)
    sessions = play_sessions(design, EXACT_BEST_REPLY, pairs, np.random.default_rng(0))
    return float((sessions.move[:, sessions.role == 0] == 0).mean())


def with_playfit_table(pairs: int) -> float:
    table = analysis.simulate(GAME, EXACT_BEST_REPLY, 2 * pairs, ROUNDS).table
    game = analysis.get_game(GAME)
    return float((table["action"][table["role"] == game.roles[0]] == game.actions[0][0]).mean())


def with_nashpy(pairs: int) -> float:
    import nashpy

    row, column = analysis.get_game(GAME).cells
    game = nashpy.Game(row, column.T)
    np.random.seed(0)  # noqa: NPY002 - Nashpy breaks ties with the global generator
    return float(np.mean([list(game.fictitious_play(ROUNDS))[-1][0][0] / ROUNDS for _ in range(pairs)]))


def with_quantecon(pairs: int) -> float:
    from quantecon.game_theory import FictitiousPlay, NormalFormGame, Player

    play = FictitiousPlay(NormalFormGame([Player(own) for own in analysis.get_game(GAME).cells]))
    rng = np.random.default_rng(0)
    return float(np.mean([play.time_series(ROUNDS, random_state=rng)[0][-1, 0] for _ in range(pairs)]))


def simulation(options: argparse.Namespace) -> None:
    scale = 1 if options.quick else 10
    runs = {
        "Playfit, arrays": (with_playfit, 200 * scale),
        "Playfit, to a DataFrame": (with_playfit_table, 200 * scale),
        "Playfit, arrays, one study of 20 pairs": (with_playfit, 20),
        "Nashpy": (with_nashpy, 10 * scale),
        "QuantEcon": (with_quantecon, 10 * scale),
    }
    rates = {}
    for name, (run, pairs) in runs.items():
        run(1)  # imports and compiles
        started = time.process_time()
        share = run(pairs)
        rates[name] = 2 * pairs * ROUNDS / (time.process_time() - started)
        print(
            f"{name:40} {pairs:6,} pairs {rates[name]:12,.0f} choices a CPU-second; row plays A {share:.2f}"
        )
    for name in list(runs)[:3]:
        ratios = (f"{rates[name] / rates[rival]:.0f} times {rival}" for rival in ("Nashpy", "QuantEcon"))
        print(f"{name}: {', '.join(ratios)}")


def confusion(options: argparse.Namespace) -> None:
    def study(datasets: int, seed: int) -> object:
        return analysis.recover(
            "rock_paper_scissors", None, 40, 50, datasets=datasets, level=options.level, seed=seed
        )

    study(2, 1)  # compiles
    datasets, started = 5 if options.quick else 100, time.perf_counter()
    found = study(datasets, 0)
    print(found)
    print(f"4 models × {datasets} data sets, {options.level}: {time.perf_counter() - started:.1f} s")


def null(options: argparse.Namespace) -> None:
    studies, started = 40 if options.quick else 1000, time.perf_counter()
    model = "recency:sensitivity=1.5~0.5,recency=0.3~0.5"
    found = analysis.power(
        "rock_paper_scissors",
        model,
        "recency=0.3",
        cohorts=12,
        rounds=30,
        studies=studies,
        level=options.level,
    )
    rate = found.grid["power"][0]
    print(
        f"No effect, 12 pairs a treatment × 30 rounds, {options.level}: {rate:.1%} ± "
        f"{100 * share_error(rate, studies):.1f} of {studies:,} studies reject at 5% "
        f"({time.perf_counter() - started:.0f} s)"
    )


def main() -> None:
    parts = {part.__name__: part for part in (simulation, confusion, null)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help="by default, all")
    parser.add_argument("--level", default="population", choices=["population", "pooled"])
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
