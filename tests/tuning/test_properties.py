"""What must hold on every table, tried on both sides of each rule about its size.

A rule that only a large table reaches is moved down to the size of a small one.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from slem import SLEMClassifierCV
from slem.datasets import make_mdc

M = 240
SWITCHES = {
    "none": {},
    "fewer folds": {"_folds._ENOUGH_VALIDATION_ROWS": 140, "_folds._ENOUGH_KNOWN_LABELS": 140},
    "sparse": {"_scales._WIDE": 1, "_scales._THIN": 2},
    "landmarks, no own kernels": {
        "_learners.kernel_ridge._MOST_EXACT_WORK": 100**3,
        "_learners.kernel_ridge._LANDMARKS": (100, 100),
        "_learners.own_kernels._MOST_ROWS": 100,
    },
    "many targets": {
        "_learners.own_forests._MOST_TARGETS": 1,
        "_learners.own_kernels._MOST_TARGETS": 1,
    },
}


@pytest.fixture(params=SWITCHES)
def switch(request, monkeypatch):
    for name, value in SWITCHES[request.param].items():
        monkeypatch.setattr(f"slem.tuning.{name}", value)


def fit(X, Y, groups=None, **options):
    return SLEMClassifierCV(random_state=0, n_jobs=1, **options).fit(X, Y, groups=groups)


@pytest.mark.usefixtures("switch")
def test_no_skill_is_claimed_on_noise():
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(2 * M, 5)), rng.choice(3, p=[0.6, 0.3, 0.1], size=(M, 2))
    model = fit(X[:M], Y)
    assert model.best_score_ < 0.36 + 0.08
    for p, y in zip(model.predict_proba(X[M:]), Y.T, strict=True):
        assert_allclose(p.mean(axis=0), np.bincount(y) / M, atol=0.02)
        assert p.std(axis=0).max() < 0.08


@pytest.mark.parametrize("classes", [[0, 1, 0, 1], [0, 0, 0, 1, 1], [0, 1, 2] * 2, [0, 1, 2, 3]])
def test_no_skill_is_claimed_on_a_few_groups_of_one_class_each(classes):
    groups = np.arange(len(classes)).repeat(40)
    X, y = np.random.default_rng(0).normal(size=(len(groups), 3)), np.take(classes, groups)
    assert fit(X, y, groups).best_score_ <= np.bincount(y).max() / len(y) + 0.08


@pytest.mark.filterwarnings("ignore:Target .* Is it an ID")
@pytest.mark.parametrize(("n_rare", "n_common"), [(30, 10), (60, 40)])
def test_among_classes_seen_once_a_common_class_keeps_its_share(n_rare, n_common):
    y = np.append(np.arange(n_rare), [n_rare] * n_common)
    X = np.random.default_rng(0).normal(size=(len(y) + 300, 4))
    model, share = fit(X[: len(y)], y), n_common / len(y)
    assert model.predict_proba(X[len(y) :])[:, -1].mean() == pytest.approx(share, abs=0.06)
    assert model.best_score_ <= share + 0.05


@pytest.mark.usefixtures("switch")
def test_what_should_not_matter_moves_the_probabilities_no_more_than_the_seed_does():
    X, Y = make_mdc(2 * M, n_features=4, n_classes=(3, 2), dependence=0.8, random_state=0)
    X, X_new, Y = X[:M], X[M:], Y[:M]
    rng = np.random.default_rng(0)
    typo = Y.copy()
    typo[0, 1] ^= 1
    last_digit = X * (1 + np.finfo(float).eps * rng.choice([-1, 1], X.shape))
    with_coin = np.column_stack([Y, rng.integers(2, size=M)])
    plain = np.hstack(fit(X, Y).predict_proba(X_new))

    def moved(p):
        return np.abs(np.hstack(p)[:, :5] - plain).mean()

    assert moved(fit(last_digit, Y).predict_proba(X_new)) < 0.005
    assert moved(fit(X, typo).predict_proba(X_new)) < 0.04
    assert moved(fit(X, with_coin).predict_proba(X_new)) < 0.04
    backwards = fit(X[:, ::-1], 5 - Y[:, ::-1]).predict_proba(X_new[:, ::-1])
    assert moved([p[:, ::-1] for p in backwards[::-1]]) < 0.04
