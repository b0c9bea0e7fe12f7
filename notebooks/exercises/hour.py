"""The checks of the exercises in "SLEM in an hour"."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect, require, same
from slem import SLEMClassifier


def exercise_1(ones_at: Any) -> None:
    expect(
        "`ones_at`",
        ones_at,
        [0, 8],
        "Give two positions in a list: the one in the blue block, then the one in the orange.",
        [
            ([0, 2], "Torgersen is class 2 of its group, but the blue block comes before it."),
            ([1, 9], "Count from 0, as Python does."),
            ([3, 8], "Position 3 is a male Adelie."),
            ([1, 0, 0, 0, 0, 0, 0, 0, 1], "That is v itself. At which positions are its ones?"),
        ],
        reveal=False,
    )


def exercise_2(plain_slem: Callable[..., Any], X: Any, Y: Any, X_new: Any) -> None:
    def package(**options: Any) -> Any:
        # An orthogonal A only rotates V, which changes nothing in a ridge regression.
        model = SLEMClassifier(encoding="orthogonal", decoding="joint", gamma1=0, **options)
        return model.fit(X, Y).predict(X_new)

    got, wanted = plain_slem(X, Y, X_new), package()
    require(got is not None, "The result is None. Is a `return` missing?")
    got = np.asarray(got)
    require(
        got.shape == wanted.shape,
        f"Return a class for each new row and each target: shape {wanted.shape}, not {got.shape}.",
    )
    require(np.isin(got, Y).all(), "Look each block's largest entry up in its group's table.")
    require(
        np.isin(got[:, 0], Y[:, 0]).all(),
        "The columns are in the order of the groups. Put each group's classes back in the "
        "columns that they came from.",
    )
    require(not same(got, package(kernel="linear")), "That is a linear regression. Use `kernel`.")
    require(
        same(got, wanted),
        f"{(got != wanted).any(axis=1).sum()} of the {len(wanted)} rows differ from ours. Use "
        "alpha=0.5, add the intercept b, and take the largest entry of each block separately.",
    )
