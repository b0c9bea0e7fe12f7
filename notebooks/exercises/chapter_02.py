"""The checks of chapter 2's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect, require
from slem.grouping import pairwise_information


def exercise_1(by_size: Any, worst: Any) -> None:
    expect(
        "`by_size`",
        by_size,
        49,
        "Pair the smallest with the largest, and add up the two products.",
        [
            (59, "That pairs the two largest. The rule pairs the smallest with the largest."),
            (21, "That is s without pairing. A pair has the product of its targets' counts."),
            (490, "Multiply within a pair only. The groups' sizes are added."),
        ],
        reveal=False,
    )
    expect(
        "`worst`",
        worst,
        59,
        "Which two targets give the largest product? Add the other pair's product to it.",
        [(490, "That is all four targets in one group. We still want two pairs.")],
        reveal=False,
    )


def exercise_2(three_targets: Any) -> None:
    Y = np.asarray(three_targets)
    require(Y.shape[1:] == (3,), "Give an array with one column for each of the three targets.")
    require(np.isin(Y, [0, 1]).all(), "Write the classes as 0 and 1.")
    Y = Y.astype(int)
    require(np.ptp(Y, axis=0).all(), "Each target must have both classes.")
    shared = pairwise_information(Y).max()
    require(
        np.isclose(shared, 0),
        f"Two of the targets share {shared:.2f} bits. With any two columns, all four combinations "
        "should be equally common.",
    )
    require(
        len(np.unique(Y, axis=0)) == 4,
        "No two targets share information, but two do not fix the third. Each combination of the "
        "first two must go with only one class of the third.",
    )


def exercise_4(entropy: Callable[..., Any]) -> None:
    expect(
        "The entropy of [0, 0, 1, 2]",
        entropy(np.array([0, 0, 1, 2])),
        1.5,
        "The shares are 1/2, 1/4 and 1/4. Weigh each logarithm by its share.",
        [
            (-1.5, "The logarithm of a share is negative, so the sum needs a minus sign."),
            (1.5 * np.log(2), "That is in natural units. For bits, use np.log2."),
            (-2.0, "Those are counts. Divide them by the number of rows first."),
        ],
    )
    expect(
        "The entropy of [3, 3, 3]",
        entropy(np.array([3, 3, 3])),
        0.0,
        "Sum only over the classes that occur: the logarithm of 0 is not a number.",
    )
