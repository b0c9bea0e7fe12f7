"""Figures of chapter 10."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from scipy import linalg

from figures.style import (
    BLUE,
    DIVERGING,
    GREY,
    GROUP_COLOURS,
    INK,
    MARKERS,
    number_grid,
    panels,
)
from slem._types import Matrix


def bird_counts(counts: pd.DataFrame) -> None:
    """Draw a table of counts, with each row's and column's total in its label."""
    _, ax = panels(width=4.6, height=2.9)
    rows = [f"{name} ({total})" for name, total in counts.sum(axis=1).items()]
    columns = [f"{name} ({total})" for name, total in counts.sum(axis=0).items()]
    number_grid(ax, counts, rows, columns, vmin=-0.5)
    ax.set(xlabel="diet", ylabel="nest", title="Numbers of birds, with totals in brackets")
    plt.show()


def curves(scores: Mapping[str, pd.DataFrame], xlabel: str) -> None:
    """Draw one panel for each metric and one line for each method."""
    _, axes = panels(2, height=3)
    for (name, table), marker in zip(scores.items(), MARKERS, strict=False):
        for ax, metric in zip(axes, table, strict=True):
            ax.plot(table[metric], marker=marker, label=name)
            ax.set(xlabel=xlabel, ylabel=f"{metric} on test rows", xticks=table.index)
    axes[-1].legend()
    plt.show()


def _between_targets(ax: Axes, values: Matrix, fmt: str, title: str) -> None:
    targets = range(len(values))
    shown = np.where(np.eye(len(values), dtype=bool), np.nan, values)
    number_grid(ax, shown, targets, targets, fmt, cmap="Greys", vmin=-0.08 * values.max())
    ax.set(xlabel="target", ylabel="target", title=title)


def tree(information: Matrix, parents: Mapping[int, int | None]) -> None:
    """Draw the targets' mutual information beside the tree that it gives."""
    _, (left, right) = panels(2, height=3.3)
    _between_targets(left, information, "{:.2f}", "Mutual information in bits")
    place: dict[int, tuple[float, float]] = {}
    for node, parent in parents.items():
        place[node] = (0, 0)
        if parent is not None:
            siblings = [other for other in parents if parents[other] == parent]
            x, y = place[parent]
            place[node] = (x + (siblings.index(node) - (len(siblings) - 1) / 2) * 2**y, y - 1)
            arrow = {"arrowstyle": "-|>", "color": BLUE, "lw": 2, "shrinkA": 13, "shrinkB": 13}
            right.annotate("", place[node], place[parent], arrowprops=arrow)
            corner = (node - 0.46, parent - 0.46)
            left.add_patch(Rectangle(corner, 0.92, 0.92, fill=False, ec=BLUE, lw=2.5))
        right.scatter(*place[node], s=520, color="white", edgecolor=INK)
        right.text(*place[node], node, ha="center", va="center")
    right.margins(0.2)
    right.set_axis_off()
    right.set_title("The heaviest tree, from parent to child")
    plt.show()


def labels_and_errors(information: Matrix, gains: Matrix) -> None:
    """Draw the dependence between targets' labels beside that between their errors."""
    _, (left, right) = panels(2, height=3.3)
    _between_targets(left, information, "{:.2f}", "Labels: mutual information in bits")
    _between_targets(right, gains, "{:.0f}", "BR's errors: gain")
    plt.show()


def nearest_under(metrics: Mapping[str, Matrix], points: Mapping[str, tuple[float, float]]) -> None:
    """For each metric, draw its ellipses about the origin and mark the nearest point."""
    _, axes = panels(len(metrics), height=2.4, sharex=True, sharey=True)
    grid = np.stack(np.meshgrid(*[np.linspace(-1.8, 1.8, 120)] * 2), axis=-1)
    for ax, (title, M) in zip(axes, metrics.items(), strict=True):
        distance = {name: np.array(point) @ M @ point for name, point in points.items()}
        least = min(distance.values())
        ax.contour(
            *grid.transpose(2, 0, 1),
            np.sum(grid @ M * grid, axis=-1),
            least * np.array([0.25, 1, 2.25]),
            colors=[GREY, BLUE, GREY],
            linewidths=[0.7, 1.6, 0.7],
            linestyles=[":", "-", ":"],
        )
        ax.plot(0, 0, "x", color=INK)
        for name, point in points.items():
            ax.plot(*point, "o", color=BLUE if distance[name] == least else GREY, ms=8)
            ax.annotate(name, point, (6, 5), textcoords="offset points")
        ax.set(title=title, aspect="equal", xlabel="first entry of v", xticks=[], yticks=[])
    axes[0].set_ylabel("second entry of v")
    plt.show()


def three_matrices(whole: Any, unpaired: Any, apart: Sequence[Any]) -> None:
    """Draw A for SLEM, DeV1 and DeV2, given their fitted encoders, with a bar over each group."""
    blocks = [encoder.matrix_ for encoder in apart]
    matrices = {
        "SLEM": (whole.matrix_, whole.group_sizes_),
        "DeV1": (unpaired.matrix_, unpaired.group_sizes_),
        "DeV2": (linalg.block_diag(*blocks), [block.shape[1] for block in blocks]),
    }
    height = max(len(A) for A, _ in matrices.values())
    widths = [A.shape[1] for A, _ in matrices.values()]
    figure, axes = panels(3, height=3.3, width_ratios=widths, sharey=True)
    for ax, (title, (A, sizes)) in zip(axes, matrices.items(), strict=True):
        image = ax.imshow(np.ma.masked_equal(A, 0), cmap=DIVERGING, vmin=-0.8, vmax=0.8)
        for end, size, colour in zip(np.cumsum(sizes), sizes, GROUP_COLOURS, strict=False):
            ax.add_patch(Rectangle((end - size - 0.4, -1.6), size - 0.2, 0.7, color=colour, lw=0))
        ax.set(title=title, xlabel="entry of v", ylim=(height - 0.5, -1.7), xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
    axes[0].set_ylabel("entry of the code z")
    figure.colorbar(image, ax=axes, label="entry of A", shrink=0.75)
    plt.show()
