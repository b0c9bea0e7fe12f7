"""The checks of chapter 18's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from exercises import expect
from slem._core.types import Matrix


def exercise_1(
    rise: Any, standard_error: Any, row_losses: Callable[[list[str]], Matrix], whole: Matrix
) -> None:
    forest = row_losses(["forest"])
    differences = forest - whole
    expect(
        "`rise`",
        rise,
        differences.mean(),
        "Compare `row_losses` of the forest alone with `whole`, and take the mean.",
        [
            (forest.mean(), "That is the loss itself. Subtract the whole model's."),
            (-differences.mean(), "The sign is wrong. A harm is a rise in the loss."),
        ],
        tolerance=0.0006,
        reveal=False,
    )
    expect(
        "`standard_error`",
        standard_error,
        stats.sem(differences),
        "Divide the standard deviation of the differences by the root of their number.",
        [
            (differences.std(), "That is the scatter of single rows. Their mean scatters less."),
            (stats.sem(forest), "Take the differences first. Most of a row's loss is in both."),
        ],
        tolerance=0.0006,
        reveal=False,
    )


class _ThreeRows:
    """A model of three rows, which knows the probability of each one's typed labels."""

    def log_likelihood(self, X: Matrix, y: pd.DataFrame) -> Matrix:
        known = {("a", "b"): [0.05, 0.2, 0.3], ("a",): [0.1, 0.8, 0.4], ("b",): [0.9, 0.5, 0.3]}
        return np.log(known[tuple(y.columns)])


def exercise_2(suspects: Callable[..., Any]) -> None:
    typed = pd.DataFrame({"a": ["x", "y", "z"], "b": ["no", "yes", "no"]})
    expect(
        "For rows whose b has the probabilities 0.5, 0.25 and 0.75 given their a, the order",
        suspects(_ThreeRows(), np.zeros((3, 1)), typed, "b"),
        [1, 0, 2],
        "Subtract the log-likelihood of the other labels from that of all, and use `np.argsort`.",
        [
            ([0, 1, 2], "A row can be unlikely because of its other labels. Condition on those."),
            ([2, 0, 1], "That puts the likeliest rows first. The suspects are the least likely."),
            ([2, 1, 0], "Use the other labels too, and put the least likely row first."),
        ],
    )


def exercise_3(adelie: Any, adelie_given_dream: Any, loss: Any) -> None:
    expect(
        "`adelie`",
        adelie,
        0.8,
        "Raise both odds to the power ½, multiply, and turn the result into a probability.",
        [
            (16 / 17, "That gives each learner the weight 1."),
            (5 / 6, "That averages the odds. The blend averages their logarithms."),
            (7 / 9, "That averages the probabilities. The blend averages their logarithms."),
        ],
        tolerance=0.005,
        reveal=False,
    )
    expect(
        "`adelie_given_dream`",
        adelie_given_dream,
        0.5,
        "Find the probability of each species together with Dream, and scale the two to sum to 1.",
        [
            (0.8, "Dream is evidence: it is likelier for a Chinstrap than for an Adelie."),
            (0.2, "That is an Adelie from Dream. Divide by the probability of Dream."),
        ],
        tolerance=0.005,
        reveal=False,
    )
    expect(
        "`loss`",
        loss,
        -np.log(0.2),
        "Take minus the natural logarithm of the whole class vector's probability.",
        [
            (-np.log(0.5), "Nothing is given here. The model must predict the island too."),
            (-np.log(0.8), "That is the loss of the species alone. Add the island's."),
            (np.log(0.2), "The log loss is minus the logarithm."),
        ],
        tolerance=0.01,
        reveal=False,
    )
