"""Figures of chapter 07."""

import matplotlib.pyplot as plt
import pandas as pd

from figures.style import GREY, INK, MARKERS, panels
from slem._types import Matrix


def probabilities(x: Matrix, codes: Matrix, scores: Matrix, truth: Matrix) -> None:
    """Plot predicted codes, and the scores read from them beside the true probabilities."""
    _, (left, right) = panels(2)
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
    _, ax = panels(width=6.5, height=3.5)
    for (name, runs), marker in zip(results.groupby("decoding", sort=False), MARKERS, strict=False):
        size = 25 if name == "lomp" else 80
        ax.scatter(runs["Hamming score"], runs["exact match"], size, marker=marker, label=name)
    ax.set(
        xlabel="Hamming score", ylabel="exact match", title="Adult: one dot for each draw of $A$"
    )
    ax.margins(0.1)
    ax.legend(loc="upper left", frameon=True)  # or its markers would pass for data
    plt.show()
