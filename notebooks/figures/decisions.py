"""Figures of chapter 20."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from figures.style import BLUE, GREY, INK, ORANGE, RED, number_grid, panels

Values = NDArray[np.float64]

N_INTERVALS_SHOWN = 40


def _error_curve(score: Values, wrong: NDArray[np.bool_]) -> tuple[Values, Values]:
    """Return the share of rows accepted and the error among them, from the surest row down."""
    accepted = np.arange(1, len(wrong) + 1)
    return accepted / len(wrong), wrong[np.argsort(-score)].cumsum() / accepted


def error_against_share(
    score: Values, wrong: NDArray[np.bool_], checked: NDArray[np.intp], cut: float, error: float
) -> None:
    """Draw the error among the surest rows, checked and all, and where a threshold cuts each."""
    _, ax = panels(
        width=7,
        alt="The error among the accepted answers rises with the share accepted. The jagged curve "
        "of the checked rows wanders about the smooth one of all rows, so the two cross the "
        "allowed error at different places.",
    )
    curves = (("all rows", slice(None), INK), (f"{len(checked)} checked rows", checked, BLUE))
    for name, rows, colour in curves:
        ax.plot(*_error_curve(score[rows], wrong[rows]), color=colour, lw=1.5, label=name)
        passed = score[rows] >= cut
        ax.plot(passed.mean(), wrong[rows][passed].mean(), "o", color=colour, ms=8, mec="white")
    ax.plot([], "o", color=GREY, label=f"at the threshold {cut:.2f}")
    ax.axhline(error, color=RED, ls="--", lw=1, label="allowed error")
    truth = wrong[score >= cut].mean()
    verdict = "broken" if truth > error else "kept"
    ax.set_title(f"Of all the answers that pass, {truth:.1%} are wrong: promise {verdict}")
    ax.set(xlabel="share of rows accepted, surest first", ylabel="wrong among the accepted")
    ax.set(xlim=(0, 1), ylim=(-0.005, 2.5 * error))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper left")
    plt.show()


def true_errors(outcomes: pd.DataFrame, error: float) -> None:
    """Draw the error that one rule's thresholds really have, over many sets of checked rows."""
    broken = outcomes["error"] > error
    _, ax = panels(
        width=7,
        height=2.4,
        alt=f"A histogram of the true error over {len(outcomes)} sets of checked rows. "
        f"{broken.mean():.0%} of them lie beyond the allowed error.",
    )
    heaps = [outcomes["error"][~broken], outcomes["error"][broken]]
    edges = np.linspace(0, 1.6 * error, 49)
    ax.hist(heaps, edges, stacked=True, color=[BLUE, RED], label=["kept", "broken"])
    ax.axvline(error, color=INK, ls="--", lw=1)
    ax.set_title(
        f"The promise is broken {broken.mean():.0%} of the time, "
        f"with {outcomes['share'].mean():.0%} of the rows accepted on average"
    )
    ax.set(xlabel="wrong among all the accepted rows", ylabel="sets of checked rows")
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper left")
    plt.show()


def three_answers(p: Values, scale: Sequence[str], uniform: float) -> None:
    """Draw one row's probabilities, and lay them end to end to find the median and a draw."""
    _, (bars, line) = panels(
        2,
        height=2.6,
        width_ratios=[2, 3],
        alt="Five probabilities as bars, of which the first is tallest. Laid end to end from 0 to "
        "1, their halfway point falls in the third class, and a random point in another.",
    )
    bars.bar_label(bars.barh(scale, p, color=BLUE), fmt="{:.2f}", padding=2)
    likeliest = scale[int(p.argmax())]
    bars.set(title=f"likeliest: {likeliest}", xlabel="probability", xlim=(0, 1.2 * p.max()))
    ends = p.cumsum()
    line.barh(scale, p, left=ends - p, color=BLUE)
    for name, at, colour, style in (("median", 0.5, INK, "-"), ("a draw", uniform, ORANGE, "--")):
        line.axvline(at, color=colour, ls=style, lw=2)
        title = f"{name}:\n{scale[int(np.searchsorted(ends, at))]}"
        line.text(at, 1.02, title, ha="center", size=11, transform=line.get_xaxis_transform())
    line.set(xlabel="the same probabilities, end to end", xlim=(0, 1), yticks=[])
    for ax in (bars, line):
        ax.invert_yaxis()
    plt.show()


def agreement(tables: Mapping[str, pd.DataFrame]) -> None:
    """Draw how often each two answers of two ordered items occur together, in each table."""
    figure, axes = panels(
        len(tables),
        height=2.9,
        sharey=True,
        alt="Counts of the pairs of answers to two questions. The likeliest class heaps them in "
        "two corners and the median along the diagonal. Draws spread them as the truth does.",
    )
    counts = [pd.crosstab(t.iloc[:, 0], t.iloc[:, 1], dropna=False) for t in tables.values()]
    darkest = max(count.max(axis=None) for count in counts)
    for ax, (name, table), count in zip(axes, tables.items(), counts, strict=True):
        number_grid(ax, count, count.index, count.columns, vmin=0, vmax=darkest)
        plt.setp(ax.texts, size=8)
        plt.setp(ax.get_xticklabels(), rotation=45, ha="right", rotation_mode="anchor")
        correlation = table.apply(lambda item: item.cat.codes).corr().iloc[0, 1]
        ax.set_title(f"{name}\ncorrelation {correlation:.2f}")
    axes[0].set_ylabel(counts[0].index.name)
    figure.supxlabel(counts[0].columns.name, size=10)
    plt.show()


def coverage(intervals: Mapping[str, Sequence[tuple[float, float]]], truth: float) -> None:
    """Draw the first few of each method's intervals, and say how many of all hold the truth."""
    ends = {name: np.transpose(pairs) for name, pairs in intervals.items()}
    holds = {name: (low < truth) & (truth < high) for name, (low, high) in ends.items()}
    verdicts = " ".join(f"{name}: {held.mean():.0%} hold it." for name, held in holds.items())
    _, axes = panels(
        len(intervals),
        height=3.2,
        sharey=True,
        alt=f"Confidence intervals from many surveys, as lines about the true share. {verdicts}",
    )
    surveys = np.arange(1, N_INTERVALS_SHOWN + 1)
    for ax, (name, held) in zip(axes, holds.items(), strict=True):
        shown = held[:N_INTERVALS_SHOWN]
        low, high = ends[name][:, :N_INTERVALS_SHOWN]
        ax.hlines(surveys, low, high, np.where(shown, BLUE, RED), lw=np.where(shown, 1.2, 2.4))
        ax.axvline(truth, color=INK, ls="--", lw=1)
        ax.set_title(f"{name}\n{held.mean():.0%} of {len(held):,} intervals hold the truth")
        ax.set(xlabel="share of cyclists", xlim=(truth - 0.25, truth + 0.25))
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes[0].set_ylabel(f"the first {N_INTERVALS_SHOWN} surveys")
    plt.show()
