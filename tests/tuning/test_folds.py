"""Folds, leave-one-out and calibration, against refits and planted answers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss

from slem.datasets import make_mdc
from slem.tuning._blend import stack
from slem.tuning._calibration import evidence
from slem.tuning._folds import deal_folds, validation_rows
from slem.tuning._learners.linear import Linear
from slem.tuning._learners.shared_kernel import leave_out_errors
from slem.tuning._rows import Rows


@pytest.mark.parametrize("n_subjects", [2, 7, 300])
def test_no_fold_trains_on_a_subject_that_it_is_scored_on(n_subjects):
    rng = np.random.default_rng(0)
    rows = Rows.of(rng.integers(3, size=(900, 3)), None, rng.integers(n_subjects, size=900))
    folds = deal_folds(rows, rng)
    assert sorted(validation_rows(folds)) == list(range(900))
    for _, train, validation in folds:
        assert not set(rows.subjects[train]) & set(rows.subjects[validation])
        assert len(train) + len(validation) == 900


def test_a_class_of_two_rows_is_in_every_folds_training_rows():
    Y = np.append(np.zeros(40, int), np.arange(1, 11).repeat(2))[:, None]
    for _, train, _ in deal_folds(Rows.of(Y), np.random.default_rng(0)):
        assert len(set(Y[train, 0])) == 11


def test_a_large_table_needs_one_fold_unless_a_target_is_seldom_known():
    Y = np.random.default_rng(0).integers(2, size=(20_000, 2))
    assert len(deal_folds(Rows.of(Y), np.random.default_rng(0))) == 1
    Y[500:, 1] = -1
    assert len(deal_folds(Rows.of(Y), np.random.default_rng(0))) == 5


def test_groups_that_leave_nothing_to_validate_on_are_pointed_out():
    Y, rng = np.arange(40)[:, None] % 2, np.random.default_rng(0)
    with pytest.raises(ValueError, match="groups has a single value"):
        deal_folds(Rows.of(Y, None, np.zeros(40, int)), rng)
    with pytest.warns(UserWarning, match="One group holds most of the rows"):
        deal_folds(Rows.of(Y, None, np.arange(40).clip(max=3)), rng)


def test_a_large_table_of_few_runs_is_scored_on_several():
    Y = np.random.default_rng(0).integers(2, size=(20_000, 2))
    rows = Rows.of(Y, None, np.arange(20_000) // 2000)
    assert len(validation_rows(deal_folds(rows, np.random.default_rng(0)))) == 20_000


@pytest.mark.parametrize(("weighted", "n_subjects"), [(False, 30), (True, 30), (True, 8)])
def test_leaving_out_in_closed_form_equals_refitting(weighted, n_subjects):
    (X, Y), rng = make_mdc(30, n_features=3, random_state=0), np.random.default_rng(0)
    rows = Rows.of(Y, rng.lognormal(size=30) if weighted else None, np.arange(30) % n_subjects)
    F = Nystroem("laplacian", gamma=0.3, n_components=30).fit_transform(X)
    V, total = rows.V.toarray().astype(float), 0
    for subject in range(n_subjects):
        out = rows.subjects == subject
        ridge = Ridge(0.2).fit(F[~out], V[~out], rows.weights[~out])
        total += rows.weights[out] @ np.sum((ridge.predict(F[out]) - V[out]) ** 2, axis=1)
    errors = leave_out_errors(F @ F.T, V, [5.0, 0.2], rows)
    assert errors[1] == pytest.approx(total / rows.weights.sum())


def test_losses_are_scikit_learns_on_the_known_labels():
    rng = np.random.default_rng(0)
    rows = Rows.of(rng.integers(-1, 3, size=(50, 1)), rng.random(50))
    p, known = rng.dirichlet([1, 1, 1], 50), rows.Y[:, 0] >= 0
    theirs = log_loss(rows.Y[known], p[known], sample_weight=rows.weights[known], normalize=False)
    assert rows.losses(np.log(p)).sum() == pytest.approx(theirs)


def test_calibration_recovers_a_planted_sharpness():
    rng = np.random.default_rng(0)
    scores = rng.dirichlet([2, 2, 2], 5000)
    truth = scores**2 / np.sum(scores**2, axis=1, keepdims=True)
    rows = Rows.of(rng.multinomial(1, truth).argmax(axis=1)[:, None])
    logits = evidence(scores, rows.prior, Linear.softness, rows.layout)
    assert_allclose(np.exp(stack(logits[None], rows.prior, rows).log_p), truth, atol=0.04)


def test_copies_of_a_gain_are_no_further_witnesses():
    gains = np.random.default_rng(0).normal(size=50)
    once = Rows.of(np.zeros((50, 1), int)).total_and_error(gains)
    assert_allclose(once, [gains.sum(), gains.std() * 50**0.5])
    copies = Rows.of(np.zeros((150, 1), int), None, np.tile(np.arange(50), 3))
    thrice = copies.total_and_error(np.tile(gains, 3))
    assert_allclose(thrice, 3 * np.array(once))
