"""The pictures of "SLEM in an hour"."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from figures.style import (
    BLUE,
    DIVERGING,
    GREEN,
    GREY,
    GROUP_COLOURS,
    INK,
    MARKERS,
    PINK,
    RED,
    group_bars,
    group_colours,
    panels,
)

Tables = Sequence[np.ndarray]


def _sizes(tables: Tables) -> list[int]:
    return [len(table) for table in tables]


def _names(tables: Tables) -> list[str]:
    return [" ".join(classes) for table in tables for classes in table]


def _name_columns(ax: Axes, tables: Tables) -> None:
    names = _names(tables)
    ax.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")


def penguins(measurements: pd.DataFrame, labels: pd.DataFrame) -> None:
    """Plot the bills once for each target, marked by its classes."""
    _, axes = panels(
        3,
        sharex=True,
        sharey=True,
        alt="Bill depth against bill length, three times. The species form three clusters, one "
        "cluster mixes all three islands, and in each cluster the males lie above the females.",
    )
    for ax, target in zip(axes, labels, strict=True):
        classes = measurements.groupby(labels[target])
        for (name, birds), colour, marker in zip(
            classes, (GREEN, PINK, INK), MARKERS, strict=False
        ):
            bills = birds["bill_length_mm"], birds["bill_depth_mm"]
            ax.scatter(*bills, s=12, color=colour, marker=marker, alpha=0.7, lw=0, label=name)
        ax.set(title=target, xlabel="bill length (mm)", ylim=(12.5, 24.5))
        ax.legend(ncols=2, loc="upper left", handletextpad=0, columnspacing=0.4, borderpad=0)
    axes[0].set_ylabel("bill depth (mm)")
    plt.show()


def groups(Y: np.ndarray, groups: Sequence[Sequence[int]], tables: Tables) -> None:
    """Count the training rows in each class of each group."""
    _, axes = panels(
        len(groups),
        height=2.3,
        sharex=True,
        alt="Bars count the training penguins in the six classes of the first group, each a sex "
        "with a species, and in the three of the second, which are the islands.",
    )
    for j, (ax, group, table) in enumerate(zip(axes, groups, tables, strict=True)):
        counts = [(Y[:, group] == classes).all(axis=1).sum() for classes in table]
        ax.bar_label(ax.barh(_names([table]), counts, color=GROUP_COLOURS[j]), padding=2)
        ax.set(title=f"group {j + 1}", xlabel="training penguins")
        ax.set_ylim(max(_sizes(tables)) - 0.4, -0.6)
    plt.show()


def one_hot_rows(Y: np.ndarray, V: np.ndarray, tables: Tables) -> None:
    """Show a few rows of V, with the class vectors beside them."""
    _, ax = panels(
        alt="Six penguins' one-hot vectors as the rows of a grid. Each row has a single 1 among "
        "the six blue columns, and a single 1 among the three orange ones."
    )
    colours = group_colours(_sizes(tables))
    for (row, column), entry in np.ndenumerate(V):
        fill = colours[column] if entry else "white"
        ax.add_patch(Rectangle((column - 0.45, row - 0.4), 0.9, 0.8, ec=colours[column], fc=fill))
        ink = "white" if entry else GREY
        ax.text(column, row, f"{entry:.0f}", ha="center", va="center", color=ink)
    _name_columns(ax, tables)
    ax.set_yticks(range(len(Y)), [", ".join(classes) for classes in Y])
    ax.set(xlim=(-0.5, V.shape[1] - 0.5), ylim=(len(V) - 0.5, -0.5))
    positions = ax.secondary_xaxis("top")
    positions.set(xticks=range(V.shape[1]), xlabel="position in $v$")
    for frame in (ax, positions):
        frame.spines[:].set_visible(False)
        frame.tick_params(length=0)
    plt.show()


def code(A: np.ndarray, v: np.ndarray, tables: Tables) -> None:
    """Show A with the columns that v picks, and those columns adding up to the code."""
    picked, colours = np.flatnonzero(v), group_colours(_sizes(tables))
    figure, (matrix, *terms) = panels(
        len(picked) + 2,
        height=3.6,
        sharey=True,
        width_ratios=[3] + [1] * (len(picked) + 1),
        alt="A random matrix as a grid of colours, with two columns outlined. Beside it the same "
        "two columns are drawn as bars, and then their sum, which is the code.",
    )
    image = matrix.imshow(A, cmap=DIVERGING, vmin=-1, vmax=1, aspect="auto")
    figure.colorbar(image, ax=matrix, ticks=[-1, 0, 1])
    _name_columns(matrix, tables)
    matrix.set(title="the matrix $A$", ylabel="entry of the code")
    for j in picked:
        outline = Rectangle((j - 0.5, -0.5), 1, len(A), ec=colours[j], fc="none", lw=3)
        matrix.add_patch(outline).set_clip_on(False)
    titles = [" +  " * bool(at) + f"$a_{j}$" for at, j in enumerate(picked)] + ["=  $z$"]
    fills = [colours[j] for j in picked] + [GREY]
    for ax, values, title, fill in zip(terms, [*A.T[picked], A @ v], titles, fills, strict=True):
        ax.barh(range(len(A)), values, color=fill)
        ax.axvline(0, color=INK, lw=0.6)
        ax.set(title=title, xlim=(-1.3, 1.3))
    plt.show()


def pursuit(with_code: np.ndarray, with_residual: np.ndarray, tables: Tables) -> None:
    """Show LOMP's two picks, from the columns' inner products at each step."""
    _, axes = panels(
        2,
        sharey=True,
        alt="Two bar charts of inner products. In the first a tallest bar is picked. In the "
        "second its group is greyed out, and the tallest bar of the other group is picked.",
    )
    sizes = _sizes(tables)
    group_of = np.repeat(np.arange(len(sizes)), sizes)
    closed = np.full(len(group_of), False)
    steps = {"first pick: $|a_j^\\top z|$": with_code}
    steps["second pick: $|a_j^\\top$ residual$|$"] = with_residual
    for ax, (title, products) in zip(axes, steps.items(), strict=True):
        bars = group_bars(ax, np.abs(products), sizes)
        for j in np.flatnonzero(closed):
            bars[j].set(facecolor="white", edgecolor=GREY, hatch="///", label="closed")
        if closed.any():
            ax.legend(handles=[bars[closed.argmax()]])
        pick = np.where(closed, -1, np.abs(products).round(12)).argmax()
        ax.bar_label(bars, ["picked" if j == pick else "" for j in range(len(bars))], padding=2)
        closed |= group_of == group_of[pick]
        _name_columns(ax, tables)
        ax.set_title(title)
        ax.margins(y=0.15)
    axes[0].set_ylabel("score")
    plt.show()


def survival(lengths: Sequence[int], share: Sequence[float], published: int) -> None:
    """Plot the share of class vectors that LOMP recovers against the code's length."""
    _, ax = panels(
        width=6,
        height=2.8,
        alt="The share of class vectors that survive rises with the length of the code. It is "
        "well short of all at the published length, and near all at four times that.",
    )
    ax.plot(lengths, share, "o-", color=INK)
    for length, value in zip(lengths, share, strict=True):
        ax.text(length - 0.4, value + 0.06, f"{value:.0%}", ha="center")
    ax.vlines(published, 0, share[lengths.index(published)], color=RED, ls=":")
    ax.text(published + 0.4, 0.1, "published length, $s - 1$", color=RED)
    ax.set(xlabel="length of the code, $s'$", ylabel="class vectors recovered")
    ax.set(xticks=lengths, ylim=(0, 1.12))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    plt.show()


def line_and_curve(x: Any, entry: Any, grid: Any, curves: Mapping[str, Any]) -> None:
    """Plot one entry of v against one feature, with a linear and a kernel fit."""
    _, ax = panels(
        width=6.5,
        height=2.8,
        alt="Ones cluster at fairly high masses, with zeros on both sides. A straight line "
        "misses them, and the kernel's curve rises over them and falls again.",
    )
    ax.plot(x, entry, "|", color=INK, alpha=0.4, ms=9)
    for (name, curve), colour, dashes in zip(
        curves.items(), (GREY, BLUE), ("--", "-"), strict=True
    ):
        ax.plot(grid, curve, dashes, color=colour, lw=2, label=name)
    ax.set(xlabel="body mass, scaled (one mark for each penguin)", ylabel="1 for a female Gentoo")
    ax.legend(loc="center left")
    plt.show()


def training(objective: Sequence[float], v_hat: np.ndarray, v: np.ndarray, tables: Tables) -> None:
    """Plot the objective after each round, and one row's recovered vector against its true one."""
    _, (left, right) = panels(
        2,
        alt="The objective falls for a few rounds, and is then flat. Beside it, one penguin's "
        "recovered vector is near the true one in the first group, but is spread over the islands.",
    )
    left.plot(range(1, len(objective) + 1), objective, "o-", color=INK, ms=4)
    left.set(title="the objective", xlabel="round")
    group_bars(right, v_hat, _sizes(tables))
    entries = np.arange(len(v))
    right.hlines(v, entries - 0.4, entries + 0.4, color=INK, lw=2)
    right.set_title(r"one penguin's $\hat v$ (bars) and $v$ (black marks)")
    right.set_ylim(-0.1, 1.1)
    _name_columns(right, tables)
    plt.show()


def prediction(z_hat: np.ndarray, z: np.ndarray, decoded: Sequence[str]) -> None:
    """Compare a predicted code with the true one, and name what it decodes to."""
    _, ax = panels(
        width=6.5,
        height=2.8,
        alt="Bars show a predicted code, and black marks the true one. They are close but unequal.",
    )
    entries = np.arange(len(z))
    ax.bar(entries, z_hat, color=GREY, label="predicted code")
    ax.hlines(z, entries - 0.4, entries + 0.4, color=INK, lw=2, label="true code")
    ax.axhline(0, color=INK, lw=0.6)
    ax.set(title=f"decoded as {', '.join(decoded)}", xlabel="entry of the code", xticks=entries)
    ax.set_ylabel("value")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def probabilities(estimates: np.ndarray, Y: np.ndarray, tables: Tables) -> None:
    """Show the class probabilities that some predicted codes hold."""
    _, axes = panels(
        len(Y),
        sharey=True,
        alt="Estimated class probabilities for two penguins. The Chinstrap has one tall bar in "
        "each group. The Adelie has one in the first group, but three short ones for the islands.",
    )
    for ax, estimate, classes in zip(axes, estimates, Y, strict=True):
        group_bars(ax, estimate, _sizes(tables))
        _name_columns(ax, tables)
        ax.set_title(f"truly {', '.join(classes)}")
    axes[0].set_ylabel("estimated probability")
    plt.show()


def ablation(scores: Mapping[str, Sequence[float]]) -> None:
    """Plot each variant's scores, with a line at the first one's mean."""
    _, ax = panels(
        height=3,
        alt="Exact match of seven variants, with a dot for each seed. The published code length "
        "and the two variants without a kernel score lower. The other four are level.",
    )
    for row, values in enumerate(scores.values()):
        ax.scatter(values, row + np.linspace(-0.25, 0.25, len(values)), s=16, color=INK, alpha=0.7)
    first = next(iter(scores.values()))
    ax.axvline(np.mean(first), color=GREY, ls="--", lw=1, label="mean of the first row")
    ax.set_yticks(range(len(scores)), list(scores))
    ax.invert_yaxis()
    ax.set_xlabel("exact match on the test penguins")
    ax.legend(loc="lower left")
    plt.show()
