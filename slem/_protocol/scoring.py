"""Check and apply the extra metrics of a comparison."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from sklearn.metrics import get_scorer

from slem._core.types import Features, Labels
from slem._protocol.results import COLUMNS
from slem.metrics import SCORERS

Scoring = Mapping[str, Callable[..., float]]


def check_scoring(scoring: Any) -> Scoring:
    """Return the extra metrics and scorers by name, without the three that are always there."""
    if isinstance(scoring, str):
        scoring = [scoring]
    if isinstance(scoring, list | tuple) and all(isinstance(name, str) for name in scoring):
        scoring = {name: name for name in scoring}
    if not isinstance(scoring, Mapping | None):
        raise TypeError("scoring must be a dict with a name for each, as in {'macro_f1': my_f1}.")
    extra = {}
    for name, judge in (scoring or {}).items():
        if isinstance(judge, str):
            judge = SCORERS.get(judge) or get_scorer(judge)
        if name in SCORERS and judge in (SCORERS[name], SCORERS[name].metric):
            continue
        if not isinstance(name, str) or name in COLUMNS:
            raise ValueError(f"scoring cannot use the name {name!r}: choose text not in {COLUMNS}.")
        if not (_takes(judge, 2) or _takes(judge, 3)):
            raise TypeError(
                f"scoring[{name!r}] must be a metric(Y_true, Y_pred), a scorer(model, X, Y) or the "
                f"name of one of scikit-learn's scorers, not {judge!r}."
            )
        extra[name] = judge
    return extra


def _takes(function: Any, n_arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(n_arguments))
    except (TypeError, ValueError):
        return False
    return True


def extra_scores(
    scoring: Scoring, model: Any, X: Features, Y: Labels, predicted: Labels
) -> dict[str, float]:
    """Apply each extra metric. One that fails gives NaN and a warning, and spoils no other."""
    scores = {}
    for name, judge in scoring.items():
        try:
            scores[name] = float(judge(Y, predicted) if _takes(judge, 2) else judge(model, X, Y))
        except Exception as error:
            warnings.warn(f"{name} failed with {type(error).__name__}: {error}", stacklevel=2)
            scores[name] = np.nan
    return scores
