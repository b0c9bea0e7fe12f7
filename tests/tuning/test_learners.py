"""The learners and their numerics against scikit-learn, and the blend against planted weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, sparse, special
from scipy.spatial.distance import cdist
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.tree import ExtraTreeRegressor
from threadpoolctl import threadpool_info, threadpool_limits

from slem import SLEMClassifierCV
from slem._core.matrices import l1_distances
from slem._core.threads import one_blas_thread
from slem.datasets import make_mdc
from slem.kernels import Kernel
from slem.tuning._blend import fit_weights
from slem.tuning._calibration import beta_calibrated, fit_beta
from slem.tuning._descent import minimise
from slem.tuning._folds import deal_folds, validation_rows
from slem.tuning._learners import BY_NAME, kernel_ridge, make_learners, shared_kernel
from slem.tuning._learners.base import Task
from slem.tuning._learners.forest import Forest, fit_tree
from slem.tuning._learners.kernel_ridge import KernelSetting, fit_kernel_ridge
from slem.tuning._learners.linear import Softmax, fit_softmax
from slem.tuning._learners.own_kernels import likeliest_setting
from slem.tuning._race import race
from slem.tuning._rows import Rows
from slem.tuning._scales import Columns, RankScale, SparseScale
from tests.classifiers import logistic


def task_of(X, Y):
    rows = Rows.of(Y)
    folds = deal_folds(rows, np.random.default_rng(0))
    return Task(X, rows, folds, [np.unique(y) for y in Y.T], seed=0)


def with_gaps_and_weights(m):
    (X, Y), rng = make_mdc(m, n_features=4, random_state=0), np.random.default_rng(0)
    return X, Rows.of(np.where(rng.random(Y.shape) < 0.3, -1, Y), rng.lognormal(size=m))


@pytest.mark.parametrize("kind", [kind for kinds in BY_NAME.values() for kind in kinds])
@pytest.mark.parametrize("m", [120, 600])
def test_out_of_fold_scores_know_nothing_of_their_row(kind, m):
    rng = np.random.default_rng(0)
    task = task_of(rng.random((m, 200)), rng.integers(2, size=(m, 1)))
    scores = np.vstack(list(map(kind(task).out_of_fold_scores, task.folds)))
    right = scores.argmax(axis=1) == task.rows.Y[validation_rows(task.folds), 0]
    assert right.mean() < 0.5 + 1.4 / m**0.5


def test_a_learner_leaves_the_race_on_the_targets_where_it_has_lost():
    X = np.random.default_rng(0).normal(size=(1500, 20))
    Y = np.column_stack([X.sum(axis=1) > 0, np.abs(X[:, 0]) > 0.7]).astype(int)
    task = task_of(X, Y)
    (linear, *_, own_forests), _ = race(make_learners(["linear", "trees"], task), task, task.folds)
    assert linear.targets.tolist() == [0, 1]
    assert own_forests.targets.tolist() == [1]


def test_a_listed_classifier_that_is_far_too_sure_is_calibrated_to_the_truth():
    class TooSure(LogisticRegression):
        def predict_proba(self, X):
            return special.softmax(5 * self.decision_function(X), axis=1)

    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 3))
    truth = special.softmax(1.5 * X, axis=1)
    y = rng.multinomial(1, truth).argmax(axis=1)
    model = SLEMClassifierCV(learners=[TooSure()], random_state=0).fit(X, y)
    assert np.abs(model.predict_proba(X) - truth).mean() < 0.055


def test_softmax_regression_is_scikit_learns_for_each_target():
    X, rows = with_gaps_and_weights(300)
    alphas = np.array([0.5, 2, 8, 1])
    ours = Softmax(fit_softmax(X.astype(np.float32), rows, alphas, np.zeros((5, 12))), rows.layout)(
        X
    )
    for p, y, alpha in list(zip(rows.layout.split(ours), rows.Y.T, alphas, strict=True))[:3]:
        peer = logistic(alpha).fit(X[y >= 0], y[y >= 0], rows.weights[y >= 0])
        assert np.abs(p - peer.predict_proba(X)).mean() < 0.015


def words_and_an_embedding(rng):
    words = sparse.random_array((400, 3000), density=0.002, random_state=rng) / 3
    X = sparse.hstack([words, 0.04 * rng.normal(size=(400, 5))], format="csr", dtype=np.float32)
    return sparse.csr_matrix(X), np.argmax(X @ rng.normal(size=(3005, 3)), axis=1)


def test_softmax_regression_on_sparse_and_full_columns_is_scikit_learns():
    X, y = words_and_an_embedding(np.random.default_rng(0))
    rows = Rows.of(y[:, None])
    W = fit_softmax(X, rows, np.array([0.1]), np.zeros((3006, 3)))
    peer = logistic(0.1).fit(X, y)
    assert_allclose(Softmax(W, rows.layout)(X), peer.predict_proba(X), atol=0.02)


def test_merging_the_columns_of_single_rows_changes_no_ridge_fit(monkeypatch):
    monkeypatch.setattr("slem.tuning._scales._MOST_SPARSE_SPREAD", 1.0)  # shrink no column
    X, y = words_and_an_embedding(np.random.default_rng(0))
    columns = Columns(X[:300])
    plain, merged = columns(X).toarray(), SparseScale(columns, X[:300])(X).toarray()
    assert merged.shape[1] < 0.7 * plain.shape[1]
    before, after = (Ridge(0.1).fit(F[:300], y[:300]).predict(F[300:]) for F in (plain, merged))
    assert_allclose(after, before, atol=1e-4)


@pytest.mark.parametrize("lowest", [None, 0.0])
def test_the_descent_finds_scipys_least_squares(lowest):
    rng = np.random.default_rng(0)
    A, b = rng.normal(size=(60, 12)) * rng.lognormal(size=12), rng.normal(size=60)

    def objective(x):
        return np.sum((A @ x - b) ** 2) / 2, A.T @ (A @ x - b)

    found = minimise(objective, np.ones(12), np.sum(A**2, axis=0), lowest=lowest, tol=1e-12)
    peer = optimize.lsq_linear(A, b, (-np.inf if lowest is None else lowest, np.inf), "bvls")
    assert_allclose(found, peer.x, atol=1e-4)


def test_beta_calibration_undoes_a_planted_overconfidence_and_keeps_the_order():
    rng = np.random.default_rng(0)
    said = special.softmax(2.5 * rng.normal(size=(6000, 12)), axis=1)
    truth = said * (1 - said) ** 0.5
    truth /= truth.sum(axis=1, keepdims=True)
    rows = Rows.of(rng.multinomial(1, truth).argmax(axis=1)[:, None])
    mended = np.exp(beta_calibrated(np.log(said), fit_beta(np.log(said), rows), rows.layout))
    assert np.abs(mended - truth).mean() < np.abs(said - truth).mean() / 4
    np.testing.assert_array_equal(mended.argmax(axis=1), said.argmax(axis=1))


@pytest.mark.parametrize("exact_work", [10**9, 0])
@pytest.mark.parametrize("has_gaps", [True, False])
def test_the_kernel_fit_and_its_folds_are_weighted_ridges_on_each_targets_known_rows(
    monkeypatch, exact_work, has_gaps
):
    monkeypatch.setattr(kernel_ridge, "_MOST_EXACT_WORK", exact_work)
    X, rows = with_gaps_and_weights(120)
    rows = rows if has_gaps else Rows.of(rows.Y.clip(0), rows.weights)
    weights = np.array([1, 0.5, 0.2, 0])
    setting = KernelSetting(Kernel("laplacian", 2.0), 0.3, weights)
    model, out_of_fold = fit_kernel_ridge(X, rows, setting, fold_sizes=[20, 30])
    F = Nystroem("laplacian", gamma=0.5, n_components=120).fit_transform(X * weights)
    fold_of_row = np.repeat([0, 1, 2], [70, 20, 30])

    def peer(y, train):
        V = np.eye(y.max() + 1)[y[train]]
        return Ridge(0.3).fit(F[train], V, rows.weights[train]).predict(F)

    for target, y in enumerate(rows.Y.T):
        columns, known = rows.layout.block(target), y >= 0
        assert_allclose(model(X)[:, columns], peer(y, known), atol=2e-3)
        for held_out in (fold_of_row == 1, fold_of_row == 2):
            expected = peer(y, known & ~held_out)[held_out]
            assert_allclose(out_of_fold[held_out[70:], columns], expected, atol=2e-3)


def test_a_fold_that_holds_all_of_a_targets_labels_gets_no_opinion_on_them():
    X = np.random.default_rng(0).random((30, 2))
    rows = Rows.of(np.array([-1] * 20 + [0, 1] * 5)[:, None])
    setting = KernelSetting(Kernel("laplacian"), 0.3, np.ones(2))
    _, out_of_fold = fit_kernel_ridge(X, rows, setting, fold_sizes=[10])
    assert np.isnan(out_of_fold).all()


@pytest.mark.parametrize(("m", "d"), [(100, 200), (200, 1000)])
def test_one_kernel_for_all_the_folds_finds_no_more_in_noise_than_an_unweighted_one(
    monkeypatch, m, d
):
    def correlation(seed):
        rng = np.random.default_rng(seed)
        task = task_of(rng.random((m, d)), rng.integers(2, size=(m, 1)))
        kernel = shared_kernel.SharedKernel(task)
        pairs = [(kernel.out_of_fold_scores(f), task.rows.Y[f.validation]) for f in task.folds]
        return np.mean([np.corrcoef(scores[:, 1], Y[:, 0])[0, 1] for scores, Y in pairs])

    weighted = np.mean([correlation(seed) for seed in range(6)])
    monkeypatch.setattr(shared_kernel, "_ROWS_TO_TRUST", np.inf)
    unweighted = np.mean([correlation(seed) for seed in range(6)])
    assert weighted < unweighted + 0.06  # without the shrinkage it is about 0.3 higher


def test_a_stored_tree_predicts_as_the_tree_it_came_from():
    X, Y = make_mdc(400, random_state=0)
    X, rows = X.astype(np.float32), Rows.of(Y)
    tree = ExtraTreeRegressor(min_samples_leaf=3, random_state=0)
    V = rows.V.toarray().astype(float)
    forest = Forest([fit_tree(tree, X[200:], V[200:], np.ones(200), np.arange(200, 400))], rows)
    assert_allclose(forest(X), tree.predict(X), atol=1e-6)


def test_each_targets_kernel_finds_that_targets_feature():
    X = np.random.default_rng(0).random((150, 5))
    for feature in (1, 3):
        rows = Rows.of((np.sin(9 * X[:, [feature]]) > 0).astype(int))
        start = KernelSetting(Kernel("laplacian"), 0.3, np.full(5, 0.3))
        weights = likeliest_setting(X, rows, start).feature_weights
        assert weights[feature] > 10 * np.delete(weights, feature).max()


def test_the_blend_recovers_planted_weights():
    rng = np.random.default_rng(0)
    opinions, planted = rng.normal(size=(3, 8000, 3)), np.array([1.5, 0.5, 0])
    p = special.softmax(np.tensordot(planted, opinions, 1), axis=1)
    rows = Rows.of(rng.multinomial(1, p).argmax(axis=1)[:, None])
    weights, _ = fit_weights(opinions, np.full(3, 1 / 3), rows, start=np.ones((3, 1)))
    assert_allclose(weights[:, 0], planted, atol=0.06)


def test_the_rank_scale_averages_rank_and_range_and_clips_new_values():
    X = np.array([[0.0, 7], [1, 7], [2, 7], [3, 7], [100, 7]])
    scale = RankScale(Columns(X), X)
    scaled = scale(np.array([[1.0, 7], [3, 8], [1e300, 0], [-5, 7]]))
    assert_allclose(scaled, [[0.13], [0.39], [1], [0]], atol=1e-7)


def test_distances_equal_scipys_also_between_and_beyond_the_two_values():
    rng = np.random.default_rng(0)
    B = np.column_stack([rng.choice([-0.5, 2.0], (40, 12)), rng.random((40, 3)), np.ones(40)])
    A = np.vstack([B[:10], rng.normal(scale=3, size=(20, 16))])
    for form in (np.asarray, sparse.csr_matrix):
        assert_allclose(l1_distances(A, form(B)), cdist(A, B, "cityblock"), atol=1e-12)


def test_blas_gets_its_threads_back_when_the_last_holder_leaves():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert threads() <= {1} | (before - {2})
        second.__exit__(None, None, None)
        assert threads() == before


@pytest.mark.parametrize("wild", [999, -1e12])
def test_a_wild_training_value_does_not_blind_the_linear_learner_to_its_feature(wild):
    X = np.random.default_rng(0).normal(size=(600, 5))
    y = X[:, 0] > 0
    X[0, 0] = wild
    model = SLEMClassifierCV(learners=["linear"], random_state=0).fit(X[:300], y[:300])
    assert model.score(X[300:], y[300:]) > 0.95
