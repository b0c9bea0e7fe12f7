"""Delimited text as people save it: the same result as a clean file, or the cause."""

import csv
import gzip
import io
import unicodedata
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from slem.datasets import load

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

CLEAN = (
    "bill,mass,site,species,sex\n"
    "39.1,3750,Nord,Adélie,male\n"
    "46.5,4550,Süd,Gentoo,female\n"
    "-0.5,980,Nord,Adélie,female\n"
)
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
TARGETS = ["species", "sex"]
X = pd.DataFrame(
    {"bill": [39.1, 46.5, -0.5], "mass": [3750.0, 4550.0, 980.0], "site": ["Nord", "Süd", "Nord"]}
)
Y = pd.DataFrame({"species": ["Adélie", "Gentoo", "Adélie"], "sex": ["male", "female", "female"]})


@pytest.fixture
def read(tmp_path):
    def write_and_load(content, targets=TARGETS, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, targets, **options)

    return write_and_load


def column(values, separator=";"):
    """Write a table with one feature, x, and one target, y."""
    return f"x{separator}y\n" + "".join(f"{value}{separator}a\n" for value in values)


def labels(values):
    return "x;y\n" + "".join(f"1;{value}\n" for value in values)


SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "quoted decimal commas": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands points": GERMAN.replace("3750", "3.750").replace("4550", "4.550"),
    "thousands commas": CLEAN.replace("3750", '"3,750"'),
    "thousands spaces": GERMAN.replace("3750", "3\u202f750").replace("4550", "4\xa0550,0"),
    "thousands apostrophes": CLEAN.replace("3750", "3'750"),
    "exponent and typographic minus": CLEAN.replace("-0.5", "−5E-1"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "one decomposed accent": CLEAN.replace("é", unicodedata.normalize("NFD", "é"), 1),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,,\n"),
    "title": "Birds, by site\n\n" + CLEAN,
    "padded title": "Birds;;;;\n;;;;\n" + GERMAN,
    "title that names the targets": "Targets:,species,sex\n" + CLEAN,
    "title with quotes": '"Big" birds\n' + CLEAN,
    "export details": "Year,2009\nRows,3\nSite,all\nVersion,2\n" + CLEAN,
    "group names": "size,,,labels,\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN,
    "padded cells": CLEAN.replace(",", " ,  ").replace("\n", " \n"),
    "padded quotes": CLEAN.replace("Nord", ' "Nord" '),
    "targets in capitals": CLEAN.replace("species,sex", "Species,SEX"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separator on the header": HEADER.replace("\n", ",\n") + BODY,
    "trailing separator on the rows": HEADER + BODY.replace("\n", ",\n"),
    "empty first column": "".join("," + line for line in [HEADER, *ROWS]),
    "gzip": gzip.compress(GERMAN.encode()),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_a_saved_table_equals_the_clean_one(read, content):
    found = read(content)
    pd.testing.assert_frame_equal(found.data, X)
    pd.testing.assert_frame_equal(found.target, Y)
    assert found.folds is None


@pytest.mark.parametrize("name", ["table", "TABLE.CSV", "table.tsv", "table.xls", "table.csv.gz"])
def test_the_content_decides_and_not_the_name(read, name):
    pd.testing.assert_frame_equal(read(GERMAN, name=name).data, X)


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return buffer.getvalue()


REFUSED = {
    "no bytes": (b"", "is empty"),
    "only spaces": (" \n\n", "is empty"),
    "only separators": (",,,\n,,,\n", "is empty"),
    "only a header": (HEADER, "header and no rows"),
    "empty gzip": (gzip.compress(b""), "is empty"),
    "truncated gzip": (gzip.compress(CLEAN.encode())[:-12], "truncated"),
    "truncated row": (CLEAN[:-16], "line 4 .* truncated"),
    "truncated utf-16": (CLEAN.encode("utf-16")[:-3], "truncated"),
    "open quote": (CLEAN.replace(",male", ',"male'), "line 2 .* stray quote"),
    "short row": (CLEAN.replace("4550,", ""), "line 3 .* 4 cell"),
    "long row": (CLEAN.replace("46.5", "46,5"), "line 3 .* 6 cell"),
    "long row that ends in a gap": (HEADER + BODY + "39,1,3750,Nord,Gentoo,\n", "line 5 .* 6 cell"),
    "all rows long": (CLEAN.replace(".", ","), "line 2 .* 6 cell"),
    "line count below a title": ("Birds\n\n" + CLEAN.replace("4550,", ""), "line 5 "),
    "line count below a tall cell": (CLEAN.replace("Süd", '"S\nd"').replace("980,", ""), "line 5 "),
    "footer": (CLEAN + "Source: survey\n", "line 5 .* note"),
    "totals": (CLEAN + "85.1,9280,Total,,\n", "line 5.*missing_targets='drop'"),
    "second header": (CLEAN + "\ufeff" + CLEAN, "line 5 repeats the header"),
    "sorted header": (ROWS[0] + HEADER + ROWS[1], "line 1 looks like data"),
    "repeated target": (CLEAN.replace("mass", "sex"), "more than one column is called 'sex'"),
    "unknown target": (GERMAN.replace("sex", "gender"), "'sex'.*'bill', 'mass', .*'gender'"),
    "no header": (BODY, "'species', 'sex', which are not columns"),
    "spaces as separators": (CLEAN.replace(",", " "), "single column"),
    "two loose matches": (CLEAN.replace("site", "Sex").replace("sex", "SEX"), "'Sex', 'SEX'"),
    "word among numbers": (CLEAN.replace("46.5", "ca. 46"), "'ca. 46' on line 3.*categorical="),
    "overflow": (CLEAN.replace("980", "1e999"), "'mass' is infinite on line 4"),
    "two decimal marks": (GERMAN.replace("46,5", "46.5"), "'39,1' on line 2.*'46.5'"),
    "workbook": (zipped(), "damaged.*workbook"),
    "cut in the last cell": (CLEAN[:-3], "'fema', which looks truncated"),
    "summary row": (CLEAN + "1,2,Total,all,all\n", "line 5 has 'Total' in column 'site'"),
    "named average": (CLEAN + BODY + "28,3093,Average,all,all\n", "line 8 has 'Average'"),
    "average of few": (CLEAN + "1,2,-,a,b\n28,3093,-,Average,all\n", "line 6 has 'Average'"),
    "subtotal": (CLEAN + "1,2,Subtotal,a,b\n" + BODY * 2, "line 5 has 'Subtotal'"),
    "sums": (CLEAN + BODY + "170.2,18560,all,all,all\n", "line 8 holds the totals"),
    "averages": (CLEAN + BODY + "28.37,3093.3,all,all,all\n", "line 8 holds the .*averages"),
    "sums, then averages": (CLEAN + BODY + "170.2,18560,a,a,a\n28,3093,b,b,b\n", "line 8 holds"),
    "a slip of case": (CLEAN + "1,2,Nord,Gentoo,MAle\n", "'male' and 'MAle'"),
    "a dash for a label": (CLEAN.replace("Gentoo", "—"), "'—' on line 3, which may be a gap"),
    "ditto marks": (CLEAN + '1,2,",Gentoo,male\n1,2,",Gentoo,male\n', "quote on line 5 swallows"),
    "inches": (CLEAN + '1,2,"big,Gentoo,male\n1,2,5",Gentoo,male\n', "quote on line 5 swallows"),
    "letters in two cases": (CLEAN.replace(",male", ",F").replace("female", "f"), "'F' and 'f'"),
    "nul": (CLEAN.replace("Süd", "Süd\0"), "line 3 holds a NUL"),
    "two encodings": (CLEAN.encode() + ROWS[0].encode("cp1252"), "encoding="),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_faulty_table_is_refused_with_its_cause(read, content, message):
    with pytest.raises(ValueError, match=f"^table.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize("encoding", ["cp1252", "cp1250", "utf-16", "utf-16-le", "utf-32"])
def test_another_encoding_is_named_and_never_guessed(read, encoding):
    with pytest.raises(ValueError, match=r"line [12] .*encoding='cp1252'"):
        read(CLEAN.encode(encoding))
    pd.testing.assert_frame_equal(read(CLEAN.encode(encoding), encoding=encoding).target, Y)


def test_one_error_lists_every_column_that_needs_a_choice(read):
    with pytest.raises(ValueError, match=r"'a' has 'x'.*\n.*'b' has '1,200'.*\n.*'y' has 'NULL'"):
        read("a;b;y\n1;1,200;p\n2;900;NULL\nx;900;q\n", "y")


def test_repeated_and_empty_headings_are_named_as_pandas_names_them(read):
    content = ",done,done,,y\n0,1,2,3,a\n1,4,5,6,b\n"
    expected = pd.read_csv(io.StringIO(content)).drop(columns="y").astype(float)
    pd.testing.assert_frame_equal(read(content, "y").data, expected)


def test_prose_with_commas_and_line_breaks_swallows_no_rows(read):
    notes = ["Dear all,\nit broke", "Hello,\nagain,\nand again", "fine"]
    written = pd.DataFrame({"note": notes, "y": ["a", "b", "a"]})
    assert read(written.to_csv(index=False), "y").data["note"].tolist() == notes


@pytest.mark.parametrize(
    "rows",
    [
        ["1,10", "5,50"] * 3 + ["3,30"],
        ["1,2", "2,3", "1.5,2.5"] * 3,
        ["1.5,1", "3.5,2"] * 3 + ["2.5,7"],
    ],
    ids=["a design's centre", "filled gaps", "one column"],
)
def test_a_row_of_data_may_lie_at_the_mean(read, rows):
    assert len(read("a,b,y\n" + "".join(f"{row},k\n" for row in rows), "y").data) == len(rows)


def test_a_row_that_shares_its_other_words_may_be_rated_average(read):
    assert len(read(CLEAN + BODY + "28,3093,Average,Gentoo,male\n", "sex").data) == 7


def test_a_class_may_be_called_total(read):
    assert len(read(labels(["Total", "Partial", "Total"]), "y").target) == 3
    assert len(read(labels(["Partial", "Partial", "Total"]), "y", categorical="y").target) == 3


def test_a_word_in_several_cases_is_one_class_in_its_commonest_spelling(read):
    written = ["Male", "male", "male ", "male.", "NO", "no", "no", "Non-smoker", "non-smoker"]
    found = read(labels(written), "y").target["y"]
    assert found.tolist() == ["male"] * 4 + ["no"] * 3 + ["Non-smoker"] * 2
    kept = read(labels(written), "y", categorical="y").target["y"]
    assert kept.tolist() == [label.strip() for label in written]
    assert kept.dtype == "category"  # which a classifier takes as it is


@pytest.mark.parametrize(
    ("content", "point", "comma"),
    [
        (column(["1,234", "12"]), [1234, 12], [1.234, 12]),
        (column(["1.234", "12"]), [1.234, 12], [1234, 12]),
        (column(["1.234", "12"], "\t"), [1.234, 12], [1234, 12]),
        (column(['"1,234"', "12"], ","), [1234, 12], [1.234, 12]),
        (column(["1.234", '"1,234"'], ","), [1.234, 1234], [1234, 1.234]),
    ],
)
def test_a_number_with_two_readings_needs_decimal(read, content, point, comma):
    with pytest.raises(ValueError, match=r"line 2.*decimal="):
        read(content, "y")
    assert read(content, "y", decimal=".").data["x"].tolist() == point
    assert read(content, "y", decimal=",").data["x"].tolist() == comma


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (column(["1.234", "12"], ","), [1.234, 12]),
        (column(["1,234", "0,123"]), [1.234, 0.123]),
        (column(["1,234", "1,234,567"]), [1234, 1234567]),
        (column(["1.234", "1.234,5"]), [1234, 1234.5]),
        (column(["1", "?", "NA", "n/a", "", "None", "#DIV/0!"]), [1, *[np.nan] * 6]),
        (column(["12,34,567", "1,23,456.5", "45,000"]), [1234567, 123456.5, 45000]),
        (column(["05", "5.5"]), [5, 5.5]),
        (column(["", "?"]), [np.nan, np.nan]),
    ],
)
def test_numbers_with_one_reading(read, content, expected):
    found = read(content, "y").data["x"]
    assert found.dtype == float
    np.testing.assert_array_equal(found, expected)


def test_a_wrong_decimal_is_not_obeyed(read):
    with pytest.raises(ValueError, match=r"'39,1' on line 2.*decimal='\.'"):
        read(GERMAN, decimal=".")


@pytest.mark.parametrize(
    "values",
    [
        ["39 mm", "4.1 cm"],
        ["$1.50", "€12"],
        ["5%", "0.07"],
        ["39 mm", "4"],
        ["39 mm", "41 mm", "long"],
        ["1", "2"] * 20 + ["l", "I", "z"],
        ["1", "2", "2-"],
        ["1", "2", "10²"],
        ["unknown"] * 20 + [f"{i}.5" for i in range(8)],
    ],
)
def test_near_numbers_become_categories_only_on_request(read, values):
    with pytest.raises(ValueError, match=r"categorical=\['x'\]"):
        read(column(values), "y")
    assert read(column(values), "y", categorical="X").data["x"].tolist() == values


@pytest.mark.parametrize(
    "values",
    [
        ["02.11.2009", "3.1.09"],
        ["2009-11-02"],
        ["5 May", "7 May"],
        ["9 am", "10 am"],
        ["1st", "2nd"],
        ["4th", "5th"],
        ["A1", "A2", "7"],
        ["12A", "14A"],
        ["2019 Q2", "2020 Q2"],
        ["1 year", "2 years", "3 years", "< 1 year", "10+ years"],
        ["1 time", "2 times", "never"],
        ["0-30", "30-60"],
        ["1", "2", "3+"],
        ["1 - Poor", "2", "3", "4", "5 (best)"],
        [str(n) if n % 4 else f"PC {n}" for n in range(100)],
        ["1 month", "6 months", "1 year"],
        ["1. White", "2. Black"],
        ["1.1 Managers", "1.2 Clerks", "2.1 Cooks"],
        ["01234", "90210"],
        ["100000000000000001", "100000000000000002"],
        ["12.2021", "01.2022"],
        ["[0,30)", "(30,60]"],
        ["1 low", "2 medium", "3 high"],
        ["1.10", "2.50"] * 3 + ["base", "plus", "pro"],
    ],
)
def test_dates_and_codes_stay_text(read, values):
    assert read(column(values), "y").data["x"].tolist() == values


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["$1,200.00", "($810.00)", "$(5.50)", "-$3", "$-4", "$ 7"], [1200, -810, -5.5, -3, -4, 7]),
        (["$1,200", "(810)", "15"], [1200, -810, 15]),
        (["1.200,50 €", "−3\xa0€", "€7"], [1200.5, -3, 7]),
        (["CHF 1'200", "5 CHF"], [1200, 5]),
        (["6%", "12,5 %", "(3%)", "0", "NA", ""], [0.06, 0.125, -0.03, 0, np.nan, np.nan]),
        (["39 mm", "41.5mm", "1 200 mm"], [39, 41.5, 1200]),
        (["-4 °C", "21.5℃"], [-4, 21.5]),
        (["80 m²", "1e2 m²"], [80, 100]),
        (["5.5mg/dL", "7 mg/dL"], [5.5, 7]),
        (["1 day", "14 days"], [1, 14]),
        (["(810)", "1,200.5"], [-810, 1200.5]),
        ([" $ 1,200.00 ", " $ -   ", "$-", " $ (5.00)"], [1200, 0, 0, -5]),
        (["7,50 €", "-   €", "1.200,50- €"], [7.5, 0, -1200.5]),
        (["15.75-", "1,200.00-", "–4", "3"], [-15.75, -1200, -4, 3]),
        (["1.1%", "1e1%"], [0.011, 0.1]),
        (["1 lb", "2.5 lbs"], [1, 2.5]),
        (["850 sq ft", "1,200.5 sq ft"], [850, 1200.5]),
        (["80 m2", "95m2"], [80, 95]),
        (["500円", "20円"], [500, 20]),
        (["$5k", "$12.5k"], [5, 12.5]),
    ],
)
def test_numbers_that_share_a_unit_lose_it(read, written, expected):
    np.testing.assert_array_equal(read(column(written), "y").data["x"], expected)


def test_the_units_are_recorded(read):
    found = read("a,b,c,y\n$5,7,39 mm,k\n$6,8,4 mm,\n", "y", missing_targets="drop")
    assert found.data.attrs["units"] == {"a": "$", "c": "mm"}
    assert "units" not in read(CLEAN).data.attrs


def test_a_target_keeps_its_unit(read):
    assert read(labels(["5%", "10%"]), "y").target["y"].tolist() == ["5%", "10%"]
    with pytest.raises(ValueError, match="'y' looks continuous"):
        read(labels(f"${i}.25" for i in range(30)), "y")


def test_declared_gaps_are_gaps_in_every_column(read):
    content = "x,z,y\n39 mm,-,1\n-,red,NA\nunknown,unknown,2\n-999,NA,-999.0\n"
    with pytest.raises(ValueError, match=r"missing_values=\['-', 'unknown'\]"):
        read(content, "y", missing_targets="keep")
    found = read(content, "y", missing_values=["-", "unknown", "NA", -999], missing_targets="keep")
    np.testing.assert_array_equal(found.data["x"], [39, np.nan, np.nan, np.nan])
    assert found.data["z"].dropna().to_dict() == {1: "red"}
    pd.testing.assert_series_equal(
        found.target["y"], pd.Series([1, None, 2, None], dtype="Int64", name="y")
    )


@pytest.mark.parametrize("declared", [-999, -999.0, "-999", [" -999 "], np.array([-999])])
def test_a_declared_number_is_a_gap_however_it_is_written(read, declared):
    found = read(column(["-999", "-999.0000", "-9.99e2", "999"]), "y", missing_values=declared)
    np.testing.assert_array_equal(found.data["x"], [np.nan, np.nan, np.nan, 999])


def test_a_declared_number_is_the_one_written_before_a_unit(read):
    found = read(column(["-999%", "50%"]), "y", missing_values=[-999, 0.5])
    np.testing.assert_array_equal(found.data["x"], [np.nan, 0.5])


def test_a_declared_number_is_a_gap_among_labels_however_it_is_padded(read):
    content = labels(["-9.0000", "-9,00", "0.50", "0,5", "-90"])
    found = read(content, "y", missing_values=[-9, 0.5], missing_targets="keep")
    assert found.target["y"].dropna().to_dict() == {4: -90}


def test_a_declared_code_does_not_take_its_number_with_it(read):
    found = read(column(["00", "0"]), "y", missing_values="00")
    np.testing.assert_array_equal(found.data["x"], [np.nan, 0])


def test_kept_gaps_stay_gaps_though_no_row_is_complete(read):
    content = "x,kind,size\n1,a,\n2,,9007199254740993\n3,?,\n"
    with pytest.raises(ValueError, match="missing_targets='keep'"):
        read(content, ["kind", "size"], missing_targets="drop")
    found = read(content, ["kind", "size"], missing_targets="keep")
    assert found.data["x"].tolist() == [1, 2, 3]
    assert found.target["kind"].dropna().to_dict() == {0: "a"}
    assert found.target["size"].dropna().to_dict() == {1: 9007199254740993}


@pytest.mark.parametrize("missing_targets", ["error", "drop", "keep"])
def test_a_target_with_no_label_is_refused_by_name(read, missing_targets):
    with pytest.raises(ValueError, match="target 'size' has no label"):
        read("x,kind,size\n1,a,\n2,b,?\n", ["kind", "size"], missing_targets=missing_targets)


@pytest.mark.parametrize("classes", [["1", "2", "3+"], ["1", "2"]])
def test_a_categorical_target_is_text_whichever_rows_are_there(read, classes):
    assert read(labels(classes), "y", categorical="y").target["y"].tolist() == classes


def test_free_text_and_dates_draw_no_warning(read):
    table = pd.DataFrame(
        {
            "note": [
                f"Seen on day {i // 2}, twice,\nby the shore" + "." * (i % 2) for i in range(60)
            ],
            "day": pd.date_range("2009-11-01", periods=60).strftime("%Y-%m-%d"),
            "mass": 1.0,
            "y": "a",
        }
    )
    found = read(table.to_csv(index=False), "y")
    pd.testing.assert_frame_equal(found.data, table.drop(columns="y"))


def test_a_text_feature_keeps_na_and_loses_only_blanks(read):
    found = read(column(["EU", "NA", "None", "", "?"]), "y").data["x"]
    assert found[:3].tolist() == ["EU", "NA", "None"]
    assert found[3:].isna().all()


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["None", "Some"], ["None", "Some"]),
        (["01", "1", "2"], ["01", "1", "2"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["-1", "0", "12"], [-1, 0, 12]),
        (["1.0", "2.0", "1"], [1, 2, 1]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["AABB", "aabb"], ["AABB", "aabb"]),
        (["+", "-", "--"], ["+", "-", "--"]),
        (["9" * 25, "1"], ["9" * 25, "1"]),
    ],
)
def test_classes_stay_apart(read, written, expected):
    found = read(labels(written), "y").target["y"].tolist()
    assert found == expected
    assert type(found[0]) is type(expected[0])


def test_na_is_a_gap_where_the_file_shows_it_and_else_is_asked_about(read):
    found = read("x,y\n1,EU\nNA,US\n3,NA\n", "y", missing_targets="drop")
    assert found.target["y"].tolist() == ["EU", "US"]
    found = read(labels(["1", "NA", "2"]), "y", missing_targets="drop")
    assert found.target["y"].tolist() == [1, 2]
    with pytest.raises(ValueError, match=r"'NA' on line 3.*missing_values=\['NA'\].*categorical="):
        read(labels(["EU", "NA"]), "y")
    assert read(labels(["EU", "NA"]), "y", categorical="y").target["y"].tolist() == ["EU", "NA"]


def test_a_measurement_is_not_passed_off_as_classes(read):
    content = labels(f"{i},25" for i in range(30))
    with pytest.raises(ValueError, match="'y' looks continuous"):
        read(content, "y")
    assert read(content, "y", categorical="y").target["y"].nunique() == 30


@pytest.mark.parametrize("gap", ["", "?", " ", "NaN", "NaT", r"\N", "#N/A", "#REF!", "#WERT!"])
def test_a_missing_target_is_refused_or_dropped_on_request(read, gap):
    content = CLEAN.replace("Gentoo", gap)
    with pytest.raises(ValueError, match=r"'species' is missing .* line 3.*missing_targets='drop'"):
        read(content)
    found = read(content, missing_targets="drop")
    pd.testing.assert_frame_equal(found.data, X.loc[[0, 2]], check_index_type=False)
    pd.testing.assert_frame_equal(found.target, Y.loc[[0, 2]], check_index_type=False)


def test_a_dropped_row_of_units_leaves_numbers(read):
    found = read(HEADER + "mm,g,,,\n" + BODY, missing_targets="drop")
    pd.testing.assert_frame_equal(found.data.reset_index(drop=True), X)


def test_dropping_every_row_is_an_error(read):
    with pytest.raises(ValueError, match="no row has all of its targets"):
        read(labels(["", "?"]), "y", missing_targets="drop")


def test_another_script_needs_its_encoding(read):
    content = CLEAN.replace("é", "e").replace("Süd", "Север").encode("cp1251")
    with pytest.raises(ValueError, match="encoding="):
        read(content)
    assert read(content, encoding="cp1251").data["site"][1] == "Север"


def test_targets_come_back_as_they_were_asked_for(read):
    assert list(read(CLEAN, ["Sex", "species"]).target) == ["Sex", "species"]
    exact = read(CLEAN.replace("site", "Sex"))
    assert exact.target["sex"].tolist() == Y["sex"].tolist()


@pytest.mark.parametrize("content", [CLEAN, "site,sex\nNord,male\nSüd,male\nSüd,female\n"])
def test_a_class_given_as_a_target_does_not_become_the_header(read, content):
    with pytest.raises(ValueError, match=r"'male', which is not a column.*'site'"):
        read(content, "male")


@pytest.mark.parametrize("content", ["a;b\n1,5;2,5\n1,5;3,5\n", "a;b\nA, B, C;x\nD, E, F;y\n"])
def test_the_separator_is_found_without_targets(read, content):
    assert list(read(content, []).data) == ["a", "b"]


def test_new_rows_load_without_targets(read):
    found = read("Birds\n" + X.to_csv(index=False, sep=";", decimal=","), [])
    pd.testing.assert_frame_equal(found.data, X)
    assert found.target.shape == (3, 0)
    with pytest.raises(ValueError, match="column names should be"):
        read(BODY, [])
    assert read("x\n1.5\n2\n", []).data["x"].tolist() == [1.5, 2]
    with pytest.raises(ValueError, match="line 2"):
        read("x\n1,5\n2,5\n", [])


@pytest.mark.parametrize(
    "names",
    [["450.5"], ["450.5", "451"], ["id", "0.5"], ["0.1", "0.2", "0.5", "1.0", "2.0", "5.0"]],
)
@pytest.mark.parametrize("n_rows", [1, 40])
@pytest.mark.parametrize(("separator", "decimal"), [",.", ";,"])
def test_numbers_may_name_the_columns_of_new_rows(read, names, n_rows, separator, decimal):
    names = [name.replace(".", decimal) for name in names] + ["site"]
    values = np.random.default_rng(0).random((n_rows, len(names) - 1))
    table = pd.DataFrame(values, columns=names[:-1]).assign(site="Nord")
    found = read(table.to_csv(index=False, sep=separator, decimal=decimal), [])
    pd.testing.assert_frame_equal(found.data, table)


@pytest.mark.parametrize(
    "content",
    [
        "450.5,451.5\n500,320\n440,520\n",
        "450.5,451,451.5\n500.12,520.31,570.77\n440.42,520.98,630.11\n",
        "0,1\n0.2,0.9\n0.5,0.4\n",
    ],
)
def test_names_may_be_numbers_on_the_scale_of_their_values(read, content):
    expected = pd.read_csv(io.StringIO(content), dtype=float)
    pd.testing.assert_frame_equal(read(content, []).data, expected)


def test_whole_numbers_that_may_be_data_are_not_taken_as_names(read):
    with pytest.raises(ValueError, match="line 1 holds numbers"):
        read("3,1,2\n2,4,1\n1,3,3\n", [])


@pytest.mark.parametrize("n_columns", [1, 2, 3, 8])
@pytest.mark.parametrize("seed", range(3))
def test_a_first_row_of_measurements_is_no_header(read, n_columns, seed):
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(40, n_columns)))
    with pytest.raises(ValueError, match="column names should be"):
        read(table.to_csv(index=False, header=False), [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"targets": None}, r"targets=\[\.\.\.\].*'bill', 'mass'"),
        ({"targets": [3, 4]}, "column names"),
        ({"targets": 2}, "column names"),
        ({"targets": ["sex", "SEX"]}, "'sex' more than once"),
        ({"targets": [*X, *Y]}, "no features"),
        ({"categorical": ["place"]}, "categorical names 'place'"),
        ({"missing_targets": "fill"}, "missing_targets must"),
        ({"missing_values": {"sex": "-"}}, "missing_values must"),
        ({"decimal": ";"}, "decimal must"),
        ({"encoding": "klingon"}, "encoding='klingon'"),
    ],
)
def test_a_bad_argument_is_named(read, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        read(CLEAN, **options)


def test_a_bad_path_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere\.csv"):
        load(tmp_path / "nowhere.csv", TARGETS)
    with pytest.raises(OSError, match=tmp_path.name):
        load(tmp_path, TARGETS)
    with pytest.raises(TypeError, match="DataFrame"):
        load(X, TARGETS)


@settings(max_examples=40, derandomize=True, phases=[Phase.explicit, Phase.generate])
@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.text("ab,;\t|'\" \né", max_size=6).map(lambda text: f"<{text}>"),
        ),
        min_size=1,
    ),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
@example(rows=[(1.5, '<a" ,b>'), (2.0, '<" \n>')], separator=",", decimal=".", quoting=0)
def test_what_pandas_writes_comes_back(tmp_path_factory, rows, separator, decimal, quoting):
    written = pd.DataFrame(rows, columns=["x", "y"])
    path = tmp_path_factory.mktemp("round_trip") / "table.csv"
    written.to_csv(path, index=False, sep=separator, decimal=decimal, quoting=quoting)
    found = load(path, "y", decimal=decimal, skip_rows=0)
    pd.testing.assert_frame_equal(found.data.join(found.target), written, check_exact=True)
