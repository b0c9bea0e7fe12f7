"""Drawings for chapter 13. They take any number of targets and classes."""

from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from figures.style import BLUE, GREY, number_grid, panels

MOST_CLASSES = 12  # in one panel; the rest are pooled


def _label(value: Any) -> str:
    """Make any class or column name safe to draw: short, and never taken for a formula."""
    text = " ".join(str(value).split())
    return (text if len(text) <= 22 else f"{text[:10]}…{text[-10:]}").replace("$", r"\$")


def _pool_rare(table: pd.DataFrame) -> pd.DataFrame:
    """Add up the rows with the smallest totals, so that at most MOST_CLASSES remain."""
    if len(table) <= MOST_CLASSES:
        return table
    common = table.index.isin(table.sum(axis=1).nlargest(MOST_CLASSES - 1).index)
    rest = table[~common].sum().to_frame(f"({(~common).sum()} others)").T
    return pd.concat([table[common], rest])


def _grid(n_panels: int, per_row: int, row_height: float) -> list[Axes]:
    columns = min(n_panels, per_row)
    rows = ceil(n_panels / columns)
    width = 5.5 if n_panels == 1 else 8.0
    _, axes = panels(columns, rows, width=width, height=row_height * rows, squeeze=False)
    for spare in axes.flat[n_panels:]:
        spare.remove()
    return list(axes.flat[:n_panels])


def class_counts(Y: pd.DataFrame) -> None:
    """Draw how many rows each class of each target has."""
    tallest = min(Y.nunique().max(), MOST_CLASSES)
    for ax, (name, column) in zip(
        _grid(Y.shape[1], 3, 1.1 + 0.25 * tallest), Y.items(), strict=True
    ):
        counts = _pool_rare(column.value_counts().to_frame()).iloc[:, 0]
        ax.bar_label(ax.barh(range(len(counts)), counts, color=BLUE), padding=2)
        ax.set_yticks(range(len(counts)), map(_label, counts.index))
        ax.set(title=_label(name), xlabel="rows", xlim=(0, 1.3 * counts.max()))
        ax.set_ylim(tallest - 0.4, -0.6)
        ax.set_xticks([])  # each bar carries its count
    plt.show()


def fold_scores(scores: pd.DataFrame, baseline: pd.Series) -> None:
    """Draw each fold's scores (one column a metric) beside those of a constant guess."""
    _, ax = panels(height=2.3)
    rows = np.arange(scores.shape[1])
    for fold, (_, values) in enumerate(scores.iterrows()):
        offset = 0.3 * (fold / max(len(scores) - 1, 1) - 0.5)  # so that equal scores all show
        label = None if fold else "the model, on one fold"
        ax.plot(values, rows + offset, "o", color=BLUE, alpha=0.8, label=label)
    ax.plot(baseline[scores.columns], rows, "s", color=GREY, label="always the commonest class")
    ax.set_yticks(rows, scores.columns)
    ax.set(xlabel="score", xlim=(-0.02, 1.02), ylim=(len(rows) - 0.5, -0.5))
    ax.figure.legend(loc="outside upper center", ncols=2)
    plt.show()


def confusion_matrices(tables: dict[str, pd.DataFrame]) -> None:
    """Draw square tables of counts, each cell shaded by its share of its row."""
    largest = min(max(map(len, tables.values())), MOST_CLASSES)
    per_row = 3 if largest <= 4 else 2 if largest <= 7 else 1
    axes = _grid(len(tables), per_row, 1.9 + 0.3 * largest)
    for ax, (name, table) in zip(axes, tables.items(), strict=True):
        rows = _pool_rare(table)
        if len(rows) < len(table):
            others = table.columns.difference(rows.index[:-1], sort=False)
            rows = rows.drop(columns=others).assign(**{rows.index[-1]: rows[others].sum(axis=1)})
        labels = [_label(value) for value in rows.index]
        shares = rows.div(rows.sum(axis=1).clip(lower=1), axis=0)
        number_grid(ax, shares, labels, labels, vmin=0, vmax=1)
        for text, count in zip(ax.texts, rows.to_numpy().flat, strict=True):
            text.set(text=str(count), fontsize=10 if largest <= 4 else 8)
        plt.setp(ax.get_xticklabels(), rotation=35, ha="right", rotation_mode="anchor")
        ax.set(title=_label(name), xlabel="predicted class", ylabel="true class")
    plt.show()
