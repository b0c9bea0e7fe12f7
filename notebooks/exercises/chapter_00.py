"""The checks of chapter 0's exercises."""

from typing import Any

import numpy as np
import pandas as pd

from exercises import expect

TWO_DECIMALS = 0.006


def exercise_1(prediction: Any) -> None:
    expect(
        "The prediction",
        np.ravel(prediction),
        ["Gentoo", "Biscoe", "female"],
        "Predict one row, with the measurements in the order of X.columns and the weight in grams.",
        [([47, 15, 215, 4700], "That is the penguin. Pass it to `model.predict`.")],
        reveal=False,
    )


def exercise_2(lowest: Any, highest: Any, actual: Any, right: pd.DataFrame) -> None:
    accuracies = right.mean()
    expect(
        "`lowest`",
        lowest,
        1 - (1 - accuracies).sum(),
        "Give a share from 0 to 1. How many penguins are spoilt if none has two mistakes?",
        [(accuracies.prod(), "A product is for independent mistakes. They could overlap less.")],
        tolerance=TWO_DECIMALS,
        reveal=False,
    )
    expect(
        "`highest`",
        highest,
        accuracies.min(),
        "A penguin whose island is wrong cannot have all three right.",
        tolerance=TWO_DECIMALS,
        reveal=False,
    )
    expect(
        "`actual`",
        actual,
        right.all(axis=1).mean(),
        "Find the rows in which `predicted == Y_test` is all true, and take their share.",
        [
            (accuracies.mean(), "That is the share of single labels. Count whole rows."),
            (right.any(axis=1).mean(), "That counts rows with any label right. Use `all`."),
        ],
        tolerance=TWO_DECIMALS,
        reveal=False,
    )
