"""The learners and their numerics against scikit-learn, and the blend against planted weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, special
from scipy.spatial.distance import cdist
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.tree import ExtraTreeRegressor
from threadpoolctl import threadpool_info, threadpool_limits

from slem import learners
from slem._core.distances import l1_distances
from slem._numerics import dual
from slem._numerics.forests import Forest, fit_tree
from slem._numerics.models import Softmax
from slem._numerics.scales import RankScale
from slem._numerics.softmax import fit_softmax
from slem._numerics.threads import one_blas_thread
from slem.datasets import make_mdc
from slem.heldout import Rows, all_judges, deal_folds
from slem.kernels import Kernel, kernel_ridge
from tests.classifiers import logistic

BUILT_IN = ["linear", "shared_trees", "own_trees", "shared_kernel", "own_kernels"]


def trial_of(X, Y):
    rows, rng = Rows.of(Y), np.random.default_rng(0)
    return learners.Trial(X, rows, deal_folds(rows, rng), rng, [np.unique(y) for y in Y.T])


def with_gaps_and_weights(m):
    (X, Y), rng = make_mdc(m, n_features=4, random_state=0), np.random.default_rng(0)
    return X, Rows.of(np.where(rng.random(Y.shape) < 0.3, -1, Y), rng.lognormal(size=m))


@pytest.mark.parametrize("name", BUILT_IN)
def test_held_out_scores_know_nothing_of_their_row(name):
    rng = np.random.default_rng(0)
    trial = trial_of(rng.random((120, 200)), rng.integers(2, size=(120, 1)))
    scores = getattr(learners, name)(trial).scores
    assert np.mean(scores.argmax(axis=1) == trial.rows.Y[all_judges(trial.folds), 0]) < 0.62


def test_softmax_regression_is_scikit_learns_for_each_target():
    X, rows = with_gaps_and_weights(300)
    alphas = np.array([0.5, 2, 8, 1])
    ours = Softmax(fit_softmax(X, rows, alphas, np.zeros((5, 12))), rows.layout)(X)
    for p, y, alpha in list(zip(rows.layout.split(ours), rows.Y.T, alphas, strict=True))[:3]:
        peer = logistic(alpha).fit(X[y >= 0], y[y >= 0], rows.weights[y >= 0])
        assert np.abs(p - peer.predict_proba(X)).mean() < 0.015


@pytest.mark.parametrize("exact_rows", [3000, 10])
def test_the_kernel_fit_is_a_weighted_ridge_on_each_targets_known_rows(monkeypatch, exact_rows):
    monkeypatch.setattr(dual, "_EXACT_ROWS", exact_rows)
    X, rows = with_gaps_and_weights(120)
    weights = np.array([1, 0.5, 0.2, 0])
    model = dual.fit_dual(kernel_ridge, X, rows, Kernel("laplacian", 2.0), 0.3, weights, 1)
    F = Nystroem("laplacian", gamma=0.5, n_components=120).fit_transform(X * weights)
    for scores, y in zip(rows.layout.split(model(X)), rows.Y.T, strict=True):
        V = np.eye(scores.shape[1])[y[y >= 0]]
        peer = Ridge(0.3).fit(F[y >= 0], V, rows.weights[y >= 0])
        assert_allclose(scores, peer.predict(F), atol=2e-3)


def test_a_stored_tree_predicts_as_the_tree_it_came_from():
    X, Y = make_mdc(400, random_state=0)
    X, rows = X.astype(np.float32), Rows.of(Y)
    tree = ExtraTreeRegressor(min_samples_leaf=3, random_state=0)
    V = rows.V.toarray().astype(float)
    forest = Forest([fit_tree(tree, X[:200], V[:200], rows.V[:200], np.ones(200))], rows.layout)
    assert_allclose(forest(X), tree.predict(X), atol=1e-6)


def test_each_targets_kernel_finds_that_targets_feature():
    X = np.random.default_rng(0).random((150, 5))
    for feature in (1, 3):
        rows = Rows.of((np.sin(9 * X[:, [feature]]) > 0).astype(int))
        weights = learners._likeliest_setting(X, rows, np.log(np.full(6, 0.3)))[:-1]
        assert weights[feature] > 10 * np.delete(weights, feature).max()


def test_the_blend_recovers_planted_weights():
    rng = np.random.default_rng(0)
    opinions, planted = rng.normal(size=(3, 8000, 3)), np.array([1.5, 0.5, 0])
    p = special.softmax(np.tensordot(planted, opinions, 1), axis=1)
    rows = Rows.of(rng.multinomial(1, p).argmax(axis=1)[:, None])
    omega, _ = learners.blend_weights(opinions, np.full(3, 1 / 3), rows)
    assert_allclose(omega[:, 0], planted, atol=0.06)


def test_the_rank_scale_averages_rank_and_range_and_clips_new_values():
    scale = RankScale(np.array([[0.0, 7], [1, 7], [2, 7], [3, 7], [100, 7]]))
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
