"""The two steps that minimise the joint objective."""

import numpy as np
from numpy.random import Generator

from slem.objective import lasso_steps, linear_ridge, ridge_weight, soft_threshold
from tools.exam.draws import ROUNDING, Numbers, all_differ, require, short


def ridge_step(rng: Generator) -> Numbers:
    x = np.sort(rng.choice(7, 3, replace=False)).astype(float)
    lam, gamma1 = rng.choice([0.05, 0.125, 0.25]), rng.choice([1, 3, 4])
    z = rng.integers(-3, 6, size=3)
    t = z + gamma1 * rng.integers(-1, 2, size=3)
    stand_in = ((1 + gamma1) * t - z) / gamma1
    alpha = ridge_weight(lam, gamma1)
    require(short([x.mean(), t.mean()], 0), short(alpha, 1), (t != z).any())
    fit = linear_ridge(x[:, None], alpha)(t[:, None].astype(float))
    W, b = fit.weights.item(), fit.intercept.item()
    require(short(W, 2), abs(W) > ROUNDING)
    xc, tc = x - x.mean(), t - t.mean()
    new = rng.integers(7, 11)
    predicted = W * new + b
    return locals()


def soft_threshold_vector(rng: Generator) -> Numbers:
    e, gamma2 = rng.integers(-12, 13, size=5) / 10, rng.integers(2, 7) / 5
    require(all_differ([0, *abs(e), gamma2 / 2]))
    Delta = soft_threshold(e, gamma2 / 2)
    require(Delta.min() < 0 < Delta.max(), 0 in Delta)
    squares, size = ((e - Delta) ** 2).sum(), abs(Delta).sum()
    cost, all_zero = squares + gamma2 * size, 2 * abs(e).max()
    return locals()


def proximal_step(rng: Generator) -> Numbers:
    A = rng.integers(-2, 3, size=(2, 3)).astype(float)
    largest = np.linalg.eigvalsh(A.T @ A)[-1]
    require(np.isclose(largest, [5, 10]).any(), A.any(axis=0).all(), A.any(axis=1).all())
    e, gamma2 = rng.integers(-4, 5, size=2), rng.choice([2, 4, 6])
    start = rng.permutation([0, 0, rng.choice([-1.0, 1.0])])
    eta, error = 1 / (2 * largest), A @ start - e
    gradient = 2 * A.T @ error
    moved = start - eta * gradient
    (Delta,) = lasso_steps(e[None].astype(float), A, gamma2, start[None], n_steps=1)
    require(np.count_nonzero(Delta) == 2, all_differ([*abs(moved), eta * gamma2]))
    before, after = (((e - A @ D) ** 2).sum() + gamma2 * abs(D).sum() for D in (start, Delta))
    return locals()
