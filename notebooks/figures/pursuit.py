"""Figures of chapter 06."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from figures.style import GREY, INK, SEQUENTIAL, group_bars, panels
from slem._core.types import Matrix


def pursuit_steps(
    A: Matrix,
    residuals: Sequence[Matrix],
    picks: Sequence[int],
    sizes: Sequence[int],
    truth: Matrix,
) -> None:
    """Draw the residual that each step of LOMP begins with, its correlations, and the pick."""
    figure, axes = panels(
        2,
        len(picks),
        height=0.8 + 1.7 * len(picks),
        squeeze=False,
        width_ratios=[1, 2],
        sharex="col",
        alt="One row of bar charts for each step of LOMP: the shrinking residual, and its "
        "correlation with every column. The pick is the longest bar outside the retired "
        "groups.",
    )
    strengths, true = np.abs(np.array(residuals) @ A), np.flatnonzero(truth)
    reach, top = 1.1 * np.abs(residuals).max(), strengths.max()
    group_of = np.repeat(range(len(sizes)), sizes)
    for step, (left, right) in enumerate(axes):
        r, strength, pick = residuals[step], strengths[step], picks[step]
        left.bar(range(len(r)), r, color=GREY)
        left.set(ylim=(-reach, reach), ylabel="residual $r$", xticks=range(0, len(r), 2))
        left.set_title(f"Step {step + 1}: ‖r‖ = {np.linalg.norm(r):.2f}")
        retired = group_of[list(picks[:step])]
        for bar, group in zip(group_bars(right, strength, sizes), group_of, strict=True):
            bar.set_alpha(0.25 if group in retired else 1)
        marks = [
            *right.plot(pick, strength[pick] + 0.1 * top, "v", color=INK, label="picked"),
            *right.plot(true, np.full(len(true), -0.1 * top), "*", color=INK, label="true column"),
        ]
        right.set(ylim=(-0.2 * top, 1.2 * top), ylabel=r"$|a_j^\top r|$", xticks=range(len(truth)))
        right.set_title(f"Pick column {pick}")
    left.set_xlabel("entry of the code")
    right.set_xlabel("column $j$")
    figure.legend(handles=marks, loc="outside lower right", ncols=2)
    plt.show()


def subtraction(before: Matrix, taken: Matrix, sizes: Sequence[int]) -> None:
    """Draw the correlations before a step, what the step takes from them, and what is left."""
    _, axes = panels(
        3,
        height=2.4,
        sharey=True,
        alt="Three bar charts over four columns. The correlations 1.6, 0.8, 1.6 and 0.48, less "
        "1.6, 0, 0.96 and 0, leave 0, 0.8, 0.64 and 0.48.",
    )
    parts = {
        r"$\rho$ before": before,
        r"less $1.6\,G_1$": taken,
        r"is $\rho$ after": before - taken,
    }
    for ax, (title, values) in zip(axes, parts.items(), strict=True):
        ax.bar_label(group_bars(ax, values, sizes), fmt="{:.2g}")
        ax.set_xticks(range(len(values)), [f"$a_{j + 1}$" for j in range(len(values))])
        ax.set(title=title, xlabel="column", ylim=(0, 1.15 * before.max()))
    axes[0].set_ylabel("correlation")
    plt.show()


def phase_diagrams(lengths: Any, noises: Any, diagrams: Mapping[str, Any], s: int) -> None:
    """Draw the share of rows recovered against code length and noise."""
    figure, axes = panels(
        len(diagrams),
        height=3.4,
        sharey=True,
        alt="Two heat maps of recovery against code length and noise. Both succeed at long "
        "lengths and low noise; the orthogonal matrix's region of success is larger.",
    )
    for ax, (kind, shares) in zip(axes, diagrams.items(), strict=True):
        mesh = ax.pcolormesh(lengths, noises, shares, cmap=SEQUENTIAL, vmin=0, vmax=1)
        border = ax.contour(lengths, noises, shares, [0.9], colors=INK, linewidths=1)
        ax.clabel(border, fmt={0.9: "90%"})
        ax.axvline(s, color="white", ls="--", lw=1)
        ax.text(s + 1.5, noises[-1], "$s' = s$", color="white", va="center")
        ax.set(title=kind.capitalize(), xlabel="code length $s'$", xticks=lengths[1::2])
    axes[0].set_ylabel("noise level")
    figure.colorbar(mesh, ax=axes, label="share of rows recovered")
    plt.show()
