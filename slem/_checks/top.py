"""Check how many answers a user asks for."""

from typing import Any

from slem._checks.memory import require_memory
from slem._checks.options import COUNT


def check_top(k: Any, n_labels: int) -> None:
    """Refuse a k that is no count, or for which k answers of `n_labels` labels would not fit."""
    if not COUNT.accepts(k):
        raise ValueError(f"k must be {COUNT.words}, not {k!r}.")
    what = f"Listing {k:,} answers for {n_labels:,} labels"
    require_memory(4 * int(k) * n_labels, what, "Lower k, or pass fewer rows at a time.")
