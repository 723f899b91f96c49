"""Linear programs, by SciPy's HiGHS."""

from typing import Any

from analysis.arrays import Floats


def minimise(costs: Any, **constraints: Any) -> Floats:
    """The solution of a program that is known to have one. `constraints` are those of `linprog`."""
    from scipy.optimize import linprog

    # These programs have few rows or few columns, and presolving them takes longer than solving them.
    result = linprog(costs, **constraints, options={"presolve": False})
    if not result.success:
        raise ArithmeticError(f"A linear program failed: {result.message}")
    return result.x
