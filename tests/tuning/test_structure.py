"""Ties among the targets are kept at any size, through typos, beside noise and through gaps."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from slem import SLEMClassifierCV


def fit(X, Y, **options):
    return SLEMClassifierCV(random_state=0, n_jobs=1, learners=["linear"], **options).fit(X, Y)


def only(Y, columns):
    return np.where(np.isin(np.arange(Y.shape[1]), columns), Y, np.nan)


def ratings(rng, m, q, loading=0.7):
    """Make six-point items that share one trait."""
    scores = loading**0.5 * rng.normal(size=(m, 1)) + (1 - loading) ** 0.5 * rng.normal(size=(m, q))
    return np.digitize(scores, [-1, -0.4, 0, 0.4, 1])


@pytest.mark.parametrize(("q", "n_coins"), [(12, 0), (33, 0), (110, 0), (30, 7)])
def test_of_targets_that_exclude_each_other_exactly_one_is_predicted(q, n_coins):
    rng = np.random.default_rng(1)
    kind = np.append(rng.permutation(1100) % q, rng.integers(q, size=200))
    X = 0.7 * rng.normal(size=(q, 4))[kind] + rng.normal(size=(1300, 4))
    Y = np.column_stack([rng.integers(2, size=(1300, n_coins)), np.eye(q, dtype=int)[kind]])
    predicted = fit(X[:1100], Y[:1100]).predict(X[1100:])
    assert np.mean(predicted[:, n_coins:].sum(axis=1) == 1) > 0.97


@pytest.mark.parametrize("n_classes", [20, 200])
@pytest.mark.parametrize("typos", [0, 0.002, 0.05, 0.25])
def test_a_rule_fades_no_faster_than_its_typos(n_classes, typos):
    rng = np.random.default_rng(1)
    first = rng.permutation(1700) % n_classes
    second = rng.permutation(n_classes)[first]
    typed = np.where(rng.random(1700) < typos, rng.integers(n_classes, size=1700), second)
    X, Y = rng.normal(size=(1700, 2)), np.column_stack([first, typed])
    model = fit(X[:1400], Y[:1400])
    known = first[1400:, None] == first[:1400]
    new = 1400 + np.flatnonzero(known.any(axis=1))
    p = model.predict_proba(X[new], given=only(Y[new], [0]))[1]
    assert np.mean(model.classes_[1][p.argmax(axis=1)] == second[new]) > 0.99 - typos / 2
    assert 0.95 - 1.4 * typos < p.max(axis=1).mean() < 1.03 - typos


@pytest.mark.parametrize(("n_classes", "n_coins"), [(2, 3), (2, 25), (4, 10)])
def test_a_rule_of_two_parents_is_found_among_unrelated_targets(n_classes, n_coins):
    rng = np.random.default_rng(1)
    X, Y = rng.normal(size=(1000, 2)), rng.integers(n_classes, size=(1000, 3 + n_coins))
    a, b, c = rng.permutation(3 + n_coins)[:3]
    Y[:, c] = (Y[:, a] + Y[:, b]) % n_classes
    predicted = fit(X[:800], Y[:800]).predict(X[800:], given=only(Y[800:], [a, b]))
    assert np.mean(predicted[:, c] == Y[800:, c]) > 0.98


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 1, 0], [1, 0, 2]])
def test_a_skipped_question_bends_no_targets_shares(order):
    rng = np.random.default_rng(1)
    X, smokes = rng.normal(size=(800, 2)), rng.random(800) < 0.4
    brand = np.where(rng.random(800) < 0.8, 2 * smokes, rng.integers(3, size=800))
    coughs = smokes ^ (rng.random(800) < 0.15)
    whole = np.column_stack([smokes, brand, coughs])[:, order]
    skipped = ~smokes[:, None] & (rng.random((800, 3)) < [0, 0.85, 0.5])
    model = fit(X, np.where(skipped[:, order], np.nan, whole), missing_targets="keep")
    for column, p, y in zip(order, model.predict_proba(X), whole.T, strict=True):
        assert_allclose(p.mean(axis=0), np.bincount(y) / 800, atol=0.07 if column else 0.02)


def test_confidence_holds_when_half_the_labels_were_missing():
    rng = np.random.default_rng(1)
    X, Y = rng.normal(size=(4500, 2)), ratings(rng, 4500, 6, loading=0.8) // 3
    holed = np.where(rng.random((1500, 6)) < 0.5, np.nan, Y[:1500])
    (best,), p = fit(X[:1500], holed, missing_targets="keep").predict_top(X[1500:], k=1)
    assert p.mean() == pytest.approx(np.mean((best == Y[1500:]).all(axis=1)), abs=0.03)


@pytest.mark.parametrize("loading", [0.3, 0.7])
def test_many_weak_ties_keep_their_strength_whatever_the_classes_are_called(loading):
    rng = np.random.default_rng(1)
    X, Y = rng.normal(size=(2000, 2)), ratings(rng, 2000, 8, loading)
    names = np.array(["never", "seldom", "at times", "often", "mostly", "always"])
    drawn = fit(X, pd.DataFrame(names[Y])).sample(X, n=8, random_state=0)
    steps = pd.concat(drawn).map({name: step for step, name in enumerate(names)}.get)
    errors = np.corrcoef(steps.T) - np.corrcoef(Y.T)
    assert np.abs(errors).max() < 0.05
    assert np.abs(errors).mean() < 0.02


def test_gaps_that_are_filled_by_draws_keep_the_correlations_that_the_likeliest_inflates():
    rng = np.random.default_rng(1)
    X, Y = rng.normal(size=(1500, 2)), ratings(rng, 1500, 6, loading=0.5)
    holed = np.where(rng.random(Y.shape) < 0.3, np.nan, Y)
    model = fit(X, holed, missing_targets="keep")
    drawn = np.vstack(model.sample(X, n=5, given=holed, random_state=0))
    assert np.abs(np.corrcoef(drawn.T) - np.corrcoef(Y.T)).max() < 0.05
    assert np.mean(np.corrcoef(model.predict(X, given=holed).T) - np.corrcoef(Y.T)) > 0.05
