"""Figures of chapter 07."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from figures.style import GREY, GROUP_COLOURS, INK, MARKERS, RED, panels
from slem._core.types import Matrix


def _arrow(ax: Axes, start: Matrix, end: Matrix) -> None:
    style = {"arrowstyle": "-|>", "color": INK, "lw": 1.5, "shrinkA": 0, "shrinkB": 3}
    ax.annotate("", tuple(end), tuple(start), arrowprops=style)


def _shade(ax: Axes, corners: Matrix) -> None:
    """Draw the triangle whose corners are the three columns, shaded by the largest share."""
    for c, colour in enumerate(GROUP_COLOURS[:3]):
        own, one, other = np.roll(corners.T, -c, axis=0)
        part = np.array([own, (own + one) / 2, corners.mean(axis=1), (own + other) / 2])
        ax.fill(*part.T, color=colour, alpha=0.2, lw=0)
        ax.plot(*own, "o", color=colour, ms=8, zorder=3)
    ax.fill(*corners, fill=False, ec=GREY)
    ax.set_aspect("equal")


def triangle(A: Matrix, scores: Matrix) -> None:
    """Draw the three code words of A (2, 3), the code of `scores`, and the scores as bars."""
    _, (left, right) = panels(
        2,
        height=2.9,
        width_ratios=[2, 1],
        alt="A triangle with a code word at each corner and a star for the prediction. Beside "
        "it are three bars, the weights on the corners that balance at the star.",
    )
    _shade(left, A)
    for c, word in enumerate(A.T, start=1):
        left.text(*(1.16 * word), f"$a_{c}$", ha="center", va="center", size=12)
    left.plot(*(A @ scores), "*", color=INK, ms=12)
    left.annotate(r"$\hat z$", A @ scores, (7, 3), textcoords="offset points", size=12)
    left.set(xlabel="$z_1$", ylabel="$z_2$", xlim=(-1.3, 1.3), ylim=(-0.15, 1.3))
    left.set_title("A prediction and the code words")
    shares = scores.round(2) + 0
    bars = right.bar(["$p_1$", "$p_2$", "$p_3$"], shares, color=GROUP_COLOURS[:3])
    for label, share in zip(right.bar_label(bars, fmt="%.2f"), shares, strict=True):
        label.set_color(RED if share < 0 else INK)
    right.axhline(0, color=INK, lw=0.6)
    right.set(ylabel="share", ylim=(-0.3, 1), title="What it means")
    plt.show()


def walk_from_centre(N: Matrix, distances: Matrix) -> None:
    """Draw the probability triangle in the coordinates of N (3, 2), and a walk from its centre."""
    _, ax = panels(
        width=5.5,
        height=4,
        alt="An equilateral triangle with a one-hot vector at each corner. Two arrows at right "
        "angles lead from its centre to the scores 0.5, 0.3 and 0.2.",
    )
    _shade(ax, N.T)
    for corner, name in zip(N, ("(1, 0, 0)", "(0, 1, 0)", "(0, 0, 1)"), strict=True):
        ax.text(corner[0], corner[1] + 0.1 * np.sign(corner[1]), name, ha="center", va="center")
    turn = distances * [1, 0]
    _arrow(ax, np.zeros(2), turn)
    _arrow(ax, turn, distances)
    ax.plot(0, 0, "o", color=INK, ms=4)
    ax.text(-0.03, 0, r"$p_\mathrm{mid}$", ha="right", va="center", size=12)
    ax.plot(*distances, "*", color=INK, ms=10)
    arrived = ", ".join(f"{share:.1f}" for share in 1 / 3 + N @ distances)
    ax.text(distances[0], distances[1] + 0.07, rf"$\hat p$ = ({arrived})", ha="center")
    ax.set(xlabel=r"$\xi_1$, along (1, −1, 0)", ylabel=r"$\xi_2$, along (1, 1, −2)")
    ax.set(xlim=(-0.95, 0.95), ylim=(-1, 0.6), title="The vectors that sum to 1")
    plt.show()


def probabilities(x: Matrix, codes: Matrix, scores: Matrix, truth: Matrix) -> None:
    """Plot predicted codes, and the scores read from them beside the true probabilities."""
    _, (left, right) = panels(
        2,
        alt="Two curves of predicted code entries, and the three curves of scores solved from "
        "them, which lie close to the true probabilities.",
    )
    for entry, (code, colour) in enumerate(zip(codes.T, (INK, GREY), strict=True), start=1):
        left.plot(x, code, color=colour, label=rf"$\hat z_{entry}$")
    left.set(xlabel="feature $x$", ylabel="predicted code", title="What the regression returns")
    left.legend()
    for c, score in enumerate(scores.T):
        right.plot(x, score, lw=2, label=f"class {c}")
    right.plot(x, truth, ":", color=INK, label=["truth", None, None])
    right.set(xlabel="feature $x$", ylabel="score", title="What it means", ylim=(-0.05, 1.25))
    right.legend(loc="upper center", ncols=2)
    plt.show()


def decoders(results: pd.DataFrame) -> None:
    """Plot each run's two scores, with one marker for each decoder."""
    _, ax = panels(
        width=6.5,
        height=3.5,
        alt="Exact match against Hamming score. LOMP's twenty draws scatter beside the single "
        "points of joint decoding, best on exact match, and marginal decoding, best on "
        "Hamming score.",
    )
    for (name, runs), marker in zip(results.groupby("decoding", sort=False), MARKERS, strict=False):
        size = 25 if name == "lomp" else 80
        ax.scatter(runs["Hamming score"], runs["exact match"], size, marker=marker, label=name)
    ax.set(
        xlabel="Hamming score", ylabel="exact match", title="Adult: one dot for each draw of $A$"
    )
    ax.margins(0.1)
    ax.legend(loc="upper left", frameon=True)  # or its markers would pass for data
    plt.show()
