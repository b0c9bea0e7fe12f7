"""Recognise the rows of question text, import codes or units that stand under a header."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slem._cells.numbers import as_quantity, means_no_number
from slem.datasets._table import DATE, UNKNOWN, listing

QUESTION = re.compile(r"\d+\. [^\W\d].*|.*[?？]", re.DOTALL)  # numbered, or asked
MOST_HEADINGS = 4
COMPARED_ROWS = 200
RARE = 0.1  # the share of a column's rows with a value of their own, if it holds a few answers

# A cell's vote on whether its row is a heading. It takes one strong vote or two weak ones.
STRONG = 2
WEAK = 1


def describe_headings(headings: pd.DataFrame, skipped: int) -> str:
    """Say which rows look like headings, and how to leave them out."""
    count, first, last = len(headings), headings.index[0], headings.index[-1]
    rows = f"line {first} looks" if count == 1 else f"lines {first} to {last} look"
    return (
        f"{rows} like questions, codes or units under the header, and not like data: "
        f"{listing(headings.iloc[0].dropna().head(3))}. If so, pass skip_rows={skipped + count}."
    )


def count_headings(cells: pd.DataFrame) -> int:
    """Count the first rows that are unlike those below them."""
    top = cells.iloc[:COMPARED_ROWS].to_numpy()
    count = 0
    for row in range(min(MOST_HEADINGS, len(top) - 1)):
        votes = sum(_vote(column[0], column[1:]) for column in top[row:].T)
        if votes < 0:
            break
        if votes >= STRONG:
            count = row + 1
    return count


def _vote(cell: object, below: NDArray[np.object_]) -> int:
    """Vote for a heading if the cell is of another sort than its column, or a new answer in it."""
    if not isinstance(cell, str) or means_no_number(cell) or UNKNOWN.fullmatch(cell):
        return 0
    counts = Counter(other for other in below if isinstance(other, str))
    if cell in counts:
        is_tick_box = len(counts) == 1 and counts.total() < len(below)  # may be headed by its value
        return 0 if is_tick_box else -STRONG
    sort, sorts = _sort_of(cell), Counter(map(_sort_of, counts.elements()))
    if sort == "number" and sort in sorts:
        return -STRONG
    is_among_numbers = sorts["number"] > max(1, counts.total() / 2)
    if is_among_numbers or (sort in ("code", "question") and sort not in sorts):
        return STRONG
    n_single = sum(count == 1 for count in counts.values())
    return WEAK if n_single < RARE * counts.total() else 0


def _sort_of(cell: str) -> str:
    if QUESTION.fullmatch(cell):
        return "question"
    if as_quantity(cell) or DATE.match(cell):
        return "number"
    return "code" if cell.startswith("{") else "words"
