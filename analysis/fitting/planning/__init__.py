"""Planning a study: simulate it many times, and analyse each run as the real one will be analysed."""

from analysis.fitting.planning.power_study import power
from analysis.fitting.planning.recovery_study import recover

__all__ = ["power", "recover"]
