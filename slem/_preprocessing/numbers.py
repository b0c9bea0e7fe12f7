"""Read a column of numbers, or one that had no value in training."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from slem._cells.notation import Notation
from slem._cells.numbers import means_no_number, readings
from slem._core.types import Matrix

MISSING = "<missing>"
TRUTHS = {"true": True, "false": False}
_FAR = 4  # in widths of the rest; a kernel on the scaled column has then lost most of its use


def warn(column: pd.Series, doubt: str) -> None:
    """Warn of something in a column, by its name."""
    warnings.warn(f"Column {column.name!r} {doubt}", stacklevel=4)


def seconds(times: pd.Series) -> Matrix:
    """Count the seconds of durations, or those from 1970 to dates. A gap becomes NaN."""
    if times.dtype.kind == "M":
        times = pd.to_datetime(times, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
    return np.asarray(times.dt.total_seconds().to_numpy(dtype=float, na_value=np.nan))


def _warn_of_far_values(column: pd.Series, numbers: Matrix) -> None:
    """Name the values, if any, beside which scaling squeezes the others into a corner."""
    known = numbers[~np.isnan(numbers)]
    step = np.diff(np.unique(known)).min(initial=np.inf)  # the width, if most rows are alike
    for values in (known, np.unique(known)):  # few of the rows, or one code in many of them
        low, high = np.quantile(values, [0.1, 0.9], method="nearest")
        is_far = np.maximum(low - numbers, numbers - high) > _FAR * max(high - low, step)
        width = np.nanmax(numbers[~is_far]) - np.nanmin(numbers[~is_far])
        if 0 < _FAR * width < np.ptp(known):
            far = column[is_far].astype(str).value_counts()
            warn(
                column,
                f"has {', '.join(far.index[:3])} far from the rest, in {far.sum():,} row(s). Once "
                "scaled, the rest can hardly be told apart. If that is a code, make it a gap with "
                ".mask or load's missing_values. Otherwise clip the column, or take its logarithm.",
            )
            return


@dataclass
class Numbers:
    """A column that gives one number to fill in and scale, and perhaps extras in [0, 1]."""

    has_gaps: bool = False

    def learn(self, column: pd.Series) -> Matrix:
        """Read the training column, note whether it has gaps, and warn of far values."""
        numbers = self.read(column)
        self.has_gaps = bool(np.isnan(numbers).any())
        _warn_of_far_values(column, numbers)
        return numbers

    def read(self, column: pd.Series) -> Matrix:
        """Return the column as floats, with NaN for a gap."""
        if column.dtype == object and pd.api.types.infer_dtype(column) == "timedelta":
            column = pd.to_timedelta(column)
        if column.dtype.kind in "mM":
            return seconds(column)
        try:
            numbers = column.to_numpy(dtype=float, na_value=np.nan)
        except (TypeError, ValueError):
            codes, cells = pd.factorize(column)
            numbers = np.array([*(_number(str(c), column.name) for c in cells), np.nan])[codes]
        if np.isinf(numbers).any():
            raise ValueError(
                f"Column {column.name!r} contains infinity. Replace it or drop those rows."
            )
        return np.asarray(numbers)

    def extras(self, numbers: Matrix) -> dict[str, Matrix]:
        """Return more columns for what `read` gave, by the endings of their names."""
        return {f"={MISSING}": np.isnan(numbers).astype(float)} if self.has_gaps else {}


def _number(cell: str, name: object) -> float:
    """Read a cell that came as text, as it does from a short file with "NA" in it."""
    if means_no_number(cell):
        return np.nan
    if cell.lower() in TRUTHS:
        return float(TRUTHS[cell.lower()])
    if len(numbers := readings(cell)) != 1:
        raise _unexpected_text(name, cell)
    return next(iter(numbers))


def _unexpected_text(name: object, cell: str) -> ValueError:
    """Make the error for a cell that is no number."""
    return ValueError(
        f"Column {name!r} held numbers in fit, but now holds the text {cell[:100]!r}. Correct the "
        "cell, or name it in load's missing_values if it marks a gap."
    )


def check_notation(column: pd.Series, before: Notation | None, now: Notation) -> None:
    """Refuse a word in a column of numbers, and warn of another decimal mark or unit."""
    if now.stray and column.isin([now.stray]).any():
        raise _unexpected_text(column.name, now.stray)
    if before is None:
        return
    if now.unclear and before.mark not in ("", now.mark) and (before.guessed or now.guessed):
        warn(
            column,
            f"was read with decimal={before.mark!r} for fit, and now with {now.mark!r}, so a cell "
            "such as 1.200 differs 1,000-fold. Pass each file's decimal mark to load.",
        )
    # Other units may be left out, but a percent sign scales the number.
    units = {before.unit, now.unit}
    rescaled = units == {"%", ""} and column.dtype.kind in "fiu" and column.any()
    if rescaled or len(units - {""}) > 1:
        warn(
            column,
            f"had the unit {before.unit!r} for fit, and now has {now.unit!r}. Convert its numbers "
            "first: load reads 6% as 0.06, and leaves the others as they stand.",
        )


class Empty(Numbers):
    """A column with no value in training. Nothing was learned from it, so it stays ignored."""

    def read(self, column: pd.Series) -> Matrix:
        return np.zeros(len(column))
