"""Figures of chapter 05."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from figures.style import GREY, GROUP_COLOURS, INK, panels
from slem._types import Codes, Matrix


def soft_thresholding(
    soft: Callable[[Matrix, float], Matrix], threshold: float, examples: Sequence[float]
) -> None:
    """Draw the one-variable problem for some w, and its minimiser as a function of w."""
    _, (left, right) = panels(2)
    grid = np.linspace(-1, 3, 401)
    for w, style in zip(examples, ("-", "--"), strict=True):
        values = (grid - w) ** 2 / 2 + threshold * np.abs(grid)
        (line,) = left.plot(grid, values, style, label=f"$w$ = {w}")
        left.plot(grid[values.argmin()], values.min(), "o", color=line.get_color())
        right.plot(w, soft(np.array(w), threshold), "o", color=line.get_color(), zorder=3)
    left.set(xlabel=r"$\delta$", ylabel=r"$\frac{1}{2}(\delta - w)^2 + \tau|\delta|$")
    left.set_title("The problem, with its minimum marked")
    left.legend()
    inputs = np.linspace(-3, 3, 601)
    right.plot(inputs, inputs, ":", color=GREY, label="no penalty")
    right.plot(inputs, soft(inputs, threshold), color=INK, label=r"soft$(w, \tau)$")
    right.set(xlabel="$w$", ylabel=r"best $\delta$", title="Its solution")
    right.legend()
    plt.show()


def lasso_race(plain: Sequence[float], momentum: Sequence[float]) -> None:
    """Plot the distance from the lasso's minimum, step by step."""
    _, ax = panels(width=7)
    ax.semilogy(plain, "--", label="plain steps")
    ax.semilogy(momentum, label="with momentum")
    ax.set(xlabel="steps", ylabel="value above the minimum", title="The first penguin's lasso")
    ax.legend()
    plt.show()


def convergence(history: Sequence[float], minimum: float, stop: int) -> None:
    """Plot the objective of each round, and its relative gap to the minimum."""
    _, (left, right) = panels(2)
    rounds = np.arange(1, len(history) + 1)
    left.plot(rounds, history, "o-", ms=4, label="alternation")
    left.axhline(minimum, color=INK, ls="--", lw=1, label="SciPy's minimum")
    left.set(ylabel="objective $J$", title="Every round goes down")
    right.semilogy(rounds, np.asarray(history) / minimum - 1, "o-", ms=4)
    right.axvline(stop, color=GREY, ls=":", label="default stop")
    right.set(ylabel="relative gap", title="The gap to the minimum")
    for ax in (left, right):
        ax.set_xlabel("round")
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.legend()
    plt.show()


def effective_loss(w: Matrix, losses: Mapping[float, Matrix]) -> None:
    """Plot the loss that is left on one error entry, between the two ridge losses."""
    _, ax = panels(width=7)
    ax.plot(w, 2 * w**2, ":", color=INK, label="$2w^2$")
    for gamma2, loss in sorted(losses.items(), reverse=True):
        ax.plot(w, loss, label=rf"$\gamma_2$ = {gamma2}")
    ax.plot(w, w**2, "--", color=INK, label="$w^2$")
    ax.set(xlabel="error $w$", ylabel="loss", title=r"The whole loss for $\gamma_1 = 1$")
    ax.legend(loc="upper center")
    plt.show()


def class_curves(ax: Axes, x: Matrix, u: Codes, scores: Matrix) -> None:
    """Plot each class's score along one feature, above a strip of the true classes."""
    for c, (colour, style) in enumerate(zip(GROUP_COLOURS, ("-", "--", "-."), strict=False)):
        ax.plot(x, scores[:, c], style, color=colour, label=f"class {c}")
        ax.plot(x[u == c], np.full(np.sum(u == c), -0.42), "|", color=colour, ms=8)
    ax.text(0.5, -0.33, "true classes", ha="center", size=9)
    ax.set(xlabel="feature $x$", ylabel="predicted entry of $v$", ylim=(-0.5, 1.45))
    ax.legend(loc="upper center", ncols=3, columnspacing=1)


def masking(x: Matrix, u: Codes, scores: Matrix) -> None:
    """Show a linear regression that never ranks the middle class first."""
    _, ax = panels(width=7)
    class_curves(ax, x, u, scores)
    ax.set_title("Straight lines mask the middle class")
    plt.show()
