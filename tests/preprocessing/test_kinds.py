"""Identifiers, and the kinds that a caller names."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OrdinalEncoder, StandardScaler, TargetEncoder

from slem import make_preprocessor
from slem._core.exceptions import IdentifierWarning

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

N = 60
RNG = np.random.default_rng(0)
SCATTERED = RNG.integers(10**9, size=N)
TABLE = pd.DataFrame(
    {
        "mass": RNG.random(N),
        "ring": RNG.choice(["red", "blue", "green"], N),
        "note": [None, *(" ".join(RNG.choice(["ice", "egg", "nest"], 2)) for _ in range(N - 1))],
    }
)
IDENTIFIERS = {
    "record": np.arange(N) + 1000,
    "shuffled fold": RNG.permutation(2 * N)[:N],
    "with a gap": [np.nan, *range(N - 1)],
    "as text": list(map(str, range(N))),
    "user_id": SCATTERED,
    "orderId": SCATTERED,
    "Visit ID": np.append(SCATTERED[:-5], SCATTERED[:5]),
    "long": [str(10**17 + n) for n in range(N)],
    "key": pd.Categorical([f"{n * 7919**3:x}-{n:04x}f" for n in range(N)]),
    "patient": [f"patient no {n}" for n in range(N)],
    "email": [f"ann.lee{n}@{'ab'[n % 2]}.example" for n in range(N)],
}


def test_identifiers_are_left_out_with_one_warning_and_not_stored():
    with pytest.warns(IdentifierWarning) as caught:
        prepare = make_preprocessor().fit(TABLE.assign(**IDENTIFIERS))
    assert len(caught) == 1
    assert [name for name in IDENTIFIERS if repr(name) not in str(caught[0].message)] == []
    assert {prepare.kinds_[name] for name in IDENTIFIERS} == {"ignore"}
    stored = pickle.dumps(prepare)
    assert b"ann.lee" not in stored and b"10000000000000" not in stored
    pd.testing.assert_frame_equal(prepare.transform(TABLE), clone(prepare).fit_transform(TABLE))


def test_measurements_that_all_differ_are_no_identifiers():
    table = pd.DataFrame({"paid": np.sort(SCATTERED), "ACID": SCATTERED, "id": SCATTERED % 5})
    assert set(make_preprocessor().fit(table).kinds_.values()) == {"number"}


def test_a_table_of_identifiers_alone_is_refused():
    with pytest.raises(ValueError, match=r"No column is left.*'row'.*kinds="):
        make_preprocessor().fit(pd.DataFrame({"row": range(N)}))


def test_a_named_kind_overrules_the_cells():
    table = pd.DataFrame(
        {
            "row": range(N),
            "zip": np.resize([2139, 90210], N),
            "hour": np.resize(["00", "05", "10"], N),
            "day": np.resize(["2020-01-01", "2020-01-03"], N),
            "note": np.resize(["red nest", "red egg"], N),
            "secret": "x",
        }
    )
    kinds = ["number", "category", "number", "category", "text", "ignore"]
    kinds = dict(zip(table, kinds, strict=True))
    prepare = make_preprocessor({name.upper(): kind for name, kind in kinds.items()}).fit(table)
    assert prepare.kinds_ == kinds
    row = dense(prepare.transform(table[1:2]))[0]
    found = dict(zip(prepare.get_feature_names_out(), row, strict=True))
    assert (found["row"], found["hour"]) == pytest.approx((1 / (N - 1), 0.5))
    assert (found["zip=90210"], found["day=2020-01-03"], found["note:nest"]) == (1, 1, 0)
    assert found["note:egg"] > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kinds": {"weight": "number"}}, "'weight', which is not a column"),
        ({"kinds": {"mass": "float"}}, "kinds.'mass'. must be"),
        ({"kinds": ["mass"]}, "kinds must be a dict"),
        ({"kinds": {"ring": "number"}}, "'ring' has '[a-z]+', among numbers"),
        ({"kinds": {"ring": "date"}}, "'ring' has '[a-z]+', which is no date"),
        ({"kinds": {"ring": StandardScaler()}}, "'ring' .*float"),
        ({"dayfirst": "yes"}, "dayfirst must be"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make_preprocessor(**options).fit(TABLE)


TEXTS = TABLE["note"].fillna("")
TOPICS = make_pipeline(CountVectorizer(), TruncatedSVD(2, random_state=0))
TRANSFORMERS = {
    "a table": ("mass", StandardScaler(), TABLE[["mass"]]),
    "a table of text": ("ring", OrdinalEncoder(), TABLE[["ring"]]),
    "a function": ("mass", FunctionTransformer(np.sqrt), TABLE[["mass"]]),
    "texts": ("note", CountVectorizer(), TEXTS),
    "texts, with no names": ("note", HashingVectorizer(n_features=8), TEXTS),
    "a pipeline": ("note", TOPICS, TEXTS),
    "an embedding": ("note", FunctionTransformer(lambda ts: [[len(t), 1] for t in ts]), TEXTS),
}


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)


@pytest.mark.parametrize(("name", "transformer", "given"), TRANSFORMERS.values(), ids=TRANSFORMERS)
def test_a_transformer_gives_what_it_gives_alone(name, transformer, given):
    alone = clone(transformer).fit_transform(given)
    others = make_preprocessor().fit_transform(TABLE.drop(columns=name))
    expected = np.hstack([others, dense(alone)])
    prepare = clone(make_preprocessor({name: transformer}))
    for found in (prepare.fit_transform(TABLE), prepare.transform(TABLE)):
        assert sparse.issparse(found) == sparse.issparse(alone)
        np.testing.assert_allclose(dense(found), expected, atol=1e-12)
    assert len(set(prepare.get_feature_names_out())) == expected.shape[1]
    assert prepare.kinds_[name] is not prepare.kinds[name]


def test_dense_and_sparse_outputs_stand_side_by_side():
    prepare = make_preprocessor({"mass": StandardScaler(), "note": CountVectorizer()})
    found = prepare.fit_transform(TABLE).toarray()
    np.testing.assert_allclose(found[:, 3:4], StandardScaler().fit_transform(TABLE[["mass"]]))
    np.testing.assert_array_equal(found[:, 4:].sum(axis=1), [0] + [2] * (N - 1))


def test_a_transformer_sees_the_labels_and_may_cross_fit():
    y = RNG.random(N)
    found = make_preprocessor({"ring": TargetEncoder()}).fit_transform(TABLE[["ring"]], y)
    assert found["ring:ring"].nunique() > 3  # fit and then transform would give three values
