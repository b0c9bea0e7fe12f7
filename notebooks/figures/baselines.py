"""Figures of chapters 10 and 11, and of the ablations in chapter 13."""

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
    ORANGE,
    number_grid,
    panels,
)
from slem._core.types import Matrix


def bird_counts(counts: Matrix, **targets: Sequence[str]) -> None:
    """Draw counts by two targets, given as their names and classes, with totals in the labels."""
    (down, rows), (across, columns) = targets.items()
    row, column = divmod(int(counts.argmax()), len(columns))
    alt = (
        f"Counts of twenty birds, in rows by {down} and columns by {across}: {counts.tolist()}. "
        f"The largest cell is {rows[row]} and {columns[column]}."
    )
    _, ax = panels(width=4.6, height=1.1 + 0.6 * len(rows), alt=alt)
    rows = [f"{name} ({n})" for name, n in zip(rows, counts.sum(axis=1), strict=True)]
    columns = [f"{name} ({n})" for name, n in zip(columns, counts.sum(axis=0), strict=True)]
    number_grid(ax, counts, rows, columns, vmin=-0.5)
    ax.set(xlabel=across, ylabel=down, title="Numbers of birds, with totals in brackets")
    plt.show()


def curves(scores: Mapping[str, pd.DataFrame], xlabel: str) -> None:
    """Draw one panel for each metric, and one line for each method."""
    leaders = pd.DataFrame({name: table.iloc[-1].round(2) for name, table in scores.items()})
    hamming, exact = leaders.idxmax(axis=1)
    alt = (
        f"Hamming score and exact match of {', '.join(scores)} against the {xlabel}. At the right "
        f"end, none has a better Hamming score than {hamming}, or exact match than {exact}."
    )
    _, axes = panels(2, height=3, alt=alt)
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


def tree(information: Matrix, parents: Mapping[int, Sequence[int]]) -> None:
    """Draw the targets' mutual information beside the tree that it gives."""
    alt = (
        "Left, the mutual information between six targets, with the five heaviest links that "
        "form a tree outlined. Right, that tree, with target 0 at its root."
    )
    _, (left, right) = panels(2, height=3.3, alt=alt)
    _between_targets(left, information, "{:.2f}", "Mutual information in bits")
    place: dict[int, tuple[float, float]] = {}
    for node, above in parents.items():
        place[node] = (0, 0)
        for parent in above:
            siblings = [other for other in parents if parents[other] == above]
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
    right.set_title("The Chow–Liu tree, from parent to child")
    plt.show()


def lucky_chi_squared(values: Matrix, critical: float, observed: float) -> None:
    """Draw the χ² statistics that luck gives, with those beyond the critical value in colour."""
    alt = (
        "A histogram of chi squared for independent errors, which falls steeply from zero. Its "
        f"thin tail beyond {critical:.2f} is coloured. The birds' {observed:.1f} is far out in it."
    )
    _, ax = panels(height=2.5, alt=alt)
    width = critical / 8  # so that a bin ends exactly there
    edges = width * np.arange(27)
    middles, shares = edges[:-1] + width / 2, np.histogram(values, edges)[0] / len(values)
    ax.bar(middles, shares, 0.95 * width, color=np.where(middles > critical, BLUE, "#CCCCCC"))
    ax.axvline(critical, color=INK, lw=0.8, ls="--")
    ax.text(critical + 0.1, 0.4, "the critical value")
    arrow = {"arrowstyle": "->", "color": BLUE}
    ax.annotate("our birds", (observed, 0), (observed, 0.15), ha="center", arrowprops=arrow)
    ax.set(xlabel="χ², when the errors are independent", ylabel="share of the studies")
    plt.show()


def labels_and_errors(information: Matrix, gains: Matrix) -> None:
    """Draw the dependence between targets' labels beside that between their errors."""
    alt = (
        "Two grids over six targets. The labels show three dependent pairs. The errors show "
        "only two of them: targets 0 and 1 have no positive gain."
    )
    _, (left, right) = panels(2, height=3.3, alt=alt)
    _between_targets(left, information, "{:.2f}", "Labels: mutual information in bits")
    _between_targets(right, gains, "{:z.0f}", "BR's errors: gain")
    plt.show()


def nearest_corner(metrics: Mapping[str, Matrix], h: Matrix, counts: Matrix) -> None:
    """For each metric, grow an ellipse about h until it touches a corner of the unit square."""
    alt = (
        "Four class vectors at the corners of a square, and a prediction inside it. A circle "
        "around the prediction first touches the corner with 3 birds. An ellipse along the "
        "diagonal first touches the corner with 9."
    )
    _, axes = panels(len(metrics), width=7.2, height=3.6, sharey=True, alt=alt)
    corners = np.array(list(np.ndindex(2, 2)))
    angles = np.linspace(0, 2 * np.pi, 200)
    ring = np.stack([np.cos(angles), np.sin(angles)])
    for ax, (title, M) in zip(axes, metrics.items(), strict=True):
        distances = np.sum((corners - h) @ M * (corners - h), axis=1)
        ellipse = ring * np.sqrt(distances.min() / np.sum(ring * (M @ ring), axis=0))
        ax.plot(*ellipse + h[:, None], color=BLUE)
        ax.plot(*h, "x", color=INK, ms=8, mew=2)
        ax.annotate("h", h, (7, 4), textcoords="offset points")
        for (x, y), n, distance in zip(corners, counts.ravel(), distances, strict=True):
            colour = BLUE if distance == distances.min() else GREY
            ax.scatter(x, y, s=15 + 18 * n, color=colour, zorder=3)
            ax.text(1.2 * x - 0.1, 1.4 * y - 0.2, f"{n} birds", ha="center", va="center")
        ax.set(title=f"{title} distance", aspect="equal", xlim=(-0.4, 1.4), ylim=(-0.35, 1.35))
        ax.set(xlabel="dives", xticks=[0, 1], yticks=[0, 1])
    axes[0].set_ylabel("eats fish")
    plt.show()


def between_ellipses(S: Matrix, D: Matrix, t: float) -> None:
    """Draw the three steps to the metric at t on the geodesic from the inverse of S to D."""
    alt = (
        "Three steps. Two ellipses have different axes. The plane is squeezed until the first is a "
        f"circle, and a third is drawn {t:.0%} of the way to the second. All is stretched back."
    )
    figure, axes = panels(3, height=2.9, sharex=True, sharey=True, alt=alt)
    root = linalg.sqrtm(S)
    squeezed = root @ D @ root
    circle, between = np.eye(2), linalg.fractional_matrix_power(squeezed, t)
    back = linalg.inv(root)
    steps = {
        "the two demands": [linalg.inv(S), D],
        "squeezed, with their mean": [circle, squeezed, between],
        "stretched back": [linalg.inv(S), D, back @ between @ back],
    }
    styles: list[dict[str, Any]] = [
        {"color": GREY, "ls": "--", "label": "$S^{-1}$: near its own labels"},
        {"color": ORANGE, "ls": "-.", "label": "$D$: far from other labels"},
        {"color": BLUE, "lw": 2.2, "label": f"$M$ at t = {t:g}"},
    ]
    angles = np.linspace(0, 2 * np.pi, 200)
    ring = np.stack([np.cos(angles), np.sin(angles)])
    for ax, (title, matrices) in zip(axes, steps.items(), strict=True):
        for M, style in zip(matrices, styles, strict=False):
            ax.plot(*ring / np.sqrt(np.sum(ring * (M @ ring), axis=0)), **style)
        ax.set(title=title, aspect="equal", xlabel="first entry of v", ylim=(-1.5, 1.5))
    for direction in linalg.eigh(squeezed)[1].T:
        axes[1].axline((0, 0), direction, color=GREY, lw=0.6, ls=":")
    axes[0].set_ylabel("second entry of v")
    figure.legend(handles=list(axes[2].lines), loc="outside upper center", ncols=3)
    plt.show()


def three_matrices(whole: Any, unpaired: Any, apart: Sequence[Any]) -> None:
    """Draw A for SLEM, DeV1 and DeV2, given their fitted encoders, with a bar over each group."""
    blocks = [encoder.matrix_ for encoder in apart]
    matrices = {
        "SLEM": (whole.matrix_, whole.group_sizes_),
        "no pairs": (unpaired.matrix_, unpaired.group_sizes_),
        "no blending": (linalg.block_diag(*blocks), [block.shape[1] for block in blocks]),
    }
    height = max(len(A) for A, _ in matrices.values())
    widths = [A.shape[1] for A, _ in matrices.values()]
    alt = (
        "Three encoding matrices as heat maps. SLEM's is full, with two groups of columns. "
        "With no pairs it is full, with four narrow groups. With no blending it is empty outside "
        "two diagonal blocks."
    )
    figure, axes = panels(3, height=3.3, width_ratios=widths, sharey=True, alt=alt)
    for ax, (title, (A, sizes)) in zip(axes, matrices.items(), strict=True):
        image = ax.imshow(np.ma.masked_equal(A, 0), cmap=DIVERGING, vmin=-0.8, vmax=0.8)
        for end, size, colour in zip(np.cumsum(sizes), sizes, GROUP_COLOURS, strict=False):
            ax.add_patch(Rectangle((end - size - 0.4, -1.6), size - 0.2, 0.7, color=colour, lw=0))
        ax.set(title=title, xlabel="entry of v", ylim=(height - 0.5, -1.7), xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
    axes[0].set_ylabel("entry of the code z")
    figure.colorbar(image, ax=axes, label="entry of A", shrink=0.75)
    plt.show()
