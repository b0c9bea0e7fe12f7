"""Figures of chapter 17."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np

from figures.style import BLUE, GREY, INK, number_grid, panels
from slem._core.types import Codes, Matrix

ON_WHITE = {"facecolor": "white", "edgecolor": "none", "pad": 2}
LEAST_SHOWN = 1e-5


def pair_tables(tables: Mapping[str, Matrix], rows: Sequence[str], columns: Sequence[str]) -> None:
    """Draw tables of the probabilities of two targets' pairs of classes."""
    alt = """Two tables of species by island. The true one has three filled cells. The product fills
    all six, and gives the most to Adelie from Dream, which is truly empty."""
    _, axes = panels(len(tables), alt=alt, height=1.9)
    for ax, (title, table) in zip(axes, tables.items(), strict=True):
        number_grid(ax, table, rows, columns, "{:.2f}", vmin=0, vmax=0.5)
        ax.set_title(title)
    plt.show()


def tree(first: Matrix, second: Matrix, parents: Sequence[str], children: Sequence[str]) -> None:
    """Draw two links of a chain as a tree, with the path to the likeliest end in blue."""
    alt = """A tree from species to island, with a probability on each branch. The likelier first
    branch, Adelie, splits into two ends of 0.30. The other, Chinstrap, leads to one end of 0.40."""
    _, ax = panels(alt=alt, width=6.5, height=2.4)
    whole = first[:, None] * second
    ends = np.argwhere(whole > 0)

    def branch(x: float, start: float, end: float, p: float, label: str, colour: str) -> None:
        ax.plot([x, x + 0.9], [start, end], color=colour, lw=2)
        ax.text(x + 0.45, (start + end) / 2, f"{p:.1f}", ha="center", va="center", bbox=ON_WHITE)
        ax.text(x + 0.95, end, label, va="center", color=INK)

    for a, parent in enumerate(parents):
        own = np.flatnonzero(ends[:, 0] == a)
        colour = BLUE if whole[a].max() == whole.max() else GREY
        branch(0, (len(ends) - 0.5) / 2, own.mean(), first[a], parent, colour)
        for end, b in zip(own.tolist(), ends[own, 1], strict=True):
            branch(1.45, own.mean(), end, second[a, b], f"{children[b]}: {whole[a, b]:.2f}", colour)
    ax.set(xlim=(0, 3.3), ylim=(len(ends) - 0.7, -0.3))
    ax.axis("off")
    plt.show()


def beam(steps: Sequence[tuple[Codes, Matrix]], best: Codes) -> None:
    """Draw the prefixes that a beam keeps after each link. Those that begin `best` are blue."""
    width = len(steps[-1][1])
    alt = f"""A beam of width {width}: a column of prefixes for each link, with their probabilities,
    and a line from each to the prefix that it extends. Those of the likeliest vector are blue."""
    _, ax = panels(alt=alt, height=0.9 + 0.55 * width)
    place: dict[tuple[int, ...], int] = {}
    for link, (prefixes, p) in enumerate(steps, start=1):
        for rank, prefix in enumerate(map(tuple, prefixes.tolist())):
            place[prefix] = rank
            leads = np.array_equal(prefix, best[:link])
            colour = BLUE if leads else GREY
            if link > 1:
                ends = [place[prefix[:-1]], rank]
                ax.plot([link - 0.75, link - 0.25], ends, color=colour, lw=2 if leads else 1)
            box = {
                "boxstyle": "round",
                "facecolor": BLUE if leads else "white",
                "edgecolor": colour,
            }
            label = f"{' '.join(map(str, prefix))}\np = {p[rank]:.2f}"
            ink = "white" if leads else INK
            ax.text(link, rank, label, ha="center", va="center", color=ink, fontsize=9, bbox=box)
    links = range(1, len(steps) + 1)
    ax.set_xticks(links, [f"after link {link}" for link in links])
    ax.set(xlim=(0.6, len(steps) + 0.4), ylim=(width - 0.5, -0.5), yticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    plt.show()


def agreement(estimator: Matrix, others: Mapping[str, Matrix]) -> None:
    """Plot the estimator's probabilities of class vectors against other models', on log axes."""
    alt = """Two scatter plots of SLEMClassifierCV's probabilities of class vectors. Against the
    product without prefixes they form a wide cloud, and against our chain a narrow band."""
    _, axes = panels(2, alt=alt, width=6.5, height=3.3, sharey=True)
    for ax, (name, P) in zip(axes, others.items(), strict=True):
        ax.scatter(P, estimator, s=2, color=BLUE, alpha=0.15, linewidths=0)
        ax.plot([LEAST_SHOWN, 1], [LEAST_SHOWN, 1], color=INK, lw=0.8)
        ax.set(xscale="log", yscale="log", xlim=(LEAST_SHOWN, 1), ylim=(LEAST_SHOWN, 1))
        ax.set(xlabel=name, aspect="equal")
    axes[0].set_ylabel("probability from SLEMClassifierCV")
    plt.show()
