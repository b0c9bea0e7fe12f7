"""Figures of chapter 16."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap

from figures.style import BLUE, GREY, ORANGE, number_grid, panels
from slem._core.types import Matrix

TWO_CLASSES = LinearSegmentedColormap.from_list("two classes", [BLUE, "white", ORANGE])
PIXELS = 80


def views(truth: Callable[[Matrix], pd.DataFrame], fitted: Mapping[str, Mapping[str, Any]]) -> None:
    """Map the probability of class 1: a line for each target, with the truth and each learner."""
    alt = """Maps of three targets over two features: a slope, a disc and tiles. Beside each truth
    stand three learners' versions. The linear one matches only the slope, the kernel the slope and
    the disc, and the forest gets the tiles' corners but is blotchy."""
    figure, axes = panels(4, len(fitted), alt=alt, height=5.4, sharex=True, sharey=True)
    side = np.linspace(-1, 1, PIXELS)
    grid = np.column_stack([part.ravel() for part in np.meshgrid(side, side)])
    for line, (target, models) in zip(axes, fitted.items(), strict=True):
        maps = {"the truth": truth(grid)[target].to_numpy()}
        maps |= {name: model.predict_proba(grid)[:, 1] for name, model in models.items()}
        for ax, top, (name, p) in zip(line, axes[0], maps.items(), strict=True):
            square = p.reshape(PIXELS, PIXELS)
            image = ax.imshow(
                square, TWO_CLASSES, vmin=0, vmax=1, origin="lower", extent=(-1, 1, -1, 1)
            )
            ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
            top.set_title(name)
        line[0].set_ylabel(f"{target}\n\nsecond feature")
    for ax in axes[-1]:
        ax.set_xlabel("first feature")
    figure.colorbar(image, ax=axes, label="probability of class 1", shrink=0.5)
    plt.show()


def contest(weights: pd.DataFrame, losses: pd.DataFrame) -> None:
    """Show the learners' weights and the models' log losses, with a column for each target."""
    alt = """Two tables. The slope gives most weight to the linear learner, the disc to the kernel
    and the tiles to the forest. The stack's log loss is near the best learner's on each target."""
    _, axes = panels(2, alt=alt, height=3.1)
    number_grid(axes[0], weights, weights.index, weights.columns, "{:.2f}")
    number_grid(axes[1], losses, losses.index, losses.columns, "{:.2f}", cmap="Oranges")
    axes[0].set_title("weight in the stack")
    axes[1].set_title("log loss on the test rows (less is better)")
    plt.show()


def few_rows(losses: Mapping[int, Sequence[float]], equal: float) -> None:
    """Plot the test log loss of weights that were fitted to each number of rows."""
    alt = """Test log loss of stacks whose weights were fitted to 20, 50, 150 and 400 rows. With 20
    the dots scatter far above the line for equal weights. With 400 they all lie below it."""
    _, ax = panels(alt=alt, width=6.5)
    for at, found in enumerate(losses.values()):
        ax.plot(at + np.linspace(-0.2, 0.2, len(found)), found, "o", color=BLUE, ms=3)
    ax.axhline(equal, color=GREY, ls="--", lw=1, label="equal weights")
    ax.set_xticks(range(len(losses)), map(str, losses))
    ax.set(xlabel="rows that chose the weights", ylabel="test log loss on the disc", yscale="log")
    ticks = [0.3, 0.5, 1, 2, 4]
    ax.set_yticks(ticks, map(str, ticks))
    ax.minorticks_off()
    ax.legend()
    plt.show()
