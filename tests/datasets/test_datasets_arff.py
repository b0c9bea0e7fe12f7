"""ARFF files, with and without MEKA's -C option."""

import gzip

import numpy as np
import pandas as pd
import pytest

from slem import make_preprocessor
from slem.datasets import load

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

CLEAN = """\
@relation 'birds: -C 2'
@attribute species {Adelie,'King penguin',None}
@attribute ring {7,3}
@attribute 'bill length' numeric
@attribute nest {2,1,5}
@data
Adelie,3,39.5,1
'King penguin',7,0,2
None,7,?,?
"""
X = pd.DataFrame(
    {"bill length": [39.5, 0, np.nan], "nest": pd.Categorical(["1", "2", None], ["2", "1", "5"])}
)
Y = pd.DataFrame({"species": ["Adelie", "King penguin", "None"], "ring": [3, 7, 7]})
HEADER = CLEAN[: CLEAN.index("Adelie,3")]


@pytest.fixture
def read(tmp_path):
    def write_and_load(content, name="birds.arff", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, **options)

    return write_and_load


SAME = {
    "clean": CLEAN,
    "lower-case option": CLEAN.replace("-C", "-c"),
    "other options": CLEAN.replace("-C 2", "-split-number 2 -C 2 -R"),
    "unquoted relation": CLEAN.replace("'birds: -C 2'", "birds: -C 2"),
    "an option before the colon": CLEAN.replace("birds:", "M -C 1 v2:"),
    "no colon": CLEAN.replace("birds:", "birds"),
    "both options": CLEAN.replace("-C 2", "-c 1 -C 2"),
    "no space after the colon": CLEAN.replace(": -C", ":-C"),
    "a filter's options": CLEAN.replace("-C 2", "-c 2-weka.filters.MergeTwoValues -C 1"),
    "rows with tabs": HEADER + CLEAN[len(HEADER) :].replace(",", "\t"),
    "spaces throughout": CLEAN.replace(",", "  "),
    "commas and spaces mixed": CLEAN.replace("3,39.5", "3 39.5"),
    "empty values": CLEAN.replace("?,?", ",?").replace("None,7", "None, 7"),
    "sparse with spaces": HEADER + "{1 3 2 39.5\t3 1}\n{0 'King penguin'}\n{0 None 2 ? 3 ?}\n",
    "capitals": CLEAN.replace("@attribute", "@ATTRIBUTE").replace("@data", "@DATA"),
    "tabs": CLEAN.replace("@attribute ", "\t@attribute\t").replace("@relation ", "@relation\t"),
    "double quotes": CLEAN.replace("'", '"'),
    "comments": "% it's a file\n" + CLEAN.replace("\n", " % 5% isn't much\n%\n\n"),
    "padding": CLEAN.replace(",", " , ").replace("{", "{ ").replace("}", " }"),
    "no space before a brace": CLEAN.replace(" {", "{"),
    "trailing commas": HEADER.replace("}", ",}") + CLEAN[len(HEADER) :].replace("\n", ",\n"),
    "fractions called integers": CLEAN.replace("numeric", "integer"),
    "a range after the type": CLEAN.replace("numeric", "real [0, 50]"),
    "sparse": HEADER + "{1 3, 2 39.5, 3 1}\n{ 0 'King penguin' , }\n{0 None,2 ?,3 ?}\n",
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
@pytest.mark.parametrize("name", ["birds.arff", "birds"])
def test_every_spelling_gives_the_same_table(read, content, name):
    found = read(content, name)
    pd.testing.assert_frame_equal(found.data, X)
    pd.testing.assert_frame_equal(found.target, Y)


def test_an_empty_sparse_row_takes_first_values(read):
    found = read(HEADER + "{}\n")
    assert found.target.join(found.data).iloc[0].tolist() == ["Adelie", 7, 0, "2"]


def test_a_negative_count_takes_the_last_attributes(read):
    found = read(CLEAN.replace("-C 2", "-C -2").replace("?,?", "1,5").replace("39.5", "39"))
    assert found.target.to_dict("list") == {"bill length": [39, 0, 1], "nest": [1, 2, 5]}
    assert list(found.data) == ["species", "ring"]


@pytest.mark.parametrize(
    "relation", ["birds", "birds-C2", "b -C 2: x", "b: -C 0", "b: -C 4", "b: -C 1.5", "b: -c 2 -C"]
)
def test_targets_are_asked_for_without_a_usable_count(read, relation):
    content = CLEAN.replace("birds: -C 2", relation)
    with pytest.raises(ValueError, match=r"targets=.*'species', 'ring'"):
        read(content)
    pd.testing.assert_frame_equal(read(content, targets=["species", "ring"]).target, Y)


def test_targets_overrule_the_count(read):
    assert list(read(CLEAN, targets="ring").data) == ["species", "bill length", "nest"]


def test_nominal_numbers_are_one_hot_encoded(read):
    found = read(CLEAN.replace("?,?", "1,5"))
    assert make_preprocessor().fit_transform(found.data).shape == (3, 1 + 3)


def test_quoted_signs_are_ordinary_classes(read):
    content = "@relation r\n@attribute x real\n@attribute y {'?','5%','a,b','it\\'s',01,1,NA}\n"
    content += "@data\n1,'?'\n1,'5%'\n1,'a,b'\n1,'it\\'s'\n1,01\n1,1\n1,NA\n"
    found = read(content, targets="y").target["y"].tolist()
    assert found == ["?", "5%", "a,b", "it's", "01", "1", "NA"]


def test_escapes_in_quotes_and_a_text_that_a_sparse_row_leaves_out(read):
    content = "@relation r\n@attribute note string\n@attribute y {a,b}\n@data\n"
    content += r"'1\t2\n\\ \% \101\u00e9',b" + "\n{1 b}\n'',a\n"
    notes = read(content, targets="y").data["note"]
    assert notes.dropna().to_dict() == {0: "1\t2\n\\ % Aé", 2: ""}


def test_strings_and_dates_are_text(read):
    content = "@relation r\n@attribute day date 'yyyy-MM-dd'\n@attribute y string\n"
    found = read(content + "@data\n2009-11-02,'a b'\n", targets="y")
    assert (found.data["day"][0], found.target["y"][0]) == ("2009-11-02", "a b")


def test_a_missing_target_is_refused_or_dropped_on_request(read):
    content = CLEAN.replace("Adelie,3", "Adelie,?")
    with pytest.raises(ValueError, match=r"'ring' is missing .* line 7.*missing_targets='drop'"):
        read(content)
    assert read(content, missing_targets="drop").target["ring"].to_dict() == {1: 7, 2: 7}


def test_gaps_in_targets_are_kept_on_request(read):
    found = read(CLEAN.replace("Adelie,3", "?,?"), missing_targets="keep")
    pd.testing.assert_frame_equal(found.data, X)
    pd.testing.assert_frame_equal(found.target, Y.astype({"ring": "Int64"})[1:].reindex(range(3)))


def test_declared_gaps_need_not_fit_their_attribute(read):
    content = CLEAN.replace("?,?", "NA,'-'")
    with pytest.raises(ValueError, match="missing_values="):
        read(content)
    pd.testing.assert_frame_equal(read(content, missing_values=["NA", "-"]).data, X)


def test_a_declared_gap_is_no_longer_a_class(read):
    content = CLEAN.replace("{7,3}", "{unknown,7,3}") + "{2 -1.000}\n"
    found = read(content, missing_values=["unknown", -1], missing_targets="keep")
    assert found.target["ring"].tolist() == [3, 7, 7, pd.NA]
    np.testing.assert_array_equal(found.data["bill length"], [39.5, 0, np.nan, np.nan])


@pytest.mark.parametrize("content", [CLEAN, HEADER + "?,?,39.5,1\n?,?,0,2\n?,?,?,?\n"])
def test_new_rows_come_without_the_declared_targets(read, content):
    found = read(content, targets=[])
    pd.testing.assert_frame_equal(found.data, X)
    assert found.target.shape == (3, 0)


@pytest.mark.parametrize(
    ("kind", "expected"), [("{1,2,3+}", ["1", "2"]), ("string", ["1", "2"]), ("{1,2,3}", [1, 2])]
)
def test_a_targets_type_follows_its_declaration_and_not_its_rows(read, kind, expected):
    content = f"@relation r\n@attribute x real\n@attribute y {kind}\n@data\n0,1\n0,2\n"
    assert read(content, targets="y").target["y"].tolist() == expected


REFUSED = {
    "empty": ("\n", "is empty"),
    "no rows": (HEADER, "is empty"),
    "cut in the header": (CLEAN[: CLEAN.index("@data")], "truncated"),
    "cut in a long list": (HEADER[:44] + "c," * 200, "line 2 .* truncated"),
    "cut in a row": (CLEAN[:-3], "line 9 .* 4 attributes.*truncated"),
    "long row": (CLEAN.replace("39.5", "39,5"), "line 7 .* 4 attributes"),
    "sparse index too large": (HEADER + "{9 1}\n", "line 7 .* 4 attributes"),
    "sparse index twice": (HEADER + "{2 1, 2 5}\n", "line 7 .* index once"),
    "sparse index alone": (HEADER + "{2 1, 3}\n", "line 7 .* not a valid row"),
    "unquoted space in a row": (
        CLEAN.replace("'King penguin',7", "King penguin,7"),
        "line 8 .* quotes",
    ),
    "unquoted space in a class": (
        CLEAN.replace("'King penguin'", "King penguin"),
        "line 2 .* quotes",
    ),
    "undeclared class": (CLEAN.replace("Adelie,3", "'9%d',3"), "line 7 .* '9%d'"),
    "text for a number": (CLEAN.replace("39.5", "long"), "line 7 .* numeric attribute"),
    "infinity": (CLEAN.replace("39.5", "Infinity"), "infinite on line 7"),
    "weight": (CLEAN.replace("39.5,1", "39.5,1,{5}"), "line 7 .*weight"),
    "misspelt keyword": (CLEAN.replace("@attribute ring", "@atribute ring"), "line 3 "),
    "repeated name": (CLEAN.replace("nest", "ring"), "more than one attribute is called 'ring'"),
    "relational": (CLEAN.replace("numeric", "relational"), "line 4 .*'relational'"),
    "bad escape": (CLEAN.replace("{7,3}", r"{7,3,'\q'}"), "attribute 'ring'"),
    "a table": ("a,b\n1,2\n", "not ARFF"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_faulty_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(ValueError, match=f"^birds.arff: .*{message}"):
        read(content)


def test_blank_text_is_no_label(tmp_path):
    header = "@relation r\n@attribute x real\n@attribute y string\n@data\n"
    (tmp_path / "a.arff").write_text(header + "1,a\n2,' '\n3,'#REF!'\n4,?\n")
    assert load(tmp_path / "a.arff", "y", missing_targets="drop").data["x"].tolist() == [1]
