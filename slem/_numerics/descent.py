"""Minimise a smooth function of an array with SciPy's L-BFGS."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize

from slem._core.types import Matrix


def minimise(
    objective: Callable[[Matrix], tuple[float, Matrix]],
    start: Matrix,
    curvature: Any,
    *,
    lowest: float | None = None,
    tol: float = 1e-5,
) -> Matrix:
    """Return the array at which `objective`, which gives a value and its gradient, is least.

    `curvature` is a rough second derivative for each entry. It only sets the units of the search,
    and saves most of its steps. The search ends when a step gains less than `tol` of the value.
    """
    if start.size == 0:
        return start
    unit = np.broadcast_to(curvature**-0.5, start.shape)

    def flat(point: Matrix) -> tuple[float, Matrix]:
        value, gradient = objective(point.reshape(start.shape) * unit)
        return value, np.asarray(gradient * unit, dtype=float).ravel()

    found = optimize.minimize(
        flat,
        (start / unit).ravel(),
        jac=True,
        method="L-BFGS-B",
        bounds=None if lowest is None else optimize.Bounds((lowest / unit).ravel(), np.inf),
        options={"maxcor": 5, "maxiter": 100, "ftol": tol},
    )
    return np.asarray(found.x.reshape(start.shape) * unit)
