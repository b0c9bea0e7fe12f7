"""What chapter 21 shows of a table. The drawings take any number of targets and classes."""

from math import ceil
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from figures.style import BLUE, GREY, panels
from slem.datasets._files import read_bytes
from slem.datasets._mat import is_mat
from slem.datasets._workbook import is_workbook
from slem.evaluation._plots import short_labels

MOST_BARS = 12  # in one panel
LINES_SHOWN, LETTERS_SHOWN = 8, 110


def first_lines(path: str) -> None:
    """Print the start of a file as UTF-8. A letter in another encoding shows as a question mark."""
    content = read_bytes(Path(path).expanduser())
    if is_mat(content) or is_workbook(content):
        print("This is not a text file. Look at it in the program that wrote it.")
        return
    for line in content.split(b"\n", LINES_SHOWN)[:LINES_SHOWN]:
        print(line.decode("utf-8-sig", "replace").rstrip()[:LETTERS_SHOWN])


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
    for ax, title, values in zip(axes.flat, short_labels(bars), bars.values(), strict=False):
        ax.bar_label(ax.barh(range(len(values)), values, color=BLUE), fmt=fmt, padding=2)
        ax.set_yticks(range(len(values)), short_labels(values.index), parse_math=False)
        ax.set_title(title, parse_math=False)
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
