"""Figures of chapter 08."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import to_rgba_array

from figures.objective import class_curves
from figures.style import GREY, GROUP_COLOURS, MARKERS, panels
from slem._types import Codes, Matrix


def unmasked(x: Matrix, u: Codes, curves: Mapping[str, Matrix]) -> None:
    """Plot three classes' scores along one feature, for each kernel."""
    _, axes = panels(len(curves))
    for ax, (name, scores) in zip(axes, curves.items(), strict=True):
        class_curves(ax, x, u, scores)
        ax.set_title(name)
    plt.show()


def _paint(Y: Codes) -> Matrix:
    colours = to_rgba_array(GROUP_COLOURS)[Y[:, 0]]
    colours[:, 3] = np.where(Y[:, 1], 1.0, 0.35)
    return colours


def regions(X: Matrix, Y: Codes, models: Mapping[str, Callable[[Matrix], Codes]]) -> None:
    """Draw training rows in the unit square, then each model's predictions over all of it."""
    _, axes = panels(len(models) + 1, width=9, height=2.9, sharey=True)
    axes[0].scatter(*X.T, s=9, c=_paint(Y), linewidths=0)
    axes[0].set(title="training rows", ylabel="$x_2$")
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 120)] * 2), axis=-1).reshape(-1, 2)
    for ax, (title, predict) in zip(axes[1:], models.items(), strict=True):
        ax.imshow(_paint(predict(grid)).reshape(120, 120, 4), origin="lower", extent=(0, 1, 0, 1))
        ax.set_title(title)
    for ax in axes:
        ax.set(
            xlabel="$x_1$", xlim=(0, 1), ylim=(0, 1), xticks=[0, 1], yticks=[0, 1], aspect="equal"
        )
    plt.show()


def landmark_curves(counts: Sequence[int], scores: Mapping[str, Sequence[float]]) -> None:
    """Plot exact match against the number of landmarks."""
    _, ax = panels(width=7)
    for (name, curve), marker in zip(scores.items(), MARKERS, strict=False):
        ax.semilogx(counts, curve, marker=marker, label=name)
    ax.set_xticks(counts, [f"{count:,}" for count in counts])
    ax.minorticks_off()
    ax.set(xlabel="landmarks", ylabel="exact match on test rows", title="A few landmarks go far")
    ax.legend(loc="lower right")
    plt.show()


def bandwidth_curves(
    bandwidths: Matrix, scores: Mapping[str, Sequence[float]], default: float
) -> None:
    """Plot exact match on training and test rows against the bandwidth."""
    _, ax = panels(width=7)
    for (name, curve), marker in zip(scores.items(), MARKERS, strict=False):
        ax.semilogx(bandwidths, curve, marker=marker, ms=4, label=name)
    ax.axvline(default, color=GREY, ls="--", label="the authors' rule")
    ax.set(xlabel=r"bandwidth $\sigma$", ylabel="exact match", ylim=(0, 1.05))
    ax.set_title("The RBF kernel, from too narrow to too wide")
    ax.legend(loc="upper right")
    plt.show()
