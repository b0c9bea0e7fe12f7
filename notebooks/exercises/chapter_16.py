"""The checks of chapter 16's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from exercises import expect


def exercise_1(blended: Any) -> None:
    expect(
        "`blended`",
        blended,
        4 / 7,
        "Raise each learner's odds to its weight, multiply, and turn the odds into a probability.",
        [
            (4 / 3, "Those are the odds. Divide by 1 plus the odds."),
            (0.85, "The weights multiply the logarithms, and not the probabilities."),
            (4 / 13, "The second learner has the weight ½, so take the root of its odds."),
            (0.8 * np.sqrt(0.1), "Do the same for the other class, and divide by the sum."),
        ],
        tolerance=0.003,
        reveal=False,
    )


def exercise_3(fit_regularised: Callable[..., Any]) -> None:
    n_rows, log_odds = 4, np.array([1.0, -8.0])
    scores = np.zeros((2, n_rows, 2))
    scores[:, :, 0] = log_odds[:, None]

    def best(strength: float, centre: float) -> list[float]:
        """The second weight stays at 0. The first is where the objective's slope vanishes."""
        return [brentq(lambda w: 2 * strength * (w - centre) - expit(-w), 0, 10), 0]

    expect(
        "With α = 1 and four rows, for one learner that is right and one that is wrong, the result",
        fit_regularised(scores, np.zeros(n_rows, dtype=int), 1.0),
        best(1 / n_rows, 0.5),
        "Minimise the mean log loss plus the penalty, and keep the bounds that forbid a negative "
        "weight.",
        [
            (best(1, 0.5), "The penalty is too strong. Divide α by the number of rows."),
            (best(1 / 2, 0.5), "Divide α by the number of rows, and not of the learners."),
            (best(1 / n_rows, 0), "You pull the weights towards zero. Pull them towards 1/L."),
        ],
        tolerance=0.01,
    )
