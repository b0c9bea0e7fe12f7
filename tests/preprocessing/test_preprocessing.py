from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from slem import SLEMClassifier, make_preprocessor
from tests.preprocessing.columns import line_learns, prepared

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TABLE = pd.DataFrame(
    {
        "mass": [2.0, np.nan, 4.0, 10.0],
        "ring": ["red", "blue", None, "red"],
        "eggs": pd.array([0, 2, pd.NA, 2], dtype="Int64"),
        "tagged": [True, False, True, True],
        "nest": pd.Categorical([7, 7, 3, 3]),
        "seen": pd.to_datetime(["2020-01-01", "2020-01-05", None, "2020-01-02"]),
        "blank": np.nan,
    },
    index=list("wxyz"),
)


def test_a_hand_worked_table():
    before = TABLE.copy()
    expected = {
        "mass": [0, 0.25, 0.25, 1],
        "eggs": [0, 1, 1, 1],
        "tagged": [1, 0, 1, 1],
        "seen": [0, 1, 0.25, 0.25],
        "blank": [0, 0, 0, 0],
        "ring=<missing>": [0, 0, 1, 0],
        "ring=blue": [0, 1, 0, 0],
        "ring=red": [1, 0, 0, 1],
        "nest=3": [0, 0, 1, 1],
        "nest=7": [1, 1, 0, 0],
        "mass=<missing>": [0, 1, 0, 0],
        "eggs=<missing>": [0, 0, 1, 0],
        "seen=<missing>": [0, 0, 1, 0],
    }
    result = make_preprocessor().fit_transform(TABLE)
    pd.testing.assert_frame_equal(result, pd.DataFrame(expected, TABLE.index, dtype=float))
    pd.testing.assert_frame_equal(TABLE, before)


def test_new_rows_are_read_by_what_fit_saw():
    new = TABLE[:1].assign(mass=18, ring="green", nest=3.0, seen=np.nan)
    row = make_preprocessor().fit(TABLE).transform(new).iloc[0]
    assert (row["mass"], row["nest=3"], row["seen"]) == pytest.approx((2, 1, 0.25))
    assert row.filter(like="ring").sum() == 0


def test_a_list_of_mixed_rows_keeps_its_numbers():
    result = make_preprocessor().fit_transform([[1, "a"], [3, "b"], [None, "a"]])
    assert result.tolist() == [[0, 1, 0, 0], [1, 0, 1, 0], [0.5, 1, 0, 1]]


def test_numbers_with_a_stray_word_draw_a_warning():
    table = pd.DataFrame({"mass": [*map(str, np.arange(30) / 4), "?"]})
    with pytest.warns(UserWarning, match=r"'mass'.*'\?'"):
        make_preprocessor().fit(table)


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (TABLE.assign(mass="heavy"), "'mass' held numbers"),
        (TABLE.assign(mass=np.inf), "'mass' contains infinity"),
        (TABLE.drop(columns="ring"), "ring"),
        (TABLE[:0], "empty"),
    ],
)
def test_bad_columns_are_named(new, message):
    with pytest.raises(ValueError, match=message):
        make_preprocessor().fit(TABLE).transform(new)


def test_an_id_column_is_refused_with_its_size(monkeypatch):
    monkeypatch.setenv("SLEM_MEMORY_GB", "1")
    table = pd.DataFrame({"id": [f"n{i}" for i in range(20_000)]})
    with pytest.warns(UserWarning, match="identifier"):
        prepare = make_preprocessor().fit(table)
    with pytest.raises(ValueError, match=r"20,000 values of 'id'.*9\.6 GB"):
        prepare.transform(table)


@pytest.mark.parametrize("values", [[0, 1], [1, 2, 3, 4, 5], [True, False]])
def test_a_gap_can_be_told_from_the_value_that_fills_it(values):
    column = pd.array([*values, None] * 20)
    assert line_learns(column, column.isna())


@pytest.mark.parametrize(
    ("train", "as_text", "as_read"),
    [
        (["1.10", "2.50", "base"], ["2.50", "1.10"], [2.5, 1.1]),
        (["007", "6%", "$1,200.00", "x"], ["007", "6%", "$1,200.00"], [7, 0.06, 1200]),
        (["None", "1", "3+"], ["None", "1"], [np.nan, 1]),
        (["TRUE", "FALSE", "maybe"], ["TRUE", "FALSE"], [True, False]),
        (["a", "b", None], [None], [np.nan]),
        ([1.0, 2000.5, np.nan], ["NA", "2,000.5"], [np.nan, 2000.5]),
        ([np.nan, np.nan], ["red", "blue"], [np.nan, 3e9]),
        (pd.Series([None, None], dtype="category"), ["red"], [np.nan]),
    ],
)
def test_a_column_that_a_short_file_types_differently(train, as_text, as_read):
    pd.testing.assert_frame_equal(prepared(train, as_read), prepared(train, as_text))


def test_a_nan_that_may_have_been_a_word_is_a_gap_with_a_warning():
    with pytest.warns(UserWarning, match=r"'<missing>' or 'NA'.*categorical="):
        found = prepared(["a", "NA", None], [np.nan])
    pd.testing.assert_frame_equal(found, prepared(["a", "NA", None], [None]))


def test_a_number_with_two_spellings_is_not_guessed():
    with pytest.raises(ValueError, match=r"'1\.1' or '1\.10'.*categorical=\['c'\]"):
        prepared(["1.1", "1.10", "base"], [1.1])


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([f"{n}.5 mm" for n in range(40)], "numbers as text"),
        ([f"ID-{n:05}" for n in range(40)], "identifier"),
        ([f"patient no {n}" for n in range(40)], "identifier"),
        ([f"{n * 7919**3:x}-{n:04x}f-9a{n % 7}1" for n in range(40)], "identifier"),
        (np.random.default_rng(0).permutation(100)[:80] + 1000, "identifier"),
    ],
)
def test_doubtful_columns_draw_a_warning(column, message):
    with pytest.warns(UserWarning, match=f"'c'.*{message}"):
        prepared(column)


@pytest.mark.parametrize(
    "column",
    [
        ["Married and living apart", "Never married at all"] * 50,
        [f"North {n}" for n in range(60)] * 5,
        pd.Categorical([f"a b {n % 30} {n}" for n in range(60)]),
    ],
)
def test_categories_of_several_words_stay_categories(column):
    assert list(prepared(column)) == [f"c={value}" for value in sorted(set(column))]


def notes(filler=tuple(f"word{n}" for n in range(30)), keys=("cat", "dog"), space=" "):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=120)
    return [space.join([*rng.choice(filler, 4), keys[label]]) for label in y], y


def test_text_without_spaces_is_text_too():
    assert line_learns(*notes(list("あいうえおかきくけこさしすせそ"), "猫犬", space=""))


@pytest.mark.parametrize("output", ["default", "pandas", "polars"])
def test_free_text_is_learned_from_and_keeps_the_index(output):
    if output == "polars":
        pytest.importorskip("polars")
    text, y = notes()
    X = pd.DataFrame({"note": [None, *text[1:]], "mass": 1.0, "ring": "red"}, range(500, 620))
    Y = pd.DataFrame({"animal": y}, X.index)
    prepare = clone(make_preprocessor().set_output(transform=output))
    model = make_pipeline(prepare, SLEMClassifier(kernel="linear", random_state=0))
    predicted = model.fit(X[:80], Y[:80]).predict(X[80:])
    assert predicted["animal"].tolist() == y[80:].tolist()
    assert output == "polars" or predicted.index.equals(X.index[80:])


def test_tf_idf_by_hand():
    rare = [f"x{n} y{n}" for n in range(8)]
    prepare = make_preprocessor().fit(pd.DataFrame({"c": ["a b", "a c", "b d a", None, *rare]}))
    assert prepare.get_feature_names_out().tolist() == ["c:a", "c:b", "c=<missing>"]
    result = prepare.transform(pd.DataFrame({"c": ["B, a new a", None]}))
    assert sparse.issparse(result)
    a, b = (1 + np.log(2)) * (1 + np.log(12 / 4)), 1 + np.log(12 / 3)
    length = np.linalg.norm([a, b, *[b] * 4])  # "new" and three pairs weigh as the rarest term
    np.testing.assert_allclose(result.toarray(), [[a, b, 0] / length, [0, 0, 1]])


def test_a_refit_keeps_nothing():
    prepare = make_preprocessor().fit(TABLE).fit(TABLE[["mass"]])
    assert not hasattr(prepare, "one_hot_")


def test_periods_are_dates_and_pythons_durations_are_numbers():
    quarters = pd.Series(pd.period_range("2020", periods=30, freq="Q"))
    pd.testing.assert_frame_equal(prepared(quarters), prepared(quarters.dt.start_time))
    waits = pd.Series([timedelta(days=1), timedelta(days=2), timedelta(days=5)], dtype=object)
    assert prepared(waits)["c"].tolist() == [0, 0.25, 1]


def test_scattered_whole_numbers_are_an_identifier_only_by_name():
    numbers = np.random.default_rng(0).integers(10**9, size=30)
    make_preprocessor().fit(pd.DataFrame({"paid": numbers, "ACID": numbers, "id": numbers % 5}))
    for name in ("ID", "user_id", "userId", "Order ID"):
        with pytest.warns(UserWarning, match=f"'{name}'.*identifier"):
            make_preprocessor().fit(pd.DataFrame({name: numbers}))


def test_a_column_of_lists_is_refused_by_name():
    with pytest.raises(TypeError, match="'c' holds several values"):
        prepared([["a"], ["a", "b"]])


@pytest.mark.parametrize("train", [["true", "false"], [True, False]])
@pytest.mark.parametrize("new", [["TRUE", "FALSE"], ["True", "False"], [True, False]])
def test_true_and_false_are_known_however_a_program_spells_them(train, new):
    pd.testing.assert_frame_equal(prepared(train, new), prepared(train))


def test_the_advice_for_numbers_as_text_loses_none_of_them():
    with pytest.warns(UserWarning, match="numbers as text.*load") as caught:
        prepared([f"{n},5" for n in range(40)])
    assert "coerce" not in str(caught[0].message)
