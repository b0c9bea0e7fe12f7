"""The checks of chapter 5's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.linear_model import RidgeClassifier

from exercises import expect, require


def exercise_1(delta: Any) -> None:
    expect(
        "`delta`",
        delta,
        [0.7, 0.0, -0.3],
        "Give three numbers. Each is an entry of e, moved towards zero by the threshold.",
        [
            ([0.5, 0, -0.1], "The threshold is not γ₂: equation 5.5 has no ½ before its square."),
            ([0.7, 0.1, -0.3], "The second entry has passed through zero. It stops there."),
            ([0.7, 0, -0.7], "A negative entry also moves towards zero, which is upwards."),
            ([0.9, 0, -0.5], "The large entries shrink too, each by the threshold."),
        ],
        reveal=False,
    )


def exercise_2(expand: Callable[..., Any]) -> None:
    x, classes = np.linspace(0, 1, 90)[:, None], np.repeat([0, 1, 2], 30)
    features = expand(x)
    require(
        np.shape(features) == (90, 2),
        f"For x of shape (90, 1) the result should have shape (90, 2), not {np.shape(features)}. "
        "`np.hstack` puts columns side by side.",
    )
    require(
        np.linalg.matrix_rank(features - np.mean(features, axis=0)) == 2,
        "Both columns are straight lines in x, and so is any sum of them. One must bend.",
    )
    right = RidgeClassifier(alpha=0.25).fit(features, classes).score(features, classes)
    require(
        right >= 0.9,
        f"Ridge regression gets {right:.0%} of the rows right, and 90% is within reach. "
        "The penalty mutes a bend that is slight. Make yours larger, and put it in the middle.",
    )


def exercise_3(alpha_if_huge: Any, alpha_if_zero: Any) -> None:
    expect(
        "`alpha_if_huge`",
        alpha_if_huge,
        0.25,
        "The stand-ins cannot leave the true vectors. Divide the objective by the errors' weight.",
        [
            (0.5, "The second line does not vanish. With V̂ = V it repeats the squared errors."),
            (2, "That is the weight of the errors. α is the penalty's weight, divided by it."),
        ],
        reveal=False,
    )
    expect(
        "`alpha_if_zero`",
        alpha_if_zero,
        0.5,
        "The stand-ins move freely. How small can they make the second line?",
        [
            (0.25, "That is the α of the ridge step, but the stand-ins then cancel one pull."),
            (1, "The penalty in equation 5.1 has a ½ in front of it."),
        ],
        reveal=False,
    )


def exercise_4(smallest_huge_gamma2: Callable[..., Any]) -> None:
    A, e = np.array([[1, 0, 0.6], [0, 1, 0.8]]), np.array([-0.5, -1])
    expect(
        f"For e = {e} and A =\n{A}\nthe result",
        smallest_huge_gamma2(e, A),
        2.2,
        "The soft threshold must send every entry of the first gradient step to zero.",
        [
            (1.1, "The gradient of a square has a factor of 2."),
            (-1, "An entry can be large and negative. Compare sizes."),
            (2, "Compare γ₂ with the entries of 2Aᵀe, and not of 2e."),
            ([1, 2, 2.2], "One γ₂ must serve for all the entries. Take the largest."),
        ],
    )
