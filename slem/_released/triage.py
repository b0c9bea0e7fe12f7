"""Open a `Triage` of format 3."""

from slem._released import from_format_3
from slem.decisions import Triage


@from_format_3.register
def defer_no_row(triage: Triage) -> None:
    """It kept nothing of its checked rows, so only its thresholds decide, as they did."""
    triage.cv = None
    if hasattr(triage, "thresholds_"):
        triage.model_ = triage.model
        triage.folds_ = triage._checked = None
