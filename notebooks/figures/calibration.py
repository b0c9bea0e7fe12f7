"""Figures of chapter 15."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from figures.style import BLUE, GREY, INK, ORANGE, RED, SKY, panels
from slem._core.types import Codes, Matrix

BIN_EDGES = [0.5, 0.6, 0.7, 0.8, 0.9, 0.97]
FEWEST_IN_A_BIN = 30


def turns(splits: Sequence[tuple[Codes, Codes]]) -> None:
    """Draw a line of boxes for each fold's model, one box a training row."""
    alt = """A grid with a column for each of twenty training rows and a line for each of five
    copies of a model. Each copy predicts four rows and learns from the rest. Every row is predicted
    exactly once."""
    figure, ax = panels(alt=alt, width=7, height=2.4)
    rows = np.arange(sum(map(len, splits[0])))
    grid = [np.isin(rows, validation) for _, validation in splits]
    ax.pcolormesh(grid, cmap=ListedColormap([SKY, ORANGE]), edgecolors="white", lw=1.5)
    ax.set_yticks(np.arange(len(grid)) + 0.5, [f"copy {at + 1}" for at in range(len(grid))])
    ax.set_xticks(rows + 0.5, rows)
    ax.set_xlabel("training row")
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    roles = [Patch(color=SKY, label="learns from it"), Patch(color=ORANGE, label="predicts it")]
    figure.legend(handles=roles, loc="outside upper center", ncols=2)
    plt.show()


def reliability(y: Codes, claims: Mapping[str, Matrix]) -> None:
    """Plot how often the likeliest class is right against its probability, a panel a model."""
    alt = f"""Reliability diagrams for {", ".join(claims)}: the share of right answers against the
    probability claimed. Low temperatures lie below the diagonal, and high ones above it."""
    width = 0.5 + 2.5 * len(claims)
    _, axes = panels(len(claims), alt=alt, width=width, height=3, sharey=True, squeeze=False)
    for ax, (title, P) in zip(axes[0], claims.items(), strict=True):
        claimed, right = P.max(axis=1), P.argmax(axis=1) == y
        bins = np.digitize(claimed, BIN_EDGES)
        full = np.flatnonzero(np.bincount(bins) >= FEWEST_IN_A_BIN)
        means = [[part[bins == number].mean() for number in full] for part in (claimed, right)]
        ax.axline((0.5, 0.5), slope=1, color=GREY, lw=1)
        ax.plot(*means, "o-", color=BLUE, ms=4)
        ax.text(0.33, 0.96, "underconfident", color=GREY)
        ax.text(1, 0.33, "overconfident", color=GREY, ha="right")
        ax.set(title=title, xlabel="claimed probability", aspect="equal")
        ax.set(xlim=(0.3, 1.03), ylim=(0.3, 1.03), xticks=[0.4, 0.6, 0.8, 1])
    axes[0, 0].set(ylabel="share that is right", yticks=[0.4, 0.6, 0.8, 1])
    plt.show()


def loss_curves(temperatures: Matrix, curves: Mapping[str, Sequence[float]]) -> None:
    """Plot the log loss against the temperature, and ring each curve's minimum."""
    alt = """Log loss against temperature. On the training rows it falls all the way to the lowest
    temperature. Out of fold and on the test rows it is least a little below 2."""
    _, ax = panels(alt=alt, width=6.5)
    styles = [(RED, ":"), (BLUE, "-"), (INK, "--")]
    for (name, losses), (colour, line) in zip(curves.items(), styles, strict=True):
        ax.semilogx(temperatures, losses, line, color=colour, label=name)
        ax.plot(temperatures[np.argmin(losses)], min(losses), "o", color=colour, fillstyle="none")
    ticks = [0.2, 0.5, 1, 2, 5, 10]
    ax.set_xticks(ticks, map(str, ticks))
    ax.set(xlabel="temperature T", ylabel="log loss", ylim=(-0.06, 1.5))
    ax.legend(loc="upper right")
    plt.show()


def agreement(estimator: Matrix, others: Mapping[str, Matrix]) -> None:
    """Plot the estimator's probabilities against those of other models, a panel a model."""
    first, second = others
    alt = f"""Two scatter plots of SLEMClassifierCV's probabilities, against '{first}' and against
    '{second}'. The dots lie nearer the diagonal in the second."""
    _, axes = panels(2, alt=alt, width=6.5, height=3.3, sharey=True)
    for ax, (name, P) in zip(axes, others.items(), strict=True):
        ax.scatter(P, estimator, s=3, color=BLUE, alpha=0.3, linewidths=0)
        ax.axline((0, 0), slope=1, color=INK, lw=0.8)
        ax.set(xlabel=name, xlim=(0, 1), ylim=(0, 1), aspect="equal")
    axes[0].set_ylabel("probability from SLEMClassifierCV")
    plt.show()
