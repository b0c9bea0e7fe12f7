"""Without groups or folds, `compare` holds rows that depend on each other out together."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from slem.datasets import load_penguins
from slem.evaluation import compare

NEAREST = KNeighborsClassifier(1)


def run(dataset, model=NEAREST, **options):
    results = compare({"m": model}, {"d": dataset}, n_folds=5, progress=False, **options)
    (together,) = results["held_out_together"].unique()
    return results["exact_match"].mean(), together


def visits(slip):
    """Make shuffled visits of 100 subjects, whose labels have nothing to do with their features."""
    rng = np.random.default_rng(0)
    subject = rng.permutation(np.repeat(np.arange(100), 4))
    X = rng.normal(size=(100, 6))[subject] + slip * rng.normal(size=(400, 6))
    return X, rng.integers(4, size=100)[subject]


def series():
    """Make a random walk, and labels that change every ten rows for no reason."""
    rng = np.random.default_rng(0)
    return rng.normal(size=(600, 6)).cumsum(axis=0), rng.integers(4, size=60).repeat(10)


@pytest.mark.parametrize(
    ("X", "y", "kind"),
    [(*visits(0), "copies"), (*visits(0.05), "near copies"), (*series(), "runs")],
)
def test_a_model_that_can_only_remember_scores_as_a_guess_does(X, y, kind):
    score, together = run((X, y))
    assert together == kind
    assert score < 0.45  # a guess among four classes gets 0.25

    score, together = run({"data": X, "target": y, "groups": range(len(y))}, preprocess=False)
    shuffled = cross_val_score(NEAREST, X, y, cv=KFold(5, shuffle=True, random_state=0)).mean()
    assert (score, together) == (pytest.approx(shuffled), "nothing")
    assert score > 0.75


def test_any_form_of_table_is_searched():
    X, y = visits(0.05)
    table = pd.DataFrame(X).add_prefix("x").assign(site=["north", "south"] * 200)
    assert run((table, y))[1] == "near copies"
    X[0, 0] = np.nan  # which some models take
    assert run((sparse.csr_array(X), y), DummyClassifier())[1] == "near copies"

    table["tags"] = [["a", "b"]] * 400  # which the preprocessor refuses, and this model never reads
    model = make_pipeline(make_column_transformer(("passthrough", ["x0", "x1"])), NEAREST)
    assert run((table, y), model, preprocess=False)[1] == "near copies"


def test_independent_rows_that_are_sorted_by_a_label_are_shuffled():
    assert run(load_penguins())[1] == "nothing"


def test_groups_and_folds_are_obeyed_and_named():
    X, y = visits(0)
    data = {"data": X, "target": y}
    assert run({**data, "groups": X[:, 0]})[1] == "groups"
    score, together = run({**data, "folds": list(KFold(5).split(X))})
    assert (score > 0.9, together) == (True, "own folds")


@pytest.mark.parametrize("name", ["data", "target", "groups"])
def test_an_input_in_another_order_is_refused(name):
    X, Y = load_penguins(return_X_y=True)
    data = {"data": X, "target": Y, "groups": X["body_mass_g"]}
    with pytest.raises(ValueError, match=r"Data set 'd'.*same index in different orders"):
        run({**data, name: data[name][::-1]})
