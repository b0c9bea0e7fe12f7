"""Decisions come in the form of the model's own predictions, whoever wrote the model."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from slem import SLEMClassifier, SLEMClassifierCV, make_preprocessor
from slem.baselines import BinaryRelevance
from slem.decisions import Triage, least_cost

# Two targets that are plain from x, but for a toss-up at x = 0.
rng = np.random.default_rng(0)
x = rng.choice([-1.0, 0.0, 1.0], 600)
X = pd.DataFrame({"x": x}, index=np.arange(600)[::-1] * 3)
CODES = (x[:, None] + rng.uniform(-0.5, 0.5, (600, 2)) > 0).astype(int)
WORDS = np.take(["low", "high"], CODES)
TRAIN, CHECK = slice(300), slice(300, None)
TOSS_UP = x[CHECK] == 0


def tuned():
    return SLEMClassifierCV(scoring="hamming_score", learners=["linear"], random_state=0)


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (LogisticRegression(), WORDS[:, 0]),
        (GaussianNB(), pd.Series(CODES[:, 0] == 1, name="high")),
        (RandomForestClassifier(10, random_state=0), pd.DataFrame(WORDS, columns=["a", "b"])),
        (MultiOutputClassifier(LogisticRegression()), CODES[:, :1]),
        (make_pipeline(StandardScaler(), MultiOutputClassifier(GaussianNB())), CODES),
        (GridSearchCV(GaussianNB(), {}, cv=2), WORDS[:, 0]),
        (tuned(), pd.Series(WORDS[:, 0], name="a")),
        (tuned(), CODES),
    ],
)
def test_a_model_that_answers_in_arrays(model, y):
    expected = model.fit(X[TRAIN], y[TRAIN]).predict(X[CHECK])
    likeliest = least_cost(model, X[CHECK], {})
    np.testing.assert_array_equal(likeliest, expected, strict=True)

    triage = clone(Triage(model)).fit(X[CHECK], y[CHECK])
    answer = triage.predict(X[CHECK])
    assert answer.shape == expected.shape
    assert answer[~TOSS_UP].tolist() == expected[~TOSS_UP].tolist()
    assert pd.isna(answer[TOSS_UP]).all()
    np.testing.assert_allclose(triage.accepted_, 1 - TOSS_UP.mean())


@pytest.fixture(scope="module")
def typed():
    Y = pd.DataFrame(
        {"word": WORDS[:, 0], "count": CODES[:, 1], "truth": CODES[:, 0] == 1}, X.index
    )
    Y["level"] = pd.Categorical(WORDS[:, 1], ["low", "high"], ordered=True)
    pipeline = make_pipeline(make_preprocessor(), tuned())
    return GridSearchCV(pipeline, {}, cv=KFold(2)).fit(X[TRAIN], Y[TRAIN]), Y


@pytest.mark.parametrize("per", ["target", "row"])
@pytest.mark.parametrize("frozen", [False, True])
def test_a_data_frame_keeps_its_index_names_and_kinds(typed, per, frozen):
    search, Y = typed
    model = FrozenEstimator(search) if frozen else search
    expected = search.predict(X[CHECK])
    pd.testing.assert_frame_equal(least_cost(model, X[CHECK], {}), expected)

    answer = Triage(model, per=per).fit(X[CHECK], Y[CHECK].iloc[:, ::-1]).predict(X[CHECK])
    expected = expected.astype({"count": "Int64", "truth": "boolean"})
    pd.testing.assert_frame_equal(answer[~TOSS_UP], expected[~TOSS_UP])
    assert answer[TOSS_UP].isna().all(axis=None)


def test_given_reaches_the_classifier_inside_a_search(typed):
    answer = least_cost(typed[0], pd.DataFrame({"x": [0.0, 0.0]}), {}, given={"count": [0, 1]})
    assert answer["level"].tolist() == ["low", "high"]


def test_given_reaches_a_search_inside_a_pipeline(typed):
    model = make_pipeline(make_preprocessor(), GridSearchCV(tuned(), {}, cv=KFold(2)))
    model.fit(X, typed[1])
    answer = least_cost(model, pd.DataFrame({"x": [0.0, 0.0]}), {}, given={"count": [0, 1]})
    assert answer["level"].tolist() == ["low", "high"]


def test_a_baseline_says_that_it_takes_no_given():
    model = BinaryRelevance(GaussianNB()).fit(X, CODES)
    with pytest.raises(TypeError, match="BinaryRelevance cannot use given labels"):
        least_cost(model, X, {}, given={0: 1})


def test_polars_labels_and_sparse_features():
    Y = pl.DataFrame({"word": WORDS[:, 0], "count": CODES[:, 1]})
    features = sparse.csr_array(X.to_numpy())
    model = tuned().fit(features[TRAIN], Y[TRAIN])
    answer = Triage(model).fit(features[CHECK], Y[CHECK]).predict(features[CHECK])
    assert answer.schema == Y.schema
    assert answer["count"].is_null().to_list() == TOSS_UP.tolist()
    assert answer.drop_nulls().equals(Y[CHECK].filter(~TOSS_UP))


def test_classes_may_come_unsorted_and_of_several_kinds():
    class Fixed:
        classes_ = (["z", "a"], [3, 1, 2])

        def predict_proba(self, X):
            return [[0.9, 0.1]], [[0.45, 0.35, 0.2]]

    assert least_cost(Fixed(), [[0]], {}).tolist() == [["z", 3]]
    assert least_cost(Fixed(), [[0]], {1: "ordinal"}).tolist() == [["z", 2]]


@pytest.mark.parametrize("wrapper", [OneVsRestClassifier, ClassifierChain])
def test_one_column_a_target_is_not_mistaken_for_classes(wrapper):
    model = wrapper(LogisticRegression()).fit(X, CODES)
    with pytest.raises(ValueError, match="one array a target"):
        least_cost(model, X, "ordinal")


def test_a_model_without_probabilities_or_unfitted_is_named():
    with pytest.raises(TypeError, match="SLEMClassifier has no predict_proba"):
        Triage(make_pipeline(make_preprocessor(), SLEMClassifier())).fit(X, CODES)
    with pytest.raises(NotFittedError, match="Fit the model first"):
        least_cost(make_pipeline(make_preprocessor(), tuned()), X, "ordinal")
