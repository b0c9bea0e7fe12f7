"""Figures of chapter 01."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.patches import Rectangle

from figures.style import GREY, INK, MARKERS, number_grid, panels


def three_problems() -> None:
    """Draw one penguin's answer in each kind of problem, as ticked boxes."""
    species = (["Adelie", "Chinstrap", "Gentoo"], {2})
    problems = {
        "Multi-class\none of one set": [species],
        "Multi-label\nany of one set": [(["ringed", "nesting", "moulting"], {0, 1})],
        "Multi-dimensional\none of each set": [
            species,
            (["Biscoe", "Dream", "Torgersen"], {0}),
            (["female", "male"], {1}),
        ],
    }
    _, axes = panels(3, height=2.1, width_ratios=[1.25, 1.25, 3.25])
    for ax, (title, questions) in zip(axes, problems.items(), strict=True):
        for column, (names, ticked) in enumerate(questions):
            ax.add_patch(Rectangle((column, 0.55), 0.92, -len(names) - 0.1, fc="none", ec=GREY))
            for row, name in enumerate(names):
                fill = INK if row in ticked else "white"
                ax.plot(column + 0.14, -row, "s", ms=10, mec=INK, mfc=fill)
                ax.text(column + 0.28, -row, name, va="center")
        ax.set(title=title, xlim=(-0.16, len(questions) + 0.09), ylim=(-2.7, 0.7))
        ax.axis("off")
    plt.show()


def pair_counts(Y: pd.DataFrame) -> None:
    """Draw the table of counts for each two targets."""
    figure, axes = panels(3, width=9, height=2.7, width_ratios=[3, 2, 2])
    for ax, (first, second) in zip(axes, combinations(Y.columns, 2), strict=True):
        counts = pd.crosstab(Y[first], Y[second])
        number_grid(ax, counts, counts.index, counts.columns, vmin=0, vmax=len(Y) / 2.5)
        ax.set(xlabel=second, ylabel=first)
    figure.suptitle("Number of penguins with each pair of classes", size=11)
    plt.show()


def metrics_against_targets(counts: Sequence[int], curves: Mapping[str, Sequence[float]]) -> None:
    """Plot each metric against the number of targets."""
    _, ax = panels(width=7)
    for (name, scores), marker in zip(curves.items(), MARKERS, strict=False):
        ax.plot(counts, scores, marker=marker, ms=4, label=name)
    ax.set(
        xlabel="number of targets $q$", ylabel="score", ylim=(0, 1.04), xticks=[1, 5, 10, 15, 20]
    )
    ax.set_title("One model quality, three verdicts")
    ax.legend(loc="lower left")
    plt.show()
