"""SLEMClassifierCV on each kind of table that can make a multi-target model collapse."""

import numpy as np
import pytest
from scipy import sparse, special
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import MultiOutputClassifier

from slem import SLEMClassifierCV, exact_match, hamming_score
from tests.classifiers import logistic


def fit(X, Y, **options):
    return SLEMClassifierCV(**{"random_state": 0, "n_jobs": 1, **options}).fit(X, Y)


def assert_level_with(peer, X, Y, m):
    ours, theirs = fit(X[:m], Y[:m]).predict(X[m:]), peer.fit(X[:m], Y[:m]).predict(X[m:])
    assert hamming_score(Y[m:], ours) >= hamming_score(Y[m:], theirs) - 0.01
    assert exact_match(Y[m:], ours) >= exact_match(Y[m:], theirs) - 0.02


def test_class_vectors_that_training_never_saw_are_predicted():
    X = np.random.default_rng(0).random((1150, 8))
    model = fit(X[:150], X[:150] > 0.5)
    assert model.score(X[150:], X[150:] > 0.5) >= 0.93
    assert model.best_score_ == pytest.approx(model.score(X[150:], X[150:] > 0.5), abs=0.1)


def test_two_independent_targets_of_many_classes():
    rng = np.random.default_rng(0)
    Y, centres = rng.integers(20, size=(1400, 2)), 3 * rng.normal(size=(20, 5))
    X = centres[Y].reshape(-1, 10) + 0.5 * rng.normal(size=(1400, 10))
    model = fit(X[:400], Y[:400])
    assert model.score(X[400:], Y[400:]) >= 0.97
    assert model.groups_ == [(0,), (1,)]


@pytest.mark.parametrize(("binary", "times"), [(True, 2), (True, 7), (False, 2), (False, 12)])
def test_copies_of_rows_with_random_labels_teach_nothing(binary, times):
    rng = np.random.default_rng(0)
    X, Y = rng.random((800, 14)), rng.integers(2, size=(300, 3))
    X = X.round() if binary else X
    model = fit(np.tile(X[:300], (times, 1)), np.tile(Y, (times, 1)))
    assert model.best_score_ == pytest.approx(1 / 8, abs=0.1)
    assert np.abs(np.hstack(model.predict_proba(X[300:])) - 0.5).mean() < 0.06


def test_wide_noise_is_not_mistaken_for_signal():
    rng = np.random.default_rng(0)
    models = [fit(rng.random((80, 400)), rng.integers(2, size=80)) for _ in range(4)]
    assert np.mean([model.best_score_ for model in models]) < 0.65


def test_a_catalogue_of_recurring_cases_is_learned_by_heart_on_request():
    rng = np.random.default_rng(0)
    X, Y, case = rng.random((60, 2)), rng.integers(4, size=(60, 2)), rng.integers(60, size=700)
    assert fit(X[case], Y[case]).best_score_ < 0.2
    by_heart = SLEMClassifierCV(random_state=0).fit(X[case], Y[case], groups=range(700))
    assert by_heart.score(X, Y) == 1


def test_linear_targets_on_many_features():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 100))
    Y = np.column_stack([(X @ rng.normal(size=(100, K))).argmax(axis=1) for K in (3, 3, 4)])
    assert_level_with(MultiOutputClassifier(LogisticRegression(max_iter=500)), X, Y, 1000)


def test_a_few_features_among_many_of_noise():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 300))
    bent = np.digitize(X[:, 2] + X[:, 3] ** 2 + 0.3 * rng.normal(size=3000), [0, 1.5])
    Y = np.column_stack([X[:, 0] * X[:, 1] > 0, bent])
    boosting = HistGradientBoostingClassifier(max_iter=30, max_bins=63)
    assert_level_with(MultiOutputClassifier(boosting), X, Y, 800)


def test_rare_classes_behind_sharp_thresholds():
    X = np.random.default_rng(0).random((5000, 20))
    rules = [X[:, 0] > 0.97, (X[:, 1] < 0.1) & (X[:, 2] > 0.7), X[:, 3] > 0.5]
    Y = np.column_stack([np.select(rules, [1, 2, 3]), np.digitize(X[:, 4], [0.02, 0.05, 0.96])])
    assert_level_with(MultiOutputClassifier(HistGradientBoostingClassifier()), X, Y, 1500)


def test_a_curved_column_beside_thousands_of_words_is_learned():
    rng = np.random.default_rng(0)
    x, word = rng.normal(size=1200), rng.integers(40, size=1200)
    noise = sparse.random_array((1200, 3000), density=0.001, random_state=rng)
    X = sparse.hstack([x[:, None], np.eye(40)[word], noise], format="csr")
    Y = np.column_stack([np.abs(x) > 0.7, word % 2])
    assert fit(X[:600], Y[:600]).score(X[600:], Y[600:]) > 0.95


def test_targets_that_only_name_a_few_kinds_of_row():
    rng = np.random.default_rng(0)
    kind, vectors = rng.integers(24, size=4000), rng.integers(3, size=(24, 5))
    X = 0.8 * rng.normal(size=(24, 12))[kind] + rng.normal(size=(4000, 12))
    powerset = vectors[LogisticRegression().fit(X[:1000], kind[:1000]).predict(X[1000:])]
    model = fit(X[:1000], vectors[kind[:1000]])
    truth = vectors[kind[1000:]]
    assert model.score(X[1000:], truth) >= exact_match(truth, powerset) - 0.02


def assert_no_child_beats_its_parent(model, X, parent_of):
    p = model.predict_proba(X)
    for level, parents in enumerate(parent_of):
        above = np.searchsorted(model.classes_[level], parents[model.classes_[level + 1]])
        assert (p[level + 1] - p[level][:, above]).max() < 0.01


def test_a_hierarchy_from_titles_of_rare_words():
    rng = np.random.default_rng(0)
    fine, middle, top = rng.integers(30, size=3000), np.arange(30) // 3, np.arange(10) // 3
    zipf = special.softmax(-0.8 * np.log(np.arange(1, 101)))

    def word(c):
        stem = rng.choice([f"fine{c}", f"middle{middle[c]}", "any"], p=[0.25, 0.15, 0.6])
        return f"{stem}w{rng.choice(100, p=zipf)}"

    X = TfidfVectorizer().fit_transform(" ".join(word(c) for _ in range(4)) for c in fine)
    Y = np.column_stack([top[middle[fine]], middle[fine], fine])
    model, peer = fit(X[:1500], Y[:1500]), logistic(0.1).fit(X[:1500], fine[:1500])
    assert model.score(X[1500:], Y[1500:]) >= peer.score(X[1500:], fine[1500:]) - 0.02
    assert_no_child_beats_its_parent(model, X[1500:], [top, middle])


def test_a_clear_coarse_target_does_not_suffer_from_its_noisy_fine_one():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 10))
    coarse = (X @ rng.normal(size=(10, 4))).argmax(axis=1)
    Y = np.column_stack([coarse, 10 * coarse + rng.integers(10, size=3000)])
    model, peer = fit(X[:600], Y[:600]), LogisticRegression().fit(X[:600], coarse[:600])
    right = model.predict_proba(X[600:])[0].argmax(axis=1) == coarse[600:]
    assert right.mean() >= peer.score(X[600:], coarse[600:]) - 0.01
    assert_no_child_beats_its_parent(model, X[600:], [np.arange(40) // 10])
