"""Benchmarks of slem.decisions: the time of draws and of Triage, and two jobs on real tables."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from slem import SLEMClassifierCV, make_preprocessor
from slem.datasets import load, load_adult
from slem.decisions import Triage, least_cost
from tools.bench.measure import Figure, adult_split, best_seconds
from tools.bench.tables import PACKAGE_TARGETS, find_file

ERROR = 0.1
N_ITEMS = 19  # the last columns of Drugs.csv
SHARE_HIDDEN = 0.3
N_DRAWS = 20
SHIFT = 0.05  # of a correlation, that filling the gaps may cause


def draws() -> Iterator[Figure]:
    """Draw ten class vectors for each of Adult's test rows."""
    X, Y, X_new = adult_split()
    model = SLEMClassifierCV(random_state=0).fit(X, Y)
    sample, predict = best_seconds(
        partial(model.sample, X_new, n=10), partial(model.predict_proba, X_new)
    )
    what = f"Adult, ten draws a row ({sample:.2g} s): over predict_proba"
    yield Figure(what, sample / predict, "×", at_most=3)


def triage() -> Iterator[Figure]:
    """Fit the model to half of Adult, and its thresholds to the other half."""
    X, X_checked, Y, Y_checked = train_test_split(
        *load_adult(return_X_y=True), test_size=0.5, random_state=0
    )
    prepare = make_preprocessor().fit(X)
    model = SLEMClassifierCV(random_state=0).fit(prepare.transform(X), Y)
    X_checked = prepare.transform(X_checked)
    fit, predict = best_seconds(
        partial(Triage(model, error=ERROR).fit, X_checked, Y_checked),
        partial(model.predict_proba, X_checked),
        repeats=15,
    )
    what = f"Adult, what Triage.fit adds to predict_proba ({predict:.2g} s)"
    yield Figure(what, fit / predict - 1, "×", at_most=0.1)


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
    accepted = answers.notna().all(axis=1)
    wrong = (answers[accepted] != truth[accepted]).any(axis=1)
    yield Figure(f"{what}: share accepted", accepted.mean(), "")
    if accepted.any():
        yield Figure(f"{what}: wrong among those", wrong.mean(), "", at_most=ERROR)


def _complete_survey(path: Path) -> Iterator[Figure]:
    table = load(path, list(pd.read_csv(path, nrows=0).columns[-N_ITEMS:]))
    scale = pd.CategoricalDtype(np.unique(table.target), ordered=True)  # CL0 to CL6
    X, truth = table.data, table.target.astype(scale)
    hidden = np.random.default_rng(0).random(truth.shape) < SHARE_HIDDEN
    Y = truth.mask(hidden)
    model = SLEMClassifierCV(missing_targets="keep", random_state=0).fit(X, Y)

    filled = {
        "predict": [model.predict(X, given=Y)],
        "least_cost": [least_cost(model, X, "ordinal", given=Y)],
        "sample": model.sample(X, n=N_DRAWS, given=Y, random_state=0),
    }
    true = _places(truth)
    yield Figure("Drugs, the truth: Cronbach's alpha", _alpha(true), "")
    unfilled = true.mask(hidden)
    yield from _shifts("Drugs, the answers that are left", [unfilled], true, at_most=None)
    for way, tables in filled.items():
        what, places = f"Drugs, {way}", [_places(labels) for labels in tables]
        steps_off = np.abs(np.array(places) - true.to_numpy())[:, hidden]
        yield Figure(f"{what}: steps off", steps_off.mean(), "")
        yield Figure(f"{what}: Cronbach's alpha", fmean(map(_alpha, places)), "")
        yield from _shifts(what, places, true, at_most=SHIFT if way == "sample" else None)


def _shifts(
    what: str, tables: list[pd.DataFrame], true: pd.DataFrame, at_most: float | None
) -> Iterator[Figure]:
    """Compare each two items' correlation, averaged over the tables, with the true one."""
    correlations = np.mean([table.corr() for table in tables], axis=0)
    shifts = np.abs(correlations - true.corr().to_numpy())[np.triu_indices(N_ITEMS, 1)]
    yield Figure(f"{what}: mean shift of a correlation", shifts.mean(), "", at_most=at_most)
    yield Figure(f"{what}: share of shifts over {SHIFT}", np.mean(shifts > SHIFT), "")
    yield Figure(f"{what}: largest shift", shifts.max(), "")


def _places(labels: pd.DataFrame) -> pd.DataFrame:
    return labels.apply(lambda item: item.cat.codes)


def _alpha(places: pd.DataFrame) -> float:
    """Return Cronbach's alpha: how well the items of a scale agree."""
    n_items = places.shape[1]
    return float(n_items / (n_items - 1) * (1 - places.var().sum() / places.sum(axis=1).var()))
