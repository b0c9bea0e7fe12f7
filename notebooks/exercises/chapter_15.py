"""The checks of chapter 15's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect

TWO_DECIMALS = 0.007


def exercise_2(at_two: Any, at_a_half: Any) -> None:
    expect(
        "`at_two`",
        at_two,
        2 / 3,
        "The odds are 4 to 1. Raise them to the power 1/T, and turn them back into a probability.",
        [
            (16 / 17, "A high temperature softens a claim. Divide by T, and do not multiply."),
            (0.4, "The temperature divides the logarithms, and not the probabilities."),
            (0.574, "The scores are the logarithms of the probabilities. Take those first."),
            (np.sqrt(0.8), "Take the root of both probabilities, and divide by their sum."),
        ],
        tolerance=TWO_DECIMALS,
        reveal=False,
    )
    expect(
        "`at_a_half`",
        at_a_half,
        16 / 17,
        "Dividing the logarithms by a half squares the odds.",
        [
            (8 / 9, "The odds are squared, and not doubled."),
            (0.64, "Square both probabilities, and divide by their sum."),
        ],
        tolerance=TWO_DECIMALS,
        reveal=False,
    )


def exercise_3(brier_score: Callable[..., Any]) -> None:
    y, P = np.array([0, 2]), np.array([[0.5, 0.3, 0.2], [0.6, 0.0, 0.4]])
    expect(
        f"For y = {y} and P =\n{P}\nthe score",
        brier_score(y, P),
        (0.38 + 0.72) / 2,
        "Subtract each row's one-hot vector, square, sum over the classes, and average the rows.",
        [
            (1.1, "That is the sum over the rows. Take their mean."),
            (1.1 / 6, "That is the mean of all the entries. Sum over the classes first."),
            (0.305, "That looks only at the true class. The other classes' errors count too."),
            ([0.38, 0.72], "Those are the rows' own scores. Return their mean."),
        ],
    )
