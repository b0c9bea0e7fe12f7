"""Figures of chapter 11."""

from collections.abc import Mapping, Sequence
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from figures.style import BLUE, GREEN, GREY, INK, MARKERS, ORANGE, RED, panels
from slem._types import Matrix

PAPERS_SETS = [
    "Jura",
    "Oes10",
    "Voice",
    "Scm20d",
    "Rf1",
    "Scm1d",
    "CoIL2000",
    "Flickr",
    "Disfa",
    "Fera",
    "Adult",
]
TITLES = {"hamming_score": "Hamming score", "exact_match": "exact match"}
OUTCOMES = {"win": BLUE, "tie": "#BBBBBB", "loss": RED}


def _name_rows(ax: Axes, names: Sequence[str]) -> None:
    """Label one row a data set from the top, and shade the sets that the paper does not use."""
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.5, -0.5)
    for row, name in enumerate(names):
        if name.removesuffix("-rebuilt") not in PAPERS_SETS:
            ax.axhspan(row - 0.5, row + 0.5, color="#F1F1F1", lw=0, zorder=0)


def paired_folds(scores: pd.DataFrame) -> None:
    """Draw two models' scores fold by fold, and their differences."""
    _, (left, right) = panels(2, height=2.9)
    first, second = scores.columns
    for name, marker in zip(scores, MARKERS, strict=False):
        left.plot(scores[name], marker=marker, label=name)
    left.set(xlabel="fold", ylabel="Hamming score", xticks=scores.index)
    left.legend()
    differences = scores[first] - scores[second]
    right.bar(scores.index, differences, color=GREY)
    right.axhline(0, color=INK, lw=0.6)
    right.axhline(differences.mean(), color=INK, ls="--", label="mean")
    right.set(xlabel="fold", ylabel=f"{first} less {second}", xticks=scores.index)
    right.legend()
    plt.show()


def sign_patterns(n: int, observed: int) -> None:
    """Stack every pattern of n signs over its W, and colour those as extreme as `observed`."""
    _, ax = panels(height=2.1)
    top, stacked = n * (n + 1) // 2, np.zeros(n * n, dtype=int)
    for signs in product("+−", repeat=n):
        W = sum(rank for rank, sign in enumerate(signs, 1) if sign == "−")
        extreme = min(W, top - W) <= observed
        stacked[W] += 1
        ax.bar(W, 0.9, 0.94, bottom=stacked[W] - 0.45, color=BLUE if extreme else "#DDDDDD")
        colour = "white" if extreme else INK
        style = {"ha": "center", "va": "center", "size": 8.5, "family": "monospace"}
        ax.text(W, stacked[W], "".join(signs), color=colour, **style)
    ax.set(xlabel="W", xticks=range(top + 1), xlim=(-0.6, top + 0.6), ylabel="patterns")
    ax.set(yticks=range(1, stacked.max() + 1), title=f"Every pattern of signs for ranks 1 to {n}")
    plt.show()


def leads(tests: pd.DataFrame, order: Sequence[str], model: str = "SLEM") -> None:
    """Draw the output of `t_tests`: one column a rival, one row a metric, one bar a data set."""
    rivals = tests["rival"].unique()
    figure, axes = panels(len(rivals), len(TITLES), height=5.8, sharex="row", sharey=True)
    for row, (metric, title) in zip(axes, TITLES.items(), strict=True):
        for ax, rival in zip(row, rivals, strict=True):
            chosen = tests[(tests["rival"] == rival) & (tests["metric"] == metric)]
            rows = [order.index(name) for name in chosen["dataset"]]
            ax.barh(rows, chosen["difference"], color=chosen["outcome"].map(OUTCOMES))
            for absent in set(range(len(order))) - set(rows):
                ax.text(0, absent, " infeasible", va="center", size=8, color=GREY)
            ax.axvline(0, color=INK, lw=0.6)
            ax.tick_params(labelsize=8.5)
            _name_rows(ax, order)
        row[len(row) // 2].set_xlabel(f"lead in {title}")
        if len(row) % 2 == 0:
            row[0].set_xlabel(f"lead in {title}")
    for ax, rival in zip(axes[0], rivals, strict=True):
        ax.set_title(f"against {rival}")
    keys = [Patch(color=colour, label=f"{word} for {model}") for word, colour in OUTCOMES.items()]
    keys[1].set_label("tie")
    keys.append(Patch(facecolor="#F1F1F1", edgecolor=GREY, lw=0.4, label="set not in the paper"))
    figure.legend(handles=keys, loc="outside upper center", ncols=4)
    plt.show()


def kernel_or_code(means: pd.DataFrame) -> None:
    """For each data set, join the linear forms of BR and of SLEM to their kernel forms."""
    figure, ax = panels(height=3.6)
    methods = [("BR", "BR kernel", ORANGE, -0.17), ("SLEM linear", "SLEM", BLUE, 0.17)]
    for linear, kernel, colour, shift in methods:
        rows, name = np.arange(means.shape[1]) + shift, linear.split()[0]
        start, end = means.loc[linear], means.loc[kernel]
        ax.hlines(rows, start, end, color=colour, lw=1.5)
        ax.plot(start, rows, "o", color=colour, mfc="white", label=f"{name}, linear")
        ax.plot(end, rows, "o", color=colour, label=f"{name}, with the kernel")
    _name_rows(ax, list(means.columns))
    ax.set_xlabel("Hamming score")
    figure.legend(loc="outside upper center", ncols=4)
    plt.show()


def draws(by_draw: pd.DataFrame, means: pd.Series) -> None:
    """Draw each seed's score beside those of the orthogonal code and the majority class."""
    figure, ax = panels(height=3.3)
    names, rows = list(by_draw.index), np.arange(len(by_draw))
    every = np.repeat(rows, by_draw.shape[1])
    ax.plot(by_draw.to_numpy().ravel(), every, "o", alpha=0.5, label="SLEM, one draw of A")
    ax.plot(means["SLEM orthogonal"][names], rows, "D", color=GREEN, label="SLEM orthogonal")
    ax.plot(means["Majority"][names], rows, "|", color=INK, ms=14, mew=2, label="majority class")
    _name_rows(ax, names)
    ax.set_xlabel("Hamming score, mean of ten folds")
    figure.legend(loc="outside upper center", ncols=3)
    plt.show()


def false_alarms(p_values: Mapping[str, Matrix]) -> None:
    """Draw how often each test finds a difference that is not there, against its level."""
    _, ax = panels(width=5.6, height=3.2)
    levels = np.linspace(0, 0.2, 81)
    for (name, p), style in zip(p_values.items(), ("-", "-."), strict=True):
        ax.plot(levels, (p < levels[:, None]).mean(axis=1), style, label=name)
    ax.plot(levels, levels, "--", color=GREY, label="what a test promises")
    ax.axvline(0.05, color=GREY, lw=0.6, ls=":")
    ax.set(xlabel="significance level", ylabel="share of false winners", xticks=levels[::20])
    ax.legend()
    plt.show()
