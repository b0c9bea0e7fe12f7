"""Grouping, one-hot conversion and the encoding matrix."""

import tracemalloc
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from slem.encoding import draw_matrix, rip_constant
from slem.grouping import (
    choose_groups,
    group_classes,
    pair_by_dependence,
    pair_by_size,
    pairwise_information,
)
from slem.onehot import one_hot


def test_the_slides_pairs():
    assert pair_by_size([4, 3, 5, 6, 2]) == [(4, 2), (1, 0), (3,)]


def test_the_slides_one_hot_vector():
    v = one_hot(np.array([[1, 2, 2]]), [4, 6, 3])
    assert v.tolist() == [[0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1]]


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6))
def test_pairing_by_size_gives_the_fewest_classes(counts):
    groups = pair_by_size(counts)
    assert sorted(sum(groups, ())) == list(range(len(counts)))
    padded = counts + [1] * (len(counts) % 2)
    fewest = min(np.dot(order[::2], order[1::2]) for order in permutations(padded))
    assert sum(np.prod([counts[target] for target in group]) for group in groups) == fewest


def test_pairing_by_dependence_finds_planted_pairs():
    a, b, c = np.random.default_rng(0).integers(4, size=(3, 300))
    assert pair_by_dependence(np.column_stack([a, b, c, b // 2, 3 - a])) == [(0, 4), (1, 3), (2,)]


@pytest.mark.parametrize(
    ("m", "class_counts"),
    [
        (1, [1, 1]),
        (30, [4]),
        (200, [2, 1, 3, 5]),  # a dense product
        (200, [30, 2, 40]),  # a sparse one
        (3000, [700, 3, 700, 50]),  # a sparse one in bands that cut through a target
        (2000, [4] * 300),  # a dense one in several bands and blocks of rows
    ],
)
def test_pairwise_information_agrees_with_scikit_learn(m, class_counts):
    rng = np.random.default_rng(0)
    Y = 3 * rng.integers(class_counts, size=(m, len(class_counts))) - 1  # numbers with gaps
    information = pairwise_information(Y)
    np.testing.assert_array_equal(information, information.T)
    assert not information.diagonal().any()
    for a, b in combinations(
        [*range(len(class_counts))[:-1:40], *range(len(class_counts))[-3:]], 2
    ):
        if a != b:
            expected = mutual_info_score(Y[:, a], Y[:, b]) / np.log(2)
            assert information[a, b] == pytest.approx(expected, abs=1e-12)


def test_independent_targets_share_exactly_nothing():
    assert not pairwise_information(np.indices((3, 5, 7)).reshape(3, -1).T).any()


def test_pairwise_information_never_holds_the_whole_table_of_counts():
    Y = np.random.default_rng(0).integers(1000, size=(4000, 10))  # the table would take 800 MB
    tracemalloc.start()
    try:
        pairwise_information(Y)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_only_pairs_that_occur_become_classes():
    (table,) = group_classes(np.array([[1, 0], [0, 2], [1, 0]]), [(0, 1)])
    assert table.tolist() == [[0, 2], [1, 0]]


def test_groups_may_be_given_by_name_or_position():
    assert choose_groups([["c", 0], ["b"]], np.zeros((1, 3)), list("abc")) == [(2, 0), (1,)]


@pytest.mark.parametrize(
    ("grouping", "message"),
    [
        ([["a", "b"]], "'c' 0 times"),
        ([["a", "b"], ["b", "c"]], "'b' 2 times"),
        ([["a", "b"], ["d"]], "names the target 'd'"),
        ([[0, 1], [3]], "names the target 3"),
        ([[0, 1, 2], []], "empty group"),
    ],
)
def test_given_groups_must_hold_each_target_once(grouping, message):
    with pytest.raises(ValueError, match=message):
        choose_groups(grouping, np.zeros((1, 3)), list("abc"))


@pytest.mark.parametrize("encoding", ["gaussian", "bernoulli", "orthogonal"])
@pytest.mark.parametrize("length", [1, 5, 8, 12])
def test_columns_have_length_one(encoding, length):
    A = draw_matrix(encoding, length, 8, np.random.default_rng(0))
    assert A.shape == (length, 8)
    np.testing.assert_allclose(np.linalg.norm(A, axis=0), 1)
    if encoding == "bernoulli":
        np.testing.assert_allclose(np.abs(A), length**-0.5)
    if encoding == "orthogonal" and length >= 8:
        np.testing.assert_allclose(A.T @ A, np.eye(8), atol=1e-12)


@given(st.integers(0, 1000), st.integers(1, 4))
def test_the_rip_constant_agrees_with_singular_values(seed, k):
    A = draw_matrix("gaussian", 6, 7, np.random.default_rng(seed))
    values = np.array([np.linalg.svd(A[:, S])[1] for S in combinations(range(7), k)])
    assert rip_constant(A, k) == pytest.approx(np.abs(values**2 - 1).max())
