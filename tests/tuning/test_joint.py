"""The chain's answers against a plain enumeration, and its fit against planted dependence."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from slem._numerics import walks
from slem._numerics.layout import Layout
from slem._numerics.prefixes import Prefixes
from slem.heldout import Rows, all_judges, deal_folds
from slem.joint import Chain, Tilt, common_vectors, fit_chain, likeliest, marginals


def planted(sizes, linked=lambda a, j: True, n=12, scale=0.7):
    """Make a chain, rows, some given labels, and every vector's probability by equation 17.3."""
    rng, layout = np.random.default_rng(0), Layout(sizes)
    p = [rng.dirichlet(np.ones(K), n) for K in sizes]
    every = np.indices(sizes).reshape(len(sizes), -1).T
    links, table = {}, np.ones((n, len(every)))
    for j, K in enumerate(sizes):
        Thetas = {a: scale * rng.normal(size=(sizes[a], K)) for a in range(j) if linked(a, j)}
        links[j] = Tilt(layout.block(j), {a: (layout.block(a), T) for a, T in Thetas.items()}, 0.9)
        scores = 0.9 * np.log(p[j])[:, None] + np.zeros((len(every), 1))
        for a, Theta in Thetas.items():
            scores += (np.eye(sizes[a])[every[:, a]] - p[a][:, None]) @ Theta
        table *= special.softmax(scores, axis=2)[:, np.arange(len(every)), every[:, j]]
    given = rng.integers(sizes, size=(n, len(sizes)))
    given[rng.random(given.shape) > np.linspace(0, 0.6, n)[:, None]] = -1
    table *= ((given[:, None] == every) | (given[:, None] < 0)).all(axis=2)
    return Chain(links, layout), np.log(np.hstack(p)), given, every, table


@pytest.mark.parametrize(
    ("sizes", "linked"),
    [
        ([7, 7, 5, 2], lambda a, j: True),
        ([3, 2, 4, 1, 3, 2], lambda a, j: (j - a) % 2 == 0),
        ([3, 3, 2], lambda a, j: False),
        ([3] * 9, lambda a, j: j - a < 3),  # 19,683 vectors
    ],
)
def test_every_answer_equals_the_enumeration(sizes, linked):
    chain, log_p, given, every, table = planted(sizes, linked)
    p, log_total = marginals(chain, log_p, given)
    assert_allclose(np.exp(log_total), table.sum(axis=1))
    assert_allclose(p, table @ chain.layout.one_hot(every) / table.sum(axis=1)[:, None], atol=1e-12)
    for k in (1, 5, 100):
        Y, logs = likeliest(chain, log_p, given, k)
        best = -np.sort(-np.pad(table, [(0, 0), (0, k)]))[:, :k]
        assert_allclose(np.exp(logs), best)
        own = np.take_along_axis(table, np.ravel_multi_index(Y.transpose(2, 0, 1), sizes), axis=1)
        assert_allclose(own[best > 0], best[best > 0])
        assert own.min() > 0


def test_the_approximations_are_close_and_ignore_the_other_rows(monkeypatch):
    chain, log_p, given, every, table = planted([3] * 10, n=30, scale=0.4)
    monkeypatch.setattr(walks, "EXACT", 100)
    p, log_total = marginals(chain, log_p, given)
    errors = np.abs(p - table @ chain.layout.one_hot(every) / table.sum(axis=1)[:, None])
    assert 0 < errors.mean() < 0.01
    assert errors.max() < 0.1
    assert_allclose(log_total, np.log(table.sum(axis=1)), atol=0.15)
    Y, logs = likeliest(chain, log_p, given, 3)
    assert np.mean(np.isclose(np.exp(logs[:, 0]), table.max(axis=1))) >= 0.9
    assert_allclose(marginals(chain, log_p[2:3], given[2:3])[0], p[2:3])
    assert_array_equal(likeliest(chain, log_p[2:3], given[2:3], 1)[0][0, 0], Y[2, 0])


def test_two_thousand_targets_do_not_round_to_zero():
    layout = Layout([2] * 2000)
    parents = [{j - 1: (layout.block(j - 1), np.zeros((2, 2)))} if j else {} for j in range(2000)]
    chain = Chain({j: Tilt(layout.block(j), parents[j]) for j in range(2000)}, layout)
    log_p, zeros = np.log([[0.4, 0.6] * 2000]), np.zeros((1, 2000), int)
    assert marginals(chain, log_p, zeros)[1][0] == pytest.approx(2000 * np.log(0.4))
    assert likeliest(chain, log_p, zeros - 1, 1)[1][0, 0] == pytest.approx(2000 * np.log(0.6))


def test_masses_of_the_vectors_that_begin_alike():
    vectors, t = np.array([[0, 0, 1], [0, 1, 1], [0, 1, 0], [1, 1, 0]]), np.array([[1.0, 2, 4, 8]])
    masses = Prefixes(vectors, np.array([0]), 1, 2).masses(
        t, np.array([[[0, 9, 9], [1, 9, 9], [2, 9, 9]]])
    )
    assert masses.tolist() == [[[1, 6], [0, 8], [0, 0]]]


def chain_for(Y, p, weights=None):
    rows = Rows.of(Y, weights)
    folds = deal_folds(rows, np.random.default_rng(0))
    return fit_chain(rows, folds, np.log(p)[all_judges(folds)], Y[:0])[0]


def test_only_dependence_that_the_features_leave_is_linked():
    rng = np.random.default_rng(0)
    chance, luck = rng.random(3000), rng.random((3000, 3))
    Y = (luck[:, [0, 0, 2]] + [0, 0.2, 0] * rng.normal(size=(3000, 3)) < chance[:, None]).astype(
        int
    )
    assert np.corrcoef(Y.T)[0, 2] > 0.25
    chain = chain_for(Y, np.tile(np.column_stack([1 - chance, chance]), 3))
    assert [group.tolist() for group in chain.groups] == [[0, 1], [2]]


def test_a_planted_table_is_recovered_from_weights_and_through_gaps():
    rng, table = np.random.default_rng(0), np.array([[0.3, 0.05], [0.05, 0.25], [0.15, 0.2]])
    Y = rng.integers([3, 2], size=(3000, 2))
    weights, p = table[tuple(Y.T)], np.append(table.sum(axis=1), table.sum(axis=0))
    chain = chain_for(np.where(rng.random(Y.shape) < 0.2, -1, Y), np.tile(p, (3000, 1)), weights)
    every = np.indices((3, 2)).reshape(2, -1).T
    found = np.exp(marginals(chain, np.log(np.tile(p, (6, 1))), every)[1])
    assert_allclose(found, table.ravel(), atol=0.025)


def test_a_coarse_class_whose_fine_labels_are_all_missing_stays_possible():
    fine = np.arange(300) % 6
    Y = np.column_stack([np.where(fine < 4, fine, -1), fine // 2])
    p = np.column_stack([np.full((300, 4), 0.25), 0.01 + 0.97 * np.eye(3)[fine // 2]])
    best = likeliest(chain_for(Y, p), np.log(p), np.full((300, 2), -1), 1)[0]
    assert_array_equal(best[:, 0, 1], fine // 2)


def test_a_vector_is_not_common_for_the_one_row_that_has_it():
    Y = np.random.default_rng(0).integers(2, size=(60, 8))
    vectors, rows = common_vectors(Rows.of(Y))
    folds = deal_folds(rows, np.random.default_rng(0))
    judged = rows[all_judges(folds)]
    leaky = np.column_stack([np.full((60, 16), 0.5), judged.V[:, 16:].toarray() + 1e-6])
    _, thirds = fit_chain(rows, folds, np.log(leaky), vectors)
    right = [
        (likeliest(chain, log_p, np.full((20, 8), -1), 1)[0][:, 0] == judged.Y[at, :8]).all(axis=1)
        for at, chain, log_p in thirds
    ]
    _, which, counts = np.unique(Y, axis=0, return_inverse=True, return_counts=True)
    assert np.mean(right) <= np.mean(counts[which] > 1) + 0.05
