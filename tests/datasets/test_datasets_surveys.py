"""Exports from forms and surveys: rows under the header, and lists of ticks."""

import numpy as np
import pandas as pd
import pytest

from slem import make_preprocessor
from slem.datasets import load

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def read(tmp_path):
    def write_and_load(table, targets="Q3", sep=",", name="survey.csv", **options):
        text = table if isinstance(table, str) else table.to_csv(index=False, sep=sep)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return load(tmp_path / name, targets, **options)

    return write_and_load


def answers(n_rows, numbers=True):
    table = pd.DataFrame(
        {
            "Q1": np.arange(n_rows) % 50 + 18 if numbers else np.resize(["young", "old"], n_rows),
            "Q2": np.resize(["bus", "bike", "car"], n_rows),
            "Q3": np.resize(["yes", "no"], n_rows),
        }
    )
    return table.astype(object)


QUESTIONS = ["How old are you?", "How do you travel,\nas a rule?", "Would you move?"]
LABELS = ["Age", "Usual travel", "Willing to move"]
CODES = [f'{{"ImportId":"QID{n}"}}' for n in (1, 2, 3)]
HEADINGS = {
    "questions and codes": [QUESTIONS, CODES],
    "labels and codes": [LABELS, CODES],
    "questions": [QUESTIONS],
    "labels": [LABELS],
    "one word": [["Open-Ended Response", "Response", "Response"]],
    "numbered": [["1. Age", "2. Travel", "3. Move"]],
    "three rows": [LABELS, ["years", None, None], CODES],
}


def under_header(rows, table):
    return pd.concat([pd.DataFrame(rows, columns=table.columns, dtype=object), table])


@pytest.mark.parametrize("n_rows", [12, 300])
@pytest.mark.parametrize("rows", HEADINGS.values(), ids=HEADINGS)
def test_rows_under_the_header_are_counted_and_skipped(read, rows, n_rows):
    export = under_header(rows, answers(n_rows))
    with pytest.raises(ValueError, match=rf"lines? 2 .*skip_rows={len(rows)}\.$") as caught:
        read(export)
    assert "missing_values" not in str(caught.value)
    found, clean = read(export, skip_rows=len(rows)), read(answers(n_rows))
    pd.testing.assert_frame_equal(found.data.join(found.target), clean.data.join(clean.target))


@pytest.mark.parametrize("targets", ["Q3", []])
@pytest.mark.parametrize("kind", [kind for kind in HEADINGS if kind != "three rows"])
def test_they_are_found_when_every_column_is_text(read, kind, targets):
    export = under_header(HEADINGS[kind], answers(30, numbers=False))
    with pytest.raises(ValueError, match=f"skip_rows={len(HEADINGS[kind])}"):
        read(export, targets)
    assert len(read(export, targets, skip_rows=0).data) == len(export)
    assert len(read(export, targets, skip_rows=len(HEADINGS[kind])).data) == 30


def test_they_are_found_above_two_rows_and_above_free_text(read):
    table = pd.DataFrame({"Q1": ["Too far", "Fine by me"], "Q2": ["a", "b"], "Q3": ["yes", "no"]})
    with pytest.raises(ValueError, match="skip_rows=2"):
        read(under_header([LABELS, CODES], table))


def test_they_are_found_above_tick_boxes(read):
    export = "id,Travel,Or,Q3\nRespondent,bus,bike,Response\n" + "7,bus,,yes\n8,,bike,no\n" * 9
    with pytest.raises(ValueError, match="skip_rows=1"):
        read(export)


def test_dropping_one_of_them_for_its_gap_does_not_hide_the_next(read):
    export = under_header([["Age", "Usual travel", None], CODES], answers(30, numbers=False))
    with pytest.raises(ValueError, match="skip_rows=2"):
        read(export, missing_targets="drop")


def test_too_few_skipped_rows_are_added_to(read):
    with pytest.raises(ValueError, match="skip_rows=2"):
        read(under_header([LABELS, CODES], answers(30)), skip_rows=1)


@pytest.mark.parametrize("row", ["Q1,Q2,Q3", "All answers are voluntary"])
def test_a_skipped_row_may_repeat_the_header_or_be_short(read, row):
    export = f"Q1,Q2,Q3\n\n{row}\n18,bus,yes\n19,bike,no\n"
    with pytest.raises(ValueError, match=r"line 3 .*skip_rows"):
        read(export)
    assert read(export, skip_rows=1).data["Q1"].to_dict() == {0: 18, 1: 19}


def test_an_odd_first_respondent_is_data(read):
    assert len(read(under_header([["ancient", "tram", "yes"]], answers(30, False))).data) == 31
    assert len(read(under_header([["young", "bus", "why not?"]], answers(30, False))).data) == 31
    with pytest.raises(ValueError, match=r"missing_values=\['refused'\]"):
        read(under_header([["refused", "bus", "yes"]], answers(30)))


@pytest.mark.parametrize("skip_rows", [-1, 1.0, True, "2", [1, 2], 3])
def test_a_bad_number_of_rows_is_refused(read, skip_rows):
    with pytest.raises(ValueError, match="skip_rows"):
        read(answers(3), skip_rows=skip_rows)


@pytest.mark.parametrize("name", ["survey.arff", "survey.mat"])
def test_only_delimited_text_has_rows_to_skip(read, name):
    with pytest.raises(ValueError, match="skip_rows=1 does not apply"):
        read("@relation r\n", name=name, skip_rows=1)


def ticked(cells, **others):
    return pd.DataFrame({"Q1": cells, **others, "Q3": "yes"})


@pytest.mark.parametrize("sep", ",\t")
@pytest.mark.parametrize(
    ("cells", "decimals"),
    [
        (["1", "1,3", "2", "2,4"], [1, 1.3, 2, 2.4]),
        (["1,2", "2,3"], [1.2, 2.3]),
        (["-99", "1,3", "999", "2"], [-99, 1.3, 999, 2]),
        (["1", "3,1", "2", "4,2"], [1, 3.1, 2, 4.2]),
        (["0", "0,2", "9,12", "10,97"], [0, 0.2, 9.12, 10.97]),
    ],
)
def test_ticks_or_decimals_are_asked_about(read, cells, decimals, sep):
    with pytest.raises(ValueError, match=r"'Q1' has '\d,\d' on line .*decimal=','.*=\['Q1'\]"):
        read(ticked(cells), sep=sep)
    assert read(ticked(cells), sep=sep, categorical="Q1").data["Q1"].tolist() == cells
    assert read(ticked(cells), sep=sep, decimal=",").data["Q1"].tolist() == decimals


@pytest.mark.parametrize("lists", [["1,3", "1,2,4"], ["1, 3", "2, 4"], ["1;3", "4;2"]])
def test_ticks_that_are_no_numbers_stay_text(read, lists):
    cells = ["1", "2", "3", "4"] * 5 + lists
    assert read(ticked(cells)).data["Q1"].tolist() == cells


@pytest.mark.parametrize("sep", ",;")
@pytest.mark.parametrize("cells", [["101", "101,103", "103"], ["1", "2", "3", "1,3", "2,3"]])
def test_no_other_column_makes_numbers_of_options_that_also_stand_alone(read, cells, sep):
    for other in ("1.5", "39,1"):
        with pytest.raises(ValueError, match="ticked"):
            read(ticked(cells, height=other), sep=sep)


def test_a_slip_among_decimals_is_no_list_of_ticks(read):
    with pytest.raises(ValueError, match=r"'39,1,2' on line 5, among numbers"):
        read(ticked(["39,1", "40,3", "41,2", "39,1,2"]))


def test_columns_of_ticks_do_not_vouch_for_each_other(read):
    with pytest.raises(ValueError, match=r"categorical=\['Q1'\].*\n.*categorical=\['Q2'\]"):
        read(ticked(["1", "1,3", "NA", ""], Q2=["2,5", "1", "2", "4"]))


def test_semicolons_vouch_for_decimal_commas_unless_the_file_has_points(read):
    assert read(ticked(["1", "1,3"]), sep=";").data["Q1"].tolist() == [1, 1.3]
    with pytest.raises(ValueError, match="ticked"):
        read(ticked(["1", "1,3"], height=["1.82", "1.7"]), sep=";")


@pytest.mark.parametrize("clear", ["39,1", "2,2", "2,05", "3,0", "0,5", "-1,5", "120,5", "1,1234"])
def test_one_clear_decimal_settles_its_column_and_the_file(read, clear):
    assert read(ticked(["2", "2,4", clear])).data["Q1"][1] == 2.4
    assert read(ticked(["2", "2,4"], Q2=["7", clear])).data["Q1"][1] == 2.4


@pytest.mark.parametrize("cells", [["1,82", "1,75", "1,8", "2"], ["2,50", "1,10"], ["9,99"]])
def test_heights_and_prices_are_no_ticks(read, cells):
    expected = [float(cell.replace(",", ".")) for cell in cells]
    assert read(ticked(cells)).data["Q1"].tolist() == expected


def test_ticks_in_a_later_file_come_back_as_the_categories_of_training(read):
    prepare = make_preprocessor().fit(read(ticked(["1", "1,3", "2,4"]), categorical="Q1").data)
    later = read('Q1,Q3\n"2,4",yes\n', []).data[["Q1"]]
    assert prepare.transform(later).iloc[0].to_dict() == {"Q1=1": 0, "Q1=1,3": 0, "Q1=2,4": 1}
