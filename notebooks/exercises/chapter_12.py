"""The checks of chapter 12's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from exercises import expect, require

N_SEEDS = 5


def exercise_1(t_plain: Any, t_corrected: Any) -> None:
    expect(
        "`t_plain`",
        t_plain,
        6.32,
        "Divide the mean by the square root of the sample variance over n.",
        [
            (7.07, "The sample variance divides by n - 1, and not by n."),
            (2.83, "That is the mean over the standard deviation. Use the standard error."),
            (20, "Take the square root of the variance over n."),
        ],
        tolerance=0.03,
        reveal=False,
    )
    expect(
        "`t_corrected`",
        t_corrected,
        4.22,
        "Use equation 12.2, with the ratio of test rows to training rows.",
        [
            (4.47, "The ratio is of test rows to training rows, and not to all rows."),
            (5.07, "1/9 is the ratio for ten folds. These are five."),
        ],
        tolerance=0.03,
        reveal=False,
    )


def exercise_2(folds_by_subject: Callable[..., Any]) -> None:
    subject = np.array([30, 9, 30, 12, 9, 6, 30, 21, 6, 12, 3])
    rows = list(range(len(subject)))
    for n_folds in (2, 3):
        folds = [tuple(map(np.asarray, fold)) for fold in folds_by_subject(subject, n_folds)]
        require(
            [len(fold) for fold in folds] == [2] * n_folds,
            "Return one pair (train, test) for each fold.",
        )
        for train, test in folds:
            require(
                len(train) and len(test),
                "One side of a fold is empty. Subjects may have any names, so number them first.",
            )
            require(train.dtype != bool, "Give positions, not a mask: see np.flatnonzero.")
            require(
                sorted([*train, *test]) == rows,
                "Each fold must give every row's position to either training or test.",
            )
            require(
                not set(subject[train]) & set(subject[test]),
                "A subject is on both sides of a fold. Deal out the subjects, and not the rows.",
            )
        tested = sorted(row for _, test in folds for row in test)
        require(tested == rows, "Every row must be tested in exactly one fold.")


def exercise_3(twins: Any) -> None:
    require(
        isinstance(twins, pd.DataFrame) and {"model", "warning"} <= set(twins),
        "`twins` must be the table that `compare` returns.",
    )
    means = twins.groupby("model")["hamming_score"].mean()
    require(len(means) == N_SEEDS, "Compare five models, one for each seed, in one call.")
    require(
        means.nunique() > 1,
        "All five have the same scores. Give each its own `random_state`, or `compare` gives them "
        "all the fold's seed.",
    )
    require(
        any(twins["warning"]),
        'No model lost a label, so these have our longer code. Pass n_components="published".',
    )
