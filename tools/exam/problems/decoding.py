"""LOMP, and the decoders that read probabilities from a code."""

import numpy as np
from numpy.random import Generator

from slem import lomp
from slem.decoding import decode, group_scores, marginal_scores
from slem.encoding import encode
from slem.onehot import one_hot, split_groups
from tools.exam.draws import (
    Numbers,
    all_differ,
    clear_best,
    require,
    short,
    split,
    unit_columns,
)

UNIT_VECTORS = [[0.6, 0.8, 0], [0.6, 0.8, 0], [1.0, 0, 0]]
VISIBLE_LEAD = 0.05  # more than a student's rounding could undo


def two_steps_of_lomp(rng: Generator) -> Numbers:
    sizes = rng.permutation([2, 3]).tolist()
    A = unit_columns(rng, UNIT_VECTORS, sum(sizes))
    require(np.triu(abs(A.T @ A), 1).max() < 0.9)
    (z,) = encode(one_hot(rng.integers(sizes)[None], sizes), A) + rng.integers(-4, 5, size=3) / 10
    rho = A.T @ z
    first = abs(rho).argmax()
    require(clear_best(abs(rho), VISIBLE_LEAD), short(rho[first], 1), rho[first] > 0)
    require(np.count_nonzero(A[:, first]) > 1)
    r = z - rho[first] * A[:, first]
    new_rho = A.T @ r
    group_of = np.repeat([0, 1], sizes)
    left = np.flatnonzero(group_of != group_of[first])
    require(clear_best(abs(new_rho), VISIBLE_LEAD), clear_best(abs(new_rho[left]), VISIBLE_LEAD))
    (v,) = lomp(z[None], A, sizes)
    second, by_omp = left[v[left].argmax()], abs(new_rho).argmax()
    return locals()


def scores_from_a_code(rng: Generator) -> Numbers:
    sizes = rng.permutation([2, 3]).tolist()
    z = rng.integers(-6, 10, size=sum(sizes)) / 10
    A = np.eye(len(z))
    (scores,) = group_scores(z[None], A, sizes)
    require(all_differ(abs(z)), short(scores, 1), not np.isclose(scores, z).any())
    require(-0.35 < scores.min() < -0.05)
    totals = [block.sum() for block in split_groups(z[None], sizes)]
    shifts = (scores - z)[[0, -1]]
    tables = [np.arange(size)[:, None] for size in sizes]
    joint, pursued = (decode(z[None], A, [(0,), (1,)], tables, how)[0] for how in ("joint", "lomp"))
    return locals()


def joint_or_marginal(rng: Generator) -> Numbers:
    groups = [(0, 2), (1,)]
    seen = np.sort(rng.choice(6, 5, replace=False))
    tables = [np.array(list(np.ndindex(2, 3)))[seen], np.arange(2)[:, None]]
    paired, alone = split(rng, 20, 5) / 20, split(rng, 20, 2) / 20
    scores = np.concatenate([paired, alone])[None]
    marginals = [p[0] for p in marginal_scores(scores, groups, tables)]
    require(clear_best(paired), *map(clear_best, marginals))
    A = np.eye(scores.size)
    joint, marginal = (decode(scores, A, groups, tables, how)[0] for how in ("joint", "marginal"))
    require((joint != marginal).any())
    expected = [
        np.mean([p[c] for p, c in zip(marginals, y, strict=True)]) for y in (joint, marginal)
    ]
    pairs = ["ab"[a] + "xyz"[c] for a, c in tables[0]]
    return locals()
