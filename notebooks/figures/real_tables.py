"""Figures of chapter 19."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from figures.style import BLUE, GREY, INK, RED, panels


def cost_of_gaps(gaps: Any) -> None:
    """Draw a table's gaps, and the known labels that dropping its incomplete rows would lose."""
    complete = ~gaps.any(axis=1, keepdims=True)
    kinds = np.where(gaps, 2, np.where(complete, 0, 1))
    colours = {"kept": BLUE, "known, but dropped with its row": "#D9D9D9", "gap": RED}
    figure, ax = panels(
        height=2.7,
        alt=f"A grid of labels with {gaps.sum()} scattered gaps. Only {complete.sum()} of the "
        f"{len(gaps)} rows have none, and the known labels of the others are greyed out.",
    )
    palette = ListedColormap(list(colours.values()))
    ax.pcolormesh(kinds.T, cmap=palette, vmin=0, vmax=2, edgecolors="white", lw=1)
    ax.set(xlabel="rows of the table", ylabel="targets", xticks=[], yticks=[])
    ax.set_title(
        f"{gaps.mean():.0%} of the labels are missing, and {1 - complete.mean():.0%} of the rows go"
    )
    ax.spines[:].set_visible(False)
    handles = [Patch(color=colour, label=name) for name, colour in colours.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3)
    plt.show()


def chance_of_male(masses: Any, curves: Mapping[str, Any]) -> None:
    """Plot the probability of a male under a fair sample, a skewed one, and that one weighted."""
    _, ax = panels(
        width=7,
        alt="The probability of a male rises with body mass. The curve from the skewed sample "
        "lies below the one from all birds, and weighting brings it back.",
    )
    styles = ((INK, "-"), (RED, ":"), (BLUE, "--"))
    for (name, curve), (colour, line) in zip(curves.items(), styles, strict=True):
        ax.plot(masses, curve, line, color=colour, lw=2, label=name)
    ax.set(xlabel="body mass of an Adelie penguin (g)", ylabel="probability of a male", ylim=(0, 1))
    ax.legend(loc="upper left")
    plt.show()


def rare_class_trade(plain: pd.DataFrame, balanced: pd.DataFrame) -> None:
    """Draw how each class's recall and precision move from one target's report to another."""
    plain, balanced = plain.droplevel("target"), balanced.droplevel("target")
    order = plain.sort_values("support").index
    figure, axes = panels(
        2,
        height=3.0,
        sharey=True,
        alt="Recall and precision of each class, before and after balancing. Rare classes gain "
        "recall with low precision, and the commonest classes lose recall.",
    )
    rows = np.arange(len(order))
    for ax, measure in zip(axes, ("recall", "precision"), strict=True):
        before, after = plain.loc[order, measure], balanced.loc[order, measure]
        ax.hlines(rows, before, after, color=GREY, lw=1)
        ax.plot(before, rows, "s", color=GREY, label="default")
        ax.plot(after, rows, "o", color=BLUE, label='class_weight="balanced"')
        ax.set(xlabel=measure, xlim=(-0.04, 1.04))
    axes[0].set_yticks(rows, [f"{name} ({plain.loc[name, 'support']:,.0f})" for name in order])
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    plt.show()


def year_circle() -> None:
    """Draw the first day of each month as one number, and as a point on a circle."""
    _, (line, circle) = panels(
        2,
        height=3.2,
        alt="On a line of the days of the year, December and January are at opposite ends. On a "
        "circle they are neighbours.",
    )
    months = pd.date_range("2007-01-01", periods=12, freq="MS")
    days = months.dayofyear.to_numpy() - 1
    angles = 2 * np.pi * days / 365
    colours = [RED, *[BLUE] * 10, RED]
    line.scatter(days, np.zeros(12), color=colours)
    circle.scatter((1 + np.sin(angles)) / 2, (1 + np.cos(angles)) / 2, color=colours)
    for name, day, angle in zip(months.strftime("%b"), days, angles, strict=True):
        line.text(day, 0.15, name, ha="center", rotation=90, size=9)
        inside = 0.5 + 0.38 * np.sin(angle), 0.5 + 0.38 * np.cos(angle)
        circle.text(*inside, name, ha="center", va="center", size=9)
    line.set(title="As one number", xlabel="day of the year", yticks=[], ylim=(-1, 1))
    line.spines["left"].set_visible(False)
    circle.set(title="As two", xlabel="(1 + sin θ) / 2", ylabel="(1 + cos θ) / 2", aspect="equal")
    plt.show()
