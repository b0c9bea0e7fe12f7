"""Benchmarks of SLEMClassifierCV, mostly against the processor time of a random forest."""

import pickle
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier

from slem import SLEMClassifierCV
from slem.datasets import make_mdc
from tools.bench.measure import Figure, adult_split, best_seconds, in_fresh_process

EXTRAS = ("gaps", "weights", "groups")


def _pair() -> tuple[Any, Any]:
    return SLEMClassifierCV(random_state=0), RandomForestClassifier(n_jobs=-1, random_state=0)


def _over_forest(what: str, models: Any, method: str, *data: Any, at_most: float) -> Figure:
    calls = (partial(getattr(model, method), *data) for model in models)
    ours, theirs = best_seconds(*calls, clock=time.process_time)
    return Figure(f"{what} ({ours:.2g} s): over the forest's", ours / theirs, "×", at_most=at_most)


def _adult_fit(extra: str | None) -> Any:
    """Return a call that fits Adult: plainly, or with one of `EXTRAS`."""
    (X, Y, _), rng = adult_split(), np.random.default_rng(0)
    model = SLEMClassifierCV(missing_targets="keep", random_state=0)
    return partial(
        model.fit,
        X,
        Y.mask(rng.random(Y.shape) < 0.4) if extra == "gaps" else Y,
        sample_weight=rng.lognormal(7, 0.7, len(Y)) if extra == "weights" else None,
        groups=rng.integers(len(Y) // 8, size=len(Y)) if extra == "groups" else None,
    )


def _fit_adult(extra: str | None) -> None:
    _adult_fit(extra)()


def tuned() -> Iterator[Figure]:
    """Fit Adult, and predict one row and 90,000."""
    (X, Y, X_new), models = adult_split(), _pair()
    yield _over_forest("Adult, fit", models, "fit", X, Y, at_most=2.5)
    yield Figure("Adult, fit: peak memory", in_fresh_process(_fit_adult, None)[1], "GB", at_most=1)
    yield _over_forest("Adult, predict one row", models, "predict", X_new[:1], at_most=1)
    many = X_new.iloc[np.arange(90_000) % len(X_new)]
    yield _over_forest("Adult, predict 90,000 rows", models, "predict", many, at_most=3)


def extras() -> Iterator[Figure]:
    """Fit Adult with 40% of the labels hidden, with survey weights, and with groups of eight."""
    plain, *others = best_seconds(*map(_adult_fit, (None, *EXTRAS)), repeats=2)
    for extra, seconds in zip(EXTRAS, others, strict=True):
        what = f"Adult, fit with {extra}"
        yield Figure(f"{what}: time over the plain fit's", seconds / plain, "×", at_most=2)
        peak = in_fresh_process(_fit_adult, extra)[1]
        yield Figure(f"{what}: peak memory", peak, "GB", at_most=1)


def wide() -> Iterator[Figure]:
    """Fit many targets, and predict from many columns that are mostly empty."""
    X, Y = make_mdc(250, n_classes=(2,) * 200, random_state=0)
    yield _over_forest("250 rows of 200 binary targets, fit", _pair(), "fit", X, Y, at_most=5)
    rng = np.random.default_rng(0)
    Y, hashed = rng.integers(4, size=(2000, 3)), rng.permutation(2**17)
    words = hashed[
        300 * rng.integers(2, size=(2000, 9)) * Y.repeat(3, 1) + rng.zipf(1.3, (2000, 9)) % 3000
    ]
    X = sparse.csr_matrix((np.ones(words.size), words.ravel(), 9 * np.arange(2001)), (2000, 2**17))
    X.sum_duplicates()
    models = [model.fit(X, Y) for model in _pair()]
    what = "131,072 sparse columns"
    yield _over_forest(f"{what}, predict one row", models, "predict", X[:1], at_most=2)
    ours, theirs = (len(pickle.dumps(model)) for model in models)
    yield Figure(f"{what}: size of the pickle over the forest's", ours / theirs, "×")


def _synthetic_seconds(n_rows: int) -> float:
    X, Y = make_mdc(n_rows, random_state=0)
    return best_seconds(lambda: SLEMClassifierCV(random_state=0).fit(X, Y).predict(X), repeats=1)[0]


def growth() -> Iterator[Figure]:
    """Fit 20,000 synthetic rows and predict them all, then 200,000."""
    small, _ = in_fresh_process(_synthetic_seconds, 20_000)
    large, peak = in_fresh_process(_synthetic_seconds, 200_000)
    what = "200,000 rows, fit and predict"
    yield Figure(f"{what} ({large:.2g} s): over 20,000's", large / small, "×", at_most=12)
    yield Figure(f"{what}: peak memory", peak, "GB", at_most=2)


def _fit_tall_and_sparse() -> None:
    rng = np.random.default_rng(0)
    X = sparse.random_array((800_000, 900), density=0.005, format="csr", random_state=rng)
    SLEMClassifierCV(random_state=0).fit(X, X @ rng.normal(size=(900, 3)) > 0)


def tall_and_sparse() -> Iterator[Figure]:
    """Fit a sparse table that would take 5.8 GB as an array."""
    _, peak = in_fresh_process(_fit_tall_and_sparse)
    yield Figure("800,000 × 900 sparse, fit: peak memory", peak, "GB", at_most=2)
