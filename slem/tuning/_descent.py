"""Minimise a smooth function of an array with SciPy's L-BFGS."""

from collections.abc import Callable

import numpy as np
from scipy import optimize

from slem._core.types import Matrix

_MEMORY = 5  # past steps that L-BFGS keeps; in well-chosen units more would save nothing
_MOST_STEPS = 100


def minimise(
    objective: Callable[[Matrix], tuple[float, Matrix]],
    start: Matrix,
    curvature: Matrix,
    *,
    lowest: Matrix | float | None = None,
    tol: float = 1e-5,
) -> Matrix:
    """Return the array at which `objective`, which gives a value and its gradient, is least.

    `curvature` is a rough second derivative for each entry. It only sets the units of the search,
    and saves most of its steps. The search ends when a step gains less than `tol` of the value.
    """
    if start.size == 0:
        return start
    unit = np.broadcast_to(curvature**-0.5, start.shape)

    def in_units(point: Matrix) -> tuple[float, Matrix]:
        value, gradient = objective(point.reshape(start.shape) * unit)
        return value, np.asarray(gradient * unit, dtype=float).ravel()

    found = optimize.minimize(
        in_units,
        (start / unit).ravel(),
        jac=True,
        method="L-BFGS-B",
        bounds=None if lowest is None else optimize.Bounds((lowest / unit).ravel(), np.inf),
        options={"maxcor": _MEMORY, "maxiter": _MOST_STEPS, "ftol": tol},
    )
    return np.asarray(found.x.reshape(start.shape) * unit)
