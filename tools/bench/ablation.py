"""Fit SLEMClassifierCV without each of its parts, and say what each is worth.

Run it as `make ablation`. It prints the figures of docs/tuning.md.
"""

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import product
from typing import Any
from unittest import mock

import pandas as pd
from joblib import Parallel, delayed

from slem import SLEMClassifierCV
from slem.metrics import exact_match, hamming_score
from slem.tuning._learners import BY_NAME
from tools.bench.tables import ORDINARY, Table, makers

SEEDS = range(2)
MOST_ROWS = 1000  # to train on, so few that every learner takes part; they are shuffled
MOST_TEST_ROWS = 2000
WHOLE = "nothing"


def _without_learner(name: str) -> AbstractContextManager[Any]:
    others = {
        key: [kind for kind in kinds if kind.__name__ != name] for key, kinds in BY_NAME.items()
    }
    # By its path: a worker process gets a copy of the `BY_NAME` that this script imported.
    return mock.patch.dict("slem.tuning._learners.BY_NAME", others)


def _switched_off(name: str) -> AbstractContextManager[Any]:
    return mock.patch(f"slem.tuning.{name}", return_value=[])


PARTS: dict[str, Callable[[], AbstractContextManager[Any]]] = {
    WHOLE: nullcontext,
    "linear": partial(_without_learner, "Linear"),
    "shared kernel": partial(_without_learner, "SharedKernel"),
    "own kernels": partial(_without_learner, "OwnKernels"),
    "shared forest": partial(_without_learner, "SharedForest"),
    "own forests": partial(_without_learner, "OwnForests"),
    "regression links": partial(_switched_off, "_chain.fitting._Choice.offer_regressions"),
    "lookup links": partial(_switched_off, "_chain.fitting._Choice.offer_lookups"),
    "common vectors": partial(_switched_off, "_estimator.list_vectors"),
    "the race": partial(_switched_off, "_race._drop_losers"),
}


def _scores(name: str, table: Table, part: str, seed: int) -> dict[str, Any]:
    model = SLEMClassifierCV(missing_targets="keep", n_jobs=1, random_state=seed)
    X, Y = table.X[:MOST_ROWS], table.Y[:MOST_ROWS]
    X_test, Y_test = table.X_test[:MOST_TEST_ROWS], table.Y_test[:MOST_TEST_ROWS]
    with PARTS[part](), warnings.catch_warnings(action="ignore", category=UserWarning):
        predicted = model.fit(X, Y, groups=range(len(Y))).predict(X_test)
        logs = pd.Series(model.log_likelihood(X_test, Y_test))
    possible = logs > -float("inf")  # a class that no training row has is impossible for every fit
    return {
        "table": name,
        "without": part,
        "seed": seed,
        "hamming_score": hamming_score(Y_test, predicted),
        "exact_match": exact_match(Y_test, predicted),
        "log_loss": -logs[possible].mean(),
    }


def changes(scores: pd.DataFrame) -> pd.DataFrame:
    """Say how each part's absence moves the scores: on average, and where log loss rises most."""
    means = scores.drop(columns="seed").groupby(["without", "table"], sort=False).mean()
    whole = means.loc[WHOLE]
    moved = means.sub(whole, level="table")
    moved["log_loss"] = 100 * moved["log_loss"].div(whole["log_loss"], level="table")
    rises = moved["log_loss"].unstack()
    summary = moved.groupby("without", sort=False).mean()
    return summary.assign(most=rises.max(axis=1), where=rises.idxmax(axis=1)).drop(WHOLE)


def noise(scores: pd.DataFrame) -> pd.Series:
    """Return the standard error that the seeds give to each mean of `changes`."""
    whole = scores[scores["without"] == WHOLE].drop(columns=["without", "seed"]).set_index("table")
    whole["log_loss"] *= 100 / whole["log_loss"].groupby("table").transform("mean")
    variance_of_a_change = 2 * whole.groupby("table").var().mean()
    return (variance_of_a_change / len(whole)) ** 0.5


def main() -> None:
    tables = {name: make() for name, make in makers().items() if name not in ORDINARY}
    runs = product(tables.items(), PARTS, SEEDS)
    found = Parallel(n_jobs=-1)(delayed(_scores)(*table, part, seed) for table, part, seed in runs)
    scores = pd.DataFrame(found)
    print(changes(scores).round(4).to_string())
    print("Standard errors:", noise(scores).round(4).to_dict())


if __name__ == "__main__":
    main()
