"""Figures of chapter 03."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from figures.style import GREY, INK, ORANGE, group_colours, panels
from slem._core.types import Matrix


def _cells(ax: Axes, V: Matrix, sizes: Sequence[int]) -> None:
    colours = np.tile(to_rgba_array(group_colours(sizes)), (len(V), 1, 1))
    colours[..., 3] = 0.13 + 0.87 * V
    ax.imshow(colours, aspect="auto")
    ax.vlines(np.arange(V.shape[1]) - 0.5, -0.5, len(V) - 0.5, color="white")
    ax.hlines(np.arange(len(V)) - 0.5, -0.5, V.shape[1] - 0.5, color="white")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    ax.set(xticks=range(V.shape[1]), yticks=[])


def one_vector(v: Matrix, classes: Sequence[Sequence[str]]) -> None:
    """Draw one one-hot vector, with each entry's class beneath it."""
    _, ax = panels(
        width=7,
        height=1.1,
        alt="Thirteen boxes in three coloured blocks. Each block has a single 1, at the classes"
        " b, III and gamma.",
    )
    _cells(ax, v[None], [len(group) for group in classes])
    for position, entry in enumerate(v):
        ax.text(position, 0, f"{entry:.0f}", ha="center", va="center", color="w" if entry else INK)
    ax.set_xticklabels([name for group in classes for name in group])
    ax.set(xlabel="class", ylabel="$v$")
    plt.show()


def paired_and_unpaired(
    unpaired: tuple[Matrix, list[int]], paired: tuple[Matrix, list[int]], rows: slice
) -> None:
    """Draw some rows of V without and with pairing. Each argument holds V and its group sizes."""
    _, axes = panels(
        2,
        height=3.3,
        width_ratios=[sum(unpaired[1]), sum(paired[1])],
        alt="Two grids of penguins' one-hot vectors. Without pairing each row has three filled "
        "cells among eight; with pairing it has two among nine.",
    )
    titles = ("species | island | sex", "sex × species | island")
    for ax, (V, sizes), title in zip(axes, (unpaired, paired), titles, strict=True):
        _cells(ax, V[rows], sizes)
        ax.set(title=title, xlabel="entry of $v$", ylabel="penguins")
    plt.show()


def densities(unpaired: tuple[Matrix, list[int]], paired: tuple[Matrix, list[int]]) -> None:
    """Draw V without and with pairing, on one scale. Each argument holds V and its group sizes."""
    _, axes = panels(
        1,
        2,
        width=7,
        height=3.3,
        alt="Two grids of one-hot rows. The upper, unpaired, has two filled cells in a row. The"
        " lower, paired, has one, in a row at least as long.",
    )
    for ax, (V, sizes), title in zip(axes, (unpaired, paired), ("Separate", "Paired"), strict=True):
        _cells(ax, V, sizes)
        ax.set(xlim=(-0.5, paired[0].shape[1] - 0.5), xticks=[], ylabel="rows")
        ax.set_title(f"{title}: $s$ = {V.shape[1]}, density {V.mean():.2f}", loc="left")
    ax.set_xlabel("entry of $v$")
    plt.show()


def class_sizes(rows_per_class: Mapping[str, Matrix]) -> None:
    """Plot the number of rows in each class, largest first."""
    _, ax = panels(
        width=7,
        alt="Rows per class on a logarithmic axis. The paired classes are more numerous, and "
        "their tail falls far below that of the separate targets.",
    )
    for (title, rows), colour, marker in zip(
        rows_per_class.items(), (GREY, INK), "so", strict=True
    ):
        ax.plot(range(1, len(rows) + 1), np.sort(rows)[::-1], marker, ms=4, c=colour, label=title)
    ax.set(yscale="log", xlabel="classes, largest first", ylabel="rows in the class")
    ax.set_title("Adult: the examples that each entry of $v$ has")
    ax.legend()
    plt.show()


def simplex(means: Mapping[str, Matrix], corners: Sequence[str]) -> None:
    """Place distributions over three classes in the triangle that their one-hot vectors span."""
    _, ax = panels(
        width=5.5,
        alt="A triangle has an island at each corner. The Gentoos' mean lies on the Biscoe corner, "
        "the Chinstraps' on the Dream corner, and the Adelies' near the middle.",
    )
    points = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
    ax.fill(*points.T, facecolor=ORANGE, alpha=0.25)
    for point, name, v in zip(points, corners, np.eye(3, dtype=int), strict=True):
        place = point + np.array([0, 0.06 if point[1] else -0.12])
        ax.text(*place, f"{name} {tuple(v.tolist())}", ha="center")
    for name, mean in means.items():
        ax.plot(*mean @ points, "o", color=INK)
        ax.annotate(name, mean @ points, (0, 7), textcoords="offset points", ha="center")
    ax.set(aspect="equal", xlim=(-0.3, 1.3), ylim=(-0.16, 1))
    ax.axis("off")
    plt.show()
