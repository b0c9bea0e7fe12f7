"""Check the options of `SLEMClassifierCV`, and the size of what it is asked for."""

from collections.abc import Iterable, Sequence
from numbers import Integral

from slem._core.memory import require_memory
from slem._core.options import CLASSIFIER, COUNT, FLAG, NONE, SEED, Rule, one_of


def tuning_rules(learner_names: Iterable[str]) -> dict[str, Rule]:
    """Return the rules of SLEMClassifierCV, whose own learners have these names."""
    learner = one_of(*learner_names) | Rule(
        "classifiers with predict_proba",
        lambda v: CLASSIFIER.accepts(v) and hasattr(v, "predict_proba"),
    )
    learners = Rule(
        f"a list of {learner.words}",
        lambda v: isinstance(v, list | tuple) and len(v) > 0 and all(map(learner.accepts, v)),
    )
    return {
        "scoring": one_of("exact_match", "hamming_score", "sub_exact_match"),
        "n_jobs": NONE | Rule("a whole number but 0", lambda v: isinstance(v, Integral) and v != 0),
        "verbose": FLAG | Rule("0", lambda v: isinstance(v, Integral) and v == 0) | COUNT,
        "random_state": SEED,
        "learners": one_of("auto") | learners,
        "class_weight": NONE | one_of("balanced"),
        "missing_targets": one_of("error", "keep"),
    }


def require_tuning_memory(class_counts: Sequence[int], n_validation_rows: int) -> None:
    """Refuse targets whose out-of-fold scores, with their working copies, would not fit."""
    s = sum(class_counts)
    require_memory(
        (30 * n_validation_rows + 3 * s) * s,
        f"Scoring {s:,} classes on {n_validation_rows:,} held-out rows",
        "Merge rare classes, or drop the target with the most classes.",
    )


def check_answers(name: str, count: int, n_labels: int) -> None:
    """Refuse an argument that is no count, or asks for more answers than would fit in memory."""
    COUNT.check(name, count)
    what = f"Listing {count:,} answers for {n_labels:,} labels"
    require_memory(4 * int(count) * n_labels, what, f"Lower {name}, or pass fewer rows at a time.")
