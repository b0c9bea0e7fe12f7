"""Check how many answers a user asks for."""

from slem._checks.memory import require_memory
from slem._checks.options import COUNT


def check_answers(name: str, count: int, n_labels: int) -> None:
    """Refuse an argument that is no count, or asks for more answers than would fit in memory."""
    if not COUNT.accepts(count):
        raise ValueError(f"{name} must be {COUNT.words}, not {count!r}.")
    what = f"Listing {count:,} answers for {n_labels:,} labels"
    require_memory(4 * int(count) * n_labels, what, f"Lower {name}, or pass fewer rows at a time.")
