"""The compared methods."""

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import squareform
from sklearn.tree import DecisionTreeClassifier

from slem import exact_match
from slem.baselines import BayesianChain, BinaryRelevance, ClassPowerset, geodesic, spanning_tree
from tools.exam.draws import Numbers, all_differ, clear_best, require, rows_of, split


def three_baselines(rng: Generator) -> Numbers:
    counts = split(rng, 29, 9).reshape(3, 3) - 1
    by_row, by_column = counts.sum(axis=1), counts.sum(axis=0)
    commonest_row = counts[by_row.argmax()]
    require(*map(clear_best, (counts, by_row, by_column, commonest_row)))
    require(commonest_row.max() < counts.max(), by_row.all(), by_column.all())
    require(commonest_row.argmax() != by_column.argmax())
    Y = rows_of(counts)
    X = np.zeros((len(Y), 1))  # with nothing to split on, a tree predicts the commonest class
    predictions = [
        method(DecisionTreeClassifier()).fit(X, Y).predict(X)
        for method in (BinaryRelevance, ClassPowerset, BayesianChain)
    ]
    br, cp, chain = (predicted[0] for predicted in predictions)
    scores = [exact_match(Y, predicted) for predicted in predictions]
    return locals()


def tree_of_targets(rng: Generator) -> Numbers:
    weights = rng.choice(np.arange(5, 50), 10, replace=False) / 100
    information = squareform(weights)
    parents = spanning_tree(information)
    links = [(parent, child) for child, parent in parents.items() if parent is not None]
    kept = [information[link] for link in links]
    require(min(kept) < np.sort(weights)[-len(links)])  # the four heaviest would close a loop
    return locals()


def learned_distance(rng: Generator) -> Numbers:
    S = rng.integers(1, 6, size=3)
    D = S * rng.choice(np.arange(1, 6), 3, replace=False) ** 2
    M = geodesic(np.diag(1 / S), np.diag(D), 0.5).diagonal()
    h = split(rng, 10, 3) / 10
    squares = (h - np.eye(3)) ** 2
    plain, weighted = squares.sum(axis=1), squares @ M
    require(all_differ(plain), all_differ(weighted), h.max() <= 0.5)
    return locals()
