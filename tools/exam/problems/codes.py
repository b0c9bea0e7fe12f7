"""Encoding, and the restricted isometry property."""

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import pdist

from slem.encoding import encode, rip_constant
from slem.onehot import one_hot
from tools.exam.draws import Numbers, all_differ, clear_best, require, unit_columns

# Vectors of norm 1 whose entries have one decimal.
UNIT_VECTORS = [[0.5, 0.5, 0.5, 0.5], [0.2, 0.4, 0.4, 0.8], [0.6, 0.8, 0, 0], [0.1, 0.1, 0.7, 0.7]]


def encode_row(rng: Generator) -> Numbers:
    sizes = rng.permutation([2, 2, 3]).tolist()
    A = unit_columns(rng, UNIT_VECTORS, sum(sizes))
    require(np.unique(A, axis=1).shape == A.shape)
    u = rng.integers(sizes)
    (v,) = one_hot(u[None], sizes)
    (z,) = encode(v[None], A)
    ratio = z @ z / (v @ v)
    bound = abs(ratio - 1)
    require(0.05 < bound < 1)
    return locals()


def nearest_code_word(rng: Generator) -> Numbers:
    A = rng.integers(-2, 3, size=(3, 4)).astype(float)
    classes = np.array(list(np.ndindex(2, 2)))
    words = encode(one_hot(classes, [2, 2]), A)
    z = rng.integers(-3, 4, size=3)
    distances = ((words - z) ** 2).sum(axis=1)
    between = pdist(words, "sqeuclidean")
    require(all_differ(distances), 0 < distances.min() <= 3, between.min() > 1)
    nearest = classes[distances.argmin()]
    safe = np.sqrt(between.min()) / 2
    return locals()


def isometry_constant(rng: Generator) -> Numbers:
    A = unit_columns(rng, UNIT_VECTORS, 3)
    overlaps = (A.T @ A)[np.triu_indices(3, 1)]
    require(clear_best(abs(overlaps)), abs(overlaps).max() < 0.9)
    delta = rip_constant(A, 2)
    v = rng.permutation([0, *rng.choice([-2, -1, 1, 2, 3], 2, replace=False)])
    (z,) = encode(v[None], A)
    low, high = (1 - delta) * (v @ v), (1 + delta) * (v @ v)
    return locals()
