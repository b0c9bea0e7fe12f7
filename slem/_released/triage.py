"""Open a `Triage` of format 3 or 4."""

import pandas as pd

from slem._core.types import Features
from slem._preprocessing import TablePreprocessor
from slem._released import from_format_3, from_format_4
from slem.decisions import Triage
from slem.decisions._novelty import CheckedRows


class CheckedAsWritten(CheckedRows):
    """It described the cells without the preprocessor, so its ranges hold only for that reading."""

    def _read(self, X: Features, preprocessor: TablePreprocessor | None) -> pd.DataFrame:
        return super()._read(X, None)


@from_format_3.register
def defer_no_row(triage: Triage) -> None:
    """It kept nothing of its checked rows, so only its thresholds decide, as they did."""
    triage.cv = None
    if hasattr(triage, "thresholds_"):
        triage.model_ = triage.model
        triage.folds_ = triage._checked = None


@from_format_4.register
def keep_its_reading(triage: Triage) -> None:
    """Let it defer the rows that it did."""
    if checked := getattr(triage, "_checked", None):
        triage._checked = CheckedAsWritten(**vars(checked))
