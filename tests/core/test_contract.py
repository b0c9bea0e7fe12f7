"""The input rules of the classifiers.

Each classifier is given what reaches its own code. What the base class settles is tested once.
"""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import has_fit_parameter

from slem import SCORERS, SLEMClassifier, SLEMClassifierCV, hamming_score, make_preprocessor
from tests.classifiers import CLASSIFIERS, seeded

# Three clusters, far enough apart that every method gets them right.
CLUSTER = np.arange(45) % 3
NUMBERS = np.eye(3)[CLUSTER] + np.random.default_rng(0).integers(8, size=(45, 3)) / 128
X = pd.DataFrame(NUMBERS, index=range(145, 100, -1), columns=["u", "v", "w"])
Y = (
    pd.DataFrame(
        {
            "text": ["None", "01", "1"],
            "integer": np.array([30, -1, 7], dtype=np.int8),
            "flag": [True, False, True],
            "grade": pd.Categorical(["low", "high", "low"], ["low", "mid", "high"], ordered=True),
            "dose": pd.Categorical([0.5, 1.5, 1.5]),
            "nullable": pd.array([2, 2, 5], dtype="Int64"),
            "maybe": pd.array([False, True, True], dtype="boolean"),
            "boxed": pd.Series(["p", "q", "q"], dtype=object),
        }
    )
    .iloc[CLUSTER]
    .set_axis(X.index)
)
MIXED = Y[["text", "integer"]]
FOLDS = KFold(3, shuffle=True, random_state=0)


@pytest.fixture(params=CLASSIFIERS, ids=lambda kind: kind.__name__)
def model(request):
    model = seeded(request.param)
    return model.set_params(n_estimators=3) if "n_estimators" in model.get_params() else model


@pytest.fixture
def shared():
    """A classifier that stands for the base class."""
    return seeded(SLEMClassifier)


def test_a_table_of_targets_comes_back_with_its_names_types_and_the_index_of_x(model):
    model.fit(X, Y.reset_index(drop=True))
    pd.testing.assert_frame_equal(model.predict(X[::-2]), Y[::-2])
    assert model.feature_names_in_.tolist() == ["u", "v", "w"]
    assert [list(classes) for classes in model.classes_[:2]] == [["01", "1", "None"], [-1, 7, 30]]
    assert model.score(X, Y[Y.columns[::-1]]) == 1


@pytest.mark.parametrize(
    "y",
    [
        Y["text"],
        Y["grade"],
        Y["dose"],
        Y["nullable"],
        Y["flag"].to_numpy(),
        Y["text"].tolist(),
        Y[["integer"]].to_numpy(),
        Y[["integer", "flag"]].to_numpy(dtype=float),
        Y[["text", "boxed"]].to_numpy(dtype=str),
        Y[["text", "integer", "flag"]].to_numpy().tolist(),
    ],
)
def test_other_targets_come_back_as_arrays_of_their_own_shape_and_type(shared, y):
    predicted = shared.fit(NUMBERS, y).predict(NUMBERS)
    assert isinstance(predicted, np.ndarray)
    assert repr(predicted.tolist()) == repr(y if isinstance(y, list) else y.tolist())
    if isinstance(y, np.ndarray):
        assert predicted.dtype == y.dtype


@pytest.mark.filterwarnings("ignore:.* beyond the training range")
def test_a_constant_target_and_an_unseen_class(model):
    seen = CLUSTER < 2  # "nullable" is constant there, and "text" lacks a class
    predicted = model.fit(X[seen], Y[seen]).predict(X)
    pd.testing.assert_frame_equal(predicted[seen], Y[seen])
    assert model.score(X, Y) == pytest.approx(2 / 3)


@pytest.mark.parametrize("rows", [1, 2, 10])
@pytest.mark.filterwarnings("ignore:.* beyond the training range")
def test_nothing_to_learn_from(model, rows):
    assert model.fit(np.ones((rows, 2)), [["a", 1]] * rows).predict([[0, 3]]).tolist() == [["a", 1]]


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array, np.float32])
def test_sparse_and_float32_features(shared, form):
    assert shared.fit(form(NUMBERS), MIXED).score(form(NUMBERS), MIXED) == 1
    assert shared.score(NUMBERS, MIXED) == 1


def test_inputs_are_neither_changed_nor_kept(model):
    features, labels = NUMBERS.copy(), MIXED.copy()
    model.fit(features, labels).predict(features)
    np.testing.assert_array_equal(features, NUMBERS)
    pd.testing.assert_frame_equal(labels, MIXED)
    features[:], labels["text"] = 0, "gone"
    assert model.score(NUMBERS, MIXED) == 1


def test_a_sparse_matrix_keeps_its_unsorted_64_bit_indices(model):
    odd = sparse.csr_array((NUMBERS[:, ::-1].ravel(), [2, 1, 0] * 45, range(0, 136, 3)))
    odd.indices, odd.indptr = odd.indices.astype(np.int64), odd.indptr.astype(np.int64)
    assert model.fit(odd, MIXED).score(odd, MIXED) == model.score(NUMBERS, MIXED) == 1
    assert (odd.indices[:3].tolist(), odd.indices.dtype) == ([2, 1, 0], np.int64)


def test_the_laplacian_kernel_takes_64_bit_indices(shared):
    wide = sparse.csr_array(NUMBERS)
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    assert shared.set_params(kernel="laplacian").fit(wide, MIXED).score(wide, MIXED) == 1
    assert wide.indices.dtype == np.int64


def test_clones_and_pickles_predict_alike_on_noise(model):
    rng = np.random.default_rng(0)
    features, new = rng.random((2, 60, 4))
    labels = rng.integers(3, size=(60, 3))
    expected = model.fit(features, labels).predict(new)
    np.testing.assert_array_equal(clone(model).fit(features, labels).predict(new), expected)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(new), expected)


def test_a_pipeline_takes_a_messy_table_and_keeps_its_index(shared):
    messy = X.assign(colour=np.array(["red", None, "blue"])[CLUSTER], gap=[np.nan, *[1] * 44])
    pipeline = make_pipeline(make_preprocessor(), shared).fit(messy, MIXED)
    pd.testing.assert_frame_equal(pipeline.predict(messy[5:9]), MIXED[5:9])


def test_model_selection_with_mixed_labels(shared):
    grid = {"tablepreprocessor": [make_preprocessor(), "passthrough"]}
    pipeline = make_pipeline(make_preprocessor(), shared)
    options = {"scoring": SCORERS, "refit": "exact_match", "cv": FOLDS, "error_score": "raise"}
    results = GridSearchCV(pipeline, grid, **options).fit(X, MIXED).cv_results_
    assert [results[f"mean_test_{name}"].max() for name in SCORERS] == [1, 1, 1]
    assert hamming_score(MIXED, cross_val_predict(shared, X, MIXED, cv=FOLDS)) == 1


@pytest.mark.parametrize("name", ["sample_weight", "groups"])
def test_only_the_tuned_model_takes_weights_and_groups(model, name):
    assert has_fit_parameter(model, name) == isinstance(model, SLEMClassifierCV)
    if not isinstance(model, SLEMClassifierCV):
        with pytest.raises(TypeError, match=f"{name}.*SLEMClassifierCV"):
            model.fit(X, MIXED, **{name: np.ones(45)})


@pytest.mark.parametrize(
    ("features", "labels", "message"),
    [
        (X, MIXED.assign(text=[None, *"a" * 44]), "'text' is missing .* 1 of 45 rows.*keep"),
        (X, Y.assign(nullable=pd.array([pd.NA] * 45, "Int64")), "'nullable' is missing"),
        (X, MIXED.assign(mass=X["u"]), "'mass' is continuous"),
        (X, MIXED.assign(text=[1, *"a" * 44]), "'text' mixes numbers and text"),
        (X, Y[["text", "text"]], "more than one column named 'text'"),
        (X, np.zeros((45, 2, 2)), r"shape \(45, 2, 2\)"),
        (X, MIXED[:40], "45 rows but y has 40"),
        (X.assign(v=np.nan), MIXED, "NaN.*'v'.*make_preprocessor"),
        (X.assign(v=pd.array([pd.NA] * 45, "Float64")), MIXED, "NaN.*'v'"),
        (X.assign(v=pd.Series(pd.NA, X.index, object)), MIXED, "NaN.*'v'"),
        (X.assign(w=np.inf), MIXED, "infinity in column 'w'"),
        (X.assign(v="red"), MIXED, "'v' of X holds text.*make_preprocessor"),
        (X.assign(v=Y["grade"]), MIXED, "'v' of X holds text"),
        ([[0.5, "red"]] * 45, MIXED, "Column 1 of X holds text"),
        (X.assign(v=pd.Timestamp(0)), MIXED, "'v' of X holds dates"),
        (X.assign(v=pd.Timestamp(0).date()), MIXED, "'v' of X holds dates"),
        (X.assign(v=pd.Interval(0, 1)), MIXED, "'v' of X holds .* such as Interval"),
        (np.zeros((3000, 1)), np.arange(3000), "looks like an ID.*GB"),
    ],
)
def test_bad_input_is_refused_by_name(shared, features, labels, message):
    with pytest.raises(ValueError, match=message):
        shared.fit(features, labels)
    with pytest.raises(NotFittedError):
        shared.predict(X)


def test_every_option_is_checked(model):
    for name in model.get_params(deep=False):
        with pytest.raises(ValueError, match=f"{name} must be"):
            clone(model).set_params(**{name: "nonsense"}).fit(X, MIXED)


def test_other_columns_at_prediction_are_refused(shared):
    with pytest.raises(ValueError, match="feature names should match"):
        shared.fit(X, MIXED).predict(X[["w", "v", "u"]])
