"""Means by group, and the error of a mean when rows come in clusters."""

import math

import numpy as np

from analysis.arrays import Floats, Ints


def means_by(codes: Ints, values: Floats, groups: int) -> Floats:
    """[groups]: the mean of the values that aren't NaN, or NaN for a group with none."""
    known = ~np.isnan(values)
    counts = np.bincount(codes[known], minlength=groups)
    totals = np.bincount(codes[known], values[known], minlength=groups)
    return np.divide(totals, counts, out=np.full(groups, np.nan), where=counts > 0)


def shares_by(codes: Ints, category: Ints, groups: int, categories: int) -> Floats:
    """[groups, categories]: each group's shares, all NaN for an empty group."""
    counts = np.bincount(codes * categories + category, minlength=groups * categories)
    table = counts.reshape(groups, categories)
    totals = table.sum(axis=1, keepdims=True)
    return np.divide(table, totals, out=np.full(table.shape, np.nan), where=totals > 0)


def mean(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else math.nan


def mean_and_error(values: Floats, clusters: Ints) -> tuple[float, float]:
    """The mean and its cluster-robust standard error, which is NaN with fewer than two clusters."""
    known = ~np.isnan(values)
    centre, groups = mean(values), len(np.unique(clusters[known]))
    if groups < 2:
        return centre, math.nan
    sums = np.bincount(clusters[known], values[known] - centre)
    return centre, math.sqrt(groups / (groups - 1) * (sums @ sums)) / int(known.sum())
