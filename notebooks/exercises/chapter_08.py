"""The checks of chapter 8's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

from exercises import expect


def exercise_1(dual_weight: Any, weights: Any) -> None:
    expect(
        "`dual_weight`",
        dual_weight,
        2.0,
        "Solve (K + α) β = t, where K is the row's inner product with itself.",
        [
            (2.4, "That is least squares. Add α to K."),
            (3, "K is the sum of the squares of the row's entries, and not their sum."),
        ],
        reveal=False,
    )
    expect(
        "`weights`",
        weights,
        [4.0, 2.0],
        "The weights are the training row, times its dual weight.",
        reveal=False,
    )


def exercise_2(dual_predict: Callable[..., Any]) -> None:
    X, T, X_new = np.random.default_rng(0).random((3, 3, 2))
    alpha, K, K_new = 0.5, rbf_kernel(X), rbf_kernel(X_new, X)

    def predictions(matrix: Any, kernel_of_new_rows: Any = K_new) -> Any:
        return kernel_of_new_rows @ np.linalg.solve(matrix, T)

    ridged = K + alpha * np.eye(len(X))
    expect(
        "With an RBF kernel, three training rows and three new ones, the result",
        dual_predict(rbf_kernel, X, T, X_new, alpha),
        KernelRidge(alpha, kernel="rbf").fit(X, T).predict(X_new),
        "Solve (K + αI) B = T, and multiply the new rows' kernel values by B.",
        [
            (predictions(K), "The penalty is missing. Add α along the diagonal of K."),
            (predictions(K + alpha), "You add α to every entry of K. Use `alpha * np.eye(m)`."),
            (predictions(ridged, K), "Those are the predictions for the training rows."),
            (predictions(ridged, K_new.T), "Swap the kernel's arguments: the new rows come first."),
            (np.linalg.solve(ridged, T), "Those are the dual weights. Go on to the predictions."),
        ],
    )
