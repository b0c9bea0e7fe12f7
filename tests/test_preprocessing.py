import numpy as np
import pandas as pd
import pytest

from slem import make_preprocessor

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
    assert result.tolist() == [[0, 1, 0], [1, 0, 1], [0.5, 1, 0]]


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
    with pytest.raises(ValueError, match=r"20,000 values of 'id'.*9\.6 GB"):
        make_preprocessor().fit_transform(pd.DataFrame({"id": [f"n{i}" for i in range(20_000)]}))
