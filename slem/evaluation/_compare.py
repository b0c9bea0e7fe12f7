"""Run every model on every fold of every data set, but for the folds that the cache has."""

import os
import warnings
from collections.abc import Mapping
from typing import Any

import pandas as pd
from joblib import Parallel, delayed
from sklearn import get_config
from tqdm import tqdm

from slem._core.exceptions import ComparisonWarning
from slem.evaluation._cache import FoldCache
from slem.evaluation._datasets import as_problems, check_models
from slem.evaluation._fold import Job, attempt, check_scoring
from slem.evaluation._results import LABELS, METRICS, NOTES


def compare(
    models: Mapping[str, Any],
    datasets: Mapping[str, Any],
    *,
    n_folds: int = 10,
    scoring: Any = None,
    preprocess: bool = True,
    random_state: int = 0,
    cache: str | os.PathLike[str] | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Cross-validate every model on every data set, with the same folds for all models.

    Parameters
    ----------
    models : dict
        From a name to any scikit-learn classifier of several targets. They are copied, not changed.
        One that refuses the classes or the features' names gets numbers or plain names.
    datasets : dict
        From a name to a pair (X, Y), or to a Bunch or dict with `data`, `target`, and optionally
        `folds` (training and test positions) and `groups` (one value a row; a group stays on one
        side of each fold). Without either, rows that seem to depend on each other stay on one side;
        `groups=range(n)` says that none do. Gaps in the targets are passed on, and not judged.
    n_folds : int, default=10
        The number of folds for a data set that brings no `folds` of its own.
    scoring : dict, list or None, default=None
        More metrics: from a name to a `metric(Y_true, Y_pred)`, a `scorer(model, X, Y)` or the name
        of one of scikit-learn's scorers. More must be better, so negate a loss.
    preprocess : bool, default=True
        Fit `make_preprocessor` on each fold's training rows. That is never done for a sparse X,
        nor for a model that has its own `make_preprocessor` or takes columns without naming them.
    random_state : int, default=0
        Seeds the folds. In fold f, each seed that a model leaves unset is `random_state + f`.
    cache : folder or None, default=None
        Keep each finished fold there, and reuse it while the data, the model, the code and the
        libraries stay the same. Empty the folder if you change a file that a model reads.
    n_jobs : int or None, default=None
        The number of folds to run at once, through joblib.
    progress : bool, default=True
        Show a progress bar.

    Returns
    -------
    DataFrame
        One row for each `dataset`, `model` and `fold`: its `seed`, the metrics, `seconds` and
        `cpu_seconds`, `n_train` and `n_test`, and the text of any `warning`. A fold that failed has
        NaN scores and its reason in `error`. `held_out_together` is "nothing", "copies",
        "near copies", "runs" (of consecutive rows), or the data set's "groups" or "own folds".
    """
    check_models(models)
    scoring, labels, jobs = check_scoring(scoring), [], []
    settings = preprocess, scoring, get_config()
    for dataset, problem in as_problems(datasets, n_folds, random_state).items():
        X, Y, folds, groups, together = problem
        for name, model in models.items():
            for fold, (train, test) in enumerate(folds):
                seed = random_state + fold
                label = {"dataset": dataset, "model": name, "fold": fold, "seed": seed}
                sizes = {"n_train": len(train), "n_test": len(test), "held_out_together": together}
                labels.append(label | sizes)
                jobs.append(Job(model, X, Y, groups, train, test, seed, *settings))

    store, metrics = FoldCache(cache), [*METRICS, *scoring]
    outcomes = _run(jobs, metrics, store, n_jobs, progress)
    rows = [label | outcome for label, outcome in zip(labels, outcomes, strict=True)]
    results = pd.DataFrame(rows, columns=[*LABELS, *metrics, *NOTES])
    store.warn()
    failed = results["error"] != ""
    _warn_of(results, failed, "failed", "error")
    _warn_of(results, results[metrics].isna().any(axis=1) & ~failed, "lack a score", "warning")
    return results


def _run(
    jobs: list[Job], metrics: list[str], store: FoldCache, n_jobs: int | None, progress: bool
) -> list[dict[str, Any]]:
    """Return each job's outcome, from the cache or by doing it."""
    files = store.files(jobs)
    outcomes = [store.read(file) for file in files]
    to_do = [position for position, outcome in enumerate(outcomes) if not outcome]
    parallel = Parallel(n_jobs, batch_size=1, return_as="generator_unordered")
    finished = parallel(delayed(_numbered_attempt)(position, jobs[position]) for position in to_do)
    bar = {"total": len(jobs), "initial": len(jobs) - len(to_do), "disable": not progress}
    for position, outcome in tqdm(finished, unit="fold", **bar):
        outcomes[position] = outcome
        # A failure may be passing, such as a lack of memory, so it is not kept.
        if (file := files[position]) and all(pd.notna(outcome.get(name)) for name in metrics):
            store.write(file, outcome)
    return outcomes


def _numbered_attempt(position: int, job: Job) -> tuple[int, dict[str, Any]]:
    return position, attempt(job)


def _warn_of(results: pd.DataFrame, rows: pd.Series, what: str, column: str) -> None:
    if rows.any():
        first = results[rows].iloc[0]
        warnings.warn(
            f"{rows.sum()} of {len(results)} folds {what}, and have their reason in the column "
            f"{column!r}. The first is {first['model']} on {first['dataset']}: {first[column]}",
            ComparisonWarning,
            stacklevel=3,
        )
