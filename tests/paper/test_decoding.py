import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from slem import SparseLabelEncoder
from slem._core.exceptions import LostLabelsWarning
from slem.datasets import load_penguins
from slem.decoding import group_scores

TABLES = arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.integers(-2, 3))


@pytest.mark.parametrize("encoding", ["gaussian", "bernoulli", "orthogonal"])
@pytest.mark.parametrize("decoding", ["lomp", "joint", "marginal"])
@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
@settings(max_examples=15)
@given(Y=TABLES, grouping=st.sampled_from(["size", "dependence", "none"]), seed=st.integers(0, 99))
def test_the_default_length_loses_no_training_label(encoding, decoding, Y, grouping, seed):
    encoder = SparseLabelEncoder(
        grouping=grouping, encoding=encoding, decoding=decoding, random_state=seed
    ).fit(Y)
    np.testing.assert_array_equal(encoder.inverse_transform(encoder.transform(Y)), Y)


def test_the_published_length_loses_a_binary_target_and_says_so():
    with pytest.warns(LostLabelsWarning, match="1 of the 2 training class vectors are lost"):
        encoder = SparseLabelEncoder(n_components="published").fit(["no", "yes"])
    assert encoder.inverse_transform(encoder.transform(["no", "yes"])).tolist() == ["no", "no"]


@pytest.mark.filterwarnings("ignore:With a code of length")
@pytest.mark.parametrize(
    ("options", "length"),
    [({"n_components": "published"}, 8), ({"n_components": 4}, 4), ({"encoding": "orthogonal"}, 9)],
)
def test_code_lengths(options, length):
    encoder = SparseLabelEncoder(random_state=0, **options).fit(load_penguins().target)
    assert (encoder.groups_, encoder.group_sizes_) == ([(2, 0), (1,)], [6, 3])
    assert encoder.matrix_.shape == (length, 9)


def test_a_table_comes_back_with_its_names_and_types():
    Y = load_penguins().target.astype({"island": "category"}).assign(ringed=True)
    encoder = clone(SparseLabelEncoder(random_state=0)).fit(Y)
    Z = encoder.transform(Y[Y.columns[::-1]])
    pd.testing.assert_frame_equal(encoder.inverse_transform(Z), Y)


@given(st.integers(0, 1000), st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(0, 3))
def test_scores_solve_the_constrained_least_squares_problem(seed, sizes, spare):
    rng = np.random.default_rng(seed)
    s, k = sum(sizes), len(sizes)
    A = rng.normal(size=(max(1, s - k + spare), s))
    z = rng.normal(size=len(A))
    sums = np.repeat(np.eye(k), sizes, axis=1)
    lagrange = np.block([[A.T @ A, sums.T], [sums, np.zeros((k, k))]])
    expected = np.linalg.solve(lagrange, np.r_[A.T @ z, np.ones(k)])[:s]
    np.testing.assert_allclose(group_scores(z[None], A, sizes)[0], expected, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(
    ("decoding", "expected"), [("joint", ["C", "d"]), ("marginal", ["A", "d"])]
)
def test_each_decoder_finds_its_own_mode(decoding, expected):
    Y = [["C", "d"]] * 4 + [["A", "b"]] * 3 + [["A", "t"]] * 3
    encoder = SparseLabelEncoder(decoding=decoding, random_state=0).fit(Y)
    assert encoder.inverse_transform([encoder.transform(Y).mean(axis=0)]).tolist() == [expected]


def test_a_small_id_column_draws_a_warning():
    with pytest.warns(UserWarning, match="'ring' has 40 classes in 40 rows"):
        SparseLabelEncoder(encoding="orthogonal").fit(pd.DataFrame({"ring": range(40)}))


def test_many_targets_come_back():
    Y = np.random.default_rng(0).integers(2, size=(500, 30))
    encoder = SparseLabelEncoder(random_state=0)
    np.testing.assert_array_equal(encoder.inverse_transform(encoder.fit_transform(Y)), Y)


def test_what_has_no_code_is_refused():
    with pytest.raises(NotFittedError):
        SparseLabelEncoder().transform([["a", "x"]])
    encoder = SparseLabelEncoder(random_state=0).fit([["a", "x"], ["b", "y"]])
    with pytest.raises(ValueError, match="class 'c', which fit did not see"):
        encoder.transform([["c", "x"]])
    with pytest.raises(ValueError, match=r"Row 1 .* never occurred together"):
        encoder.transform([["a", "x"], ["a", "y"]])
    with pytest.raises(ValueError, match="Z has 40 columns"):
        encoder.inverse_transform(np.zeros((1, 40)))


def test_a_stored_encoder_still_speaks_the_users_labels():
    labels = load_penguins().target
    encoder = pickle.loads(pickle.dumps(SparseLabelEncoder(random_state=0).fit(labels)))
    pd.testing.assert_frame_equal(encoder.inverse_transform(encoder.transform(labels)), labels)


def test_an_encoder_stored_by_a_later_release_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("slem._core.stamp.FORMAT", 99)
        stored = pickle.dumps(SparseLabelEncoder().fit(["no", "yes"]))
    with pytest.raises(ValueError, match="format 99"):
        pickle.loads(stored)
