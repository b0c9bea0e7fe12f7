"""Figures of chapter 17."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np

from figures.style import BLUE, GREY, INK, ORANGE, number_grid, panels
from slem._core.types import Matrix


def pair_tables(tables: Mapping[str, Matrix], rows: Sequence[str], columns: Sequence[str]) -> None:
    """Draw tables of the probabilities of two targets' pairs of classes."""
    alt = """Two tables of species by island. The true one has three filled cells. The product of
    its margins fills all six, and gives the truly likeliest pair less than three others."""
    _, axes = panels(len(tables), alt=alt, height=1.9)
    for ax, (title, table) in zip(axes, tables.items(), strict=True):
        number_grid(ax, table, rows, columns, "{:.2f}", vmin=0, vmax=0.5)
        ax.set_title(title)
    plt.show()


def beliefs(before: Mapping[str, Mapping[str, float]], after: Sequence[Matrix], told: str) -> None:
    """Draw each target's probabilities before and after one label is given."""
    alt = f"Bars of one penguin's probabilities of species and island, before and after: {told}."
    figure, axes = panels(len(before), alt=alt, width=7, height=2.7, sharey=True)
    for ax, (target, p), now in zip(axes, before.items(), after, strict=False):
        at = np.arange(len(p))
        ax.bar(at - 0.2, list(p.values()), 0.4, color=GREY, label="from its measurements")
        ax.bar_label(ax.bar(at + 0.2, now, 0.4, color=BLUE, label=told), fmt="%.2f")
        ax.set(title=target, xticks=at, xticklabels=list(p), ylim=(0, 1.12))
    axes[0].set_ylabel("probability")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    plt.show()


def search_tree(first: Mapping[str, float], second: Matrix, names: Sequence[str]) -> None:
    """Draw two steps of a chain as a tree, with the likeliest first step and whole path marked."""
    alt = """A tree from species to island, with a probability on each branch. The likelier first
    branch, Adelie, splits into two ends of 0.30. The other, Chinstrap, leads to one end of 0.40."""
    _, ax = panels(alt=alt, width=6.5, height=2.6)
    whole = np.array(list(first.values()))[:, None] * second
    ends, box = np.argwhere(whole > 0), {"facecolor": "white", "edgecolor": "none", "pad": 1}

    def branch(x: int, start: float, end: float, p: float, label: str, colour: str) -> None:
        ax.plot([x + 0.5 * x, x + 0.5 * x + 0.9], [start, end], color=colour, lw=2)
        ax.text(1.5 * x + 0.45, (start + end) / 2, f"{p:.1f}", ha="center", va="center", bbox=box)
        ax.text(1.5 * x + 0.95, end, label, va="center", color=INK)

    for a, (name, p) in enumerate(first.items()):
        own = np.flatnonzero(ends[:, 0] == a).tolist()
        colour = BLUE if whole[a].max() == whole.max() else ORANGE
        branch(0, (len(ends) - 0.5) / 2, float(np.mean(own)), p, name, colour)
        for end in own:
            b = ends[end, 1]
            branch(
                1, float(np.mean(own)), end, second[a, b], f"{names[b]}: {whole[a, b]:.2f}", colour
            )
    ax.set(xlim=(0, 3.3), ylim=(len(ends) - 0.7, -0.3))
    ax.axis("off")
    plt.show()
