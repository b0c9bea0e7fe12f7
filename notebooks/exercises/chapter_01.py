"""The checks of chapter 1's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect, require


def _exact_match(name: str, predictions: Any) -> float:
    require(np.shape(predictions) == (4, 4), f"`{name}` needs four rows and four columns.")
    right = np.asarray(predictions) == 0
    require(
        right.mean() == 0.75,
        f"`{name}` has a Hamming score of {right.mean():.2f}. For 0.75, four of its sixteen "
        "entries must be 1, and the rest 0.",
    )
    return right.all(axis=1).mean()


def exercise_2(worst: Any, best: Any) -> None:
    low, high = _exact_match("worst", worst), _exact_match("best", best)
    require(low <= high, "`worst` has the higher exact match. Are the two swapped?")
    require(low == 0, f"`worst` has an exact match of {low}. One mistake is enough to spoil a row.")
    require(high == 0.75, f"`best` has an exact match of {high}. Its mistakes could share a row.")


def exercise_4(best_answers: Callable[..., Any]) -> None:
    P = np.array([[0.0, 0.3, 0.0], [0.2, 0.0, 0.2], [0.05, 0.0, 0.25]])
    expect(
        f"For the table\n{P}\nthe result",
        best_answers(P),
        [[0, 1], [1, 2]],
        "Return two pairs: the place of the largest cell, then of the largest row and column sums.",
        [
            ([[1, 2], [0, 1]], "The two answers are swapped. Exact match wants the largest cell."),
            ([[0, 1], [2, 1]], "The axes are swapped. Each row's total is P.sum(axis=1)."),
            ([[0, 1], [0, 1]], "A marginal distribution sums over the other target's classes."),
        ],
    )
    expect(
        "For the table [[0.1, 0.2, 0.1], [0.1, 0.1, 0.4]], the result",
        best_answers(np.array([[0.1, 0.2, 0.1], [0.1, 0.1, 0.4]])),
        [[1, 2], [1, 2]],
        "The two targets may have different numbers of classes.",
    )
