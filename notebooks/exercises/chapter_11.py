"""The checks of chapter 11's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect, require
from slem.baselines import BinaryRelevance
from slem.evaluation import compare


def exercise_1(weights: Any, squared_distances: Any) -> None:
    expect(
        "`weights`",
        weights,
        [0.5, 3.0],
        "On each axis, take the geometric mean of 1 / S and D.",
        [
            ([0.25, 9], "That is D / S. A geometric mean is the square root of the product."),
            ([2, 1 / 3], "That is upside down: large errors, in S, must lower the weight."),
            ([8, 3], "That is the mean of S and D. It should be of 1 / S and D."),
        ],
        tolerance=0.01,
        reveal=False,
    )
    expect(
        "`squared_distances`",
        squared_distances,
        [2.0, 3.0],
        "Square each entry of the difference, and multiply it by its axis's weight.",
        [
            ([1, 3], "Square the difference before you weight it."),
            ([1, 9], "Square the difference alone, and not the weight."),
        ],
        tolerance=0.01,
        reveal=False,
    )


def exercise_3(neighbour_counts: Callable[..., Any], kram: Callable[[], Any], rings: Any) -> None:
    X, V = np.array([[0.0], [1], [3], [7]]), np.eye(2)[[0, 0, 1, 1]]
    case = "For training rows at 0, 1, 3 and 7, of the classes 0, 0, 1 and 1, and k = 2,\n"
    expect(
        f"{case}the result for new rows at 0.4 and 6",
        neighbour_counts(X, V, 2, np.array([[0.4], [6]])),
        [[2.0, 0], [0, 2]],
        "Return one row for each new row: the sum of its k nearest rows of V.",
        [([[1, 0], [0, 1]], "Those are shares. Add the neighbours' rows of V up.")],
    )
    expect(
        f"{case}the result for the training rows",
        neighbour_counts(X, V, 2),
        [[1.0, 1], [1, 1], [2, 0], [1, 1]],
        "Without X_new, count for each training row its k nearest other rows.",
        [
            (
                [[2, 0], [2, 0], [1, 1], [0, 2]],
                "Each row counts itself, so its own label leaks into its features.",
            ),
            ([[1, 0], [1, 0], [1, 0], [0, 1]], "Without the row itself, k must still be left."),
        ],
    )

    models = {"KRAM": kram(), "BR": BinaryRelevance()}
    results = compare(models, {"rings": rings}, n_folds=3, progress=False)
    require(not any(results["error"]), f"KRAM failed in a fold: {max(results['error'])}")
    ours, theirs = results.groupby("model", sort=False)["exact_match"].mean()
    require(ours > theirs, f"KRAM's exact match, {ours:.2f}, should be above BR's, {theirs:.2f}.")
