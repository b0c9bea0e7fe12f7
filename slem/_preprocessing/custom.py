"""Encode a column with a transformer of the caller's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone

from slem._core.cells import Cells
from slem._core.numerals import Notation, notation_of
from slem._preprocessing.encoder import Encoder
from slem._preprocessing.numeric import has_dates, has_numbers, refuse_other_notation


@dataclass
class Custom(Encoder):
    """A column that goes through a scikit-learn transformer, whose output is used as it is."""

    transformer: Any
    takes_series: bool = True
    width: int = 0
    held: str = ""  # "numbers" or "text", if the training column held either
    notation: Notation | None = None

    def fit_transform(self, column: pd.Series, y: object) -> Any:
        """Fit a clone. Return its answer for the training rows, which may be cross-fitted."""
        is_text = pd.api.types.infer_dtype(column.astype(object)) == "string"
        self.held = "numbers" if has_numbers(column) else "text" if is_text else ""
        self.notation = notation_of(column)
        # A vectoriser takes a series of texts, and most others a table. Nothing in a pipeline or a
        # function says which, but one that needs a table fails on a series, and not the reverse.
        try:
            return self._fit(column, y)
        except (ValueError, TypeError, LookupError, AttributeError, pd.errors.IndexingError):
            self.takes_series = False
            return self._fit(column, y)

    def transform(self, column: pd.Series) -> Any:
        """Give the transformer cells like those that it was fitted on."""
        if self.held == "numbers" and has_numbers(column):
            refuse_other_notation(self.notation, notation_of(column), column.dropna())
        elif self.held == "numbers" and not Cells(column).texts:
            column = pd.Series(np.nan, column.index, name=column.name)
        elif self.held == "text" and has_numbers(column):
            if column.count():
                raise ValueError(
                    "held text in fit, and now holds numbers. Read it as text, by naming it in "
                    "load's categorical=[...]."
                )
            column = column.astype(object)
        return self._call(self.transformer.transform, column)

    def endings(self) -> list[str]:
        try:
            return [f":{name}" for name in self.transformer.get_feature_names_out()]
        except AttributeError:  # a pipeline has the method even if one of its steps lacks it
            return [f":{place}" for place in range(self.width)]

    def _fit(self, column: pd.Series, y: object) -> Any:
        self.kind = self.transformer = clone(self.transformer)
        output = self._call(self.transformer.fit_transform, column, y)
        self.width = output.shape[1]
        return output

    def _call(self, method: Any, column: pd.Series, *arguments: object) -> Any:
        given: Any = column if self.takes_series else column.to_frame()
        may_be_text = column.isna().all() or not (has_numbers(column) or has_dates(column))
        if self.takes_series and may_be_text and self.held != "numbers":
            given = column.astype(object).where(column.notna(), "")
        with config_context(transform_output="default"):
            output = method(given, *arguments)
        if not sparse.issparse(output):
            output = np.asarray(output, dtype=float)
            output = output[:, None] if output.ndim == 1 else output
        if output.shape[0] != len(column):
            raise ValueError(f"has {len(column)} rows, but its transformer gave {output.shape[0]}.")
        return output
