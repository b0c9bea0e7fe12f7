"""The checks of chapter 20's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect


def exercise_1(fewest_rows: Callable[..., Any]) -> None:
    expect(
        "fewest_rows(0.1, 0.95)",
        fewest_rows(0.1, 0.95),
        29,
        "Find the least n for which (1 - error) ** n is at most the risk.",
        [
            (28, "Round up: with 28 rows the p-value is still just above the risk."),
            (np.log(0.05) / np.log(0.9), "Rows come in whole numbers, so round up."),
            (1, "The p-value must be at most the risk, which is 1 - confidence."),
            (2, "A row is right with the chance 1 - error, and all n rows must be right."),
        ],
    )
    expect("fewest_rows(0.5, 0.9)", fewest_rows(0.5, 0.9), 4, "Use both arguments.")


def exercise_2(cheapest_class: Callable[..., Any]) -> None:
    P = np.array([[0.6, 0.4], [0.3, 0.7], [0.95, 0.05]])
    expect(
        f"With the costs [[0, 1], [9, 0]], the answer for {P.tolist()}",
        cheapest_class(P, np.array([[0, 1], [9, 0]])),
        [1, 1, 0],
        "Return, for each row, the position of its least expected cost.",
        [
            ([0, 1, 0], "Those are the likeliest classes. Weigh the mistakes by their costs."),
            ([0, 0, 1], "Those are the dearest answers. Take argmin."),
            ([0, 0, 0], "C is the wrong way round. Its rows are the true classes."),
        ],
    )


def exercise_3(missing_information: Callable[..., Any]) -> None:
    expect(
        "For the estimates [1, 2, 3] and the variances [2, 3, 3], the fraction",
        missing_information(np.array([1.0, 2, 3]), np.array([2.0, 3, 3])),
        1 / 3,
        "Divide what the gaps add in equation 20.3 by the whole of T.",
        [
            (1 / 4, "Divide B by M - 1 (ddof=1), and keep its factor 1 + 1/M in the numerator."),
            (3 / 11, "B needs its factor 1 + 1/M."),
            (2 / 3, "That is the share which would remain without gaps."),
            (1 / 2, "Divide by T, and not by the mean variance within the tables."),
        ],
    )
