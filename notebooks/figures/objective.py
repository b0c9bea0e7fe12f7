"""Figures of chapter 05."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from figures.style import BLUE, GREY, GROUP_COLOURS, INK, panels
from slem._core.types import Codes, Matrix


def curve_fit(
    predict: Callable[[Matrix], Matrix],
    weights: Matrix,
    training: tuple[Matrix, Matrix],
    new: tuple[Matrix, Matrix],
) -> None:
    """Draw a fitted curve among training points and new ones, and the sizes of its weights."""
    _, (left, right) = panels(
        2,
        height=3,
        width_ratios=[2, 1],
        alt="A polynomial fitted to eight points, among new points, with a bar for each weight."
        " Without a penalty the weights are huge and the curve swings wildly; a penalty "
        "calms both.",
    )
    left.plot(*new, ".", color=GREY, ms=3, alpha=0.5, label="new points")
    left.plot(new[0], predict(new[0]), lw=2, label="fit")
    left.plot(*training, "o", color=INK, label="training points")
    seen, unseen = (np.mean((predict(x) - t) ** 2) for x, t in (training, new))
    left.set(xlabel="$x$", ylabel="$t$", xticks=[-1, 0, 1], ylim=(-2.5, 2.5))
    left.set_title(f"Mean squared error: training {seen:.2f}, new {unseen:.2f}")
    left.legend(loc="upper left")
    right.bar(np.arange(len(weights)) + 1, weights, color=BLUE)
    right.axhline(0, color=INK, lw=0.6)
    right.set_yscale("symlog", linthresh=1)
    right.set_yticks([-100, -10, -1, 0, 1, 10, 100], ["−100", "−10", "−1", "0", "1", "10", "100"])
    right.set(
        xlabel="power of $x$", ylabel="weight (log scale)", xticks=np.arange(len(weights)) + 1
    )
    right.set_title(f"Largest weight: {np.abs(weights).max():.2g}")
    plt.show()


def alternations(
    functions: Mapping[str, Callable[[Matrix, Matrix], Matrix]], starts: Sequence[float]
) -> None:
    """Draw each function's contours, and the path that minimises one unknown at a time."""
    figure, axes = panels(
        len(functions),
        height=3.7,
        sharey=True,
        alt="Two contour maps, each with two staircase paths from opposite corners. On the first "
        "map both paths reach one lowest point. On the second they stop in two different dips.",
    )
    grid = np.linspace(-0.7, 2.4, 621)
    for ax, (title, function) in zip(axes, functions.items(), strict=True):
        heights = function(*np.meshgrid(grid, grid))
        levels = heights.min() + np.linspace(0.15, 3, 13) ** 2
        ax.contour(grid, grid, heights, levels, colors=GREY, linewidths=0.6, linestyles="solid")
        for start, colour in zip(starts, GROUP_COLOURS, strict=False):
            row = column = np.searchsorted(grid, start)
            path = [(column, row)]
            for _ in range(30):
                column = heights[row].argmin()
                path.append((column, row))
                row = heights[:, column].argmin()
                path.append((column, row))
            points = grid[np.array(path)]
            ax.plot(*points.T, color=colour, lw=2)
            (first,) = ax.plot(*points[0], "o", color=INK, mfc="white")
            (last,) = ax.plot(*points[-1], "*", color=INK, ms=11, zorder=3)
        ax.set(title=title, xlabel="$W$", aspect="equal")
    axes[0].set_ylabel(r"$\hat v$")
    figure.legend([first, last], ["start", "end"], loc="outside right center")
    plt.show()


def upper_bound(grid: Matrix, cost: Matrix, bound: Matrix, guess: float) -> None:
    """Draw a cost, a bound that touches it at `guess`, and the step to the bound's minimum."""
    _, ax = panels(
        width=7,
        height=3,
        alt="A cost curve, and a steeper curve above it that touches it at the current guess. "
        "Below the steeper curve's lowest point lies the next guess, at a lower cost.",
    )
    best = bound.argmin()
    ax.plot(grid, cost, color=INK, label="cost")
    ax.plot(grid, bound, "--", color=BLUE, label="bound")
    ax.plot(guess, np.interp(guess, grid, cost), "o", color=INK, ms=8, label="guess: they touch")
    ax.vlines(grid[best], cost[best], bound[best], color=GREY)
    ax.plot(grid[best], bound[best], "v", color=BLUE, label="lowest point of the bound")
    ax.plot(grid[best], cost[best], "o", color=INK, mfc="white", label="next guess")
    ax.set(xlabel=r"$\Delta$", ylabel="value", xlim=(-0.5, 2.6), ylim=(0.2, 1.5))
    ax.set_title(f"From {guess:.2f} to {grid[best]:.2f}")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def soft_thresholding(
    soft: Callable[[Matrix, float], Matrix], threshold: float, examples: Sequence[float]
) -> None:
    """Draw the one-variable problem for some examples, and its minimiser for every input."""
    _, (left, right) = panels(
        2,
        alt="Two curves with a corner at zero: one has its minimum in the corner, one beside "
        "it. Next to them, the soft threshold: flat around zero, then rising with slope "
        "one.",
    )
    grid = np.linspace(-1, 3, 401)
    for w, style in zip(examples, ("-", "--"), strict=True):
        values = (grid - w) ** 2 / 2 + threshold * np.abs(grid)
        (line,) = left.plot(grid, values, style, label=rf"$\tilde\Delta$ = {w}")
        left.plot(grid[values.argmin()], values.min(), "o", color=line.get_color())
        right.plot(w, soft(np.array(w), threshold), "o", color=line.get_color(), zorder=3)
    left.set(xlabel=r"$\Delta$", ylabel=r"$\frac{1}{2}(\Delta - \tilde\Delta)^2 + \nu|\Delta|$")
    left.set_title("The problem, with its minimum marked")
    left.legend()
    inputs = np.linspace(-3, 3, 601)
    right.plot(inputs, inputs, ":", color=GREY, label="no penalty")
    right.plot(inputs, soft(inputs, threshold), color=INK, label=r"soft$(\tilde\Delta, \nu)$")
    right.set(xlabel=r"$\tilde\Delta$", ylabel=r"best $\Delta$", title="Its solution")
    right.legend()
    plt.show()


def lasso_race(plain: Matrix, momentum: Matrix, minimum: float) -> None:
    """Plot the distance from the lasso's minimum, step by step."""
    _, ax = panels(
        width=7,
        alt="The excess cost by step, on a logarithmic axis. Plain steps fall slowly. Momentum "
        "falls faster, with bumps.",
    )
    ax.semilogy(plain - minimum, "--", label="plain steps")
    ax.semilogy(momentum - minimum, label="with momentum")
    ax.set(xlabel="steps", ylabel="value above the minimum", title="The first penguin's lasso")
    ax.legend()
    plt.show()


def convergence(history: Sequence[float]) -> None:
    """Plot the objective from before the first lasso step, and again from the first round on."""
    _, (left, right) = panels(
        2,
        alt="The objective by round. One large drop in the first round is followed by very "
        "small ones.",
    )
    left.plot(history, "o-", ms=4)
    left.annotate("ridge step alone", (0, history[0]), (8, -3), textcoords="offset points")
    left.set_title("The whole fall")
    right.plot(range(1, len(history)), history[1:], "o-", ms=4)
    right.set_title("From round 1 on, magnified")
    for ax in (left, right):
        ax.set(xlabel="rounds completed", ylabel=r"objective $\mathcal{L}$")
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    plt.show()


def effective_loss(errors: Matrix, loss: Matrix) -> None:
    """Plot the loss left on one error entry, between the two parabolas that bound it."""
    _, ax = panels(
        width=5.5,
        height=2.9,
        alt="A loss that lies between two parabolas. It follows the steeper one near zero, and "
        "bends towards the flatter one further out.",
    )
    ax.plot(errors, loss, lw=2.5, label=r"with the $\hat V$ term")
    ax.plot(errors, 2 * errors**2, ":", color=INK, label=r"$2\xi^2$")
    ax.plot(errors, errors**2, "--", color=INK, label=r"$\xi^2$")
    ax.set(xlabel=r"error $\xi$", ylabel="loss", title="The whole loss on one entry")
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
    _, ax = panels(
        width=7,
        alt="Three straight score lines over three classes in a row. The middle class's line is"
        " flat, and is never the highest.",
    )
    class_curves(ax, x, u, scores)
    ax.set_title("Straight lines mask the middle class")
    plt.show()
