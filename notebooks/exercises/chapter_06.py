"""The checks of chapter 6's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect


def exercise_1(lomp_picks: Any, nearest: Any) -> None:
    expect(
        "`lomp_picks`",
        lomp_picks,
        2,
        "With A = I, the correlations are the entries of z. Give one column's number.",
        [
            (0, "That is the largest correlation, but equation 6.1 takes absolute values."),
            (3, "Count the columns from 0."),
        ],
        reveal=False,
    )
    expect(
        "`nearest`",
        nearest,
        0,
        "Work out the squared distance from z to each code word, and count from 0.",
        [(2, "A distance minds the sign, and -0.6 is a long way from 1.")],
        reveal=False,
    )


def exercise_2(signed_pursuit: Callable[..., Any]) -> None:
    expect(
        "With A = I, groups [2, 2] and z = (0.9, 0.8, 0.3, -1), the picks",
        signed_pursuit(np.array([0.9, 0.8, 0.3, -1]), np.eye(4), [2, 2]),
        [0, 2],
        "Return the picked columns' numbers, one from each group, in the order of picking.",
        [
            ([3, 0], "You still take absolute values. A negative correlation is evidence against."),
            ([0, 1], "Both picks are from the first group. Retire a group once it is used."),
        ],
    )
    expect(
        "With A = I, groups [2, 2] and z = (1, 0, -3, -2), the picks",
        signed_pursuit(np.array([1.0, 0, -3, -2]), np.eye(4), [2, 2]),
        [0, 3],
        "A retired column must lose to every other, however negative. Give it `-np.inf`.",
    )
    A = np.array([[1, -1, 0.6, 0], [0, 0, 0.8, 1]])
    expect(
        f"With groups [2, 2], z = (2, 0.9) and A =\n{A}\nthe picks",
        signed_pursuit(np.array([2.0, 0.9]), A, [2, 2]),
        [0, 2],
        "Subtract the picked column once. Least squares would subtract it twice here.",
    )
    expect(
        "With the same A and z = (1.2, 0.7), the picks",
        signed_pursuit(np.array([1.2, 0.7]), A, [2, 2]),
        [2, 0],
        "Pick the largest correlation of all first, whichever group it is in.",
    )
    expect(
        "With the same A and z = (1.1, 0.5), the picks",
        signed_pursuit(np.array([1.1, 0.5]), A, [2, 2]),
        [0, 3],
        "Take the second correlations with the residual, and not with z.",
    )
