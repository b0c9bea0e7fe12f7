"""Draw confusion matrices.

This module needs matplotlib, so it is imported only when something is drawn.
"""

from collections.abc import Hashable, Iterable, Mapping
from math import ceil
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

MOST_CLASSES = 20  # in one panel; the rest are pooled
_LONGEST_LABEL = 22  # characters


def short_labels(values: Iterable[Any]) -> list[str]:
    """Put each value on one line, and cut the middle out of a long one."""
    texts = [" ".join(str(value).split()) for value in values]
    return [text if len(text) <= _LONGEST_LABEL else f"{text[:10]}…{text[-10:]}" for text in texts]


def _pooled(counts: pd.DataFrame) -> tuple[Any, list[Any]]:
    """Pool the rarest classes. A mistake between two of them goes to a column of its own."""
    cells = counts.to_numpy()
    if len(cells) <= MOST_CLASSES:
        return cells, list(counts.index)
    common = np.sort(np.argsort(-cells.sum(axis=1), kind="stable")[: MOST_CLASSES - 1])
    place = np.full(len(cells), len(common))
    place[common] = range(len(common))
    true, predicted = np.nonzero(cells)
    hidden_mistake = (place[true] == place[predicted]) & (true != predicted)
    pooled = np.zeros((MOST_CLASSES, MOST_CLASSES + 1))
    np.add.at(pooled, (place[true], place[predicted] + hidden_mistake), cells[true, predicted])
    rest = f"({len(cells) - len(common)} rare classes)"
    return pooled, [*counts.index[common], rest, "(the wrong rare class)"]


def _draw_counts(ax: Axes, counts: pd.DataFrame) -> None:
    cells, classes = _pooled(counts)
    shares = cells / cells.sum(axis=1, keepdims=True).clip(min=1)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), count in np.ndenumerate(cells):
        colour = "white" if shares[row, column] > 0.6 else "black" if count else "0.6"
        size = 10 if len(cells) <= 4 else 8
        ax.text(column, row, f"{count:.0f}", ha="center", va="center", color=colour, size=size)
    labels = short_labels(classes)
    ax.set_xticks(
        range(len(labels)),
        labels,
        rotation=35,
        ha="right",
        rotation_mode="anchor",
        parse_math=False,
    )
    ax.set_yticks(range(len(cells)), labels[: len(cells)], parse_math=False)
    ax.set(xlabel="predicted class", ylabel="true class")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def confusion_figure(tables: Mapping[Hashable, pd.DataFrame]) -> Figure:
    """Draw square tables of counts, one panel each, with cells shaded by their share of the row."""
    largest = min(max(map(len, tables.values())), MOST_CLASSES)
    columns = min(len(tables), 3 if largest <= 4 else 2 if largest <= 7 else 1)
    rows = ceil(len(tables) / columns)
    size = 8 if columns > 1 else min(8.5, 3.5 + 0.4 * largest), rows * (1.9 + 0.27 * largest)
    figure = plt.figure(figsize=size, layout="constrained")
    titles = short_labels(tables)
    for place, (title, counts) in enumerate(zip(titles, tables.values(), strict=True), 1):
        ax = figure.add_subplot(rows, columns, place)
        _draw_counts(ax, counts)
        ax.set_title(title, parse_math=False)
    return figure
