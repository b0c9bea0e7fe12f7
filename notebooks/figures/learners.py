"""Figures of chapter 16."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap

from figures.style import BLUE, GREY, ORANGE, number_grid, panels
from slem._core.types import Matrix

TWO_CLASSES = LinearSegmentedColormap.from_list("two classes", [BLUE, "white", ORANGE])


def shapes(X: Matrix, targets: Mapping[str, Matrix]) -> None:
    """Draw the rows over their first two features, coloured by each target in turn."""
    alt = """Three scatter plots of the same points in two colours. The colours are parted by a
    slanted line, by a ring, and by the edges of a box and a thin strip."""
    _, axes = panels(len(targets), alt=alt, height=2.9, sharey=True)
    for ax, (name, y) in zip(axes, targets.items(), strict=True):
        ax.scatter(X[:, 0], X[:, 1], c=y, cmap=TWO_CLASSES, s=9, linewidths=0)
        ax.set(title=name, xlabel="feature 0", aspect="equal", xticks=[0, 1], yticks=[0, 1])
    axes[0].set_ylabel("feature 1")
    plt.show()


def views(name: str, scores: Mapping[str, Matrix]) -> None:
    """Draw a model's score for class 1 over a square grid of two features, a panel a target."""
    alt = f"Three maps of the scores that '{name}' gives to the slant, the ring and the boxes."
    figure, axes = panels(len(scores), alt=alt, width=7, height=2.3, sharey=True)
    for ax, (target, values) in zip(axes, scores.items(), strict=True):
        square = values.reshape(int(len(values) ** 0.5), -1)
        image = ax.imshow(square, TWO_CLASSES, vmin=0, vmax=1, origin="lower", extent=(0, 1, 0, 1))
        ax.set(title=target, xlabel="feature 0", xticks=[0, 1], yticks=[0, 1])
    axes[0].set_ylabel(f"{name}\n\nfeature 1")
    figure.colorbar(image, ax=axes, label="score of orange", ticks=[0, 0.5, 1])
    plt.show()


def pooled(first: Matrix, second: Matrix, blend: Matrix) -> None:
    """Draw two opinions about three classes, and their blend."""
    alt = """Three bar charts over the same three classes: two learners' probabilities, and their
    blend, which favours the class that neither of them rules out."""
    _, axes = panels(3, alt=alt, width=7, height=2.4, sharey=True)
    parts = {"first learner": first, "second learner": second, "blend": blend}
    for ax, (title, p), colour in zip(axes, parts.items(), (GREY, GREY, BLUE), strict=True):
        ax.bar_label(ax.bar(["Adelie", "Chinstrap", "Gentoo"], p, color=colour), fmt="%.2f")
        ax.set(title=title, ylim=(0, 1.08))
    axes[0].set_ylabel("probability")
    plt.show()


def contest(losses: pd.DataFrame, weights: pd.DataFrame) -> None:
    """Show each learner's (a row) log loss and weight for each target (a column)."""
    alt = """Two tables of learners by targets: log loss on new rows, and weight in the blend. No
    learner has the least loss on every target, and the blend is near the best on each."""
    _, axes = panels(2, alt=alt, height=2.9)
    number_grid(axes[0], losses, losses.index, losses.columns, "{:.2f}", cmap="Oranges")
    number_grid(axes[1], weights, weights.index, weights.columns, "{:.1f}")
    axes[0].set_title("log loss on new rows (less is better)")
    axes[1].set_title("weight ω in the blend")
    plt.show()
