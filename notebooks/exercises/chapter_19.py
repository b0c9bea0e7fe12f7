"""The checks of chapter 19's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect


def exercise_1(share_lost: Callable[..., Any]) -> None:
    expect(
        "share_lost(3, 0.2)",
        share_lost(3, 0.2),
        0.36,
        "A known label is lost unless all the other labels in its row are known.",
        [
            (0.488, "That is the share of rows with a gap. One label here is known already."),
            (0.64, "That is the share which is kept."),
            (0.512, "That is the share of complete rows."),
            (0.96, "`chance` is the chance of a gap, so a label is known with 1 - chance."),
        ],
    )
    expect("share_lost(1, 0.5)", share_lost(1, 0.5), 0.0, "With one question nothing is lost.")


def exercise_2(weighted_share: Callable[..., Any]) -> None:
    expect(
        "For one male of chance 0.2 and three females of chance 1, the share",
        weighted_share(np.array([True, False, False, False]), np.array([0.2, 1, 1, 1])),
        5 / 8,
        "Weigh each bird by one over its chance, and take the weighted mean.",
        [
            (1 / 4, "That is the plain share. Use the weights."),
            (1 / 16, "The weight is one over the chance: a bird that is seldom seen counts more."),
            (5 / 4, "Divide by the sum of the weights, and not by the number of birds."),
        ],
    )


def exercise_3(balanced_answer: Callable[..., Any]) -> None:
    P = np.array([[0.3, 0.4, 0.3], [0.05, 0.3, 0.65], [0.05, 0.05, 0.9]])
    expect(
        f"With the shares [0.1, 0.2, 0.7], the answer for {P.tolist()}",
        balanced_answer(P, np.array([0.1, 0.2, 0.7])),
        [0, 1, 2],
        "Divide each probability by its class's share, and take each row's largest.",
        [
            ([1, 2, 2], "Those are the likeliest classes. Divide each column by its share first."),
            ([2, 2, 2], "Divide by the shares. Multiplying favours the common class even more."),
        ],
    )
