"""Figures of chapter 09."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from figures.style import BLUE, GREY, INK, number_grid, panels


def options(scores: Mapping[str, Sequence[float]]) -> None:
    """Plot each setting's scores over several seeds. The first setting is the reference."""
    figure, ax = panels(height=5.8)
    runs = np.array(list(scores.values()))
    rows = np.arange(len(runs))
    ax.axvspan(
        runs[0].min(), runs[0].max(), color=GREY, alpha=0.2, lw=0, label="range of the defaults"
    )
    ax.plot(
        runs.ravel(), rows.repeat(runs.shape[1]), "o", color=BLUE, ms=4, alpha=0.6, label="one seed"
    )
    ax.plot(runs.mean(axis=1), rows, "|", color=INK, ms=12, mew=2, label="mean")
    ax.set_yticks(rows, list(scores), size=9)
    ax.set(ylim=(len(runs) - 0.4, -0.6), xlabel="exact match, mean of five folds")
    ax.set_title("Penguins: one change at a time")
    ax.grid(axis="y", alpha=0.25)
    figure.legend(loc="outside lower right", ncols=3)
    plt.show()


def grid(results: pd.DataFrame) -> None:
    """Draw a grid search's mean scores by kernel and lam."""
    table = results.pivot(
        index="param_model__kernel", columns="param_model__lam", values="mean_test_score"
    )
    _, ax = panels(width=6, height=2.4)
    number_grid(ax, table, table.index, table.columns, "{:.2f}")
    ax.set(xlabel="lam", ylabel="kernel", title="Cross-validated exact match")
    plt.show()
