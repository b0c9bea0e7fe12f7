"""Figures of chapters 12 to 14."""

from collections.abc import Mapping, Sequence
from itertools import product
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from scipy import stats

from figures.style import BLUE, GREY, GROUP_COLOURS, INK, MARKERS, ORANGE, RED, panels
from slem._core.types import Matrix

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
    alt = (
        "Left, two models' scores over ten folds, which rise and fall together. Right, their "
        "differences as bars, and the mean difference as a line."
    )
    _, (left, right) = panels(2, height=2.9, alt=alt)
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


def lucky_t(t: Matrix, observed: float, freedom: int) -> None:
    """Draw the t statistics that luck gives, with those beyond `observed` in colour."""
    alt = (
        "A bell-shaped histogram of t statistics around zero, which Student's curve follows. "
        f"Its two thin tails, beyond {observed:g} on either side, are coloured."
    )
    _, ax = panels(height=2.6, alt=alt)
    width = observed / 12  # so that a bin ends exactly there
    edges = width * np.arange(-30, 31)
    middles, shares = edges[:-1] + width / 2, np.histogram(t, edges)[0] / len(t)
    far = np.abs(middles) > observed
    ax.bar(middles[~far], shares[~far], width, color="#CCCCCC", label="nearer to zero than ours")
    ax.bar(middles[far], shares[far], width, color=BLUE, label="at least as far")
    fine = np.linspace(edges[0], edges[-1], 300)
    ax.plot(fine, width * stats.t.pdf(fine, freedom), color=INK, lw=1, label="Student's curve")
    arrow = {"arrowstyle": "->", "color": BLUE}
    ax.annotate(f"ours, {observed:g}", (observed, 0.008), (4, 0.035), color=BLUE, arrowprops=arrow)
    ax.set(xlabel="t statistic, when neither model is better", ylabel="share of the studies")
    ax.legend(loc="upper left")
    plt.show()


def sign_patterns(n: int, observed: int) -> None:
    """Stack every pattern of n signs over its W, and colour those as extreme as `observed`."""
    alt = (
        "Every pattern of signs, stacked over its sum of negative ranks. The stacks are "
        "highest in the middle, and the patterns at both ends are marked as extreme."
    )
    _, ax = panels(height=2.1, alt=alt)
    top, stacked = n * (n + 1) // 2, np.zeros(n * n, dtype=int)
    for signs in product("+−", repeat=n):
        W = sum(rank for rank, sign in enumerate(signs, 1) if sign == "−")
        extreme = min(W, top - W) <= observed
        stacked[W] += 1
        ax.bar(W, 0.9, 0.94, bottom=stacked[W] - 0.45, color=BLUE if extreme else "#DDDDDD")
        colour = "white" if extreme else INK
        style = {"ha": "center", "va": "center", "size": 8.5, "family": "monospace"}
        ax.text(W, stacked[W], "".join(signs), color=colour, **style)
    ax.set(xlabel="$W_-$", xticks=range(top + 1), xlim=(-0.6, top + 0.6), ylabel="patterns")
    ax.set(yticks=range(1, stacked.max() + 1), title=f"Every pattern of signs for ranks 1 to {n}")
    plt.show()


def leads(tests: pd.DataFrame, order: Sequence[str], model: str = "SLEM") -> None:
    """Draw the output of `t_tests`: one column a rival, one row a metric, one bar a data set."""
    rivals = tests["rival"].unique()
    against = ", ".join(rivals)
    tests = tests[tests["outcome"].isin(OUTCOMES)]
    alt = (
        f"Bars of the lead of {model} over {against} on each data set, in Hamming score and "
        "exact match, coloured as a win, tie or loss."
    )
    figure, axes = panels(len(rivals), len(TITLES), height=5.4, sharex="row", sharey=True, alt=alt)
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
    alt = (
        "For each of the paper's sets, the Hamming scores of BR and SLEM without and with the "
        "kernel. With the kernel, BR is ahead of SLEM on every set."
    )
    figure, ax = panels(height=3.6, alt=alt)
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


def shuffled_and_blocks(shuffled: pd.Series, blocks: pd.Series) -> None:
    """Draw each model's score under both kinds of fold, given means by model and data set."""
    names = blocks.index.unique("dataset")
    models = [name for name in ("Forest", "SLEM", "BR", "Majority") if name in blocks]
    changes = (f"{m} on {d}: {shuffled[m, d]:.2f}, {blocks[m, d]:.2f}" for m, d in blocks.index)
    alt = f"Hamming scores with shuffled folds, and with blocks. {'. '.join(changes)}."
    figure, axes = panels(len(names), height=3, sharey=True, squeeze=False, alt=alt)
    for ax, name in zip(axes[0], names, strict=True):
        for scores, shift, colour, label in [
            (shuffled, -0.2, "#BBBBBB", "shuffled folds, as in the paper"),
            (blocks, 0.2, BLUE, "blocks of consecutive rows"),
        ]:
            places, heights = np.arange(len(models)) + shift, [scores[m, name] for m in models]
            bars = ax.bar(places, heights, 0.38, color=colour, label=label)
            ax.bar_label(bars, fmt="{:.2f}", size=9)
        ax.set(title=name, ylim=(0, 1.08))
        ax.set_xticks(range(len(models)), models)
    axes[0, 0].set_ylabel("Hamming score")
    figure.legend(handles=axes[0, 0].containers, loc="outside upper center", ncols=2)
    plt.show()


def ladder(means: pd.DataFrame) -> None:
    """Draw each data set's gain over the first model, given means by model and data set."""
    steps = means.index.unique("model")
    alt = (
        "The gain over the published method after each of four changes, with a line for each data "
        "set. The lines rise at the second change, the decoder, and are flat at the third."
    )
    figure, axes = panels(len(TITLES), height=3.5, alt=alt)
    for ax, (metric, title) in zip(axes, TITLES.items(), strict=True):
        scores = means[metric].unstack().loc[steps]
        gains = (scores - scores.iloc[0]).to_numpy()
        lines = ax.plot(gains, color=GREY, lw=0.8, alpha=0.7)
        lines += ax.plot(gains.mean(axis=1), "o-", color=BLUE, lw=2.5)
        ax.axhline(0, color=INK, lw=0.6)
        ax.set_xticks(range(len(steps)), [fill(step, 9) for step in steps], size=9)
        ax.set_ylabel(f"gain in {title}")
    figure.legend(lines[-2:], ["one data set", "their mean"], loc="outside upper center", ncols=2)
    plt.show()


def false_alarms(p_values: Mapping[str, Matrix]) -> None:
    """Draw how often each test finds a difference that is not there, against its level."""
    alt = (
        "The share of false winners against the significance level. The paper's test runs "
        "well above the diagonal that it promises, and the corrected test a little below."
    )
    _, ax = panels(width=5.6, height=3.2, alt=alt)
    levels = np.linspace(0, 0.2, 81)
    for (name, p), style in zip(p_values.items(), ("-", "-."), strict=True):
        ax.plot(levels, (p < levels[:, None]).mean(axis=1), style, label=name)
    ax.plot(levels, levels, "--", color=GREY, label="what a test promises")
    ax.axvline(0.05, color=GREY, lw=0.6, ls=":")
    ax.set(xlabel="significance level", ylabel="share of false winners", xticks=levels[::20])
    ax.legend()
    plt.show()


def folds(cuts: Sequence[tuple[Any, Any]]) -> None:
    """Draw which rows each fold trains and tests on."""
    alt = (
        "A grid of folds by rows. Each fold tests on a few scattered rows and trains on the "
        "rest, and each row is tested exactly once."
    )
    figure, ax = panels(height=2.2, alt=alt)
    for number, (train, test) in enumerate(cuts):
        ax.barh(number, 0.9, 0.85, left=np.subtract(train, 0.45), color="#DDDDDD", label="training")
        ax.barh(number, 0.9, 0.85, left=np.subtract(test, 0.45), color=BLUE, label="test")
    ax.set(xlabel="row", ylabel="fold", yticks=range(len(cuts)))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.margins(x=0.01)
    ax.invert_yaxis()
    figure.legend(handles=ax.containers[:2], loc="outside upper center", ncols=2)
    plt.show()


def days(reading: Matrix, tests: Mapping[str, Any]) -> None:
    """Draw a series once for each way to hold rows out, with one fold's test rows in colour."""
    alt = (
        "A slowly drifting reading over 600 days, drawn twice. With shuffled days, the test rows "
        "are scattered among the training rows. With blocks, they are one unbroken stretch."
    )
    figure, axes = panels(1, len(tests), height=3.6, sharex=True, alt=alt)
    for ax, (title, test) in zip(axes, tests.items(), strict=True):
        ax.plot(reading, ".", color="#BBBBBB", ms=4, label="training")
        ax.plot(test, reading[test], "o", color=BLUE, ms=3.5, label="test")
        ax.set(title=title, ylabel="first reading")
    axes[-1].set_xlabel("day")
    figure.legend(handles=list(axes[0].lines), loc="outside upper right", ncols=2)
    plt.show()


def repeats(differences: Matrix, intervals: Mapping[str, tuple[float, float]]) -> None:
    """Draw the folds' differences, and under them each test's half-width and p-value."""
    alt = (
        f"The differences in {len(differences)} folds, and two intervals around their mean. "
        + " ".join(f"For {name}, p is {p:.2g}." for name, (_, p) in intervals.items())
    )
    _, ax = panels(height=2.6, alt=alt)
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, (len(differences), 2))
    ax.plot(differences + jitter[:, 1] / 200, jitter[:, 0], "o", color=GREY, alpha=0.5, ms=4)
    for row, (half_width, p) in enumerate(intervals.values(), 1):
        colour = OUTCOMES["win"] if p < 0.05 else INK
        ax.errorbar(differences.mean(), row, xerr=half_width, fmt="o", color=colour, capsize=4)
        ax.text(0.125, row, f"p = {p:.2g}", ha="right", va="center", color=colour)
    ax.axvline(0, color=INK, lw=0.6)
    ax.set_yticks(range(len(intervals) + 1), [f"{len(differences)} folds", *intervals])
    ax.set(xlabel="difference in sub-exact match", xlim=(-0.1, 0.13))
    ax.set_ylim(len(intervals) + 0.5, -0.6)
    plt.show()


def rank_totals(ranks: Mapping[str, pd.DataFrame]) -> None:
    """For each table of ranks, data sets by models, draw running totals of the centred ranks."""
    alt = (
        "Each model's running total of its rank less the middle rank, over the data sets. With "
        "random ranks the totals stay near zero. With the real ranks they fan out."
    )
    figure, axes = panels(len(ranks), height=3.3, sharey=True, alt=alt)
    for ax, (title, table) in zip(axes, ranks.items(), strict=True):
        centred = table.to_numpy() - (table.shape[1] + 1) / 2
        totals = np.pad(centred.cumsum(axis=0), [(1, 0), (0, 0)])
        colours = (*GROUP_COLOURS, GREY)
        for name, total, colour, marker in zip(table, totals.T, colours, MARKERS, strict=True):
            ax.plot(total, marker=marker, ms=4, color=colour, label=name)
        ax.axhline(0, color=INK, lw=0.6)
        ax.set(title=title, xlabel="data sets so far", xticks=range(len(totals)))
    axes[0].set_ylabel("total of (rank − middle rank)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=6)
    plt.show()


def holm_steps(p_values: Matrix, alpha: float) -> None:
    """Draw sorted p-values against the level, and against Holm's rising threshold."""
    p = np.sort(p_values)
    places = np.arange(1, len(p) + 1)
    bar = alpha / places[::-1]
    passed = np.logical_and.accumulate(p < bar)
    alt = (
        f"{len(p)} p-values in rising order. {(p < alpha).sum()} lie below the level {alpha:g}, "
        f"and {passed.sum()} pass Holm's staircase."
    )
    figure, ax = panels(height=3, alt=alt)
    ax.axhline(alpha, color=GREY, ls="--", label=f"the level, {alpha:g}")
    ax.step(places, bar, where="mid", color=ORANGE, label="Holm's threshold")
    ax.plot(places[passed], p[passed], "o", color=BLUE, label="passes")
    ax.plot(places[~passed], p[~passed], "o", color=GREY, mfc="white", label="does not")
    ax.set(xlabel="pairs, from the smallest p-value", ylabel="p-value", yscale="log", xticks=places)
    figure.legend(loc="outside upper center", ncols=4)
    plt.show()


def diagram_axes(places: pd.Series) -> Any:
    """Start the figure of a critical-difference diagram."""
    alt = f"Models by mean rank, with bars on ties: {', '.join(places.sort_values().index)}."
    return panels(height=2.4, alt=alt)[1]


def show_ranks(ax: Axes, mean_ranks: pd.Series) -> None:
    """Write each model's mean rank over its place in a critical-difference diagram."""
    ax.set_xticks(range(1, len(mean_ranks) + 1), mean_ranks.sort_values().map("{:.2f}".format))


def diagram_style(names: Sequence[str]) -> dict[str, Any]:
    """Return the options that give a critical-difference diagram plain labels and dotted bars."""
    return {
        "color_palette": dict.fromkeys(names, INK),
        "crossbar_props": {"color": BLUE, "linewidth": 3, "marker": "o", "markersize": 8},
        "elbow_props": {"lw": 0.8},
        "label_fmt_left": "{label} ",
        "label_fmt_right": " {label}",
    }
