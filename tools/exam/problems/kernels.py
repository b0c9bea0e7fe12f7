"""Kernels, and the sizes of a fitted estimator."""

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import pdist

from slem.decoding import lengths_to_try
from slem.grouping import choose_groups, group_classes
from slem.kernels import Kernel, default_bandwidth, kernel_ridge
from tools.exam.draws import Numbers, all_differ, require, short

BYTES_PER_NUMBER = 8


def kernel_values(rng: Generator) -> Numbers:
    X = rng.integers(5, size=(3, 2)).astype(float)
    distances = pdist(X, "cityblock")
    require(all_differ([0, *distances]), (X[0] != X[1]).all(), X[0] @ X[1] > 0)
    sigma, median = int(rng.integers(2, 5)), default_bandwidth("laplacian", X)
    linear, rbf, both = (
        Kernel(name, sigma)(X, X)[0, 1] for name in ("linear", "rbf", "linear+rbf")
    )
    laplacian = Kernel("laplacian", median)(X, X)[0, 1]
    squared = ((X[0] - X[1]) ** 2).sum()
    return locals()


def dual_weights(rng: Generator) -> Numbers:
    overlap, alpha = rng.integers(1, 9) / 10, rng.integers(1, 11) / 10
    t, reach = rng.choice(np.arange(-3.0, 8), 2, replace=False), rng.integers(1, 9, size=2) / 10
    K = np.array([[1, overlap], [overlap, 1]])
    require(all_differ(reach), reach @ np.linalg.solve(K, reach) < 1)  # or no kernel has them
    fit = kernel_ridge(K, alpha)(t[:, None])
    beta, b, fitted = fit.weights.ravel(), fit.intercept.item(), fit.fitted.ravel()
    require(short(beta, 1))
    predicted = reach @ beta + b
    return locals()


def estimator_sizes(rng: Generator) -> Numbers:
    K = rng.choice(np.arange(2, 8), 4, replace=False)
    m, n_landmarks = 10_000 * rng.integers(2, 10), 500 * rng.integers(1, 7)
    Y = np.array(list(np.ndindex(*K)))
    groups = choose_groups("size", Y)
    sizes = [len(table) for table in group_classes(Y, groups)]
    s = sum(sizes)
    length = next(lengths_to_try("published", "gaussian", s))
    exact_gb, landmark_gb = BYTES_PER_NUMBER * m * np.array([m, n_landmarks]) / 1e9
    return locals()
