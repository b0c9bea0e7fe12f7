import pickle
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from slem import make_preprocessor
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
    prepare = make_preprocessor()
    result = prepare.fit_transform(TABLE)
    kinds = ["number", "category", "number", "number", "category", "date", "ignore"]
    assert prepare.kinds_ == dict(zip(TABLE, kinds, strict=True))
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


@pytest.mark.parametrize("form", ["{}", "{} mm", " ${} "])
@pytest.mark.parametrize("gap", ["?", "NA", " ", "#REF!"])
def test_numbers_that_another_reader_left_as_text_are_numbers(form, gap):
    numbers = np.arange(30) / 4
    found = prepared([*map(form.format, numbers), gap, "0", " 0"])
    pd.testing.assert_frame_equal(found, prepared([*numbers, np.nan, 0, 0]))


def test_decimal_commas_are_read_by_the_mark_of_training():
    found = prepared([f"{n},5" for n in range(21)], ["1,500"])
    assert found["c"].tolist() == pytest.approx([0.05])


def test_one_error_names_every_column_with_several_readings():
    table = pd.DataFrame(
        {
            "mass": [*map(str, np.arange(11) / 4), "heavy"],
            "seen": [f"{month:02}/01/2024" for month in range(1, 13)],
            "width": [f"{n}.5 {'mc'[n % 2]}m" for n in range(12)],
            "fine": 1,
        }
    )
    with pytest.raises(ValueError, match="'mass' has 'heavy'") as caught:
        make_preprocessor().fit(table)
    mass, seen, width = str(caught.value).splitlines()
    assert "missing_values=['heavy']" in mass and "kinds={'mass': 'category'}" in mass
    assert "'02/01/2024'" in seen and "dayfirst" in seen
    assert "'1.5 cm'" in width and "one unit" in width
    make_preprocessor({"mass": "category", "width": "ignore"}, dayfirst=False).fit(table)


def test_a_later_table_is_matched_by_name():
    prepare = make_preprocessor().fit(TABLE)
    later = TABLE.drop(columns="blank").iloc[:, ::-1].rename(columns=str.upper).assign(note="new")
    pd.testing.assert_frame_equal(prepare.transform(later), prepare.transform(TABLE))
    with pytest.raises(ValueError, match="'mass', which could mean any of 'MASS', 'Mass'"):
        prepare.transform(later.assign(Mass=1))


def test_a_word_is_one_category_in_any_case_but_a_code_is_not():
    found = prepared(["basic", "basic", "Basic ", "pro"], ["BASIC", " Pro", "other"])
    assert found.to_dict("list") == {"c=basic": [1, 0, 0], "c=pro": [0, 1, 0]}
    assert prepared(["AA", "aa", "BB"], ["aa", "Aa", "bb"]).sum(axis=1).tolist() == [1, 0, 0]
    assert prepared(["M", "F"], ["m"])["c=M"].tolist() == [1]


def test_unknown_cells_are_gaps_and_new_categories():
    unknown = make_preprocessor().fit(TABLE).unknown_cells(TABLE.assign(nest=[7, 3, 3, 4]))
    found = {name: "".join(unknown.index[marks]) for name, marks in unknown.items()}
    assert found == {"mass": "x", "ring": "y", "eggs": "y", "tagged": "", "nest": "z", "seen": "y"}


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (TABLE.assign(mass="heavy"), "'mass' has 'heavy'"),
        (TABLE.assign(mass=np.inf), "'mass' contains infinity"),
        (TABLE.drop(columns="ring"), "ring"),
        (TABLE[:0], "empty"),
    ],
)
def test_bad_columns_are_named(new, message):
    with pytest.raises(ValueError, match=message):
        make_preprocessor().fit(TABLE).transform(new)


def test_too_many_categories_are_refused_with_their_size(monkeypatch):
    monkeypatch.setenv("SLEM_MEMORY_GB", "1")
    table = pd.DataFrame({"id": [f"n{i}" for i in range(20_000)]})
    with pytest.raises(ValueError, match=r"20,000 values of 'id'.*6\.4 GB"):
        make_preprocessor({"id": "category"}).fit_transform(table)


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


def test_a_number_with_two_spellings_is_not_guessed():
    with pytest.raises(ValueError, match=r"'1\.1' or '1\.10'.*categorical="):
        prepared(["1.1", "1.10", "base"], [1.1])


@pytest.mark.parametrize(
    "column",
    [
        ["Married and living apart", "Never married at all"] * 50,
        [f"North {n}" for n in range(60)] * 5,
        ["1", "2", "3"] * 20,
        ["1", "2", "3+"] * 20,
        [f"{n:05}" for n in range(30)] * 3,
        pd.Categorical([f"a b {n % 30} {n}" for n in range(60)]),
    ],
)
def test_phrases_and_codes_that_recur_stay_categories(column):
    assert list(prepared(column)) == [f"c={value}" for value in sorted(set(column))]


def test_a_refit_keeps_nothing():
    prepare = make_preprocessor().fit(TABLE).fit(TABLE[["mass"]])
    assert prepare.kinds_ == {"mass": "number"}
    assert b"blue" not in pickle.dumps(prepare)


def test_periods_are_dates_and_pythons_durations_are_numbers():
    quarters = pd.Series(pd.period_range("2020", periods=30, freq="Q"))
    pd.testing.assert_frame_equal(prepared(quarters), prepared(quarters.dt.start_time))
    waits = pd.Series([timedelta(days=1), timedelta(days=2), timedelta(days=5)], dtype=object)
    assert prepared(waits)["c"].tolist() == [0, 0.25, 1]


def test_a_column_of_lists_is_refused_by_name():
    with pytest.raises(TypeError, match="'c' holds several values"):
        prepared([["a"], ["a", "b"]])


@pytest.mark.parametrize("train", [["true", "false"], [True, False]])
@pytest.mark.parametrize("new", [["TRUE", "FALSE"], ["True", "False"], [True, False]])
def test_true_and_false_are_known_however_a_program_spells_them(train, new):
    pd.testing.assert_frame_equal(prepared(train, new), prepared(train))
