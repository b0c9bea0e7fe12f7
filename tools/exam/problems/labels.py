"""Metrics, grouping and one-hot vectors."""

import numpy as np
from numpy.random import Generator

from slem import exact_match, hamming_score, sub_exact_match
from slem.grouping import (
    group_classes,
    pair_by_dependence,
    pair_by_size,
    pairwise_information,
    to_groups,
)
from slem.onehot import one_hot
from tools.exam.draws import Numbers, all_differ, clear_best, require, rows_of, split

METRICS = hamming_score, exact_match, sub_exact_match


def three_metrics(rng: Generator) -> Numbers:
    codes = rng.integers(3, size=(5, 4))
    slips = rng.choice(3, codes.shape, p=[0.7, 0.15, 0.15])
    Y, predicted = np.array(list("abc"))[[codes, (codes + slips) % 3]]
    right = (predicted == Y).sum(axis=1)
    require(4 in right, 3 in right, (right == 2).sum() == 1)
    scores = [metric(Y, predicted) for metric in METRICS]
    row = int(np.argmax(right == 2))
    mended, target = predicted.copy(), slips[row].argmax()
    mended[row, target] = Y[row, target]
    new_scores = [metric(Y, mended) for metric in METRICS]
    return locals()


def best_answer(rng: Generator) -> Numbers:
    counts = split(rng, 29, 9).reshape(3, 3) - 1
    by_row, by_column = counts.sum(axis=1), counts.sum(axis=0)
    require(clear_best(counts), clear_best(by_row), clear_best(by_column))
    require(by_row.all(), by_column.all())
    require(counts[by_row.argmax(), by_column.argmax()] < counts.max())
    Y, answers = rows_of(counts), list(np.ndindex(counts.shape))
    exact = {y: exact_match(Y, [y] * len(Y)) for y in answers}
    hamming = {y: hamming_score(Y, [y] * len(Y)) for y in answers}
    for_exact, for_hamming = (
        max(exact, key=exact.__getitem__),
        max(hamming, key=hamming.__getitem__),
    )
    return locals()


def pair_targets(rng: Generator) -> Numbers:
    K = rng.choice(np.arange(2, 10), 5, replace=False)
    groups = pair_by_size(K.tolist())
    sizes = [K[list(group)].prod() for group in groups]
    listed = [K[0] * K[1], K[2] * K[3], K[4]]
    require(sum(listed) > sum(sizes))
    return locals()


def mutual_information(rng: Generator) -> Numbers:
    counts = split(rng, 20, 4).reshape(2, 2)
    Y = rows_of(counts)
    third = Y[:, rng.integers(2)] ^ (rng.random(len(Y)) < 0.25)
    Y = np.column_stack([Y, third])
    information = pairwise_information(Y)
    pairs = information[np.triu_indices(3, 1)]
    require(all_differ(pairs, 0.02), pairs.min() > 0.02)
    joint = counts / len(Y)
    first, second = joint.sum(axis=1), joint.sum(axis=0)
    independent = np.outer(first, second)
    groups = pair_by_dependence(Y)
    return locals()


def one_hot_row(rng: Generator) -> Numbers:
    names = ["ab", "123", "pq", "xy"]
    Y = rng.integers([len(classes) for classes in names], size=(5, 4))
    groups: list[tuple[int, ...]] = [(0, 1), (2, 3)]
    tables = group_classes(Y, groups)
    sizes = [len(table) for table in tables]
    require(min(sizes) == 3, max(sizes) <= 4)
    V = one_hot(to_groups(Y, groups, tables), sizes)
    row = rng.integers(len(Y))
    mean = V.mean(axis=0)
    labels = [[classes[c] for classes, c in zip(names, y, strict=True)] for y in Y]
    pairs = [
        [names[a][c] + names[b][d] for c, d in table]
        for (a, b), table in zip(groups, tables, strict=True)
    ]
    return locals()
