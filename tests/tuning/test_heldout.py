"""Folds, copies, leave-one-out and calibration, against refits and planted answers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss

from slem import heldout
from slem.datasets import make_mdc
from slem.heldout import Rows, deal_folds, find_copies


@pytest.mark.parametrize("n_subjects", [2, 7, 300])
def test_no_fold_trains_on_a_subject_that_judges_it(n_subjects):
    rng = np.random.default_rng(0)
    rows = Rows.of(rng.integers(3, size=(900, 3)), None, rng.integers(n_subjects, size=900))
    folds = deal_folds(rows, rng)
    assert sorted(heldout.all_judges(folds)) == list(range(900))
    for train, judges in folds:
        assert not set(rows.subjects[train]) & set(rows.subjects[judges])
        assert len(train) + len(judges) == 900


def test_a_class_of_two_rows_is_in_every_folds_training_rows():
    Y = np.append(np.zeros(40, int), np.arange(1, 11).repeat(2))[:, None]
    for train, _ in deal_folds(Rows.of(Y), np.random.default_rng(0)):
        assert len(set(Y[train, 0])) == 11


def test_a_large_table_needs_one_fold_unless_a_target_is_seldom_known():
    Y = np.random.default_rng(0).integers(2, size=(20_000, 2))
    assert len(deal_folds(Rows.of(Y), np.random.default_rng(0))) == 1
    Y[500:, 1] = -1
    assert len(deal_folds(Rows.of(Y), np.random.default_rng(0))) == 5


def test_groups_that_leave_nothing_to_judge_by_are_pointed_out():
    Y, rng = np.arange(40)[:, None] % 2, np.random.default_rng(0)
    with pytest.raises(ValueError, match="groups has a single value"):
        deal_folds(Rows.of(Y, None, np.zeros(40, int)), rng)
    with pytest.warns(UserWarning, match="One group holds most of the rows"):
        deal_folds(Rows.of(Y, None, np.arange(40).clip(max=3)), rng)


def test_copies_are_told_from_rows_that_recur_by_nature():
    rng = np.random.default_rng(0)
    bits, cases = rng.integers(2, size=(600, 7)).astype(float), rng.random((100, 9))
    noisy, zeros = rng.integers(100, size=400), np.zeros((2000, 1), int)
    assert find_copies(bits, bits.sum(axis=1, keepdims=True).astype(int) % 2).max() == 599
    assert find_copies(cases[noisy], rng.integers(2, size=(400, 1))).max() == 399
    with pytest.warns(UserWarning, match="2000 rows hold only 100 different cases.*groups"):
        assert find_copies(cases[rng.integers(100, size=2000)], zeros).max() == 1999
    assert find_copies(cases[:25].repeat(2, axis=0), zeros[:50]).max() == 24
    copied = sparse.csr_matrix(cases.repeat(2, axis=0))
    assert_array_equal(find_copies(copied, zeros[:200]), np.arange(200) // 2)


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
    errors = heldout.leave_out_errors(F @ F.T, V, [5.0, 0.2], rows)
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
    found = heldout.calibrate(scores, rows.prior, rows)
    push = found.sharpness * heldout.evidence(scores, rows.prior, found.softness, rows.layout)
    assert_allclose(np.exp(rows.layout.log_softmax(np.log(rows.prior) + push)), truth, atol=0.04)


def test_copies_of_a_gain_are_no_further_witnesses():
    gains = np.random.default_rng(0).normal(size=50)
    once = heldout.total_and_error(gains, np.arange(50))
    assert_allclose(once, [gains.sum(), gains.std() * 50**0.5])
    thrice = heldout.total_and_error(np.tile(gains, 3), np.tile(np.arange(50), 3))
    assert_allclose(thrice, 3 * np.array(once))
