"""What the parts of `everything.py` share: the inputs, the tables and the targets."""

import math

from benchmarks.measuring import timed

LEARNERS = "ewa:retention=0.8~0.5,imagination=0.6~0.5"
SCALES = (1, 10)
# Linear growth is 10. The rest allows for noise, and for searches that take a few more steps.
MOST_GROWTH = 15


class Run:
    def __init__(self, folder, seed, quick):
        self.folder, self.seed, self.quick = folder, seed, quick
        self.players, self.rounds = (6, 6) if quick else (37, 30)
        self._targets, self._growths = [], {}

    def simulate(self, game, model=LEARNERS, more_players=1, more_rounds=1):
        import analysis

        matching = "strangers" if analysis.get_game(game).players == 2 else "partners"
        size = (self.players * more_players, self.rounds * more_rounds)
        return analysis.simulate(game, model, *size, self.seed, matching=matching)

    def both_sizes(self, label, call, repeats=1):
        """The seconds that `call(scale)` takes at each scale, once it has loaded and compiled its code."""
        call(1)
        return self.grown(label, [timed(lambda: call(scale), repeats).wall for scale in SCALES])  # noqa: B023

    def grown(self, label, seconds):
        self._growths[label] = seconds[1] / seconds[0]
        return seconds

    def at_most(self, label, measured, limit, unit="s"):
        self.expect(f"{label}: {limit:,g} {unit}", f"{figure(measured)} {unit}", measured <= limit)

    def expect(self, target, measured, met):
        self._targets.append((target, measured, met))

    def print_targets(self):
        """Returns whether all were met."""
        if self._growths:
            worst = max(self._growths, key=self._growths.get)
            self.at_most(
                f"Worst growth for 10× the input ({worst})", self._growths[worst], MOST_GROWTH, "times"
            )
        heading("Targets", "Target", "Measured", "Met")
        for target, measured, met in self._targets:
            row(target, measured, "yes" if met else "**no**")
        return all(met for *_, met in self._targets)


def heading(caption, *columns):
    print(f"\n{caption}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells):
    print("| " + " | ".join(map(figure, cells)) + " |", flush=True)


def figure(value):
    """Text as it is, a number to at least two digits, and a list with strokes between."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return " / ".join(map(figure, value))
    return f"{value:,.{max(0, 1 - math.floor(math.log10(value))) if value else 0}f}"


def milliseconds(seconds):
    return [1000 * one for one in seconds]
