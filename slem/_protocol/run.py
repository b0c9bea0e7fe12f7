"""Run the folds of a comparison that the cache lacks."""

import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from joblib import Parallel, delayed
from sklearn import config_context, get_config
from tqdm import tqdm

from slem._protocol.cache import FoldCache
from slem._protocol.results import LABELS, METRICS, NOTES
from slem._protocol.watch import watch

Job = tuple[dict[str, Any], tuple[Any, ...]]  # a row's labels, and the arguments that score it


def _attempt(
    position: int, config: dict[str, Any], score: Callable[..., Any], *arguments: Any
) -> tuple[int, dict[str, Any]]:
    """Score one fold under the caller's settings, with its warnings and its failure as text."""
    with watch() as seen, config_context(**config):
        try:
            outcome = {**score(*arguments), "error": ""}
        except Exception as error:
            texts = [f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
            outcome = {"error": " | ".join(texts)}
    return position, outcome | seen


def _keys(store: FoldCache, calls: list[tuple[Any, ...]]) -> list[str | None]:
    # Many calls share one large X, which is hashed once. `calls` keeps it alive, so its id holds.
    distinct = {id(value): value for call in calls for value in call}
    key_of = {identity: store.key(value) for identity, value in distinct.items()}
    parts = [[key_of[id(value)] for value in call] for call in calls]
    return [None if None in keys else store.key(keys) for keys in parts]


def run_folds(
    score: Callable[..., dict[str, float]],
    jobs: Sequence[Job],
    extra_metrics: Sequence[str],
    cache: str | os.PathLike[str] | None,
    n_jobs: int | None,
    progress: bool,
) -> pd.DataFrame:
    """Call `score` for each job that the cache lacks, and return one row a job."""
    store, config, metrics = FoldCache(cache), get_config(), [*METRICS, *extra_metrics]
    calls = [(config, score, *arguments) for _, arguments in jobs]
    keys = _keys(store, calls)
    outcomes = [store.read(key) for key in keys]
    to_do = [position for position, outcome in enumerate(outcomes) if outcome is None]

    parallel = Parallel(n_jobs, batch_size=1, return_as="generator_unordered")
    done = len(jobs) - len(to_do)
    with tqdm(total=len(jobs), initial=done, unit="fold", disable=not progress) as bar:
        for position, outcome in parallel(delayed(_attempt)(p, *calls[p]) for p in to_do):
            outcomes[position] = outcome
            # A failure may be passing, such as a lack of memory, so it is not kept.
            if all(pd.notna(outcome.get(metric)) for metric in metrics):
                store.write(keys[position], outcome)
            bar.update()

    rows = [labels | (outcome or {}) for (labels, _), outcome in zip(jobs, outcomes, strict=True)]
    results = pd.DataFrame(rows, columns=[*LABELS, *metrics, *NOTES])
    store.warn()
    failed = results["error"] != ""
    _warn_of(results, failed, "failed", "error")
    _warn_of(results, results[metrics].isna().any(axis=1) & ~failed, "lack a score", "warning")
    return results


def _warn_of(results: pd.DataFrame, rows: pd.Series, what: str, column: str) -> None:
    if rows.any():
        first = results[rows].iloc[0]
        warnings.warn(
            f"{rows.sum()} of {len(results)} folds {what}, and have their reason in the column "
            f"{column!r}. The first is {first['model']} on {first['dataset']}: {first[column]}",
            stacklevel=4,
        )
