"""Figures of chapter 01."""

from collections.abc import Sequence
from itertools import combinations

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.patches import Rectangle

from figures.style import GREEN, GREY, INK, MARKERS, ORANGE, number_grid, panels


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
    _, axes = panels(
        3,
        height=2.1,
        width_ratios=[1.25, 1.25, 3.25],
        alt="Lists of tick boxes. Multi-class ticks one box of one list, multi-label any boxes of "
        "one list, and multi-dimensional one box in each of three lists.",
    )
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
    figure, axes = panels(
        3,
        width=9,
        height=2.7,
        width_ratios=[3, 2, 2],
        alt="Three tables of counts. Species against island is uneven, with four empty cells. "
        "Each species and each island has about as many females as males.",
    )
    for ax, (first, second) in zip(axes, combinations(Y.columns, 2), strict=True):
        counts = pd.crosstab(Y[first], Y[second])
        number_grid(ax, counts, counts.index, counts.columns, vmin=0, vmax=len(Y) / 2.5)
        ax.set(xlabel=second, ylabel=first)
    figure.suptitle("Number of penguins with each pair of classes", size=11)
    plt.show()


def best_answers(birds: pd.DataFrame) -> None:
    """Draw a table of two targets with its totals, and mark the best answer for each metric."""
    counts = pd.crosstab(birds["species"], birds["island"])
    joint = counts.stack().idxmax()
    marginal = counts.sum(axis=1).idxmax(), counts.sum(axis=0).idxmax()
    figure, ax = panels(
        width=6,
        height=2.6,
        alt=f"Counts of species against island. The largest cell is {' from '.join(joint)}. "
        f"The largest row and column cross at {' from '.join(marginal)}.",
    )
    rows = [f"{name}\n{total} in all" for name, total in counts.sum(axis=1).items()]
    columns = [f"{name}\n{total} in all" for name, total in counts.sum(axis=0).items()]
    number_grid(ax, counts, rows, columns, cmap="Greys", vmin=0, vmax=24)
    marks = (
        ("exact match", joint, "s", 36, GREEN),
        ("the Hamming score", marginal, "o", 25, ORANGE),
    )
    for metric, (species, island), marker, size, colour in marks:
        place = counts.columns.get_loc(island), counts.index.get_loc(species)
        ax.plot(*place, marker, ms=size, mfc="none", mec=colour, mew=2.5)
        ax.plot([], [], marker, mfc="none", mec=colour, mew=2, ms=9, label=f"best for {metric}")
    figure.legend(loc="outside upper center", ncols=2)
    plt.show()


def metrics_against_targets(counts: Sequence[int], curves: pd.DataFrame) -> None:
    """Plot each metric against the number of targets."""
    _, ax = panels(
        width=7,
        alt="As the targets grow from 1 to 20, the Hamming score stays level, exact match decays "
        "quickly, and sub-exact match decays more slowly.",
    )
    for (name, scores), marker in zip(curves.items(), MARKERS, strict=False):
        ax.plot(counts, scores, marker=marker, ms=4, label=name)
    ax.set(
        xlabel="number of targets $q$", ylabel="score", ylim=(0, 1.04), xticks=[1, 5, 10, 15, 20]
    )
    ax.set_title("One model quality, three verdicts")
    ax.legend(loc="lower left")
    plt.show()
