"""The checks of chapter 10's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exercises import expect


def exercise_1(nest: Any, diet: Any, its_exact_match: Any) -> None:
    expect(
        "The bird",
        [nest, diet],
        ["cliff", "fish"],
        "Take the most common diet, and then the most common nest of the birds with that diet.",
        [
            (["beach", "fish"], "That is BR's bird. Choose the nest among the fish eaters alone."),
            (["beach", "krill"], "That chain took the nest first. Begin with the diet."),
            (["fish", "cliff"], "The right bird, but give its nest first."),
        ],
        reveal=False,
    )
    expect(
        "`its_exact_match`",
        its_exact_match,
        0.3,
        "For what share of the twenty birds are both answers right?",
        [
            (6 / 9, "That is a share of the fish eaters. Divide by all the birds."),
            (6, "That is the number of birds. Exact match is their share."),
            (0.375, "That is the Hamming score, which gives credit for half an answer."),
        ],
        tolerance=0.005,
        reveal=False,
    )


def exercise_2(most_probable: Callable[..., Any]) -> None:
    p_first = np.array([0.5, 0.4, 0.1])
    p_second = np.array([[0.4, 0.3, 0.3], [0.1, 0.1, 0.8], [0.9, 0.05, 0.05]])
    expect(
        f"For p_first {p_first} and p_second\n{p_second}\nthe result",
        most_probable(p_first, p_second),
        [1, 2],
        "Return the row and the column of the largest joint probability.",
        [
            ([0, 0], "That is the greedy answer. Multiply first, and choose afterwards."),
            ([2, 0], "Row a of p_second must be multiplied by p_first[a]. Check the axis."),
            (5, "That is a place in the flattened table. Turn it into a row and a column."),
        ],
    )
    expect(
        "For a first target of two classes and a second of three, the result",
        most_probable(np.array([0.8, 0.2]), np.array([[0.2, 0.5, 0.3], [1, 0, 0]])),
        [0, 1],
        "It must work for any numbers of classes.",
    )
