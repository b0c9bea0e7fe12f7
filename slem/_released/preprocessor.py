"""Bring a preprocessor of format 1 or 2 up to date."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from slem._core.types import Matrix
from slem._preprocessing import TablePreprocessor
from slem._preprocessing.categories import Categories
from slem._preprocessing.dates import Dates, Order
from slem._preprocessing.numbers import Numbers, seconds
from slem._released import from_format_1, from_format_2

_ORDERS: dict[str, Order] = {"%d": "day", "%m": "month"}
# A stored format has %b, for a month's first three letters.
_LONG_MONTH = r"(?i)\b(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)[a-z]+"


@dataclass
class FormattedDates(Dates):
    """Format 2 kept one format for a column of dates. A cell that fits it is still read by it."""

    date_format: str = "ISO8601"

    @classmethod
    def of(cls, stored: Dates) -> Self:
        """Add what the stored format implies for other cells."""
        dates = cls(**vars(stored))
        first = dates.date_format[:2]
        dates.order = _ORDERS.get(first) if "%m" in dates.date_format else None
        dates.only_times = first in ("%H", "%I")
        return dates

    def instants(self, cells: list[str], order: Order = None) -> Matrix:
        texts = pd.Series(cells, dtype=object)
        dated = texts.mask(texts.isin(["now", "today"]))  # pandas would look at the clock
        dated = dated.replace(_LONG_MONTH, r"\1", regex=True)
        times = seconds(pd.to_datetime(dated, format=self.date_format, errors="coerce", utc=True))
        unread = np.isnan(times)
        times = times.copy()
        times[unread] = super().instants(texts[unread].tolist(), order)
        return times


def _keep_output(preprocessor: TablePreprocessor) -> None:
    """What `set_output` chose was stored only in scikit-learn's own attribute."""
    preprocessor._output = vars(preprocessor).get("_sklearn_output_config", {}).get("transform")


@from_format_1.register
def _(preprocessor: TablePreprocessor) -> None:
    """It knew two kinds of column, and the model after it expects no columns for gaps or words."""
    _keep_output(preprocessor)
    if hasattr(preprocessor, "numeric_"):
        preprocessor._kinds = [Numbers() if n else Categories() for n in preprocessor.numeric_]


@from_format_2.register
def _(preprocessor: TablePreprocessor) -> None:
    """It kept the units apart from the notations, and a format for each column of dates."""
    _keep_output(preprocessor)
    if not hasattr(preprocessor, "numeric_"):
        return
    units = vars(preprocessor).pop("_units", {})
    preprocessor._notations = {
        name: notation._replace(unit=units.get(name, notation.unit))
        for name, notation in preprocessor._notations.items()
    }
    preprocessor._kinds = [
        FormattedDates.of(kind) if hasattr(kind, "date_format") else kind
        for kind in preprocessor._kinds
    ]
