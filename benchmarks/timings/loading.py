"""The target for loading a large export. `benchmarks/load.py` has the other layouts."""

from benchmarks.load import loaded


def measure(run):
    rows = 20_000 if run.quick else 1_000_000
    seconds, _, megabytes = loaded("accents", rows, run.folder / "export.csv", run.seed)
    run.at_most(f"Load a shuffled export of {rows:,} rows, with accents", seconds, 5)
    run.at_most("Its peak memory", megabytes, 1000, "MB")
