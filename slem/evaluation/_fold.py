"""Score one model on one fold, by the paper's metrics and any others."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.metrics import get_scorer

from slem._core.exceptions import ComparisonWarning
from slem._core.frames import take_rows
from slem._core.labels import as_table
from slem._core.options import unset_seeds
from slem._core.types import Codes, Features, Labels
from slem._preprocessing import make_preprocessor
from slem.evaluation._any_model import fit_and_predict, needs_raw_table
from slem.evaluation._results import COLUMNS, METRICS
from slem.evaluation._watch import watch
from slem.metrics import SCORERS

Scoring = Mapping[str, Callable[..., float]]


class Job(NamedTuple):
    """One model on one fold, with all else that its scores depend on."""

    model: Any
    X: Features
    Y: Labels
    groups: Codes | None
    train: Codes
    test: Codes
    seed: int
    preprocess: bool
    scoring: Scoring
    config: dict[str, Any]  # scikit-learn's, which a worker would otherwise lack


def attempt(job: Job) -> dict[str, Any]:
    """Return a job's scores and times, with its warnings and its failure as text."""
    with watch() as seen, config_context(**job.config):
        try:
            outcome = {**_scores(job), "error": ""}
        except Exception as error:
            texts = [f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
            outcome = {"error": " | ".join(texts)}
    return outcome | seen


def _scores(job: Job) -> dict[str, float]:
    X, Y, groups = (take_rows(table, job.train) for table in (job.X, job.Y, job.groups))
    X_test, Y_test = take_rows(job.X, job.test), take_rows(job.Y, job.test)
    if job.preprocess and not (sparse.issparse(X) or needs_raw_table(job.model)):
        preprocessor = make_preprocessor().fit(X)  # the test rows have no say
        X, X_test = preprocessor.transform(X), preprocessor.transform(X_test)
    model = clone(job.model).set_params(**dict.fromkeys(unset_seeds(job.model), job.seed))
    fitted, predicted = fit_and_predict(model, X, Y, groups, X_test, Y_test)
    scores = {name: SCORERS[name].metric(Y_test, predicted) for name in METRICS}
    labelled = np.flatnonzero(as_table(Y_test)[0].notna().any(axis=1))
    judged = (take_rows(table, labelled) for table in (X_test, Y_test, predicted))
    return scores | _extra_scores(job.scoring, fitted, *judged)


def _extra_scores(
    scoring: Scoring, model: Any, X: Features, Y: Labels, predicted: Labels
) -> dict[str, float]:
    """Apply each extra metric. One that fails gives NaN and a warning, and spoils no other."""
    scores = {}
    for name, judge in scoring.items():
        try:
            scores[name] = float(judge(Y, predicted) if _takes(judge, 2) else judge(model, X, Y))
        except Exception as error:
            reason = f"{name} failed with {type(error).__name__}: {error}"
            warnings.warn(reason, ComparisonWarning, stacklevel=2)
            scores[name] = np.nan
    return scores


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
