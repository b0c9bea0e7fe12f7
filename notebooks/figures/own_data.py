"""Drawings for chapter 21. They take any number of targets and classes."""

from base64 import b64encode
from collections.abc import Sequence
from math import ceil
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from figures.style import BLUE, GREY, INK, RED, panels
from slem._protocol.plots import legible

MOST_BARS = 12  # in one panel
MOST_LINKED_BYTES = 5e6  # a link holds its whole file, and is saved with the notebook


def _bar_panels(bars: dict[str, pd.Series], xlabel: str, fmt: str, alt: str) -> None:
    """Draw one panel of labelled bars for each target, all to one scale."""
    tallest = max(map(len, bars.values()))
    columns = min(len(bars), 3)
    rows = ceil(len(bars) / columns)
    size = {"width": 5.5 if len(bars) == 1 else 8.0, "height": (1.1 + 0.25 * tallest) * rows}
    _, axes = panels(columns, rows, alt=alt, squeeze=False, **size)
    for spare in axes.flat[len(bars) :]:
        spare.remove()
    longest = max(values.max() for values in bars.values()) or 1
    titles, title_font = legible(bars)
    for ax, title, values in zip(axes.flat, titles, bars.values(), strict=False):
        ax.bar_label(ax.barh(range(len(values)), values, color=BLUE), fmt=fmt, padding=2)
        labels, font = legible(values.index)
        ax.set_yticks(range(len(values)), labels, **font)
        ax.set_title(title, **title_font)
        ax.set(xlabel=xlabel, xticks=[], xlim=(0, 1.4 * longest), ylim=(tallest - 0.4, -0.6))
    plt.show()


def class_counts(Y: pd.DataFrame) -> None:
    """Draw how many rows each class of each target has. The rarest of many are pooled."""
    bars = {name: column.value_counts() for name, column in Y.items()}
    for name, counts in bars.items():
        if len(counts) > MOST_BARS:
            rare = counts.iloc[MOST_BARS - 1 :]
            rest = pd.Series({f"({len(rare)} others)": rare.sum()})
            bars[name] = pd.concat([counts.iloc[: MOST_BARS - 1], rest])
    _bar_panels(bars, "rows", "{:.0f}", "Bars for the number of rows in each class of each target.")


def importances(falls: pd.DataFrame) -> None:
    """Draw each target's (column's) fall in accuracy for the features that matter most to any."""
    falls = falls.loc[falls.max(axis=1).nlargest(MOST_BARS).index].clip(lower=0)
    alt = "For each target, bars for the accuracy that is lost when each feature is shuffled."
    _bar_panels(dict(falls.items()), "fall in accuracy", "{:.2f}", alt)


def fold_scores(scores: pd.DataFrame, baseline: pd.Series) -> None:
    """Draw each fold's scores (one column a metric) beside those of a constant guess."""
    _, ax = panels(
        height=2.3,
        alt="For each metric, the five folds' scores beside the score of a constant guess.",
    )
    rows = np.arange(scores.shape[1])
    for fold, (_, values) in enumerate(scores.iterrows()):
        offset = 0.3 * (fold / max(len(scores) - 1, 1) - 0.5)  # so that equal scores all show
        label = None if fold else "the model, on one fold"
        ax.plot(values, rows + offset, "o", color=BLUE, alpha=0.8, label=label)
    ax.plot(baseline[scores.columns], rows, "s", color=GREY, label="always the commonest class")
    ax.set_yticks(rows, scores.columns)
    ax.set(xlabel="score", xlim=(-0.02, 1.02), ylim=(len(rows) - 0.5, -0.5))
    ax.figure.legend(loc="outside upper center", ncols=2)
    plt.show()


def threshold(confidence: pd.Series, right: pd.Series, cut: float) -> None:
    """Draw how sure the right and the wrong answers were, and which of them a threshold keeps."""
    figure, ax = panels(
        height=2.9,
        alt="A histogram of the probability that the model gave its answer, split into right and "
        "wrong answers, with a line at the threshold.",
    )
    heaps, labels = [confidence[right], confidence[~right]], ["wholly right", "with a mistake"]
    ax.hist(heaps, np.linspace(0, 1 + 1e-9, 21), stacked=True, color=[BLUE, RED], label=labels)
    ax.axvspan(0, cut, color=GREY, alpha=0.2, lw=0, zorder=0, label="held back")
    ax.axvline(cut, color=INK, ls="--")
    kept = confidence >= cut
    verdict = f", and {right[kept].mean():.0%} of those are right" if kept.any() else ""
    ax.set_title(f"The model answers {kept.mean():.0%} of the rows{verdict}")
    ax.set(xlabel="probability of the model's answer", ylabel="held-out rows", xlim=(0, 1))
    figure.legend(loc="outside lower center", ncols=3)
    plt.show()


def download_links(paths: Sequence[Path]) -> None:
    """Show links that hold the files themselves, and so work wherever JupyterLab was started."""
    links = [
        f'<a download="{path.name}" href="data:text/csv;base64,'
        f'{b64encode(path.read_bytes()).decode()}">Download {path.name}</a>'
        if path.stat().st_size <= MOST_LINKED_BYTES
        else f"{path.name} is too large for a link. It is in {path.resolve().parent}"
        for path in paths
    ]
    display({"text/html": "<br>".join(links), "text/plain": "<Links to the files>"}, raw=True)
