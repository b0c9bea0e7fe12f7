"""The options and the memory that SLEMClassifierCV may be given. Hand-written plumbing."""

from collections.abc import Sequence
from numbers import Integral

from slem._memory import require_memory
from slem._options import COUNT, FLAG, NONE, SEED, Rule, one_of

TUNING_RULES = {
    "scoring": one_of("exact_match", "hamming_score", "sub_exact_match"),
    "n_jobs": NONE | Rule("a whole number but 0", lambda v: isinstance(v, Integral) and v != 0),
    "verbose": FLAG | Rule("0", lambda v: isinstance(v, Integral) and v == 0) | COUNT,
    "random_state": SEED,
}


def require_tuning_memory(group_sizes: Sequence[int], n_judges: int) -> None:
    """Refuse targets whose held-out scores, with their working copies, would not fit."""
    require_memory(
        8 * n_judges * sum(group_sizes),
        f"Scoring {sum(group_sizes):,} group classes on {n_judges:,} held-out rows",
        "Merge rare classes, or drop the target with the most classes.",
    )
