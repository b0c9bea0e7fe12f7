"""What is particular to SLEMClassifier. test_contract.py has the rules for all classifiers."""

import tracemalloc

import numpy as np
import pytest
from sklearn.ensemble import BaggingRegressor, ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.multioutput import MultiOutputClassifier, MultiOutputRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

from slem import SLEMClassifier, SparseLabelEncoder, hamming_score
from slem.datasets import load, make_mdc

X, Y = make_mdc(150, random_state=0)


@pytest.mark.parametrize(
    "options", [{"kernel": "linear", "gamma1": 0, "lam": 0.5}, {"regressor": Ridge()}]
)
def test_marginal_decoding_of_ridge_is_one_ridge_classifier_a_target(options):
    ours = SLEMClassifier(decoding="marginal", random_state=0, **options).fit(X, Y)
    theirs = MultiOutputClassifier(RidgeClassifier()).fit(X, Y)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))
    expected = (theirs.estimators_[0].decision_function(X) + 1) / 2
    np.testing.assert_allclose(ours.decision_function(X)[0], expected, atol=1e-8)


@pytest.mark.parametrize("kernel", ["linear+rbf", "rbf", "laplacian"])
@pytest.mark.parametrize("n_landmarks", [None, 60])
def test_kernels_learn_what_a_line_cannot(kernel, n_landmarks):
    points = np.random.default_rng(0).uniform(-1, 1, size=(600, 2))
    labels = np.column_stack([points.prod(axis=1) > 0, np.hypot(*points.T) > 0.7])
    line, curve = (
        SLEMClassifier(kernel=name, n_landmarks=n_landmarks, decoding="joint", random_state=0)
        .fit(points[:400], labels[:400])
        .score(points[400:], labels[400:])
        for name in ("linear", kernel)
    )
    assert line < 0.5 < 0.8 < curve


def test_a_new_fit_leaves_nothing_of_the_last():
    model = SLEMClassifier(kernel="linear", random_state=0).fit(X, Y)
    assert model.coef_.shape == (len(model.encoder_.matrix_), X.shape[1])
    model.set_params(kernel="rbf").fit(X, Y)
    assert not hasattr(model, "coef_")
    fresh = SLEMClassifier(kernel="rbf", random_state=0).fit(X, Y)
    np.testing.assert_array_equal(model.predict(X), fresh.predict(X))


def test_random_state_also_seeds_the_regressor():
    trees = ExtraTreesRegressor(3, min_samples_leaf=5)
    runs = [SLEMClassifier(regressor=trees, random_state=0).fit(X, Y).predict(X) for _ in range(2)]
    np.testing.assert_array_equal(*runs)
    assert trees.random_state is None


def test_the_wrapper_that_the_error_suggests_works():
    with pytest.raises(ValueError, match="MultiOutputRegressor"):
        SLEMClassifier(regressor=SVR()).fit(X, Y)
    model = SLEMClassifier(regressor=MultiOutputRegressor(SVR()), random_state=0).fit(X, Y)
    assert hamming_score(Y, model.predict(X)) > 0.6
    assert (model.fit(X, [7] * len(X)).predict(X) == 7).all()


@pytest.mark.parametrize(
    "options",
    [
        {"grouping": "pairs"},
        {"grouping": [0, 1, 2, 3]},
        {"encoding": "Gaussian"},
        {"n_components": 0},
        {"n_components": 2.5},
        {"decoding": None},
        {"kernel": "poly"},
        {"bandwidth": 0},
        {"n_landmarks": True},
        {"lam": np.nan},
        {"gamma1": -1},
        {"gamma2": "none"},
        {"max_iter": 0},
        {"tol": "1e-3"},
        {"random_state": -1},
        {"regressor": "ridge"},
        {"regressor": Ridge},
        {"regressor": LogisticRegression()},
    ],
)
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        SLEMClassifier(**options).fit(X, Y)


def test_a_regressor_excludes_the_options_that_it_replaces():
    with pytest.raises(ValueError, match="kernel, lam would have no effect"):
        SLEMClassifier(regressor=Ridge(), kernel="rbf", lam=3).fit(X, Y)


def test_features_too_large_to_factor_point_to_scaling():
    with pytest.raises(ValueError, match="make_preprocessor"):
        SLEMClassifier().fit(X * 1e12, Y)


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda x, y: SLEMClassifier(n_landmarks=None).fit(x, y % 2), r"exact kernel.*12.8 GB"),
        (lambda x, y: SLEMClassifier(n_landmarks=10_000).fit(x, y % 2), "GB.*Lower n_landmarks"),
        (lambda x, y: SLEMClassifier().fit(x, y), "20,000 classes.*ID.*3.20 GB.*Drop it"),
        (lambda x, y: SparseLabelEncoder().fit(y), "looks like an ID"),
        (lambda x, y: SLEMClassifier().fit(x, np.c_[y % 301, y % 300]), "GB.*grouping='none'"),
    ],
)
@pytest.mark.filterwarnings("ignore:This fit may take minutes")
def test_what_cannot_fit_is_refused_before_allocating(fit, message, monkeypatch):
    monkeypatch.setenv("SLEM_MEMORY_GB", "2")
    x, y = np.random.default_rng(0).random((20_000, 2)), np.arange(20_000)
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            fit(x, y)
        assert tracemalloc.get_traced_memory()[1] < 2e8
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "n_folds", "low", "high"),
    [("Jura.mat", 10, 0.69, 0.74), ("Rf1.mat", 1, 0.91, 1), ("Adult.mat", 1, 0.68, 1)],
)
def test_the_defaults_score_as_expected_on_the_authors_files(
    benchmark_file, name, n_folds, low, high
):
    bunch = load(benchmark_file(name))
    scores = []
    for seed, (train, test) in enumerate(bunch.folds[:n_folds]):
        model = SLEMClassifier(random_state=seed).fit(
            bunch.data.iloc[train], bunch.target.iloc[train]
        )
        scores.append(hamming_score(bunch.target.iloc[test], model.predict(bunch.data.iloc[test])))
    assert low <= np.mean(scores) <= high


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "regressor",
    [
        MLPRegressor(learning_rate_init=0.02, max_iter=50),
        GridSearchCV(Ridge(), {"alpha": [0.1, 1]}),
        BaggingRegressor(),
    ],
)
def test_regressors_that_do_not_declare_their_several_outputs(regressor):
    model = SLEMClassifier(regressor=regressor, decoding="marginal", random_state=0).fit(X, Y)
    assert hamming_score(Y, model.predict(X)) > 0.6


@pytest.mark.parametrize(
    ("regressor", "message"),
    [
        (make_pipeline(SVR()), "MultiOutputRegressor"),
        (BaggingRegressor(SVR()), "MultiOutputRegressor"),
        (Ridge(alpha=-1), "'alpha' parameter"),
    ],
)
def test_a_regressor_fails_for_its_real_reason(regressor, message):
    with pytest.raises(ValueError, match=message):
        SLEMClassifier(regressor=regressor).fit(X, Y)


@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@pytest.mark.parametrize(
    ("shape", "n_classes", "advice", "way_out"),
    [
        ((200, 500), 2, "decoding='joint'", {"decoding": "joint", "gamma1": 0}),
        ((2000, 4), 40, "grouping='none' leaves 160", {"grouping": "none"}),
    ],
)
def test_a_fit_of_minutes_warns_first_and_its_way_out_works(shape, n_classes, advice, way_out):
    rng = np.random.default_rng(0)
    x, y = rng.random((shape[0], 3)), rng.integers(n_classes, size=shape)
    with pytest.raises(UserWarning, match=f"minutes.*{advice}"):
        SLEMClassifier().fit(x, y)
    assert SLEMClassifier(kernel="linear", **way_out).fit(x, y).predict(x[:2]).shape == y[:2].shape
