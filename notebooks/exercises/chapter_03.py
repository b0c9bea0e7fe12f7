"""The checks of chapter 3's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect


def exercise_1(ones_at: Any, squared_distance: Any) -> None:
    expect(
        "`ones_at`",
        ones_at,
        [4, 5, 11],
        "Give three positions in rising order: each is a block's offset plus the class's place.",
        [
            ([3, 4, 10], "Those are Python's positions. Here we count from 1, as formulas do."),
            ([4, 1, 1], "Those are places inside the blocks. Add each block's offset."),
            ([4, 5, 7], "The third block begins after both earlier blocks, not just the second."),
        ],
        reveal=False,
    )
    expect(
        "`squared_distance`",
        squared_distance,
        6.0,
        "Count the entries in which the two vectors differ.",
        [
            (3, "Three groups differ, but each of them changes two entries."),
            (np.sqrt(6), "That is the distance. We want its square."),
        ],
        tolerance=0.01,
        reveal=False,
    )


def exercise_2(read_back: Callable[..., Any]) -> None:
    V = np.array([[0.1, 0.9, 0.5, 0.2, 0.3], [0.6, 0.4, -0.7, 0.4, 1.3], [0.3, 0.7, -0.9, 1, 0.9]])
    expect(
        f"With group sizes [2, 3], the result for\n{V}\n",
        read_back(V, [2, 3]),
        [[1, 0], [0, 2], [1, 1]],
        "Return one row for each row of V, with the place of each block's largest entry.",
        [
            ([[1, 2], [0, 4], [1, 3]], "Those are positions in V. Count from the block's start."),
            ([[1, 0, 1], [0, 2, 1]], "That has a row for each group. Put groups in the columns."),
            ([1, 4, 3], "That is the largest entry of the whole row. Take one from each block."),
        ],
    )
    expect(
        "With group sizes [1, 2, 2], the result for the same V",
        read_back(V, [1, 2, 2]),
        [[0, 0, 1], [0, 0, 1], [0, 0, 0]],
        "It must work for any number of groups, of any sizes.",
    )


def exercise_3(rank: Any) -> None:
    expect(
        "`rank`",
        rank,
        21,
        "Start from the number of columns, and take off one for each relation among them.",
        [
            (24, "That is the number of columns, but they are not independent."),
            (20, "One block may sum to anything. Only the other blocks must then match it."),
            (23, "There is more than one relation: every block has the same sum."),
        ],
        reveal=False,
    )
