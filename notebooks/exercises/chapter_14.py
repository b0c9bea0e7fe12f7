"""The checks of chapter 14's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from exercises import expect, require
from slem import SLEMClassifier
from slem.datasets import make_mdc

N_MODELS, N_SETS = 3, 8


def exercise_1(adjusted: Any) -> None:
    expect(
        "`adjusted`",
        adjusted,
        [0.06, 0.004, 0.06, 0.06],
        "Multiply the smallest by 4, the next by 3, and so on, and never let them fall.",
        [
            ([0.04, 0.004, 0.06, 0.06], "The test stops at the first failure. Take the maximum."),
            ([0.004, 0.06, 0.06, 0.06], "Right, but put them back in the order of the question."),
            ([0.16, 0.004, 0.08, 0.12], "That is Bonferroni's. Holm's factor falls at each step."),
            ([0.16, 0.003, 0.04, 0.03], "Sort the p-values before you multiply."),
        ],
        reveal=False,
    )


def exercise_3(pairs: Callable[[], Any], control: Any, study: Any) -> None:
    X, Y = make_mdc(300, n_features=5, n_classes=[3] * 4, dependence=1, noise=2, random_state=9)

    def predictions(model: Any) -> Any:
        return clone(model).fit(X, Y).predict(X)

    def ridge_on(grouping: Any) -> Any:
        plain: dict[str, Any] = {"encoding": "orthogonal", "decoding": "joint", "gamma1": 0}
        return predictions(SLEMClassifier(grouping=grouping, kernel="linear", **plain))

    model = pairs()
    require(model.fit(X, Y) is model, "`fit` must return self.")
    paired, alone, predicted = ridge_on([[0, 1], [2, 3]]), ridge_on("none"), model.predict(X)
    require(
        np.shape(predicted) == Y.shape,
        "`predict` must return one column for each target. Turn each group's class back into two.",
    )
    require(
        not np.array_equal(predicted, alone),
        "`Pairs` predicts each target by itself. Give each combination of two classes one column.",
    )
    require(
        np.array_equal(predicted, paired),
        "`Pairs` should predict what SLEM does with an orthogonal code, joint decoding and "
        "gamma1=0. Check the pairs, alpha, and that you take the highest score inside each group.",
    )
    require(
        hasattr(control, "fit") and np.array_equal(predictions(control), alone),
        "The control must differ from `Pairs` in the pairing alone. So it fits one ridge "
        "classifier for each target, with the same alpha, and not the default SVM.",
    )
    require(
        isinstance(study, pd.DataFrame) and {"model", "dataset", "error"} <= set(study),
        "`study` must be the table that `compare` returns.",
    )
    require(not any(study["error"]), f"A fold failed: {max(study['error'])}")
    require(
        (study["model"].nunique(), study["dataset"].nunique()) == (N_MODELS, N_SETS),
        "Compare all three models on all eight sets, in one call.",
    )
