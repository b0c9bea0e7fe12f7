"""Figures of chapter 12."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from figures.style import BLUE, GREEN, GREY, INK, MARKERS, ORANGE, RED, panels
from slem._types import Codes, Matrix


def chessboard(X: Matrix, Y: Codes) -> None:
    """Draw the synthetic table's targets over the features that decide them."""
    _, axes = panels(3, height=2.8)
    for ax, (a, b), target in zip(axes, [(0, 1), (2, 3), (4, 5)], [0, 1, 1], strict=True):
        for number, colour in enumerate([BLUE, ORANGE, GREEN]):
            rows = Y[:, target] == number
            ax.scatter(X[rows, a], X[rows, b], s=5, color=colour, linewidths=0)
        ax.set(xlabel=f"feature {a}", ylabel=f"feature {b}", title=f"colour: target {target}")
        ax.xaxis.set_major_locator(MaxNLocator(2))
    plt.show()


def error_curves(alphas: Matrix, curves: Mapping[str, Mapping[str, Matrix]]) -> None:
    """Plot squared errors against the ridge weight, a panel a case, and ring each minimum."""
    _, axes = panels(len(curves), sharey=True)
    styles = [(BLUE, "-"), (INK, "--"), (RED, ":")]
    for ax, (title, errors) in zip(axes, curves.items(), strict=True):
        for (name, error), (colour, line) in zip(errors.items(), styles, strict=False):
            ax.semilogx(alphas, error, line, color=colour, label=name)
            ax.plot(alphas[np.argmin(error)], np.min(error), "o", color=colour, fillstyle="none")
        ax.set(title=title, xlabel="ridge weight α")
    axes[0].set_ylabel("squared error a row")
    axes[-1].legend(loc="lower right")
    plt.show()


def blend_curves(
    weights: Matrix, errors: Mapping[str, Matrix], chosen: Mapping[str, float]
) -> None:
    """Plot the test error of every blend, and mark the one chosen without the test rows."""
    _, axes = panels(len(errors), height=2.8)
    for ax, (name, error) in zip(axes, errors.items(), strict=True):
        ax.plot(weights, error, "--", color=INK, label="test rows")
        ax.axvline(chosen[name], color=BLUE, label="chosen by equation 12.6")
        ax.set(title=name, xlabel="the kernel's share $w$", ylabel="squared error a row")
        ax.set_xticks([0, 0.5, 1], ["0\ntrees", "0.5", "1\nkernel"])
    axes[0].legend(loc="upper center")
    plt.show()


def reliability(truth: Matrix, claims: Mapping[str, Matrix]) -> None:
    """Plot how often a class is true against the probability claimed for it, a panel a model."""
    _, axes = panels(len(claims), height=3.1, sharey=True)
    edges = [0, 0.05, 0.15, 0.3, 0.45, 0.6, 0.75, 0.85, 0.95, 1]
    for ax, (name, claim) in zip(axes, claims.items(), strict=True):
        cases = pd.DataFrame({"claim": claim.ravel(), "true": truth.ravel()})
        bins = cases.groupby(np.digitize(cases["claim"], edges[:-1]) + (cases["claim"] > 1))
        means = bins.mean()[bins.size() >= 30]
        impossible = means[~means["claim"].between(0, 1)]
        ax.plot([0, 1], [0, 1], color=GREY, lw=1)
        ax.plot(means["claim"], means["true"], "o-", color=BLUE, ms=4)
        ax.plot(impossible["claim"], impossible["true"], "X", color=RED, ms=8)
        ax.set(title=name, xlabel="claimed probability", xlim=(-0.1, 1.12), aspect="equal")
    axes[0].set_ylabel("share that came true")
    plt.show()


def ladder(scores: pd.DataFrame, forest: pd.Series) -> None:
    """Draw each step (a row) as an arrow from the score before it, a panel a column."""
    _, axes = panels(scores.shape[1], width=9.5, height=4.8, sharey=True)
    for ax, (column, values) in zip(axes, scores.items(), strict=True):
        ax.axvline(forest[column], color=GREY, ls="--", lw=1, label="random forest")
        ax.plot(values.iloc[0], 0, "o", color=INK, ms=5)
        for step in range(1, len(values)):
            before, after = values.iloc[step - 1], values.iloc[step]
            gain = round(after - before, 3)
            colour, head = (BLUE, ">") if gain > 0 else (RED, "<") if gain < 0 else (GREY, "o")
            ax.plot([before, before], [step - 1, step], color=GREY, lw=0.5)
            ax.plot([before, after], [step, step], color=colour, lw=2)
            ax.plot(after, step, head, color=colour, ms=5)
            place = {"transform": ax.get_yaxis_transform(), "va": "center", "fontsize": 8}
            ax.text(1.03, step, f"{gain:+.3f}" if gain else "0", color=colour, **place)
        ax.set(title=column[0], xlabel=column[1])
        ax.xaxis.set_major_locator(MaxNLocator(3))
        ax.margins(x=0.1)
    axes[0].set_yticks(range(len(scores)), scores.index)
    axes[0].invert_yaxis()
    axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower right")
    plt.show()


def against_forest(gaps: Mapping[str, pd.DataFrame]) -> None:
    """Plot each model's score (a column) less the forest's on each data set, a panel a metric."""
    _, axes = panels(len(gaps), height=4.2, sharey=True)
    for ax, (metric, table) in zip(axes, gaps.items(), strict=True):
        ax.axvline(0, color=GREY, ls="--", lw=1)
        for number, (model, gap) in enumerate(table.items()):
            rows = np.arange(len(table)) + 0.3 * (number - 0.5)
            ax.plot(gap, rows, MARKERS[number], color=(BLUE, ORANGE)[number], ms=5, label=model)
        ax.set_yticks(range(len(table)), table.index)
        ax.set_yticks(np.arange(len(table) - 1) + 0.5, minor=True)
        ax.tick_params(axis="y", which="both", length=0)
        ax.grid(axis="y", which="minor", color="#E6E6E6")
        ax.set_xlabel(f"{metric} less the forest's")
        ax.xaxis.set_major_locator(MaxNLocator(5))
    axes[0].invert_yaxis()
    handles = axes[0].get_legend_handles_labels()
    axes[0].figure.legend(*handles, loc="outside upper center", ncols=2)
    plt.show()
