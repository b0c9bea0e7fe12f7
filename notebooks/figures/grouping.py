"""Figures of chapter 02."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle

from figures.style import GREY, GROUP_COLOURS, INK, number_grid, panels
from slem._core.types import Groups, Matrix


def all_pairings(totals: Mapping[str, int]) -> None:
    """Rank pairings by their total number of classes."""
    ranked = sorted(totals, key=totals.__getitem__)
    _, ax = panels(
        width=7,
        height=3.9,
        alt="Fifteen bars, one for each pairing of five targets. The shortest pairs C1 with C2 "
        "and C3 with C5, and leaves C4, the largest target, alone.",
    )
    colours = [INK] + [GREY] * (len(ranked) - 1)
    ax.bar_label(ax.barh(ranked, [totals[name] for name in ranked], color=colours), padding=3)
    ax.invert_yaxis()
    ax.margins(y=0.02)
    ax.set(xlabel="total number of group classes", title="Every way to pair the five targets")
    plt.show()


def two_coins(counts: Any, bits: float) -> None:
    """Draw the counts of two coins' outcomes, and a bar for the information that they share."""
    alt = f"A two-by-two table of counts, and a bar at their mutual information, {bits:.2f} bits."
    _, (left, right) = panels(2, width=5.5, height=2.5, width_ratios=[3, 1], alt=alt)
    sides = ["heads", "tails"]
    number_grid(left, counts, sides, sides, vmin=0, vmax=np.sum(np.asarray(counts)) / 2)
    left.set(xlabel="second coin", ylabel="first coin", title="Tosses")
    right.bar(0, bits, color=INK)
    right.set(xlim=(-1, 1), ylim=(0, 1), xticks=[], ylabel="mutual information")
    right.set_title(f"{bits:.2f} bits")
    plt.show()


def information_and_pairs(information: Matrix, names: Sequence[str], groups: Groups) -> None:
    """Draw the targets' mutual information, and outline the pairs among `groups`."""
    _, ax = panels(
        width=4.8,
        height=3,
        alt="A table of the penguins' mutual information. Only species and island share any, "
        "but the outlined pair is sex with species.",
    )
    shown = np.where(np.eye(len(names), dtype=bool), np.nan, information)
    image = number_grid(ax, shown, names, names, "{:.2f}", cmap="Greys", vmin=-0.08, vmax=1)
    for group, colour in zip(groups, GROUP_COLOURS, strict=False):
        if len(group) == 2:
            for a, b in (group, group[::-1]):
                ax.add_patch(
                    Rectangle((a - 0.47, b - 0.47), 0.94, 0.94, fill=False, ec=colour, lw=3)
                )
    plt.colorbar(image, label="bits").ax.set_ylim(0, 1)
    ax.set_title("Mutual information between targets")
    plt.show()
