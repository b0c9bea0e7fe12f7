import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge

from slem import SLEMClassifier
from slem.datasets import make_mdc
from slem.encoding import draw_matrix
from slem.objective import lasso_steps, linear_ridge


def convex_minimum(X, Z, A, lam, gamma1, gamma2):
    """Hand the objective to a general convex solver, with V̂ - V as the unknown."""
    W, b = cp.Variable((X.shape[1], len(A))), cp.Variable((1, len(A)))
    change = cp.Variable((len(X), A.shape[1]))
    H = X @ W + np.ones((len(X), 1)) @ b
    recovery = cp.sum_squares(H - (Z + change @ A.T)) + gamma2 * cp.sum(cp.abs(change))
    total = cp.sum_squares(W) / 2 + lam * (cp.sum_squares(H - Z) + gamma1 * recovery)
    return cp.Problem(cp.Minimize(total)).solve(solver=cp.CLARABEL), W.value


@pytest.mark.parametrize(
    ("shape", "lam", "gamma1", "gamma2"),
    [
        ((40, 4), 1, 1, "auto"),
        ((40, 4), 0.1, 5, 0.05),
        ((40, 4), 10, 0.3, 1),
        ((15, 30), 1, 1, 0.02),
    ],
)
def test_the_linear_fit_reaches_the_convex_minimum(shape, lam, gamma1, gamma2):
    X, Y = make_mdc(shape[0], n_features=shape[1], n_classes=(3, 2, 3), random_state=0)
    options = {"lam": lam, "gamma1": gamma1, "gamma2": gamma2, "tol": 1e-8, "max_iter": 2000}
    model = SLEMClassifier(kernel="linear", random_state=0, **options).fit(X, Y)
    A, Z = model.encoder_.matrix_, model.encoder_.transform(Y)
    minimum, W = convex_minimum(
        X, Z, A, lam, gamma1, 2 / A.shape[1] if gamma2 == "auto" else gamma2
    )
    assert model.objective_[-1] == pytest.approx(minimum, rel=1e-5)
    np.testing.assert_allclose(model.coef_, W.T, atol=2e-3)


@given(
    st.integers(0, 1000),
    st.sampled_from(["linear", "linear+rbf", "laplacian"]),
    st.sampled_from([10, None]),
    st.tuples(*[st.floats(0.01, 30)] * 3),
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_objective_never_rises(seed, kernel, n_landmarks, weights):
    options = dict(zip(("lam", "gamma1", "gamma2"), weights, strict=True))
    model = SLEMClassifier(
        kernel=kernel, n_landmarks=n_landmarks, tol=0, max_iter=15, random_state=seed, **options
    ).fit(*make_mdc(30, random_state=seed))
    assert np.diff(model.objective_).max() <= 1e-9 * model.objective_[0]


@given(st.integers(0, 1000), st.integers(1, 25), st.integers(1, 8))
def test_lasso_steps_never_end_above_their_start(seed, n_steps, length):
    rng = np.random.default_rng(seed)
    A, E = draw_matrix("gaussian", length, 8, rng), rng.normal(size=(20, length))
    start = lasso_steps(E, A, 0.3, rng.normal(size=(20, 8)), n_steps=seed % 40)
    before, after = (
        np.sum((E - D @ A.T) ** 2, axis=1) + 0.3 * np.abs(D).sum(axis=1)
        for D in (start, lasso_steps(E, A, 0.3, start, n_steps))
    )
    assert (after <= before + 1e-12).all()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(60, 5), (20, 50)])
def test_without_the_recovery_term_it_is_ridge_regression(shape, form):
    X, Y = make_mdc(shape[0], n_features=shape[1], random_state=1)
    model = SLEMClassifier(kernel="linear", gamma1=0, lam=2, random_state=0).fit(form(X), Y)
    ridge = Ridge(alpha=1 / 4).fit(X, model.encoder_.transform(Y))
    np.testing.assert_allclose(model.coef_, ridge.coef_, atol=1e-9)
    np.testing.assert_allclose(model.intercept_, ridge.intercept_, atol=1e-9)


def test_features_far_from_zero_give_the_same_weights():
    X, T = np.random.default_rng(0).normal(size=(2, 200, 3))
    near, far = (linear_ridge(X + offset, 1.0)(T).weights for offset in (0, 1e7))
    np.testing.assert_allclose(far, near, atol=1e-6)


def test_running_out_of_rounds_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        SLEMClassifier(max_iter=2, tol=0, random_state=0).fit(*make_mdc(50, random_state=0))
