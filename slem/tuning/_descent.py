"""Minimise a smooth function of an array by L-BFGS (Nocedal and Wright, 2006, algorithm 7.5).

SciPy's L-BFGS-B works in double precision. On the millions of coefficients that words have, its
bookkeeping takes longer than the function does. This one keeps the precision of its start.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg

from slem._core.types import Matrix

_MEMORY = 5  # past steps that are kept; with a good `curvature`, more would save nothing
_MOST_STEPS = 100
_PATIENCE = 3  # steps; a single one may gain little while the minimum is still far
_MOST_BACKTRACKS = 12
_BACKTRACK = 0.3  # a step that gains too little is shortened to this share
_ARMIJO = 1e-4  # the share of its predicted gain that a step must achieve


class _Step(NamedTuple):
    """A move, how it changed the gradient, and the inner product of the two."""

    move: Matrix
    change: Matrix
    product: float


def minimise(
    objective: Callable[[Matrix], tuple[float, Matrix]],
    start: Matrix,
    curvature: Matrix,
    *,
    lowest: Matrix | float | None = None,
    tol: float,
) -> Matrix:
    """Return the array at which `objective`, which gives a value and its gradient, is least.

    `curvature` is a rough second derivative for each entry, which preconditions the search. No
    entry falls below `lowest`. The search ends when a few steps gain under `tol` of the value.
    """
    if start.size == 0:
        return start
    point = start
    value, gradient = objective(point)
    steps: deque[_Step] = deque(maxlen=_MEMORY)
    past_values = deque([np.inf, value], maxlen=_PATIENCE)
    for _ in range(_MOST_STEPS):
        if lowest is None:
            direction = _direction(gradient, steps, curvature)
        else:
            is_free = (point > lowest) | (gradient < 0)
            direction = is_free * _direction(is_free * gradient, steps, curvature)

        for _ in range(_MOST_BACKTRACKS):
            new_point = point + direction if lowest is None else (point + direction).clip(lowest)
            move = new_point - point
            new_value, new_gradient = objective(new_point)
            if new_value <= value + _ARMIJO * min(0, np.vdot(gradient, move)):
                break
            direction *= _BACKTRACK
        else:
            return point

        if past_values[0] - new_value <= tol * abs(value):
            return new_point
        past_values.append(new_value)
        change = new_gradient - gradient
        if (product := float(np.vdot(move, change))) > 0:
            steps.append(_Step(move, change, product))
        point, value, gradient = new_point, new_value, new_gradient
    return point


def _direction(gradient: Matrix, steps: Sequence[_Step], curvature: Matrix) -> Matrix:
    """Estimate Newton's step from the past steps, by the two-loop recursion."""
    direction = -gradient.ravel()
    add_multiple = linalg.get_blas_funcs("axpy", [direction])  # in place, which halves the time
    shares = []
    for step in reversed(steps):
        shares.append(float(np.vdot(step.move, direction)) / step.product)
        direction = add_multiple(step.change.ravel(), direction, a=-shares[-1])
    direction /= curvature.ravel()
    if steps:
        direction *= steps[-1].product / np.vdot(steps[-1].change, steps[-1].change / curvature)
    for step, share in zip(steps, reversed(shares), strict=True):
        excess = share - float(np.vdot(step.change, direction)) / step.product
        direction = add_multiple(step.move.ravel(), direction, a=excess)
    return direction.reshape(gradient.shape)
