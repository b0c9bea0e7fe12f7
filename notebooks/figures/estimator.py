"""Figures of chapter 09."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba

from figures.style import BLUE, GREY, GROUP_COLOURS, INK, number_grid, panels


def options(scores: Mapping[str, Sequence[float]]) -> None:
    """Plot each setting's scores over several seeds. The first setting is the reference."""
    figure, ax = panels(
        height=4.2,
        alt="Exact match of twelve settings, five seeds each. Most lie near the defaults. The "
        "published length, the linear kernel, a wide bandwidth and a small lam lie far below.",
    )
    runs = np.array(list(scores.values()))
    rows = np.arange(len(runs))
    ax.axvspan(
        runs[0].min(), runs[0].max(), color=GREY, alpha=0.2, lw=0, label="range of the defaults"
    )
    ax.plot(
        runs.ravel(), rows.repeat(runs.shape[1]), "o", color=BLUE, ms=4, alpha=0.6, label="one seed"
    )
    ax.plot(runs.mean(axis=1), rows, "|", color=INK, ms=12, mew=2, label="mean")
    ax.set_yticks(rows, list(scores), size=9)
    ax.set(ylim=(len(runs) - 0.4, -0.6), xlabel="exact match, mean of five folds")
    ax.set_title("Penguins: one change at a time")
    ax.grid(axis="y", alpha=0.25)
    figure.legend(loc="outside lower right", ncols=3)
    plt.show()


def regions(model: Any, X: pd.DataFrame, Y: pd.DataFrame, title: str) -> None:
    """Colour the plane of two bill measurements by the predicted species, darker for males."""
    figure, ax = panels(
        width=7,
        height=3.6,
        alt="The plane of bill length and depth, divided into regions by predicted species and "
        "sex, with the training penguins as points.",
    )
    xs, ys = (np.linspace(X[name].min() - 0.5, X[name].max() + 0.5, 140) for name in X)
    plane = pd.DataFrame(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2), columns=X.columns)
    predicted, picture = model.predict(plane), np.zeros((len(plane), 4))
    for species, colour in zip(sorted(set(Y["species"])), GROUP_COLOURS, strict=False):
        for sex, shade, fill in (("female", 0.15, "white"), ("male", 0.45, colour)):
            picture[(predicted == [species, sex]).all(axis=1)] = to_rgba(colour, shade)
            birds = X[([species, sex] == Y.to_numpy()).all(axis=1)].to_numpy()
            ax.plot(*birds.T, "o", ms=4, mec=colour, mfc=fill, label=f"{species}, {sex}")
    extent = xs[0], xs[-1], ys[0], ys[-1]
    ax.imshow(picture.reshape(len(ys), len(xs), 4), extent=extent, origin="lower", aspect="auto")
    ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)", title=title)
    figure.legend(loc="outside right center")
    plt.show()


def grid(results: pd.DataFrame) -> None:
    """Draw a grid search's mean scores by kernel and lam."""
    table = results.pivot(
        index="param_model__kernel", columns="param_model__lam", values="mean_test_score"
    )
    _, ax = panels(
        width=6,
        height=2.4,
        alt="A table of scores by kernel and lam. The two non-linear kernels score much the same "
        "over a wide range of lam.",
    )
    number_grid(ax, table, table.index, table.columns, "{:.2f}")
    ax.set(xlabel="lam", ylabel="kernel", title="Cross-validated exact match")
    plt.show()
