"""The checks of chapter 13's exercises."""

from typing import Any

from exercises import expect, require
from slem import SLEMClassifier


def exercise_1(w_minus: Any, p_value: Any) -> None:
    expect(
        "`w_minus`",
        w_minus,
        2,
        "Rank the six differences by size, from 1, and add up the ranks of the negative ones.",
        [
            (1, "Rank by size, without the signs: the lead of 1 is the smallest."),
            (19, "That is the sum of the positive differences' ranks."),
            (5, "Rank from the smallest difference, and not from the largest."),
        ],
        reveal=False,
    )
    expect(
        "`p_value`",
        p_value,
        6 / 64,
        "Count the patterns of signs that are at least as extreme as ours, out of all 64.",
        [
            (3 / 64, "That is one tail. The mirror images are just as extreme."),
            (4 / 64, "Count our own pattern too, and the one without any minus sign."),
            (2 / 64, "Count the more extreme patterns as well as our own."),
        ],
        tolerance=0.004,
        reveal=False,
    )


def exercise_2(model: Any) -> None:
    require(isinstance(model, SLEMClassifier), "`other_road` must be a SLEMClassifier.")
    require(
        model.encoding == "orthogonal", 'The matrix is still random. See step 3 for "encoding".'
    )
    require(model.decoding == "lomp", "That changes the decoder too. A control changes one thing.")
    require(model.gamma1 == 0, "`start` has no V-hat term, but the default brings it back.")
    usual = SLEMClassifier().get_params()
    for option in ("grouping", "kernel", "lam"):
        require(getattr(model, option) == usual[option], f"That changes `{option}` too.")
