"""Gaps, weights and groups on their way into a fit, and labels that are partly known."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline

from slem import SCORERS, SLEMClassifier, exact_match, hamming_score, make_preprocessor
from slem._core.labels import Targets

X = np.arange(10.0).reshape(5, 2)
Y = pd.DataFrame({"a": ["x", "y", None, "z", None], "b": pd.array([7, None, None, 9, 8], "Int64")})


def training_set(y=Y, **options):
    model = SLEMClassifier()
    return model, *model._training_set(X, y, keep_gaps=True, **options)


def test_rows_that_do_not_count_leave_no_trace():
    model, rows, codes, weights, groups = training_set(
        sample_weight=[1, 2, 9, 0, 3], groups=[("p", 1), ("q", 1), ("r", 1), ("s", 1), ("p", 1)]
    )
    np.testing.assert_array_equal(rows, X[[0, 1, 4]])
    assert codes.tolist() == [[0, 0], [1, -1], [-1, 1]]
    assert [classes.tolist() for classes in model._targets.classes] == [["x", "y"], [7, 8]]
    assert weights == pytest.approx([0.5, 1, 1.5])
    assert groups.tolist() == [0, 1, 0]


def test_a_gap_in_a_row_of_weight_zero_is_no_error():
    _, codes, weights, _ = SLEMClassifier()._training_set(X, Y, sample_weight=[5, 0, 0, 5, 0])
    assert codes.tolist() == [[0, 0], [1, 1]]
    assert weights is None


@pytest.mark.parametrize("unit", [1e-300, 1 / 3, 1234.5, 1e308])
def test_the_unit_of_the_weights_changes_no_bit(unit):
    weights = np.random.default_rng(0).uniform(0.5, 1.5, 5)
    expected = training_set(sample_weight=weights)[3]
    np.testing.assert_array_equal(training_set(sample_weight=unit * weights)[3], expected)


@pytest.mark.parametrize(
    "y",
    [
        [1, None, 2, 1, 2],
        [1, np.nan, 2, 1, 2],
        np.array([1, np.nan, 2, 1, 2]),
        np.ma.masked_equal([1, 0, 2, 1, 2], 0),
        pd.Series([1, pd.NA, 2, 1, 2], dtype="Int8"),
        pd.DataFrame({"a": pd.Categorical([1, None, 2, 1, 2])}),
    ],
)
def test_every_spelling_of_a_gap(y):
    model, _, codes, _, _ = training_set(y)
    assert np.ravel(model._targets.decode(codes)).tolist() == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sample_weight": [1, 1, -1, 1, 1]}, "negative in 1 of 5 rows, first at position 2"),
        ({"sample_weight": [1, None, 1, 1, 1]}, "sample_weight is missing"),
        ({"sample_weight": [1, np.inf, 1, 1, 1]}, "infinite"),
        ({"sample_weight": [0] * 5}, "zero in every row"),
        ({"sample_weight": [1] * 4}, "4 values, but there are 5 rows"),
        ({"sample_weight": np.ones((5, 2))}, r"shape \(5, 2\)"),
        ({"sample_weight": list("abcde")}, "must hold numbers"),
        ({"sample_weight": [0, 0, 0, 0, 1]}, "'a' is missing in every row"),
        ({"groups": [1, 2, np.nan, 1, 2]}, "groups is missing"),
        ({"groups": [1, 2]}, "groups has 2 values"),
        ({"y": Y.assign(b=None)}, "'b' is missing in every row"),
        ({"y": Y.assign(a=None, b=None)}, "'a' is missing in every row"),
    ],
)
def test_bad_rows_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        training_set(**options)


def test_a_refit_keeps_nothing_but_the_settings():
    features, labels = np.random.default_rng(0).random((40, 3)), np.arange(40) % 2
    with sklearn.config_context(enable_metadata_routing=True):
        model = SLEMClassifier(random_state=0).set_score_request(sample_weight=True)
        model.fit(features, labels).set_params(kernel="linear").fit(features[:9], labels[:9])
        assert model.get_metadata_routing().score.requests == {"sample_weight": True}
    assert features[20].tobytes() not in pickle.dumps(model)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (Y[["b", "a"]][:2], [[0, 0], [1, -1]]),
        (Y[["b"]][3:].astype(float), [[-1, 2], [-1, 1]]),
        (Y["a"][1:3], [[1, -1], [-1, -1]]),
        (Y[[]][:2], [[-1, -1], [-1, -1]]),
        ([[None, 8], [np.nan, None]], [[-1, 1], [-1, -1]]),
        ({"a": "y"}, [[1, -1], [1, -1]]),
        ({"b": np.int8(9), "a": None}, [[-1, 2], [-1, 2]]),
        ({"a": ["z", None], "b": 7}, [[2, 0], [-1, 0]]),
        ({"a": Y["a"][:2], "b": Y["b"][3:]}, [[0, 2], [1, 1]]),
        ({}, [[-1, -1], [-1, -1]]),
    ],
)
def test_labels_that_are_partly_known(given, expected):
    assert Targets(Y, gaps=True).encode_partial(given, 2).tolist() == expected


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (Y[:3], "X has 2 rows but given has 3"),
        (Y[:2].rename(columns={"b": "B"}), "given has the column 'B'"),
        (["x", "y"], "a column for each of the 2 targets, but has 1"),
        ([["w", 7], ["x", 7]], "class 'w', which fit did not see. It saw 'x', 'y', 'z'"),
        ({"A": "x"}, "given has the column 'A'"),
        ({"a": "w"}, "given.*class 'w'"),
        ({"a": ["x"]}, r"given\['a'\] must be one label, or one for each of the 2 rows"),
        ({"a": {"x", "y"}}, r"^given\['a'\] must"),
        ("x", "^given must have one row"),
        ([], "^given is empty"),
        ([["x", 7], ["x"]], "rows of given"),
    ],
)
def test_partial_labels_that_do_not_fit_are_refused(given, message):
    with pytest.raises(ValueError, match=message):
        Targets(Y, gaps=True).encode_partial(given, 2)


def test_a_dict_names_the_targets_of_an_array_by_position():
    targets = Targets([[1, 5], [2, 6]])
    assert targets.encode_partial({1: 6}, 2).tolist() == [[-1, 1], [-1, 1]]
    with pytest.raises(ValueError, match=r"given has the column 'b'.*\[0, 1\]"):
        targets.encode_partial({"b": 6, "a": 1}, 2)


def test_a_new_class_may_be_let_through_but_not_a_new_type():
    targets = Targets(Y, gaps=True)
    assert targets.encode_partial([["w", 8]], 1, allow_unseen=True).tolist() == [[-2, 1]]
    with pytest.raises(ValueError, match="numbers in fit but text in y"):
        targets.encode_partial([["x", "8"]], 1, what="y", allow_unseen=True)


@pytest.mark.parametrize("routing", [False, True])
def test_weights_reach_the_scores_of_model_selection(routing):
    rng = np.random.default_rng(0)
    features, labels, weights = rng.random((40, 2)), rng.integers(2, size=(40, 2)), rng.random(40)
    groups = np.arange(40) // 5
    with sklearn.config_context(enable_metadata_routing=routing):
        model = SLEMClassifier(kernel="linear", random_state=0)
        pipeline = make_pipeline(make_preprocessor(), model).fit(features, labels)
        predicted = pipeline.predict(features)
        assert pipeline.score(features, labels) == exact_match(labels, predicted)
        # scikit-learn 1.6.0 cannot route params=None.
        plain = cross_val_score(pipeline, features, labels, cv=KFold(2), params={})
        scored = cross_validate(pipeline, features, labels, cv=KFold(2), scoring=SCORERS, params={})
        np.testing.assert_array_equal(plain, scored["test_exact_match"])
        if routing:
            model.set_score_request(sample_weight=True)
        assert pipeline.score(features, labels, sample_weight=weights) == pytest.approx(
            np.average((labels == predicted).all(axis=1), weights=weights)
        )
        if not routing:
            return
        ignoring = SCORERS["hamming_score"].set_score_request(sample_weight=False)
        scoring = {**SCORERS, "ignoring": ignoring}
        search = GridSearchCV(pipeline, {}, scoring=scoring, refit=False, cv=GroupKFold(2))
        results = search.fit(features, labels, sample_weight=weights, groups=groups).cv_results_
    train, test = next(GroupKFold(2).split(features, groups=groups))
    predicted = pipeline.fit(features[train], labels[train]).predict(features[test])
    weighted = hamming_score(labels[test], predicted, sample_weight=weights[test])
    assert results["split0_test_hamming_score"] == [weighted]
    assert results["split0_test_ignoring"] == [hamming_score(labels[test], predicted)] != [weighted]
