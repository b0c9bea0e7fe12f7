"""Benchmarks of SLEMClassifierCV: against the forest on Adult, and as the rows grow tenfold."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sklearn.ensemble import RandomForestClassifier

from slem import SLEMClassifierCV
from slem.datasets import make_mdc
from tools.bench.measure import Figure, adult_split, best_seconds, in_fresh_process


def _fit_and_predict(model: Any, X: Any, Y: Any, X_new: Any) -> None:
    model.fit(X, Y).predict(X_new)


def _adult() -> None:
    _fit_and_predict(SLEMClassifierCV(random_state=0), *adult_split())


def tuned() -> Iterator[Figure]:
    """Fit and predict Adult with SLEMClassifierCV and with a random forest on every core."""
    data = adult_split()
    models = SLEMClassifierCV(random_state=0), RandomForestClassifier(n_jobs=-1, random_state=0)
    ours, theirs = best_seconds(*(partial(_fit_and_predict, model, *data) for model in models))
    what = "Adult fit and predict, SLEMClassifierCV()"
    yield Figure(f"{what}: time", ours, "s")
    yield Figure(f"{what}: time over the forest's", ours / theirs, "×", at_most=4)
    yield Figure(f"{what}: peak memory", in_fresh_process(_adult)[1], "GB", at_most=1)


def _synthetic_seconds(n_rows: int) -> float:
    X, Y = make_mdc(n_rows, random_state=0)
    call = partial(_fit_and_predict, SLEMClassifierCV(random_state=0), X, Y, X)
    return best_seconds(call, repeats=1)[0]


def growth() -> Iterator[Figure]:
    """Fit 20,000 synthetic rows and predict them all, then 200,000."""
    small, _ = in_fresh_process(_synthetic_seconds, 20_000)
    large, peak = in_fresh_process(_synthetic_seconds, 200_000)
    what = "200,000 rows, fit and predict, SLEMClassifierCV()"
    yield Figure(f"{what}: time", large, "s")
    yield Figure(f"{what}: time over 20,000's", large / small, "×", at_most=12)
    yield Figure(f"{what}: peak memory", peak, "GB", at_most=2)
