"""`predict` bets on the whole class vector only where that pays, and keeps a hierarchy anyway."""

import numpy as np
import pytest

from slem import SLEMClassifierCV, hamming_score
from slem.datasets import make_mdc
from slem.tuning._layout import Layout
from slem.tuning._legal import best_legal, find_rules
from slem.tuning._rows import Rows


@pytest.fixture(scope="module")
def many_targets():
    """Thirty yes-or-no targets, then a fine class that is hard to tell, and its coarse class."""
    X, Y = make_mdc(500, n_features=6, n_classes=(2,) * 30, random_state=0)
    fine = np.random.default_rng(0).choice(5, p=[0.36, 0.16, 0.16, 0.16, 0.16], size=500)
    Y = np.column_stack([Y, fine, fine > 0])
    model = SLEMClassifierCV(random_state=0, n_jobs=1, learners=["linear"])
    return model.fit(X[:200], Y[:200]), X[200:], Y[200:]


def test_many_targets_are_answered_one_by_one(many_targets):
    model, X, Y = many_targets
    assert model.decoding_ == "marginal"
    (joint,), _ = model.predict_top(X, k=1)
    assert hamming_score(Y, model.predict(X)) > hamming_score(Y, joint) + 0.03


def test_a_hierarchy_among_them_stays_legal(many_targets):
    model, X, _ = many_targets
    fine, coarse = (p.argmax(axis=1) for p in model.predict_proba(X)[-2:])
    assert np.mean((fine > 0) != coarse) > 0.3
    fine, coarse = model.predict(X).T[-2:]
    assert ((fine > 0) == coarse).all()


def test_a_hierarchy_stays_legal_for_sub_exact_match():
    rng = np.random.default_rng(0)
    fine = rng.integers(9, size=600)
    X = rng.normal(size=(600, 3)) + np.outer(fine, [0.3, 0, 0])
    Y = np.column_stack([fine, fine % 3, rng.integers(2, size=600)])
    model = SLEMClassifierCV(scoring="sub_exact_match", random_state=0).fit(X, Y)
    fine, coarse, _ = model.predict(X).T
    assert model.decoding_ == "marginal"
    assert (fine % 3 == coarse).all()


def test_the_columns_of_common_vectors_are_no_classes_of_the_last_target():
    blocks = Layout([2, 3]).split(np.arange(9))
    assert [block.tolist() for block in blocks] == [[0, 1], [2, 3, 4]]


def test_the_best_legal_answer_by_hand():
    rows = Rows.of(np.array([[0, 0], [1, 1], [2, 1]]).repeat(20, axis=0))
    rules = find_rules(rows)
    # (0, 1) is barred. Of the rest, (0, 0) expects 0.8 labels right, (1, 1) 0.95 and (2, 1) 0.85.
    p = np.array([[0.4, 0.35, 0.25, 0.4, 0.6], [1, 0, 0, 0.1, 0.9], [1, 0, 0, 0, 1]])
    given = np.array([[-1, -1], [0, -1], [0, 1]])
    assert best_legal(p, given, rules, rows.layout).tolist() == [[1, 1], [0, 0], [0, 1]]


def test_a_child_label_needs_its_parent_and_free_targets_have_no_rule():
    parent, free, child = np.random.default_rng(0).integers(2, size=(3, 400))
    (rule,) = find_rules(Rows.of(np.column_stack([parent, free, child * parent])))
    assert rule.targets.tolist() == [0, 2]
    assert rule.combinations.tolist() == [[0, 0], [1, 0], [1, 1]]
