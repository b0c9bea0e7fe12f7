"""The checks of chapter 9's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import require, same
from slem import SLEMClassifier
from slem.datasets import make_mdc
from slem.objective import ridge_weight


def exercise_1(as_ridge: Any) -> None:
    # The chapter defines the class anew, so `isinstance` would not know it.
    require(type(as_ridge).__name__ == "SLEMClassifier", "Give a `SLEMClassifier(...)`.")
    require(as_ridge.kernel == "linear", "`RidgeClassifier` is linear. Look at the default kernel.")
    require(as_ridge.gamma1 == 0, "`RidgeClassifier` has no V̂ term. Which weight turns it off?")
    alpha = ridge_weight(as_ridge.lam, as_ridge.gamma1)
    require(same(alpha, 1.0), f"By equation 5.2 your `lam` gives α = {alpha:g}, and we want 1.")
    require(
        as_ridge.decoding == "marginal"
        or (as_ridge.decoding, as_ridge.grouping) == ("joint", "none"),
        "Each target should get its own highest score, whatever its partner and the matrix are. "
        "Which decoder does that?",
    )


def exercise_3(slem_from_stages: Callable[..., Any]) -> None:
    X, Y = make_mdc(60, n_classes=(3, 2, 4), random_state=0)
    train, new = slice(20), slice(20, None)

    def fitted(**changes: Any) -> SLEMClassifier:
        model = SLEMClassifier(kernel="linear", gamma1=0, random_state=0)
        return model.set_params(**changes).fit(X[train], Y[train])

    model = fitted()
    wanted, A = model.predict(X[new]), model.encoder_.matrix_
    got = slem_from_stages(X[train], Y[train], X[new], A)
    require(
        np.shape(got) == wanted.shape,
        f"For 40 new rows and 3 targets the result should have shape (40, 3), not {np.shape(got)}. "
        "Go all the way back: from the code to V, from V to U, and from U to Y.",
    )
    for lam in (0.5, 2):
        require(
            not same(got, fitted(lam=lam).predict(X[new])),
            f"That is the fit for λ = {lam}. Put λ = 1 and γ₁ = 0 into equation 5.2.",
        )
    require(
        same(got, wanted),
        f"{np.sum(np.any(got != wanted, axis=1))} of the 40 rows differ from the package's. Fit "
        "`Ridge` to the codes, with its intercept, and give its predictions for X_new to `lomp`.",
    )
