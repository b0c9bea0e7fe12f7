"""A row gets the same features and predictions from a later file as from the training file."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from slem import SLEMClassifier, make_preprocessor
from slem._core.matrices import as_array
from slem.datasets import load

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def read(tmp_path):
    def write_and_load(cells, targets=(), **options):
        table = pd.DataFrame({"plan": cells, "seats": 1})
        if targets:
            table["y"] = "for " + table["plan"] + "."
        table.to_csv(tmp_path / "plans.csv", index=False)
        return load(tmp_path / "plans.csv", targets, **options)

    return write_and_load


def fit(training):
    model = make_pipeline(make_preprocessor(), SLEMClassifier(random_state=0))
    return model.fit(training.data, training.target)


WORDS = ["base", "plus", "pro"]
LATER = {
    "trailing zeros": (["1.10", "2.50", *WORDS], ["2.50", "1.10"]),
    "decimal commas": (["1,10", "2,50", *WORDS], ["2,50", "1,10"]),
    "codes": (["007", "012", "A1", "B2", "C3"], ["007", "012"]),
    "codes like exponents": (["1e3", "2E1", "a7f", "b2c", "c3d"], ["1e3", "2E1"]),
    "money": (["$10", "$1,200", *WORDS], ["$1,200", "$10"]),
    "percentages": (["7%", "1.1%", *WORDS], ["7%", "1.1%"]),
    "one number in two units": (["1 month", "1 year", "2 years", *WORDS], ["1 year"]),
    "a rating called Average": (["Good", "Average", "Poor"], ["Average"]),
    "a scale with a plain word": (["never", "<1", "1", "2", "3", "4", "5+"], ["2", "5+"]),
    "None as a category": (["1.10", "None", *WORDS], ["None", "1.10"]),
    "None beside blanks": (["None", "1", *WORDS, ""], ["None", "1"]),
    "blanks beside None": (["None", "1", *WORDS, ""], ["", "1"]),
    "NA beside None": (["NA", "1.10", *WORDS, "None"], ["NA", "1.10"]),
    "a word among numbers": (["1.10", "2.50", *WORDS], ["1.10", "2.50", "base"]),
    "only gaps among percentages": (["6%", "50%", ""], [""]),
    "only gaps among categories": (["", *WORDS], [""]),
    "only NA among numbers": (["1.5", "7", "NA"], ["NA"]),
    "only gaps among numbers": (["1.5", "7", ""], [""]),
}


@pytest.mark.parametrize(("cells", "later"), LATER.values(), ids=LATER)
def test_a_column_that_changes_type_keeps_its_meaning(read, cells, later):
    training = read(cells * 8, ["y"])
    model = fit(training)
    same_rows, new_rows = training.data.iloc[[cells.index(c) for c in later]], read(later).data
    np.testing.assert_array_equal(model[0].transform(new_rows), model[0].transform(same_rows))
    np.testing.assert_array_equal(model.predict(new_rows), model.predict(same_rows))


@pytest.mark.parametrize("later", [["base", "pro"], ["1.5", "700"]])
def test_a_column_that_was_empty_in_training_has_no_say(read, later):
    training = read([""] * 8, ["y"])
    preprocessor = make_preprocessor().fit(training.data)
    np.testing.assert_array_equal(
        preprocessor.transform(read(later).data), preprocessor.transform(training.data[:2])
    )


def test_two_categories_that_are_one_number_need_categorical(read):
    twins = ["1.1", "1.10"]
    model = fit(read([*twins, *WORDS] * 8, ["y"]))
    with pytest.raises(ValueError, match="categorical="):
        model.predict(read(twins).data)
    predicted = model.predict(read(twins, categorical="plan").data)
    assert predicted["y"].tolist() == [f"for {twin}." for twin in twins]


def test_a_later_file_in_another_unit_is_refused(read):
    model = fit(read(["39 mm", "45 mm"] * 8, ["y"]))
    with pytest.raises(ValueError, match=r"'plan'.*(mm.*cm|cm.*mm)"):
        model.predict(read(["3.9 cm"]).data)


def test_a_nan_that_stands_for_two_categories_needs_categorical(read):
    model = fit(read(["None", "NA", "1", *WORDS] * 8, ["y"]))
    later = ["None", "NA", "1"]
    with pytest.raises(ValueError, match=r"'NA' or 'None'.*categorical="):
        model.predict(read(later).data)
    predicted = model.predict(read(later, categorical="plan").data)
    assert predicted["y"].tolist() == ["for None.", "for NA.", "for 1."]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([["6%", "50%", "90%"], ["6", "50", "90"]], "'plan'.*'%'"),
        ([["$5k", "$12k"], ["$5000", "$12000"]], "'plan'.*unit"),
        ([["39 mm", "45 mm"], ["3.9", "4.5"]], "'plan'.*unit"),
        ([["1.200", "3,5", "900"], ["1.200", "900"]], "'plan'.*decimal="),
    ],
)
def test_another_notation_is_refused(read, files, message, step):
    training, later = files[::step]
    model = fit(read(training * 8, ["y"]))
    with pytest.raises(ValueError, match=message):
        model.predict(read(later).data)


@pytest.mark.parametrize(("later", "decimal"), [("1.200", ","), ("1200.0", None), ("1200", None)])
def test_a_number_with_one_reading_is_read(read, later, decimal):
    model = fit(read(["1.200", "3,5", "900"] * 8, ["y"]))
    assert model[0].transform(read([later], decimal=decimal).data)["plan"].item() == pytest.approx(
        1
    )


def test_money_may_lose_its_sign(read):
    model = fit(read(["$0", "$50"] * 8, ["y"]))
    assert model[0].transform(read(["25"]).data)["plan"].item() == 0.5


def test_a_table_made_by_hand_may_hold_percentages_as_fractions(read):
    model = fit(read(["0%", "50%"] * 8, ["y"]))
    assert model[0].transform(pd.DataFrame({"plan": [0.25], "seats": 1}))["plan"].item() == 0.5


def test_a_renamed_column_keeps_its_only_word_for_a_gap(read):
    training, later = read(["None", "1", *WORDS]).data, read(["None", "1"]).data
    training.columns = later.columns = ["tier", "seats"]
    found = make_preprocessor().fit(training).transform(later)
    assert found["tier=None"].tolist() == [1, 0]


def test_money_with_three_decimals_needs_decimal(read):
    prices = ["1.200 €", "3.500 €", "900 €"]
    with pytest.raises(ValueError, match=r"'1.200 €'.*decimal="):
        read(prices)
    assert read(prices, decimal=",").data["plan"].tolist() == [1200, 3500, 900]
    assert read(["1.209 €", "1.25 €"]).data["plan"].tolist() == [1.209, 1.25]


@pytest.mark.parametrize("words", [["base"], ["true"], ["4 cm", "39 mm", "base"]])
def test_a_word_where_training_had_numbers_is_named(read, words):
    model = fit(read(["1.10", "2.50"] * 8, ["y"]))
    later = read(["1.200", "2.50", "7", *words]).data
    with pytest.raises(ValueError, match=f"'plan' has '{words[-1]}'"):
        model.predict(later)


@pytest.mark.parametrize(
    "later", [["1", "0"], ["1"], ["TRUE", "FALSE"], ["Y", "N", ""] * 9 + ["no"]]
)
def test_categories_in_another_coding_are_refused(read, later):
    prepare = make_preprocessor().fit(read(["yes", "no"] * 8).data)
    with pytest.raises(ValueError, match="'plan' had 'no', 'yes' in fit, and now has"):
        prepare.transform(read(later).data)


@pytest.mark.parametrize(
    "cells",
    [
        ["crafts", "emerging"] * 7 + ["mature"] * 20 + ["modern"] * 8,
        ["north", "south", "east"] * 9 + ["north"] + ["west"] * 14,
        [str(n % 14) for n in range(41)] + ["15+"],
    ],
    ids=["sorted by era", "a site held out", "one worded answer"],
)
def test_each_fold_reads_as_the_whole_table_does(read, cells):
    X = read(cells, ["y"], categorical="y").data
    for train, test in KFold(3).split(X):
        prepare = make_preprocessor().fit(X.iloc[train])
        is_known = X["plan"].iloc[test].isin(X["plan"].iloc[train])
        found = prepare.transform(X.iloc[test]).filter(like="plan=")
        assert found.sum(axis=1).tolist() == is_known.tolist()


def test_an_editors_quotes_and_dashes_make_no_new_category(read):
    prepare = make_preprocessor().fit(read(["Don't know", "18-24"] * 8).data)
    found = prepare.transform(read(["18–24", "Don’t know"]).data)
    assert found.filter(like="plan=").to_numpy().tolist() == [[1, 0], [0, 1]]


TITLES = ["911 dispatcher", "police dispatcher", "police officer", "nurse"]


@pytest.mark.parametrize(
    ("cells", "kind", "cell"),
    [
        (["6 months", "1 year", "2 years"], "category", "1 month"),
        (["6 months", "1 year", "2 years"], "category", "2 YEARS"),
        (TITLES, "text", "911 dispatcher"),
        (TITLES, CountVectorizer(), ""),
        (["1.5", "2.5"], StandardScaler(), "NA"),
        (["1.5", "2.5"], FunctionTransformer(np.log1p), ""),
    ],
)
def test_a_row_alone_is_prepared_as_it_is_beside_others(read, cells, kind, cell):
    prepare = make_preprocessor({"plan": kind}).fit(read(cells * 8, ["y"]).data)
    alone, among = (as_array(prepare.transform(read(c).data)) for c in ([cell], [cell, *cells]))
    np.testing.assert_array_equal(alone, among[:1])


def test_a_transformer_of_text_is_not_given_numbers(read):
    training = read(["1", "2", "3+"] * 8, ["y"]).data
    prepare = make_preprocessor({"plan": OneHotEncoder(sparse_output=False)}).fit(training)
    with pytest.raises(ValueError, match=r"held text in fit.*categorical="):
        prepare.transform(read(["2"]).data)
    assert prepare.transform(read(["2"], categorical="plan").data).iloc[0, 1:].tolist() == [0, 1, 0]


def test_a_transformer_is_not_given_another_unit(read):
    prepare = make_preprocessor({"plan": StandardScaler()}).fit(read(["39 mm", "45 mm"]).data)
    with pytest.raises(ValueError, match="had the unit 'mm'"):
        prepare.transform(read(["3.9 cm"]).data)


def test_a_transformer_of_numbers_gets_whatever_it_can_take():
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    prepare = make_preprocessor({"code": encoder, "ratio": FunctionTransformer(np.tanh)})
    prepare.fit(pd.DataFrame({"code": [1, 2], "ratio": [0, np.inf]}))
    later = pd.DataFrame({"code": [2, "other"], "ratio": [np.inf, 0]})
    assert prepare.transform(later[:1]).to_numpy().tolist() == [[0, 1, 1]]
    assert prepare.transform(later[1:]).to_numpy().tolist() == [[0, 0, 0]]


def test_one_row_may_end_in_a_separator(tmp_path):
    (tmp_path / "new.csv").write_text("a;b\n1;2;\n")
    assert load(tmp_path / "new.csv", []).data.to_dict("list") == {"a": [1], "b": [2]}


def test_one_column_of_text_may_hold_a_semicolon(tmp_path):
    (tmp_path / "new.csv").write_text("title\nnurse; staff\n")
    assert load(tmp_path / "new.csv", []).data["title"].tolist() == ["nurse; staff"]


def test_a_unit_is_shown_as_it_is_written(read):
    assert read(["3 m/s", "4.5 m/s"]).data.attrs["units"] == {"plan": "m/s"}
