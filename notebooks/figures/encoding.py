"""Figures of chapter 04."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from scipy.spatial.distance import cdist

from figures.style import DIVERGING, GREEN, GREY, INK, MARKERS, PINK, RED, group_colours, panels
from slem._core.types import Matrix


def code_words(matrices: Mapping[str, Matrix], V: Matrix) -> None:
    """Draw the columns and code words of 2 x 4 matrices, and the region nearest each word."""
    _, axes = panels(
        2,
        height=4,
        alt="Two planes, each with four column arrows and four code words. With spread-out "
        "columns the words are far apart. With similar columns two words nearly coincide.",
    )
    for ax, (title, A) in zip(axes, matrices.items(), strict=True):
        words = V @ A.T
        xs, ys = (np.linspace(-2, 2, 400) + centre for centre in words.mean(axis=0))
        grid = np.stack(np.meshgrid(xs, ys), axis=-1)
        region = cdist(grid.reshape(-1, 2), words).argmin(axis=1).reshape(400, 400)
        ax.pcolormesh(xs, ys, region, cmap="Greys", vmin=-0.6, vmax=11)
        for i, (column, colour) in enumerate(zip(A.T, group_colours([2, 2]), strict=True)):
            ax.annotate(
                "", column, (0, 0), arrowprops={"arrowstyle": "-|>", "color": colour, "lw": 2}
            )
            ax.text(*(1.16 * column), f"$a_{i + 1}$", ha="center", va="center")
        for v, word in zip(V, words, strict=True):
            first, second = np.flatnonzero(v) + 1
            ax.plot(*word, "o", color=INK)
            offset = (4, -13) if first == 1 else (4, 7)
            ax.annotate(f"$a_{first} + a_{second}$", word, offset, textcoords="offset points")
        ax.set(title=title, xlabel="$z_1$", ylabel="$z_2$", aspect="equal")
    plt.show()


def short_codes(tried: Mapping[str, pd.DataFrame]) -> None:
    """Plot exact match against the model's size. Each table's last row is that of no code."""
    _, axes = panels(
        len(tried),
        alt="Exact match against the size of the forest, for several code lengths. On Unicode a "
        "short code matches no code at a fraction of the size. On Adult the score climbs slowly.",
    )
    for ax, (title, table) in zip(axes, tried.items(), strict=True):
        points = table[["megabytes", "exact match"]].to_numpy()
        ax.plot(*points[:-1].T, "o-", ms=4, label="random code, with its length")
        ax.plot(*points[-1], "s", color=INK, label="no code")
        ax.axhline(points[-1, 1], color=INK, ls="--", lw=1)
        for length, point in zip(table.index, points, strict=True):
            ax.annotate(str(length), point, (6, -10), textcoords="offset points")
        ax.set(xlabel="size of the forest (MB)", ylabel="exact match", title=title)
        ax.set(xlim=(0, 1.12 * points[:, 0].max()), ylim=(0, 1.15 * points[:, 1].max()))
    axes[0].legend(loc="lower right")
    plt.show()


def stretched_circle(pair: Matrix) -> None:
    """Draw a circle of vectors with two entries, and the ellipse of their codes under `pair`."""
    _, axes = panels(
        2,
        width=7,
        height=3.3,
        alt="A circle with the arrows (1, 1) and (1, -1), and the ellipse that it is encoded as. "
        "The first arrow becomes the ellipse's long axis, and the second its short axis.",
    )
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = np.sqrt(2) * np.array([np.cos(angles), np.sin(angles)])
    for ax, matrix in zip(axes, (np.eye(2), pair), strict=True):
        ax.plot(*matrix @ circle, color=INK)
        for v, colour, name in (((1, 1), GREEN, "(1, 1)"), ((1, -1), PINK, "(1, −1)")):
            tip = matrix @ v
            ax.annotate("", tip, (0, 0), arrowprops={"arrowstyle": "-|>", "color": colour, "lw": 2})
            label = name if ax is axes[0] else f"ratio {tip @ tip / 2:.1f}"
            ax.annotate(label, tip, (5, 5 if v[1] > 0 else -12), textcoords="offset points")
        ax.set(xlim=(-2, 2.8), ylim=(-1.8, 1.8), yticks=[-1, 0, 1], aspect="equal")
    axes[0].set(title="Vectors of squared norm 2", xlabel="$v_1$", ylabel="$v_3$")
    axes[1].set(title="Their codes", xlabel="$z_1$", ylabel="$z_2$")
    plt.show()


def _gram(ax: Axes, A: Matrix) -> AxesImage:
    ax.set(xlabel="column of $A$", ylabel="column of $A$")
    return ax.imshow(A.T @ A, cmap=DIVERGING, vmin=-1, vmax=1)


def gram_matrices(matrices: Mapping[str, Matrix], constants: Mapping[str, float]) -> None:
    """Draw each matrix's Gram matrix, titled with its constant of order 2."""
    figure, axes = panels(
        len(matrices),
        width=9,
        height=2.9,
        alt="Three Gram matrices as heat maps. The Gaussian and Bernoulli ones have colour off "
        "the diagonal; the orthogonal one has none.",
    )
    for ax, (kind, A) in zip(axes, matrices.items(), strict=True):
        image = _gram(ax, A)
        ax.set_title(rf"{kind.capitalize()}: $\delta_2$ = {constants[kind]:.2f}")
    figure.colorbar(image, ax=axes, label="inner product", shrink=0.9)
    plt.show()


def one_length(A: Matrix, before: Matrix, after: Matrix, constant: float) -> None:
    """Draw one Gram matrix, and the distances between labels before and after encoding."""
    figure, (left, right) = panels(
        2,
        width_ratios=[1, 1.4],
        alt="A Gram matrix, and a histogram of the distances between code words around the two "
        "distances that the labels had. Longer codes narrow the histogram.",
    )
    figure.colorbar(_gram(left, A), label="inner product", shrink=0.9)
    left.set_title(rf"$s'$ = {len(A)}, $\delta_4$ = {constant:.2f}")
    right.hist(after, np.linspace(0, 4, 49), color=GREY, label="after encoding")
    distances = np.unique(before.round(9))
    right.vlines(
        distances, 0, 1, transform=right.get_xaxis_transform(), color=INK, ls="--", label="before"
    )
    right.set(xlabel="distance between two labels", ylabel="pairs of labels", xlim=(0, 4))
    right.set_title(f"Closest two code words: {after.min():.2f}")
    right.legend(loc="upper right")
    plt.show()


def constant_against_length(
    lengths: Sequence[int], constants: Mapping[str, Any], published: int
) -> None:
    """Plot the median constant of order 4 with a band, for each kind of matrix."""
    _, ax = panels(
        width=7,
        height=3.5,
        alt="The constant of order 4 against code length. The random matrices fall below 1 only"
        " far beyond the published length; the orthogonal one is 0 from length 9.",
    )
    for (kind, draws), marker in zip(constants.items(), MARKERS, strict=False):
        low, median, high = np.percentile(draws, [10, 50, 90], axis=1)
        ax.plot(lengths, median, marker=marker, ms=4, label=kind.capitalize())
        ax.fill_between(lengths, low, high, alpha=0.15)
    ax.axhline(1, color=RED, lw=1)
    ax.text(lengths[-1], 1.05, "no guarantee above this line", color=RED, ha="right")
    ax.axvline(published, color=GREY, ls="--", label="published length, $s - 1$")
    ax.set(xscale="log", xlabel="code length $s'$", ylabel=r"$\delta_4$")
    ax.set_xticks([4, 8, 16, 32, 64, 128], ["4", "8", "16", "32", "64", "128"])
    ax.minorticks_off()
    ax.set_title("Nine classes: median of the draws, and their middle 80%")
    ax.legend()
    plt.show()
