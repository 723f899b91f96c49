"""Time every command, Python call, game family, model and page, and check the speed targets.

    python benchmarks/everything.py [--seed N] [--only PART]... [--quick]

It prints Markdown, and ends with status 1 if a target is missed. The usual input is a class of 37 who play
30 rounds, and a pair of figures is for that input and for one ten times its size. Numba's cache starts empty.
"""

import argparse
import os
import secrets
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.timings.run import Run

PARTS = ("commands", "families", "models", "pages", "loading")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10_000), help="by default, a fresh one")
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--quick", action="store_true", help="small inputs and the usual cache, to try it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # Both are read when the libraries load. The second is as the command sets it.
        if not options.quick:
            os.environ["NUMBA_CACHE_DIR"] = os.path.join(folder, "compiled")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        run = Run(Path(folder), options.seed, options.quick)
        print(f"Seed {run.seed}. Usual input: {run.players} players × {run.rounds} rounds.")
        for part in PARTS:
            if part in (options.only or PARTS):
                import_module(f"benchmarks.timings.{part}").measure(run)
        sys.exit(not run.print_targets())


if __name__ == "__main__":
    main()
