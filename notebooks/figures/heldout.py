"""Figures of chapter 15."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from figures.style import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY, panels
from slem._core.types import Codes, Matrix

ROLES = {"learns from it": SKY, "is judged on it": ORANGE, "never sees it": "#EEEEEE"}


def who_sees_what(folds: Sequence[Any], subjects: Codes) -> None:
    """Draw a line of boxes, one a row of the table, for each step of a fit."""
    alt = """A grid with a column for each row of a table. Each of five fold models learns from most
    columns and is judged on the rest, always whole subjects. The choices use the judged cells, the
    final model learns from all training rows, and nothing sees the test rows."""
    figure, ax = panels(alt=alt, height=3.3)
    m = len(subjects)
    grid = np.full((len(folds) + 2, m + 4), 2)
    for line, (train, judges) in zip(grid, folds, strict=False):
        line[train], line[judges] = 0, 1
    grid[-2, :m], grid[-1, :m] = 1, 0
    ax.pcolormesh(grid, cmap=ListedColormap(list(ROLES.values())), edgecolors="white", lw=1.5)
    steps = [f"model of fold {number + 1}" for number in range(len(folds))]
    ax.set_yticks(np.arange(len(grid)) + 0.5, [*steps, "every choice", "the final model"])
    ax.set_xticks([*np.arange(m) + 0.5, m + 2], [*(chr(65 + s) for s in subjects), "test rows"])
    ax.set_xlabel("one column for each row of the table, marked with its subject")
    ax.axhline(len(folds), color=INK, lw=1)
    ax.axvline(m, color=INK, lw=1)
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    handles = [Patch(color=colour, label=role) for role, colour in ROLES.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=3)
    plt.show()


def error_curves(alphas: Matrix, curves: Mapping[str, Mapping[str, Any]]) -> None:
    """Plot squared errors against the ridge weight, a panel a case, and ring each minimum."""
    alt = """Squared error against the ridge weight. The error on new rows is lowest at a middling
    weight. An honest held-out error follows it; a dishonest one falls to zero at small weights."""
    _, axes = panels(len(curves), alt=alt, sharey=True, squeeze=False, height=3.3)
    styles = [(INK, "--"), (BLUE, "-"), (RED, ":")]
    for ax, (title, errors) in zip(axes[0], curves.items(), strict=True):
        for (name, error), (colour, line) in zip(errors.items(), styles, strict=True):
            ax.semilogx(alphas, error, line, color=colour, label=name)
            ax.plot(alphas[np.argmin(error)], np.min(error), "o", color=colour, fillstyle="none")
        ax.set(title=title, xlabel="ridge weight α")
        ax.legend(loc="lower right")
    axes[0, 0].set_ylabel("squared error a row")
    plt.show()


def calibration_map(scores: Matrix, curves: Mapping[str, Matrix]) -> None:
    """Plot the probability that each map gives to a score, beside plain clipping."""
    alt = """Probability against score, for one of two classes. Clipping is a diagonal with flat
    ends at 0 and 1. The calibration maps are smooth S-shaped curves that never reach either."""
    _, ax = panels(alt=alt, width=6.5)
    ax.plot(scores, scores.clip(0, 1), color=GREY, lw=1, label="cut off at 0 and 1")
    styles = zip((BLUE, ORANGE, GREEN), ("-", "--", "-."), strict=True)
    for (name, curve), (colour, line) in zip(curves.items(), styles, strict=False):
        ax.plot(scores, curve, line, color=colour, label=name)
    ax.set(xlabel="the class's score", ylabel="its probability", ylim=(-0.04, 1.04))
    ax.legend(loc="upper left")
    plt.show()


def reliability(truth: Matrix, claims: Mapping[str, Matrix]) -> None:
    """Plot how often a class is true against the probability claimed for it, a panel a model."""
    alt = """The share of claims that came true, against the probability claimed. Raw scores bend
    away from the diagonal and run beyond 0 and 1. Calibrated ones lie along it."""
    _, axes = panels(len(claims), alt=alt, width=6.5, height=3.1, sharey=True)
    edges = [0, 0.05, 0.15, 0.3, 0.45, 0.6, 0.75, 0.85, 0.95, 1]
    for ax, (name, claim) in zip(axes, claims.items(), strict=True):
        bins = np.digitize(claim, edges)
        full = [number for number in np.unique(bins) if np.sum(bins == number) >= 30]
        x, y = (np.array([part[bins == n].mean() for n in full]) for part in (claim, truth))
        ax.plot([0, 1], [0, 1], color=GREY, lw=1)
        ax.plot(x, y, "o-", color=BLUE, ms=4)
        ax.plot(x[(x < 0) | (x > 1)], y[(x < 0) | (x > 1)], "X", color=RED, ms=8)
        ax.set(title=name, xlabel="claimed probability", xlim=(-0.1, 1.12), aspect="equal")
    axes[0].set_ylabel("share that came true")
    plt.show()
