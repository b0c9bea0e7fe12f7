"""Workbooks, which openpyxl writes here, follow the rules of delimited text."""

from datetime import date, datetime, time

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from slem import make_preprocessor
from slem.datasets import load, load_adult, load_penguins

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BIRDS = [["mass", "kind"], [3.125, "a"], [4.25, "b"]]


@pytest.fixture
def save(tmp_path):
    def write(merge=None, hidden=(), **sheets):
        book = Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
            if merge:
                sheet.merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


@pytest.mark.parametrize("name", ["table.xlsx", "table.csv"])
@pytest.mark.parametrize("loader", [lambda: load_penguins(missing_targets="keep"), load_adult])
def test_the_bundled_tables_come_back(tmp_path, loader, name):
    bundled = loader()
    X, Y = bundled.data[:200], bundled.target[:200]
    if name.endswith("xlsx"):
        X.join(Y).to_excel(tmp_path / name, index=False, startrow=2, startcol=1)
    else:
        X.join(Y).to_csv(tmp_path / name, index=False, sep=";", decimal=",", na_rep="NA")
    found = load(tmp_path / name, list(Y), missing_targets="keep")
    pd.testing.assert_frame_equal(found.data, X)
    pd.testing.assert_frame_equal(found.target, Y)


def test_each_type_of_cell(save):
    rows = [
        ["Birds of 2024"],
        ["mass", "bill", "zip", "day", "seen", "hour", "tagged", "ring"],
        [3.125, "39,1", "01234", date(2024, 5, 3), datetime(2024, 5, 3, 9), time(9), True, 1],
        ["#DIV/0!", 40, 90210, date(2024, 5, 4), datetime(2024, 5, 4, 9), time(10), False, 2.0],
        [0.1 + 0.2, "NA", None, date(2024, 5, 7), datetime(2024, 5, 4), time(13), True, 2],
    ]
    found = load(save(birds=rows), "ring")
    assert found.target["ring"].tolist() == [1, 2, 2]
    np.testing.assert_array_equal(found.data["mass"], [3.125, np.nan, 0.3])
    np.testing.assert_array_equal(found.data["bill"], [39.1, 40, np.nan])
    assert found.data["zip"][:2].tolist() == ["01234", "90210"]
    scaled = make_preprocessor().fit_transform(found.data)[["day", "seen", "hour", "tagged=TRUE"]]
    expected = [[0, 0.25, 1], [0, 1, 15 / 24], [0, 0.25, 1], [1, 0, 1]]
    np.testing.assert_allclose(scaled.T, expected, atol=1e-9)


def test_a_merged_cell_stands_for_each_of_its_rows(save):
    path = save(birds=[*BIRDS, [5, None], [6, "c"]], merge="B3:B4")
    assert load(path, "kind").target["kind"].tolist() == ["a", "b", "b", "c"]


def test_a_percentage_is_the_same_stored_or_written(save, tmp_path):
    (tmp_path / "rates.csv").write_text("rate,kind\n0%,a\n50%,b\n")
    prepare = make_preprocessor().fit(load(tmp_path / "rates.csv", "kind").data)
    later = load(save(new=[["Rate"], [0.25]]), []).data
    assert prepare.transform(later)["rate"].tolist() == [0.5]


def test_text_beside_stored_fractions_has_its_own_decimal_mark(save):
    path = save(birds=[*BIRDS, ["1.200", "a"], ["1,234", "b"], [-1.5e-7, "a"]])
    for mark, written in {",": [1200, 1.234], ".": [1.2, 1234]}.items():
        found = load(path, "kind", decimal=mark).data["mass"]
        assert found.tolist() == [3.125, 4.25, *written, -1.5e-7]
    with pytest.raises(ValueError, match=r"'1\.200' on row 4.*decimal="):
        load(path, "kind")


def test_stored_fractions_lack_the_unit_that_training_had(save, tmp_path):
    (tmp_path / "bills.csv").write_text("bill,kind\n39 mm,a\n45 mm,b\n")
    prepare = make_preprocessor().fit(load(tmp_path / "bills.csv", "kind").data)
    with pytest.raises(ValueError, match="had the unit 'mm'"):
        prepare.transform(load(save(new=[["bill"], [3.9]]), []).data)


def test_a_header_may_be_merged_over_two_rows(save):
    path = save(birds=[BIRDS[0], [None, None], *BIRDS[1:]], merge="B1:B2")
    assert load(path, "kind").target["kind"].tolist() == ["a", "b"]


def test_the_sheet_is_the_only_one_that_fits_or_the_one_named(save):
    assert len(load(save(notes=[["Read me"]], birds=BIRDS), "kind").data) == 2
    assert len(load(save(old=BIRDS[:2], birds=BIRDS, hidden=["old"]), "kind").data) == 2
    path = save(old=BIRDS[:2], new=BIRDS)
    with pytest.raises(ValueError, match=r"'old', 'new'.*sheet="):
        load(path, "kind")
    assert [len(load(path, "kind", sheet=sheet).data) for sheet in ("old", 2)] == [1, 2]
    with pytest.raises(ValueError, match=r"no sheet 'birds'.*'old', 'new'"):
        load(path, "kind", sheet="birds")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "is empty"),
        ([*BIRDS, ["heavy", "a"]], "'heavy' on row 4"),
        ([*BIRDS, ["4 kg", "a"]], "'3.125' on row 2, beside '4 kg'"),
        ([*BIRDS, [7.375, "Total"]], "row 4 has 'Total'"),
        ([BIRDS[0], ["How heavy?", "Which kind?"], *BIRDS[1:]], "row 2 .*skip_rows=1"),
        ([BIRDS[0], ["3.750", "a"], ["4.200", "b"]], "'3.750' on row 2.*decimal="),
    ],
)
def test_a_faulty_sheet_is_refused_by_its_row(save, rows, message):
    with pytest.raises(ValueError, match=f"^book.xlsx: .*{message}"):
        load(save(birds=rows), "kind")


def test_a_truncated_or_oversized_workbook_is_refused(save, monkeypatch):
    path = save(birds=BIRDS * 300)
    monkeypatch.setenv("SLEM_MEMORY_GB", "0.0002")
    with pytest.raises(ValueError, match="GB of memory"):
        load(path, "kind")
    monkeypatch.delenv("SLEM_MEMORY_GB")
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ValueError, match="truncated"):
        load(path, "kind")
