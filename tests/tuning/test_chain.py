"""The chain's answers against a plain enumeration, and its fit against planted dependence."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from slem.tuning._chain import prefixes
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.common_vectors import VectorList, list_vectors, with_vector_targets
from slem.tuning._chain.draws import draw
from slem.tuning._chain.fitting import fit_chain
from slem.tuning._chain.regressions import Effect, Regression
from slem.tuning._chain.search import likeliest
from slem.tuning._chain.sums import marginals
from slem.tuning._chain.unknowns import Coefficients, Unknowns
from slem.tuning._chain.votes import VectorVote
from slem.tuning._folds import deal_folds, validation_rows
from slem.tuning._layout import Layout
from slem.tuning._rows import Rows


def regression(layout, target, Thetas, power=1.0):
    effects = tuple(Effect(a, layout.block(a), Theta) for a, Theta in Thetas.items())
    return Regression(layout.block(target), effects, power=power)


def planted(sizes, linked=lambda a, j: True, n=12, scale=0.7):
    """Make a chain, rows, some given labels, and every vector's probability."""
    rng, layout = np.random.default_rng(0), Layout(sizes)
    p = [rng.dirichlet(np.ones(K), n) for K in sizes]
    every = np.indices(sizes).reshape(len(sizes), -1).T
    links, table = {}, np.ones((n, len(every)))
    for j, K in enumerate(sizes):
        Thetas = {a: scale * rng.normal(size=(sizes[a], K)) for a in range(j) if linked(a, j)}
        links[j] = regression(layout, j, Thetas, power=0.9)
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
    chain, log_p, given, every, table = planted([3] * 8, n=30, scale=0.4)
    monkeypatch.setattr(prefixes, "MOST_EXACT_WAYS", 100)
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
    Thetas = [{j - 1: np.zeros((2, 2))} if j else {} for j in range(2000)]
    chain = Chain({j: regression(layout, j, Thetas[j]) for j in range(2000)}, layout)
    log_p, zeros = np.log([[0.4, 0.6] * 2000]), np.zeros((1, 2000), int)
    assert marginals(chain, log_p, zeros)[1][0] == pytest.approx(2000 * np.log(0.4))
    assert likeliest(chain, log_p, zeros - 1, 1)[1][0, 0] == pytest.approx(2000 * np.log(0.6))


def test_masses_of_the_vectors_that_begin_alike():
    vectors, t = np.array([[0, 0, 1], [0, 1, 1], [0, 1, 0], [1, 1, 0]]), np.array([[1.0, 2, 4, 8]])
    listed = VectorList(np.arange(3), vectors, bar=0, coverage=1)
    vote = VectorVote(listed, slice(7, 12), np.array([0]), 1, Layout([3, 2, 2]))
    masses = vote.masses(t, np.array([[[0, 9, 9], [1, 9, 9], [2, 9, 9]]]))
    assert masses.tolist() == [[[1, 6], [0, 8], [0, 0]]]


def chain_for(Y, p, weights=None):
    rows = Rows.of(Y, weights)
    rng = np.random.default_rng(0)
    folds = deal_folds(rows, rng)
    return fit_chain(rows, folds, np.log(p)[validation_rows(folds)], [], rng)[0]


def test_only_dependence_that_the_features_leave_is_linked():
    rng = np.random.default_rng(0)
    chance, uniforms = rng.random(3000), rng.random((3000, 3))
    Y = (
        uniforms[:, [0, 0, 2]] + [0, 0.2, 0] * rng.normal(size=(3000, 3)) < chance[:, None]
    ).astype(int)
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


def test_a_vector_is_not_common_for_a_row_that_helped_to_make_it_so():
    rng = np.random.default_rng(0)
    rows = Rows.of(rng.integers(2, size=(200, 8)))
    lists, folds = list_vectors(rows), deal_folds(rows, rng)
    validation = with_vector_targets(rows, lists)[validation_rows(folds)]
    leaky = np.column_stack([np.full((200, 16), 0.5), validation.V[:, 16:].toarray() + 1e-6])
    _, trials = fit_chain(rows, folds, np.log(leaky), lists, rng)
    Y = validation.Y[:, :8]
    found = np.full(Y.shape, -1)
    for aside, chain, log_p in trials:
        found[aside] = likeliest(chain, log_p, found[aside], 1)[0][:, 0]
    _, which, counts = np.unique(Y, axis=0, return_inverse=True, return_counts=True)
    assert np.mean(counts[which] == 2) > 0.25
    assert np.mean((found == Y).all(axis=1)) <= np.mean(counts[which] > 2) + 0.05


def test_the_unknowns_derivative_is_the_transpose_of_their_coefficients():
    rng, layout = np.random.default_rng(0), Layout([3, 2, 4])
    unknowns = Unknowns(layout, np.triu(np.ones((3, 3), bool), 1), rng.normal(size=9))
    vector = rng.normal(size=len(unknowns.target_of))
    at_zero, moved = unknowns.coefficients(0 * vector), unknowns.coefficients(vector)
    slopes = Coefficients(*(rng.normal(size=part.shape) for part in moved))
    change = sum(np.vdot(s, b - a) for s, a, b in zip(slopes, at_zero, moved, strict=True))
    assert unknowns.derivative(slopes, order=1) @ vector == pytest.approx(change, rel=1e-4)


@pytest.mark.parametrize("most_exact", [2**15, 10])
def test_draws_follow_the_enumeration(monkeypatch, most_exact):
    monkeypatch.setattr(prefixes, "MOST_EXACT_WAYS", most_exact)
    sizes = [3, 2, 4, 2]
    chain, log_p, given, _, table = planted(sizes)
    for rows in (slice(1), slice(None)):  # nothing is given in the first row
        uniforms = np.random.default_rng(0).random((len(given[rows]), 4000, 4))
        drawn = draw(chain, log_p[rows], given[rows], uniforms)
        cells = np.ravel_multi_index(drawn.transpose(2, 0, 1), sizes)
        shares = np.array([np.bincount(own, minlength=48) / 4000 for own in cells])
        assert_allclose(shares, table[rows] / table[rows].sum(axis=1)[:, None], atol=0.03)
        assert not shares[table[rows] == 0].any()


@pytest.mark.parametrize("go_betweens", [[], [8], [4, 9, 14]])
@pytest.mark.parametrize("rarity", [0.2, 0.01, 0.0005])
def test_a_late_rare_label_reaches_the_first_target_as_it_does_exactly(
    monkeypatch, go_betweens, rarity
):
    """The last of 18 targets copies the first, perhaps through others. The rest hang loosely."""
    q, layout = 18, Layout([2] * 18)
    copies = [0, *go_betweens, q - 1]
    others = [j for j in range(q) if j not in copies]
    Thetas = {j: {a: 0.4 * np.eye(2)} for a, j in pairwise([0, *others])}
    Thetas |= {j: {a: np.diag([0, 5 - 2 * np.log(rarity)])} for a, j in pairwise(copies)}
    chain = Chain({j: regression(layout, j, Thetas.get(j, {})) for j in range(q)}, layout)
    ones = np.random.default_rng(0).uniform(0.4, 0.6, (4, q))
    ones[:, copies] = [rarity] + [rarity**2 / 10] * (len(copies) - 1)
    log_p = np.log(np.stack([1 - ones, ones], axis=2)).reshape(4, -1)
    given = np.tile([-1] * (q - 1) + [1], (4, 1))

    (p, log_given), (Y, _) = marginals(chain, log_p, given), likeliest(chain, log_p, given, 1)
    drawn = draw(chain, log_p, given, np.random.default_rng(0).random((4, 200, q)))
    monkeypatch.setattr(prefixes, "MOST_EXACT_WAYS", 2**q)
    exact_p, exact_log_given = marginals(chain, log_p, given)
    assert exact_p[:, 1].min() > 0.9
    assert_allclose(p[:, 1], exact_p[:, 1], atol=0.04)
    assert_allclose(drawn[..., 0].mean(axis=1), exact_p[:, 1], atol=0.06)
    assert np.abs(p - exact_p).mean() < 0.025
    assert_allclose(log_given, exact_log_given, atol=0.35)
    assert_array_equal(Y[..., copies], likeliest(chain, log_p, given, 1)[0][..., copies])
