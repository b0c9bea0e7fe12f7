"""The checks of chapter 17's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect, require
from slem._core.types import Codes, Matrix

N_DRAWS = 20_000
LARGEST_GAP = 0.02  # over five standard errors of a share of that many draws


def exercise_1(greedy: Any, best: Any, first_is_0: Any) -> None:
    expect(
        "`greedy`",
        greedy,
        [0, 1],
        "Take the first link's best class, and then the second link's best class after that one.",
        [([1, 0], "The greedy rule does not look ahead. Which class leads at the first link?")],
        reveal=False,
    )
    expect(
        "`best`",
        best,
        [1, 0],
        "Multiply along each of the four paths, and compare the products.",
        [([0, 0], "Each class is its own target's likeliest, but the pair is not.")],
        reveal=False,
    )
    expect(
        "`first_is_0`",
        first_is_0,
        0.27 / 0.63,
        "Keep the two vectors whose second class is 0, and scale them to add up to 1.",
        [
            (0.6, "That was before you were told. The second target is evidence about the first."),
            (0.27, "That is the probability of (0, 0). Divide by all that is left."),
            (0.45, "That is the second target given the first. We want the reverse."),
        ],
        tolerance=0.005,
        reveal=False,
    )


def exercise_3(
    draw_vectors: Callable[..., Any], links: list[Any], x: Matrix, vectors: Codes, p: Matrix
) -> None:
    drawn = np.asarray(draw_vectors(links, x, N_DRAWS, np.random.default_rng(0)))
    shape = (N_DRAWS, len(links))
    require(drawn.shape == shape, f"The result should have shape {shape}, not {drawn.shape}.")
    require(
        len(np.unique(drawn, axis=0)) > 1,
        "All the draws are the same. Draw each class at random, for each copy of the row anew.",
    )
    shares = np.array([(drawn == vector).all(axis=1).mean() for vector in vectors])
    worst = np.abs(shares - p).argmax()
    require(
        abs(shares[worst] - p[worst]) < LARGEST_GAP,
        f"The vector {vectors[worst]} has the probability {p[worst]:.2f}, but {shares[worst]:.2f} "
        "of the draws. Give each link the classes that were drawn before it, in the same draw.",
    )
