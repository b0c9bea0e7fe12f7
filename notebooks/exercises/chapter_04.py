"""The checks of chapter 4's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from exercises import expect, require
from slem.encoding import rip_constant

ROUNDING = 0.01  # a reader may type 0.707


def exercise_1(counterexample: Any) -> None:
    A = np.asarray(counterexample, dtype=float)
    require(A.shape[1:] == (4,), f"The shape is {A.shape}. The four vectors must be the columns.")
    require(
        np.allclose(np.linalg.norm(A, axis=0), 1, atol=ROUNDING),
        "Each column needs norm 1. Divide by np.linalg.norm(A, axis=0).",
    )
    require(
        rip_constant(A, 2) < 1 - ROUNDING,
        "Two columns are parallel or opposite, so δ₂ is 1. Try a third row, to lean them apart.",
    )
    code_words = [A[:, first] + A[:, second] for first in (0, 1) for second in (2, 3)]
    require(
        pdist(code_words).min() < ROUNDING,
        "The four code words all differ. Each is one of the first two columns plus one of the "
        "last two, so the order of the columns matters.",
    )


def exercise_2(coherence: Callable[..., Any]) -> None:
    A = np.array([[1.0, 0.6, 0.0], [0.0, 0.8, -1.0]])
    expect(
        f"The coherence of\n{A}\n",
        coherence(A),
        0.8,
        "Take the largest absolute value off the diagonal of A.T @ A.",
        [
            (1.0, "That is a column with itself. Leave out the diagonal."),
            (0.6, "A negative inner product does as much harm. Take absolute values."),
            (0.48, "A @ A.T compares rows. We want the columns."),
        ],
    )
