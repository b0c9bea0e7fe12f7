"""Encode a column of numbers or of dates."""

from dataclasses import dataclass, field
from datetime import tzinfo
from typing import Any, Self

import numpy as np
import pandas as pd

from slem._core.cells import Cells
from slem._core.numerals import Notation, Numerals, notation_of
from slem._core.types import Mask, Matrix
from slem._preprocessing.date_forms import DAY, DateForm, read_dates
from slem._preprocessing.encoder import MISSING, Encoder
from slem._preprocessing.scaling import Scale, near_values

_NUMERIC = {"boolean", "decimal", "floating", "integer", "mixed-integer-float", "timedelta"}
_TRUTHS = {"true": "1", "false": "0"}
_PERIODS = {"year": 365.2425 * DAY, "week": 7 * DAY, "day": DAY}


def has_numbers(column: pd.Series) -> bool:
    """Say whether a column's type is that of numbers, booleans or durations."""
    return column.dtype.kind in "biufm" or pd.api.types.infer_dtype(column) in _NUMERIC


def has_dates(column: pd.Series) -> bool:
    """Say whether a column's type is that of dates or periods."""
    return column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype)


def seconds(times: pd.Series) -> Matrix:
    """Count the seconds of durations, or those from 1970 to dates. A gap becomes NaN."""
    if isinstance(times.dtype, pd.PeriodDtype):
        times = times.dt.to_timestamp()
    if times.dtype.kind == "M":
        times = pd.to_datetime(times, utc=True) - pd.Timestamp(0, tz="UTC").as_unit("s")
    return np.asarray(times.dt.total_seconds().to_numpy(dtype=float, na_value=np.nan))


def refuse_other_notation(known: Notation | None, later: Notation | None, numbers: Any) -> None:
    """Refuse later numbers in another unit or decimal mark. Zeros and gaps are the same in any."""
    if known and later and np.nan_to_num(numbers).any() and (why := known.conflict(later)):
        raise ValueError(why)


@dataclass
class Numbers(Encoder):
    """A column that gives one scaled number, and a second output if training had gaps."""

    kind = "number"
    scale: Scale = field(default_factory=lambda: Scale(0.0))
    has_gaps: bool = False
    notation: Notation | None = None

    def fit(self, column: pd.Series) -> Self:
        """Learn the form and the scale of the training column."""
        numbers, self.notation = self._parse(column)
        self._learn(numbers)
        return self

    def transform(self, column: pd.Series) -> Matrix:
        numbers = self.read(column)
        return np.column_stack([self.scale.apply(numbers), *self._extras(numbers).values()])

    def endings(self) -> list[str]:
        return ["", *self._extras(np.empty(0))]

    def cells(self, column: pd.Series) -> Any:
        return column.array if has_numbers(column) else self.read(column)

    def unknown(self, column: pd.Series) -> Mask:
        return np.isnan(self.read(column))

    def read(self, column: pd.Series) -> Matrix:
        """Return a later column as floats, if it is written as the training column was."""
        numbers, notation = self._parse(column)
        refuse_other_notation(self.notation, notation, numbers)
        return numbers

    def _parse(self, column: pd.Series) -> tuple[Matrix, Notation | None]:
        notation = notation_of(column)
        if has_dates(column) or pd.api.types.infer_dtype(column).startswith("timedelta"):
            numbers = seconds(column.infer_objects())
        elif has_numbers(column):
            numbers = column.to_numpy(dtype=float, na_value=np.nan)
        else:
            is_truth = {cell.lower() for cell in Cells(column).texts} <= set(_TRUTHS)
            texts = column.astype(str).str.lower().replace(_TRUTHS) if is_truth else column
            mark = self.notation.mark if self.notation else ""
            numbers, notation = Numerals(texts.where(column.notna())).read(usual=mark)
        if np.isinf(numbers).any():
            raise ValueError("contains infinity. Replace it or drop those rows.")
        return numbers, notation

    def _learn(self, numbers: Matrix) -> Matrix:
        """Note the gaps and the scale, and return the values that are not far."""
        known = numbers[~np.isnan(numbers)]
        if not len(known):
            raise ValueError(f"holds no {self.kind}.")
        near = near_values(known)
        self.has_gaps, self.scale = len(known) < len(numbers), Scale.learn(known, near)
        return near

    def _extras(self, numbers: Matrix) -> dict[str, Matrix]:
        """Return the outputs after the first, by the endings of their names."""
        return {f"={MISSING}": np.isnan(numbers).astype(float)} if self.has_gaps else {}


@dataclass
class Dates(Numbers):
    """A column that gives the time elapsed, and its place in the year, the week and the day."""

    kind = "date"
    form: DateForm = field(default_factory=DateForm)
    clock: tzinfo | None = None  # the zone of a typed column, in which the cycles are counted
    cycles: tuple[str, ...] = ()

    def fit(self, column: pd.Series) -> Self:
        """Keep the cycles that the column covers most of, and in which it takes several places."""
        numbers, self.form = self._instants(column)
        self.clock = getattr(column.dtype, "tz", None)
        local = self._on_the_clock(self._learn(numbers))
        self.cycles = tuple(
            name
            for name, period in _PERIODS.items()
            if np.ptp(local) >= 0.75 * period and np.ptp(local % period) > 0
        )
        return self

    def read(self, column: pd.Series) -> Matrix:
        numbers, form = self._instants(column)
        if not np.isnan(numbers).all() and form.reference != self.form.reference:
            raise ValueError(
                f"had {self.form.reference} in fit, and now has {form.reference}. Write both "
                "tables alike."
            )
        return numbers

    def _instants(self, column: pd.Series) -> tuple[Matrix, DateForm]:
        if has_dates(column):
            zone = "UTC" if getattr(column.dtype, "tz", None) else ""
            return seconds(column), self.form._replace(zone=zone, only_times=False)
        cells = Cells(column)
        instants, form = read_dates(cells.texts, self.form)
        return cells.spread(instants), form

    def _extras(self, numbers: Matrix) -> dict[str, Matrix]:
        """Put each cycle on a circle, so that December lies beside January. A gap is its centre."""
        columns, local = {}, self._on_the_clock(numbers)
        for name in self.cycles:
            angle = 2 * np.pi * (local / _PERIODS[name] % 1)
            for wave in (np.sin, np.cos):
                columns[f":{name}_{wave.__name__}"] = (1 + np.nan_to_num(wave(angle))) / 2
        return columns | super()._extras(numbers)

    def _on_the_clock(self, numbers: Matrix) -> Matrix:
        if self.clock is None:
            return numbers
        times = pd.to_datetime(pd.Series(numbers).round(), unit="s", utc=True)
        return seconds(times.dt.tz_convert(self.clock).dt.tz_localize(None))
