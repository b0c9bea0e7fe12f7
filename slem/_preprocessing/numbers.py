"""Read a column of numbers, or one that had no value in training."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from slem._cells.numbers import means_no_number, readings
from slem._core.types import Matrix

MISSING = "<missing>"
TRUTHS = {"true": True, "false": False}


def seconds(times: pd.Series) -> Matrix:
    """Count the seconds of durations, or those from 1970 to dates. A gap becomes NaN."""
    if times.dtype.kind == "M":
        times = pd.to_datetime(times, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
    return np.asarray(times.dt.total_seconds().to_numpy(dtype=float, na_value=np.nan))


@dataclass
class Numbers:
    """A column that gives one number to fill in and scale, and perhaps extras in [0, 1]."""

    has_gaps: bool = False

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
        raise unexpected_text(name, cell)
    return next(iter(numbers))


def unexpected_text(name: object, cell: str) -> ValueError:
    """Make the error for a cell that is no number."""
    return ValueError(
        f"Column {name!r} held numbers in fit, but now holds the text {cell[:100]!r}. Correct the "
        "cell, or name it in load's missing_values if it marks a gap."
    )


class Empty(Numbers):
    """A column with no value in training. Nothing was learned from it, so it stays ignored."""

    def read(self, column: pd.Series) -> Matrix:
        return np.zeros(len(column))
