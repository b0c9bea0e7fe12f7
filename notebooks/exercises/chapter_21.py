"""The checks of chapter 21's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from exercises import expect
from slem import SLEMClassifierCV
from slem.datasets import load_penguins


def exercise_1(doubted: Callable[..., Any]) -> None:
    expect(
        "For the labels [a, b, gap] and the predictions [a, a, a], the result",
        doubted(pd.Series(["a", "b", None]), pd.Series(["a", "a", "a"])),
        [False, True, False],
        "Mark the rows whose label is known, and differs from the prediction.",
        [
            ([False, True, True], "The third label is a gap, which is no disagreement."),
            ([True, False, False], "Those are the rows that agree."),
        ],
    )


def exercise_2(accepted_and_wrong: Callable[..., Any]) -> None:
    X, Y = (table[::3] for table in load_penguins(return_X_y=True))
    classifier = SLEMClassifierCV(learners=["linear"], random_state=0)
    folds, least = list(KFold(2, shuffle=True, random_state=0).split(X)), 0.55
    got = accepted_and_wrong(classifier, X, Y, folds, least)

    def marks(folds: list[Any], known: list[str]) -> Any:
        """Tell which rows are accepted, and which are wrong."""
        parts = []
        for train, test in folds:
            fitted, truth = classifier.fit(X.iloc[train], Y.iloc[train]), Y.iloc[test]
            (best,), p = fitted.predict_top(X.iloc[test], k=1, given=truth[known])
            parts.append([p[:, 0] >= least, (best != truth).any(axis=1)])
        return np.hstack(parts)

    def shares(accepted: Any, wrong: Any) -> list[float]:
        return [accepted.mean(), wrong[accepted].mean()]

    accepted, wrong = marks(folds, ["island"])
    everything = np.arange(len(X))
    expect(
        "On a third of the penguins, the pair of shares",
        got,
        shares(accepted, wrong),
        "Gather the rows of all the folds. A row is wrong if any of its labels is.",
        [
            ([accepted.mean(), np.mean(accepted & wrong)], "Divide by the accepted rows only."),
            ([accepted.mean(), wrong.mean()], "Count the mistakes among the accepted rows only."),
            (shares(*marks(folds, [])), "Pass each row's island as `given`."),
            (
                shares(*marks([(everything, everything)], ["island"])),
                "The model has seen these rows. Fit it to each fold's training rows alone.",
            ),
        ],
    )
