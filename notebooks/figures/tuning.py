"""Figures of chapter 18."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from figures.style import BLUE, GREEN, GREY, INK, ORANGE, PINK, SKY, panels
from slem._core.types import Matrix

METRICS = {"hamming_score": "Hamming score", "exact_match": "exact match", "log_loss": "log loss"}
MODELS = {
    "Forest": ("random forest", GREEN, "^"),
    "Boosting": ("boosting, 50 rounds", ORANGE, "s"),
    "Logistic": ("logistic regression", PINK, "D"),
    "SLEM-CV exact": ("SLEMClassifierCV", BLUE, "o"),
}


def short_lists(claimed: Matrix, held: Matrix) -> None:
    """Plot the claimed and the true chance that the k likeliest vectors hold the truth."""
    alt = """The chance that a list of the likeliest class vectors holds the true one, against the
    list's length. The claimed and the observed curves rise together."""
    _, ax = panels(alt=alt, width=6, height=3)
    lengths = np.arange(1, len(held) + 1)
    ax.plot(lengths, claimed, "o-", color=BLUE, ms=4, label="claimed")
    ax.plot(lengths, held, "x--", color=INK, lw=1, label="observed on the test rows")
    ax.set(xlabel="length of the list, k", ylabel="chance that it holds the truth")
    ax.set(xticks=lengths, ylim=(0, 1))
    ax.legend(loc="lower right")
    plt.show()


def harms(rises: pd.Series, margins: pd.Series) -> None:
    """Draw the rise in log loss without each part, and the interval around it."""
    alt = f"""Bars of the rise in log loss on Adult when one part of the model is taken away, each
    with its confidence interval. The longest is for '{rises.idxmax()}'."""
    _, ax = panels(alt=alt, width=6.5, height=2.4)
    bars = ax.barh(rises.index, rises, xerr=margins, color=SKY, ecolor=INK, capsize=3)
    ax.bar_label(bars, fmt="%+.3f", padding=4)
    ax.axvline(0, color=INK, lw=0.6)
    ax.set_xlabel("rise in log loss (more means that the part was worth more)")
    ax.use_sticky_edges = False
    ax.margins(x=0.15)
    ax.invert_yaxis()
    plt.show()


def _marks_by_data_set(ax: Axes, table: pd.DataFrame) -> None:
    """Give each data set (a row) a band, and each model (a column) a mark in it."""
    offsets = np.linspace(-0.25, 0.25, table.shape[1])
    for offset, model in zip(offsets, table.columns, strict=True):
        name, colour, marker = MODELS[model]
        ax.plot(table[model], np.arange(len(table)) + offset, marker, c=colour, ms=5, label=name)
    ax.set_yticks(range(len(table)), table.index)
    ax.set_yticks(np.arange(len(table) - 1) + 0.5, minor=True)
    ax.tick_params(axis="y", which="both", length=0)
    ax.grid(axis="y", which="minor", color="#E6E6E6")
    ax.set_ylim(len(table) - 0.5, -0.5)


def leads(by_metric: Mapping[str, pd.DataFrame]) -> None:
    """Plot the estimator's lead over each peer (a column) on each data set, a panel a metric."""
    alt = """For each of eleven data sets, the lead of SLEMClassifierCV over a random forest,
    boosting and logistic regression, in two metrics. Most marks lie to the right of zero, some far,
    and a few lie a little to its left."""
    figure, axes = panels(len(by_metric), alt=alt, height=4.6, sharey=True)
    for ax, (metric, table) in zip(axes, by_metric.items(), strict=True):
        ax.axvline(0, color=GREY, ls="--", lw=1)
        _marks_by_data_set(ax, table)
        ax.set_xlabel(f"the estimator's lead in {METRICS[metric]}")
        ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 5, 10]))
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    plt.show()


def times(seconds: pd.DataFrame) -> None:
    """Plot each model's (a column) CPU time on each data set, on a log axis."""
    alt = """CPU seconds for one fold of each of eleven data sets, on a log axis. Logistic
    regression is mostly the fastest, and SLEMClassifierCV or boosting the slowest."""
    figure, ax = panels(alt=alt, height=4.4)
    _marks_by_data_set(ax, seconds)
    ax.set(xscale="log", xlabel="CPU seconds to fit and predict one fold")
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    figure.legend(loc="outside upper center", ncols=4)
    plt.show()
