"""Put a problem's numbers into its wording, which is Markdown with formulas."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined

from tools.exam.draws import Numbers

DECIMALS = 4


def show(value: Any) -> str:
    """Write a number without trailing zeros, a vector in brackets, and vectors as a list."""
    if isinstance(value, str):
        return value
    if isinstance(value, Iterable):
        if any(np.ndim(entry) for entry in value):
            return ", ".join(map(show, value))
        return "(" + ",\N{NO-BREAK SPACE}".join(map(show, value)) + ")"
    rounded = round(float(value), DECIMALS) + 0.0  # adding 0.0 turns -0.0 into 0.0
    return np.format_float_positional(rounded, trim="-").replace("-", "−")


def added(terms: Iterable[float]) -> str:
    """Write out a sum."""
    return " + ".join(map(show, terms)).replace("+ −", "- ")


def from_one(groups: Iterable[Iterable[int]]) -> list[list[int]]:
    """Number the members of groups from 1, as the paper does."""
    return [[member + 1 for member in group] for group in groups]


def named(y: Iterable[int], *classes: Sequence[str]) -> str:
    """Write a class vector with the names of each target's classes."""
    return show([names[c] for names, c in zip(classes, y, strict=True)])


def matrix(rows: Iterable[Iterable[float]]) -> str:
    """Write a matrix in LaTeX."""
    body = r" \\ ".join(" & ".join(map(show, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def column(vector: Iterable[float]) -> str:
    """Write a column vector in LaTeX."""
    return matrix([entry] for entry in vector)


def grid(
    values: Any,
    rows: Iterable[Any],
    columns: Iterable[Any],
    corner: str = "",
    diagonal: bool = True,
) -> str:
    """Write a table in Markdown, with a heading for each row and each column."""
    heading = [corner, *map(show, columns)]
    lines = [heading, ["---"] * len(heading)]
    for i, (name, row) in enumerate(zip(rows, values, strict=True)):
        cells = [show(value) if diagonal or i != j else "" for j, value in enumerate(row)]
        lines.append([show(name), *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def table(series: Mapping[str, Any], counter: str, across: bool = False) -> str:
    """Write named series as a table. Their entries are numbered down it, or else across it."""
    entries = list(zip(*series.values(), strict=True))
    numbers = range(1, len(entries) + 1)
    if across:
        return grid(series.values(), series, numbers, counter)
    return grid(entries, numbers, series, counter)


TEMPLATES = Environment(
    variable_start_string="<<",  # LaTeX has other uses for braces
    variable_end_string=">>",
    undefined=StrictUndefined,
    finalize=show,
    trim_blocks=True,
)
TEMPLATES.filters |= {"added": added, "from_one": from_one}
TEMPLATES.globals |= {f.__name__: f for f in (column, grid, matrix, named, table, zip)}
compiled = cache(TEMPLATES.from_string)


def fill(wording: str, numbers: Numbers) -> str:
    """Return the wording with the numbers in it."""
    return compiled(wording).render(numbers)
