"""Linear programs, by SciPy's HiGHS."""

from typing import Any

from analysis.arrays import Floats


class Infeasible(ArithmeticError):
    """No point meets the constraints."""


def minimise(costs: Any, **constraints: Any) -> Floats:
    """The solution. `constraints` are those of `linprog`, so variables are at least 0 by default."""
    from scipy.optimize import linprog

    # These programs have few rows or few columns, and presolving them takes longer than solving them.
    result = linprog(costs, **constraints, options={"presolve": False})
    if not result.success:
        raise (Infeasible if result.status == 2 else ArithmeticError)(result.message)
    return result.x
