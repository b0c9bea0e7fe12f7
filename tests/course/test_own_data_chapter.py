"""Chapter 21 runs on another table when only its path and its lists of names change."""

import ast
from functools import partial

import joblib
import jupytext
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import slem
from slem.datasets import load, load_penguins
from tools.chapters import NOTEBOOKS
from tools.common import ROOT


@pytest.fixture
def run_chapter(tmp_path, monkeypatch):
    """Return a function that runs the chapter up to its fixed examples, and gives its output."""
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    monkeypatch.syspath_prepend(NOTEBOOKS)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: (plt.gcf().canvas.draw(), plt.close()))
    quick = partial(slem.SLEMClassifierCV, learners=["linear"])
    monkeypatch.setattr(slem, "SLEMClassifierCV", quick)

    def run(path, targets, identifiers):
        cells = jupytext.read(NOTEBOOKS / "21_your_own_data.py").cells
        end = next(i for i, cell in enumerate(cells) if "## Where it fails" in cell.source)
        settings, *code = (cell.source for cell in cells[:end] if cell.cell_type == "code")
        names = {"PATH": str(path), "TARGETS": targets, "IDENTIFIERS": identifiers}
        assert [line.targets[0].id for line in ast.parse(settings).body] == list(names)
        for source in code:
            exec(source, names)
        return names["folder"]

    return run


def filled(output):
    return pd.read_csv(output / "filled.csv", index_col="row", dtype=str, keep_default_na=False)


def parcels(n_rows=120):
    """Make a table whose three targets, of three kinds, follow from its features."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "weight": rng.choice([1, 5, 9], n_rows) + rng.random(n_rows).round(2),
            "zone": rng.choice(["EU", "NA", "Türkiye"], n_rows),
            "insured": rng.choice([np.nan, 50.0], n_rows),
        }
    )
    table["Price band"] = (table["weight"] // 4).astype(int)
    table["Customs"] = table["zone"].map({"EU": "None", "NA": "$5_$", "Türkiye": "form"})
    table["Depot"] = "north"
    return table


def test_the_chapter_runs_on_another_table(run_chapter, tmp_path):
    targets = ["price band", "customs", "depot"]
    truth = parcels().assign(Parcel=[f"{n:03}" for n in range(120)])
    table = truth.astype({"Price band": "Int64"})
    table.loc[[7, 8], "Customs"] = None
    table.loc[9, ["Price band", "Customs", "Depot"]] = None
    table.loc[8, ["weight", "zone", "insured", "Price band", "Depot"]] = None
    table.to_csv(tmp_path / "parcels.tsv", sep="\t", decimal=",", index=False)

    output = run_chapter(tmp_path / "parcels.tsv", targets, ["Parcel"])

    sheet = filled(output)
    assert sheet["Parcel"].tolist() == truth["Parcel"].tolist()
    assert np.flatnonzero(sheet["customs probability"] != "").tolist() == [7, 8, 9]
    assert np.flatnonzero(sheet["check customs"] == "True").tolist() == [8]  # it has no features
    for name in targets:
        expected = truth[name.capitalize()].astype(str)
        assert np.delete(sheet[name], 8).tolist() == np.delete(expected, 8).tolist()
    triage = joblib.load(output / "triage.joblib")
    again = triage.predict(truth[triage.model_.feature_names_in_])
    assert (again["customs"] == truth["Customs"]).mean() > 0.8


def test_single_names_a_column_that_new_rows_lack_and_text_like_a_formula(run_chapter, tmp_path):
    table = parcels()[["weight"]].assign(id=[f"=A{n}" for n in range(120)])
    table["fee"] = table["weight"] // 4 * 10
    table["band"] = (table["weight"] // 4).map({0: "=1+1", 1: "@home", 2: "plain"})
    table.loc[100:, ["fee", "band"]] = None
    table.to_csv(tmp_path / "mine.csv", index=False)
    sheet = filled(run_chapter(tmp_path / "mine.csv", "band", "id"))
    assert (sheet["check band"] == "True").tolist() == [False] * 100 + [True] * 20
    assert set(sheet["band"]) == {"'=1+1", "'@home", "plain"}
    assert sheet["id"].iloc[7] == "'=A7"


def test_a_workbook_of_text_and_dates_in_the_home_folder(run_chapter, tmp_path, monkeypatch):
    table = parcels()[["weight", "zone"]]
    table["sent"] = pd.date_range("2020-01-01", periods=120)
    table["note"] = [f"left at door {n % 11} of house {n % 13}" for n in range(120)]
    table["size"] = np.where(table["weight"] > 4, "groß", "klein")
    table.to_excel(tmp_path / "mine.xlsx", index=False)
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    output = run_chapter("~/mine.xlsx", ["size"], [])
    assert output.name.startswith("mine ")
    assert filled(output)["size"].tolist() == table["size"].tolist()


def test_many_classes_that_a_fold_has_not_seen(run_chapter, tmp_path):
    bins = [*range(90, 98), *np.random.default_rng(1).integers(15, size=112)]
    table = parcels()[["weight", "Price band"]].assign(bin=pd.array([*bins[:-1], None]))
    table.to_csv(tmp_path / "parcels.csv.gz", index=False)
    sheet = filled(run_chapter(tmp_path / "parcels.csv.gz", ["bin", "Price band"], []))
    assert sheet["bin"].astype(int).tolist()[:-1] == bins[:-1]
    assert sheet["check bin"].iloc[-1] == "True"  # the features say nothing of it


@pytest.mark.parametrize(
    ("name", "targets", "n_rows"),
    [("Jura.mat", ["y1", "y2"], 359), ("bridges.arff", ["material", "span", "type"], 107)],
)
def test_the_chapter_runs_on_other_formats(run_chapter, benchmark_file, name, targets, n_rows):
    assert len(filled(run_chapter(benchmark_file(name), targets, []))) == n_rows


def test_the_messy_penguins_are_the_clean_ones():
    clean = load_penguins()
    path = ROOT / "data" / "penguins_messy.csv"
    messy = load(path, list(clean.target), missing_targets="drop", categorical="Bird")
    assert messy.data["Bird"].is_unique
    np.testing.assert_array_equal(messy.data.iloc[:, :4], clean.data)
    np.testing.assert_array_equal(messy.target, clean.target)
