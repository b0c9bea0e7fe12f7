"""Gaps, weights, rare classes and decisions."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.stats import binom
from sklearn.dummy import DummyClassifier

from slem import exact_match, hamming_score
from slem.decisions import least_cost, pool
from slem.evaluation import report
from tools.exam.draws import Numbers, all_differ, clear_best, require, rows_of, short, split


def gaps_and_weights(rng: Generator) -> Numbers:
    codes = rng.integers(2, size=(4, 3))
    known, slips = rng.random((2, *codes.shape)) < [[[0.75]], [[0.3]]]
    labels, predicted = np.array(list("ab"))[[codes, codes ^ slips]]
    q, r, w = known.sum(axis=1), (known & ~slips).sum(axis=1), split(rng, 10, 4)
    require(q.all(), q.sum() == 9, 0 < (r == q).sum() < len(q))
    Y, shown = labels.astype(object), np.where(known, labels, "?")
    Y[~known] = None
    plain = [metric(Y, predicted) for metric in (hamming_score, exact_match)]
    weighted = [metric(Y, predicted, sample_weight=w) for metric in (hamming_score, exact_match)]
    require(all_differ([*plain, *weighted]))
    return locals()


def a_rare_class(rng: Generator) -> Numbers:
    counts = rng.integers([[30, 1, 1], [2, 8, 1], [2, 1, 1]], [[50, 6, 4], [7, 20, 4], [6, 4, 5]])
    true, predicted = rows_of(counts).T
    rare = report(true, predicted).iloc[-1]
    accuracy = hamming_score(true, predicted)
    weight = rng.integers(2, 6)
    weighted = report(true, predicted, sample_weight=np.where(true == 2, weight, 1)).iloc[-1]
    require(rare.precision != rare.recall)
    return locals()


def least_expected_cost(rng: Generator) -> Numbers:
    counts = split(rng, 10, 3)
    p, costs = counts / 10, rng.integers(1, 10, size=(3, 3)) * (1 - np.eye(3, dtype=int))
    steps = abs(np.arange(3)[:, None] - np.arange(3))
    expected, expected_steps = p @ costs, p @ steps
    require(clear_best(p), all_differ(expected), clear_best(-expected_steps))
    require(expected.argmin() != p.argmax())
    X = np.zeros((10, 1))
    model = DummyClassifier().fit(X, np.repeat(range(3), counts))
    (cheapest,), (median,) = (least_cost(model, X[:1], C) for C in (pd.DataFrame(costs), "ordinal"))
    return locals()


def promised_error(rng: Generator) -> Numbers:
    error, risk = rng.choice([0.1, 0.15, 0.2]), rng.choice([0.05, 0.1])
    n, mistakes = rng.integers(15, 51), rng.integers(1, 3)
    terms = binom.pmf(range(mistakes + 1), n, error)
    p = binom.cdf(mistakes, n, error)
    require(mistakes / n < error, abs(p - risk) > 0.01, p > 0.005)
    ratio = np.log(risk) / np.log(1 - error)
    fewest = np.ceil(ratio)
    return locals()


def rubins_rules(rng: Generator) -> Numbers:
    Q, U = rng.integers(20, 60) + rng.integers(-4, 5, size=4), rng.integers(2, 10, size=4)
    between = Q.var(ddof=1)
    require(short([Q.mean(), U.mean(), between], 0), between > 1)
    pooled = pool(Q, U).iloc[0]
    return locals()
