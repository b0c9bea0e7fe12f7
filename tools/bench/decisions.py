"""Benchmarks of slem.decisions: Triage's promise, dependent rows, and two jobs on real tables."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from slem import SLEMClassifierCV, make_preprocessor
from slem._core.exceptions import NoPromiseWarning
from slem._core.types import Mask, Matrix
from slem.datasets import load
from slem.decisions import Triage, least_cost
from tools.bench.measure import Figure, adult_split, best_seconds
from tools.bench.tables import PACKAGE_TARGETS, find_file

ERROR = 0.1
BOUND_CONFIDENCE = 0.99  # so that four bounds together raise a false alarm under 5% of the time
N_ITEMS = 19  # the last columns of Drugs.csv
SHARE_HIDDEN = 0.3
N_SAMPLES = 100
N_NEW_ROWS = 10_000


def draws() -> Iterator[Figure]:
    """Draw ten class vectors for each of Adult's test rows."""
    X, Y, X_new = adult_split()
    model = SLEMClassifierCV(random_state=0).fit(X, Y)
    sample, predict = best_seconds(
        partial(model.sample, X_new, n=10), partial(model.predict_proba, X_new)
    )
    what = f"Adult, ten draws a row ({sample:.2g} s): over predict_proba"
    yield Figure(what, sample / predict, "×", at_most=3)


def _sample(rows: str, n_rows: int, rng: np.random.Generator) -> tuple[Matrix, Mask]:
    """Draw five features and a hidden cause, all standard normal, and a label that follows two."""
    Z = rng.normal(size=(n_rows, 6))
    if rows == "visits":  # four of each person, shuffled
        Z = Z[rng.permutation(n_rows) // 4] + 0.1 * rng.normal(size=Z.shape)
    elif rows == "series":
        Z = lfilter([np.sqrt(1 - 0.95**2)], [1, -0.95], Z, axis=0)
    return Z[:, :5], Z[:, 0] + 0.5 * Z[:, 5] > 0


def triage() -> Iterator[Figure]:
    """Count the samples of labelled rows from which Triage(cv=5) breaks its promise."""
    models = {
        "logistic regression": LogisticRegression(),
        "one tree": DecisionTreeClassifier(min_samples_leaf=10, random_state=0),
    }
    for rows, n_rows in (("independent", 300), ("visits", 600), ("series", 1000)):
        for name, model in models.items():
            rng, outcomes = np.random.default_rng(0), []
            X_new, y_new = _sample("independent", N_NEW_ROWS, rng)
            for _ in range(N_SAMPLES):
                with warnings.catch_warnings(action="ignore", category=NoPromiseWarning):
                    fitted = Triage(model, error=ERROR, cv=5).fit(*_sample(rows, n_rows, rng))
                answers = fitted.predict(X_new)
                accepted = pd.notna(answers)
                is_broken = np.sum((answers != y_new) & accepted) > ERROR * accepted.sum()
                outcomes.append((is_broken, accepted.mean()))
            broken, share = np.mean(outcomes, axis=0)
            yield Figure(f"{n_rows} rows, {rows}, {name}: promise broken", broken, "", at_most=0.1)
            yield Figure(f"{n_rows} rows, {rows}, {name}: share accepted", share, "")


def dependent() -> Iterator[Figure]:
    """Set best_score_ beside the exact match on later years, or on other people."""
    for name, old, new, not_a_feature in (
        ("Storms", "year <= 2013", "year > 2017", "year"),
        ("Weather", "year == 2016", "year == 2017", "year"),
        ("Males", "nr % 3 > 0", "nr % 3 == 0", "nr"),
    ):
        if path := find_file(f"{name}.csv.gz"):
            table = pd.read_csv(path)
            Y = table.filter(regex="^y_")
            X = table.drop(columns=[*Y, not_a_feature])
            is_old, is_new = table.eval(old), table.eval(new)
            yield from _claimed_and_true(name, X[is_old], X[is_new], Y[is_old], Y[is_new])
    # Here the clusters come again: the new rows are a random quarter of the same table.
    if path := find_file("CoIL2000-rebuilt.arff"):
        customers = load(path)
        parts = train_test_split(customers.data, customers.target, random_state=0)
        yield from _claimed_and_true("CoIL2000-rebuilt", *parts)


def _claimed_and_true(
    name: str, X: pd.DataFrame, X_new: pd.DataFrame, Y: pd.DataFrame, Y_new: pd.DataFrame
) -> Iterator[Figure]:
    for way, groups in (("by default", None), ("as if independent", range(len(Y)))):
        model = make_pipeline(make_preprocessor(), SLEMClassifierCV(random_state=0))
        model.fit(X, Y, slemclassifiercv__groups=groups)
        yield Figure(f"{name}, {way}: best_score_", model[-1].best_score_, "")
        yield Figure(f"{name}, {way}: on new rows", model.score(X_new, Y_new), "")


def jobs() -> Iterator[Figure]:
    """Code the Debian packages and complete the drug survey, if SLEM_DATA has them."""
    for name, job in (("Packages.csv.gz", _code_packages), ("Drugs.csv", _complete_survey)):
        if path := find_file(name):
            yield from job(path)


def _code_packages(path: Path) -> Iterator[Figure]:
    table = load(path, PACKAGE_TARGETS)
    X, X_new, Y, Y_new = train_test_split(table.data, table.target, random_state=0)
    X, X_checked, Y, Y_checked = train_test_split(X, Y, random_state=0)
    model = make_pipeline(make_preprocessor(), SLEMClassifierCV(random_state=0)).fit(X, Y)

    answers = Triage(model, error=ERROR).fit(X_checked, Y_checked).predict(X_new)
    for name in Y:
        yield from _accepted(f"Packages, {name}", answers[[name]], Y_new[[name]])
    rows = Triage(model, error=ERROR, per="row").fit(X_checked, Y_checked).predict(X_new)
    yield from _accepted("Packages, whole rows", rows, Y_new)


def _accepted(what: str, answers: pd.DataFrame, truth: pd.DataFrame) -> Iterator[Figure]:
    """Count a miss only where the new rows show that the long-run error is above the promise."""
    accepted = answers.notna().all(axis=1)
    wrong = (answers[accepted] != truth[accepted]).any(axis=1)
    yield Figure(f"{what}: share accepted", accepted.mean(), "")
    if accepted.any():
        yield Figure(f"{what}: wrong among those", wrong.mean(), "")
        test = binomtest(wrong.sum(), len(wrong), alternative="greater")
        least = test.proportion_ci(BOUND_CONFIDENCE).low
        yield Figure(f"{what}: its lower confidence bound", least, "", at_most=ERROR)


def _complete_survey(path: Path) -> Iterator[Figure]:
    table = load(path, list(pd.read_csv(path, nrows=0).columns[-N_ITEMS:]))
    scale = pd.CategoricalDtype(np.unique(table.target), ordered=True)  # CL0 to CL6
    X, truth = table.data, table.target.astype(scale)
    hidden = np.random.default_rng(0).random(truth.shape) < SHARE_HIDDEN
    Y = truth.mask(hidden)
    model = SLEMClassifierCV(missing_targets="keep", random_state=0).fit(X, Y)

    for way, labels in (
        ("predict", model.predict(X, given=Y)),
        ("least_cost", least_cost(model, X, "ordinal", given=Y)),
    ):
        steps_off = np.abs(_places(labels) - _places(truth)).to_numpy()[hidden]
        yield Figure(f"Drugs, {way}: steps off", steps_off.mean(), "")


def _places(labels: pd.DataFrame) -> pd.DataFrame:
    return labels.apply(lambda item: item.cat.codes)
