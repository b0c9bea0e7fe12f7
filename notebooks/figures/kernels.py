"""Figures of chapter 08."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from figures.objective import class_curves
from figures.style import BLUE, GREY, GROUP_COLOURS, INK, MARKERS, panels
from slem._core.types import Codes, Matrix

ON_WHITE = {"facecolor": "white", "edgecolor": "none", "pad": 1}


def sum_of_bumps(grid: Matrix, bumps: Matrix, x: Matrix, values: Matrix) -> None:
    """Draw each column of `bumps` along the grid, their sum, and the rows that it is fitted to."""
    _, ax = panels(
        width=7,
        height=2.9,
        alt="Nine bell-shaped bumps, one on each training row, and their sum, which is near 1 at"
        " the three middle rows and near 0 at the others.",
    )
    ax.plot(grid, bumps, color=GREY, lw=0.8, label=["bumps"] + [None] * (len(x) - 1))
    ax.plot(grid, bumps.sum(axis=1), color=BLUE, lw=2.5, label="their sum")
    ax.plot(x, values, "o", color=INK, label="training rows")
    ax.set(xlabel="feature $x$", ylabel="score of the middle class", ylim=(-1.2, 1.8))
    ax.set_title(f"Tallest bump: {np.abs(bumps).max():,.1f}")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def shortest_weights(row: Matrix, others: Matrix) -> None:
    """Draw the weights that predict for `row` what `row` itself does, and their penalties."""
    _, ax = panels(
        width=7,
        height=3.8,
        alt="The plane of two weights. Those with equal predictions lie on a line, which circles "
        "of equal penalty first touch in the direction of the training row.",
    )
    angles = np.linspace(0, 2 * np.pi, 200)
    circle = np.array([np.cos(angles), np.sin(angles)])
    ax.plot(*np.linalg.norm(row) * circle, color=GREY, lw=1, label="equal penalty")
    ax.plot(*np.linalg.norm(others[0]) * circle, color=GREY, lw=1)
    ax.axline(row, others[0], color=INK, label=f"weights that predict {row @ row}")
    ax.axline((0, 0), row, color=BLUE, ls="--", label="multiples of the row $x_1$")
    ax.plot(*others.T, "o", color=INK, mfc="white")
    ax.plot(*row, "*", color=BLUE, ms=15, label=f"the shortest that predict {row @ row}")
    for weights in (row, *others):
        offset = (12, -9) if weights is row else (8, 2)
        label = f"penalty {weights @ weights}"
        ax.annotate(label, weights, offset, textcoords="offset points", bbox=ON_WHITE)
    ax.plot(0, 0, "+", color=INK)
    ax.set(xlabel="$W_1$", ylabel="$W_2$", xlim=(-1, 4.8), ylim=(-1.6, 3.7), aspect="equal")
    ax.set_title("The shortest weights lie along the row")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def unmasked(x: Matrix, u: Codes, curves: Mapping[str, Matrix]) -> None:
    """Plot three classes' scores along one feature, for each kernel."""
    _, axes = panels(
        len(curves),
        alt="Three classes' scores along one feature, for two kernels. With both, the middle "
        "class's score rises above the others in the middle.",
    )
    for ax, (name, scores) in zip(axes, curves.items(), strict=True):
        class_curves(ax, x, u, scores)
        ax.set_title(name)
    plt.show()


def _paint(Y: Codes) -> Matrix:
    colours = to_rgba_array(GROUP_COLOURS)[Y[:, 0]]
    colours[:, 3] = np.where(Y[:, 1], 1.0, 0.35)
    return colours


def _predictions(ax: Axes, predict: Callable[[Matrix], Codes]) -> None:
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 120)] * 2), axis=-1).reshape(-1, 2)
    ax.imshow(_paint(predict(grid)).reshape(120, 120, 4), origin="lower", extent=(0, 1, 0, 1))


def regions(X: Matrix, Y: Codes, models: Mapping[str, Callable[[Matrix], Codes]]) -> None:
    """Draw training rows in the unit square, then each model's predictions over all of it."""
    _, axes = panels(
        len(models) + 1,
        width=9,
        height=2.9,
        sharey=True,
        alt="Training rows in rings and squares, and three models' predictions. The linear "
        "model misses the pattern, and both kernels find the rings.",
    )
    axes[0].scatter(*X.T, s=9, c=_paint(Y), linewidths=0)
    axes[0].set(title="training rows", ylabel="$x_2$")
    for ax, (title, predict) in zip(axes[1:], models.items(), strict=True):
        _predictions(ax, predict)
        ax.set_title(title)
    for ax in axes:
        ax.set(
            xlabel="$x_1$", xlim=(0, 1), ylim=(0, 1), xticks=[0, 1], yticks=[0, 1], aspect="equal"
        )
    plt.show()


def two_bumps(overlap: float) -> None:
    """Draw the sum and the difference of two RBF bumps, each of which is `overlap` at the other."""
    _, axes = panels(
        2,
        height=2.7,
        sharey=True,
        alt="Two overlapping bumps. With the heights 1 and 1 they add up to one tall curve, whose "
        "penalty is 3. With 1 and -1 they partly cancel, in a small wave whose penalty is 1.",
    )
    grid = np.linspace(-2.5, 3.5, 300)
    bumps = overlap ** ((grid[:, None] - [0, 1]) ** 2)
    for ax, second in zip(axes, (1, -1), strict=True):
        heights = np.array([1, second])
        penalty = heights @ [[1, overlap], [overlap, 1]] @ heights
        ax.plot(grid, bumps * heights, color=GREY, lw=0.8, label=["bumps", None])
        ax.plot(grid, bumps @ heights, color=BLUE, lw=2.5, label="their sum")
        ax.set(title=f"Heights 1 and ${second}$: penalty {penalty:g}", xlabel="feature $x$")
    axes[0].set_ylabel("score")
    axes[0].legend(loc="lower left")
    plt.show()


def landmarks(points: Matrix, predict: Callable[[Matrix], Codes], score: float) -> None:
    """Draw a model's predictions over the unit square, and its landmarks."""
    _, ax = panels(
        width=4,
        height=3.4,
        alt="The predicted regions on the plane, with a dot for each landmark. The more "
        "landmarks, the clearer the rings and squares.",
    )
    _predictions(ax, predict)
    ax.scatter(*points.T, s=min(30, 1500 / len(points)), c=INK, linewidths=0)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(0, 1), ylim=(0, 1), xticks=[0, 1], yticks=[0, 1])
    ax.set_title(f"{len(points)} landmarks: exact match {score:.2f}")
    plt.show()


def bandwidth_curves(
    bandwidths: Matrix, scores: Mapping[str, Sequence[float]], default: float
) -> None:
    """Plot exact match on training and test rows against the bandwidth."""
    _, ax = panels(
        width=7,
        alt="Exact match against bandwidth. On training rows it starts perfect and falls. On "
        "test rows it rises to a peak and falls; the authors' rule lies a little past the "
        "peak.",
    )
    for (name, curve), marker in zip(scores.items(), MARKERS, strict=False):
        ax.semilogx(bandwidths, curve, marker=marker, ms=4, label=name)
    ax.axvline(default, color=GREY, ls="--", label="the authors' rule")
    ax.set(xlabel=r"bandwidth $\sigma$", ylabel="exact match", ylim=(0, 1.05))
    ax.set_title("The RBF kernel, from too narrow to too wide")
    ax.legend(loc="upper right")
    plt.show()
