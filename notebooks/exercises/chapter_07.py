"""The checks of chapter 7's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect


def exercise_1(jointly: Any, marginally: Any) -> None:
    expect(
        "`jointly`",
        jointly,
        [0, 0],
        "Joint decoding takes the pair with the largest score. Give its two classes.",
        [([1, 0], "You have summed scores. Joint decoding compares the four as they are.")],
        reveal=False,
    )
    expect(
        "`marginally`",
        marginally,
        [1, 0],
        "For each target, add up the two scores that have its class 0, and the two that have 1.",
        [
            ([0, 0], "That is the best pair. Sum over the partner before you compare."),
            ([0, 1], "The two targets have changed places."),
        ],
        reveal=False,
    )


def exercise_3(shortest: Any) -> None:
    expect(
        "`shortest`",
        shortest,
        10,
        "The code needs as many entries as there are free unknowns.",
        [
            (13, "That is the number of probabilities, but their sums are known already."),
            (12, "That is the published length. Each of the groups has a sum of its own."),
            (3, "That is the number of ones in a one-hot vector. Probabilities are not sparse."),
        ],
        reveal=False,
    )


def exercise_4(onto_simplex: Callable[..., Any]) -> None:
    scores = np.array([[1.2, -0.2, 0.5, 1.5, -1], [0.3, 0.7, 0.2, 0.3, 0.5]])
    clipped = scores.clip(min=0)
    wanted = np.array([[1, 0, 0.25, 0.75, 0], [0.3, 0.7, 0.2, 0.3, 0.5]])
    expect(
        f"With group sizes [2, 3], the result for\n{scores}\n",
        onto_simplex(scores.copy(), [2, 3]),
        wanted,
        "Clip at zero, and then divide each block of each row by its own sum.",
        [
            (clipped, "After the clipping, a group sums to more than 1. Divide by that sum."),
            (scores, "Nothing has changed. Clip first, and take the sums afterwards."),
            (
                clipped / clipped.sum(axis=1, keepdims=True),
                "The whole row sums to 1. Each group should, by itself.",
            ),
        ],
    )
