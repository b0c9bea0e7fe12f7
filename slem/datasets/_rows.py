"""Refuse the rows that are not data: questions or units under the header, and totals."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slem._core.numerals import as_quantity
from slem._core.spelling import listing, means_no_number
from slem._core.types import Matrix

QUESTION = re.compile(r"\d+\. [^\W\d].*|.*[?？]", re.DOTALL)  # numbered, or asked
DATE = re.compile(r"\d{1,4}([-/.])\w{1,9}\1\d{1,4}|\d\d?:\d\d")  # roughly, how one begins
MOST_HEADINGS = 4
COMPARED_ROWS = 200
RARE = 0.1  # the share of a column's rows with a value of their own, if it holds a few answers
# A cell's vote on whether its row is a heading. It takes one strong vote or two weak ones.
STRONG, WEAK = 2, 1

TOTAL = re.compile(
    r"((grand )?tota(ls?|le|al)|sum(me|ma)?|mean|average|(ins)?gesamt|итого|合計|合计):?",
    re.IGNORECASE,
)
RATINGS = {"average", "mean"}  # which are answers too
SUBTOTALS = {"Subtotal", "subtotal", "SUBTOTAL", "Sub-total", "Sub Total"}
LAST_ROWS = 3  # in which a summary may stand, besides the first
FEWEST_SUMMED = 5  # rows, below which one may be the sum of the others by chance
LARGEST_SHARE = 0.9  # of a sum, that one of its terms may have
ROUNDING = 1e-3  # of a sum, as a share of it
CENTRE = 0.01  # how near a mean is to the true one, as a share of the usual distance from it


def refuse_headings(cells: pd.DataFrame, droppable: list[str], skipped: int) -> None:
    """Refuse first rows that are unlike those below, unless a gap in `droppable` removes them."""
    top = cells.iloc[:COMPARED_ROWS].to_numpy()
    count = 0
    for row in range(min(MOST_HEADINGS, len(top) - 1)):
        votes = sum(_vote(column[0], column[1:]) for column in top[row:].T)
        if votes < 0:
            break
        if votes >= STRONG:
            count = row + 1
    headings, noun = cells.head(count), cells.index.name
    if headings[droppable].notna().all(axis=1).any():
        first, last = headings.index[0], headings.index[-1]
        rows = f"{noun} {first} looks" if count == 1 else f"{noun}s {first} to {last} look"
        raise ValueError(
            f"{rows} like questions, codes or units under the header: "
            f"{listing(headings.iloc[0].dropna().head(3))}. If that is data, pass skip_rows=0. "
            f"If not, pass skip_rows={skipped + count}."
        )


def _vote(cell: object, below: NDArray[np.object_]) -> int:
    """Vote for a heading if the cell is of another sort than its column, or a new answer in it."""
    if not isinstance(cell, str) or means_no_number(cell) or cell == "-":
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


def refuse_named_total(cells: pd.DataFrame, categorical: list[str]) -> None:
    """Refuse a subtotal, and a first or last row that is the only one to say "Total"."""
    suspects = [cells.head(1), cells.tail(LAST_ROWS), cells[cells.isin(SUBTOTALS).any(axis=1)]]
    for line, row in pd.concat(suspects).iterrows():
        for name, cell in row.drop(categorical).dropna().items():
            if cell.lower() in RATINGS and _may_be_data(row, cells.drop(line)):
                continue
            if cell in SUBTOTALS or (TOTAL.fullmatch(cell) and (cells[name] == cell).sum() == 1):
                raise ValueError(
                    f"{cells.index.name} {line} has {cell!r} in column {name!r}, so it looks like "
                    f"a row of totals. Remove it, or pass categorical=[{name!r}] if it is data."
                )


def _may_be_data(row: pd.Series, others: pd.DataFrame) -> bool:
    """Tell whether a row has too few others to sum up, or shares a word with some of them."""
    words = [name for name, cell in row.dropna().items() if _is_word(cell)]
    return len(others) < 2 or bool((others[words] == row[words]).any(axis=None))


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not (as_quantity(cell) or means_no_number(cell))


def refuse_summaries(X: pd.DataFrame) -> None:
    """Refuse a first or last row in which most numbers are the sums or means of their columns."""
    numbers = X.select_dtypes(float).to_numpy(dtype=float)
    for at in sorted({0, *range(len(X))[-LAST_ROWS:]}):
        # Leave out the rows below a last one, which may be summaries too.
        row, data = numbers[at], numbers[:at] if at else numbers[1:]
        if len(data) >= FEWEST_SUMMED and _sums_up(row, data):
            raise ValueError(
                f"{X.index.name} {X.index[at]} holds the totals or averages of the other rows. "
                "Remove it from the file."
            )


@np.errstate(all="ignore")  # a sum may overflow, and a column be empty
def _sums_up(row: Matrix, data: Matrix) -> bool:
    terms = np.nan_to_num(data)
    sums, sizes = terms.sum(axis=0), np.abs(terms)
    is_sum = np.isclose(row, sums, ROUNDING, 0) & ((sizes > 0).sum(axis=0) >= FEWEST_SUMMED)
    is_sum &= sizes.max(axis=0) < LARGEST_SHARE * np.abs(row)  # and no copy of the largest term
    counts = np.isfinite(data).sum(axis=0)
    means = sums / counts
    spread = np.nansum(np.abs(data - means), axis=0) / counts
    is_mean = np.abs(row - means) < CENTRE * spread
    is_mean &= (row % 1 != 0) & (data != row).all(axis=0)  # no scale's middle, and no filled gap
    is_summary = is_sum | is_mean
    if is_summary.sum() == 1:  # one number may lie at the mean by chance
        is_summary = is_sum
    return bool(is_summary.sum() > np.count_nonzero(np.nan_to_num(row)) / 2)
