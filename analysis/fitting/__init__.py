"""Estimating and comparing models."""

# Loaded from deep in a chain of imports, Numba can take 0.2 s longer, as Python keeps regrowing its stack.
import numba  # noqa: F401
