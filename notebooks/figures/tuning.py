"""Figures of chapter 18."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from figures.style import BLUE, GREEN, GREY, INK, MARKERS, ORANGE, RED, panels
from slem._core.types import Codes, Matrix


def chessboard(X: Matrix, Y: Codes) -> None:
    """Draw the synthetic table's targets over the features that decide them."""
    alt = """Three scatter plots of the made-up table: a chessboard in two features, three bands
    crowded against one axis, and a mixture without pattern in two useless features."""
    _, axes = panels(3, alt=alt, height=2.8)
    for ax, (a, b), target in zip(axes, [(0, 1), (2, 3), (4, 5)], [0, 1, 1], strict=True):
        for number, colour in enumerate([BLUE, ORANGE, GREEN]):
            rows = Y[:, target] == number
            ax.scatter(X[rows, a], X[rows, b], s=5, color=colour, linewidths=0)
        ax.set(xlabel=f"feature {a}", ylabel=f"feature {b}", title=f"colour: target {target}")
        ax.xaxis.set_major_locator(MaxNLocator(2))
    plt.show()


def ladder(scores: pd.DataFrame, forest: pd.Series) -> None:
    """Draw each step (a row) as an arrow from the score before it, a panel a column."""
    alt = """Four panels, for two tables and two metrics. In each, arrows lead from the published
    method's score, step by step, to that of SLEMClassifierCV, beyond the forest's dashed line."""
    _, axes = panels(scores.shape[1], alt=alt, width=9.5, height=3.8, sharey=True)
    for ax, (column, values) in zip(axes, scores.items(), strict=True):
        ax.axvline(forest[column], color=GREY, ls="--", lw=1, label="random forest")
        ax.plot(values.iloc[0], 0, "o", color=INK, ms=5)
        for step in range(1, len(values)):
            before, after = values.iloc[step - 1], values.iloc[step]
            gain = round(after - before, 3)
            colour, head = (BLUE, ">") if gain > 0 else (RED, "<") if gain < 0 else (GREY, "o")
            ax.plot([before, before], [step - 1, step], color=GREY, lw=0.5)
            ax.plot([before, after], [step, step], color=colour, lw=2)
            ax.plot(after, step, head, color=colour, ms=5)
            place = {"transform": ax.get_yaxis_transform(), "va": "center", "fontsize": 8}
            ax.text(1.03, step, f"{gain:+.3f}" if gain else "0", color=colour, **place)
        ax.set(title=column[0], xlabel=column[1])
        ax.xaxis.set_major_locator(MaxNLocator(3))
        ax.margins(x=0.1)
    axes[0].set_yticks(range(len(scores)), scores.index)
    axes[0].invert_yaxis()
    axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower right")
    plt.show()


def against_forest(gaps: Mapping[str, pd.DataFrame]) -> None:
    """Plot each model's score (a column) less the forest's on each data set, a panel a metric."""
    alt = """For each of eleven data sets, the lead over a random forest of SLEMClassifierCV,
    boosting and logistic regression, in two metrics. The first is mostly furthest to the right."""
    _, axes = panels(len(gaps), alt=alt, height=4.6, sharey=True)
    for ax, (metric, table) in zip(axes, gaps.items(), strict=True):
        ax.axvline(0, color=GREY, ls="--", lw=1)
        for number, (model, gap) in enumerate(table.items()):
            rows = np.arange(len(table)) + 0.25 * (number - 1)
            ax.plot(
                gap, rows, MARKERS[number], color=(BLUE, ORANGE, GREEN)[number], ms=5, label=model
            )
        ax.set_yticks(range(len(table)), table.index)
        ax.set_yticks(np.arange(len(table) - 1) + 0.5, minor=True)
        ax.tick_params(axis="y", which="both", length=0)
        ax.grid(axis="y", which="minor", color="#E6E6E6")
        ax.set_xlabel(f"{metric} less the forest's")
        ax.xaxis.set_major_locator(MaxNLocator(5))
    axes[0].invert_yaxis()
    handles = axes[0].get_legend_handles_labels()
    axes[0].figure.legend(*handles, loc="outside upper center", ncols=3)
    plt.show()
