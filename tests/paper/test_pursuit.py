import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import orthogonal_mp

from slem import lomp
from slem.pursuit import algorithm_2

SIZES = st.lists(st.integers(1, 6), min_size=1, max_size=6)


def assert_one_a_group(V, sizes):
    assert set(np.unique(V)) <= {0, 1}
    assert (np.add.reduceat(V, np.cumsum([0, *sizes[:-1]]), axis=1) == 1).all()


def test_algorithm_2_passes_over_a_stronger_column_of_a_used_group():
    # Column 0 leaves the residual (0, 0.8, 0), whose correlations are 0, 0.8, 0.64 and 0.48.
    A = np.array([[1, 0, 0.6, 0], [0, 1, 0.8, 0.6], [0, 0, 0, 0.8]])
    v, picks = algorithm_2(np.array([1.7, 0.8, 0]), A, [2, 2])
    assert (v.tolist(), picks) == ([1, 0, 1, 0], [0, 2])


@pytest.mark.parametrize("seed", range(5))
def test_with_one_column_a_group_algorithm_2_picks_in_the_order_of_omp(seed):
    rng = np.random.default_rng(seed)
    A, z = rng.normal(size=(10, 6)), rng.normal(size=10)
    A /= np.linalg.norm(A, axis=0)
    path = orthogonal_mp(A, z, n_nonzero_coefs=6, return_path=True)
    first_step_of_each_column = (path != 0).argmax(axis=1)
    assert algorithm_2(z, A, [1] * 6)[1] == np.argsort(first_step_of_each_column).tolist()


@given(st.integers(0, 1000), SIZES, st.integers(1, 20), st.sampled_from([1e-8, 1, 1e8]))
def test_the_batched_form_equals_algorithm_2(seed, sizes, spare, scale):
    rng = np.random.default_rng(seed)
    A = rng.normal(size=(len(sizes) + spare, sum(sizes))) * scale
    Z = rng.normal(size=(10, len(A)))
    np.testing.assert_array_equal(lomp(Z, A, sizes), [algorithm_2(z, A, sizes)[0] for z in Z])


def test_rows_in_later_blocks_are_decoded_alike():
    rng = np.random.default_rng(0)
    A, Z = rng.normal(size=(100, 128)), rng.normal(size=(700, 100))
    expected = [algorithm_2(z, A, [16] * 8)[0] for z in Z[::23]]
    np.testing.assert_array_equal(lomp(Z, A, [16] * 8)[::23], expected)


@given(st.integers(0, 1000), SIZES, st.integers(1, 8), st.integers(0, 3))
@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
def test_degenerate_input_still_gives_one_a_group(seed, sizes, length, rank):
    rng = np.random.default_rng(seed)
    A = rng.integers(-1, 2, size=(length, rank)) @ rng.integers(-1, 2, size=(rank, sum(sizes)))
    Z = np.vstack([np.zeros(length), A.T[:2], rng.normal(size=(3, length))])
    assert_one_a_group(lomp(Z, A, sizes), sizes)
    assert_one_a_group(np.array([algorithm_2(z, A, sizes)[0] for z in Z]), sizes)


def test_no_rows_give_no_rows():
    assert lomp(np.empty((0, 3)), np.eye(3), [3]).shape == (0, 3)


@pytest.mark.parametrize(
    ("Z", "sizes", "message"),
    [
        (np.ones((1, 3)), [2, 2], "Z has 3 columns"),
        (np.ones((1, 4)), [2, 3], "add up to 5, but A has 4"),
        (np.ones((1, 4)), [4, 0], "group_sizes must list"),
        (np.ones((1, 4)), [2.5, 1.5], "group_sizes must list"),
        (np.ones((1, 4)), 4, "group_sizes must list"),
        (np.full((1, 4), np.nan), [2, 2], "Z contains NaN"),
        (np.ones(4), [2, 2], "2D array"),
    ],
)
def test_bad_arguments_are_named(Z, sizes, message):
    with pytest.raises(ValueError, match=message):
        lomp(Z, np.eye(4), sizes)
