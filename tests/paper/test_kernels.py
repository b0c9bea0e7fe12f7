import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.preprocessing import KernelCenterer

from slem.kernels import Kernel, default_bandwidth, kernel_product, kernel_ridge, landmark_ridge

X, NEW, T = np.random.default_rng(0).random((3, 60, 4))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_kernels_follow_their_formulas(form):
    rbf = np.exp(-cdist(NEW, X, "sqeuclidean") / (2 * 0.7**2))
    formulas = {
        "linear": NEW @ X.T,
        "rbf": rbf,
        "linear+rbf": (NEW @ X.T + rbf) / 2,
        "laplacian": np.exp(-cdist(NEW, X, "cityblock") / 0.7),
    }
    for name, expected in formulas.items():
        np.testing.assert_allclose(Kernel(name, 0.7)(form(NEW), form(X)), expected)


@pytest.mark.parametrize("new_form", [np.asarray, sparse.csr_array, pd.DataFrame])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_the_laplacian_kernel_on_one_hot_columns_in_any_two_forms(new_form, form):
    rows, new = (np.column_stack([A, np.eye(12)[np.arange(60) % 12]]) for A in (X, NEW))
    new[0, -1] = 3  # beyond anything in the training rows
    expected = np.exp(-cdist(new, rows, "cityblock") / 0.7)
    np.testing.assert_allclose(Kernel("laplacian", 0.7)(new_form(new), form(rows)), expected)


def test_default_bandwidths():
    assert default_bandwidth("linear+rbf", X) == pytest.approx(pdist(X).std())
    assert default_bandwidth("laplacian", X) == pytest.approx(np.median(pdist(X, "cityblock")))


@pytest.mark.parametrize("rows", [np.ones((1, 3)), np.full((5, 3), 0.1), np.eye(3)])
def test_rows_without_a_scale_get_a_bandwidth_of_one(rows):
    assert default_bandwidth("rbf", rows) == 1


def test_kernel_ridge_equals_scikit_learns_on_a_centred_kernel():
    kernel = Kernel("linear+rbf", 0.4)
    K = kernel(X, X)
    centre = KernelCenterer().fit(K)
    theirs = KernelRidge(alpha=0.3, kernel="precomputed").fit(centre.transform(K), T - T.mean(0))
    fit = kernel_ridge(K, 0.3)(T)
    expected = theirs.predict(centre.transform(kernel(NEW, X))) + T.mean(0)
    np.testing.assert_allclose(
        kernel_product(kernel, NEW, X, fit.weights) + fit.intercept, expected
    )
    assert fit.squared_norm == pytest.approx(np.trace(fit.weights.T @ K @ fit.weights))


@pytest.mark.parametrize("copies", [1, 2])
def test_landmark_ridge_equals_nystroem_then_ridge_even_with_repeated_landmarks(copies):
    features = Nystroem("rbf", gamma=2.0, n_components=15, random_state=0).fit(X)
    expected = Ridge(0.3).fit(features.transform(X), T).predict(features.transform(NEW))
    kernel, landmarks = Kernel("rbf", 0.5), np.tile(features.components_, (copies, 1))
    fit = landmark_ridge(kernel, X, landmarks, 0.3)(T)
    predicted = kernel_product(kernel, NEW, landmarks, fit.weights) + fit.intercept
    np.testing.assert_allclose(predicted, expected)
