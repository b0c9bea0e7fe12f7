"""Chapter 21 runs on another table when only its path and its lists of names change."""

import ast
import re

import joblib
import jupytext
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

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

    def run(path, targets, identifiers=()):
        cells = jupytext.read(NOTEBOOKS / "21_your_own_data.py").cells
        end = next(i for i, cell in enumerate(cells) if "## Where it fails" in cell.source)
        settings, *code = (cell.source for cell in cells[:end] if cell.cell_type == "code")
        names = {"PATH": str(path), "TARGETS": targets, "IDENTIFIERS": list(identifiers)}
        assert [line.targets[0].id for line in ast.parse(settings).body] == list(names)
        exercise = next(c.source for c in cells if "**21.2**" in c.source).split("**21.2**")[1]
        for source in [*code, re.search(r"```python\n(.*?)```", exercise, re.DOTALL)[1]]:
            exec(source, names)
        return tmp_path / "build" / "your_own_data"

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


@pytest.mark.parametrize("targets", [["price band", "customs", "depot"], ["customs"]])
def test_the_chapter_runs_on_another_table(run_chapter, tmp_path, targets):
    truth = parcels().assign(Parcel=[f"{n:03}" for n in range(120)])
    table = truth.astype({"Price band": "Int64"})
    table.loc[[7, 8], "Customs"] = None
    table.loc[9, ["Price band", "Customs", "Depot"]] = None
    table.loc[8, ["weight", "zone", "insured", "Price band", "Depot"]] = None
    table.to_csv(tmp_path / "parcels.tsv", sep="\t", decimal=",", index=False, encoding="utf-16")

    output = run_chapter(tmp_path / "parcels.tsv", targets, ["Parcel"])

    sheet = filled(output)
    assert sheet["Parcel"].tolist() == truth["Parcel"].tolist()
    assert np.flatnonzero(sheet["customs probability"] != "").tolist() == [7, 8, 9]
    assert np.flatnonzero(sheet["check customs"] == "True").tolist() == [8]  # it has no features
    for name in targets:
        expected = truth[name.capitalize()].astype(str)
        assert np.delete(sheet[name], 8).tolist() == np.delete(expected, 8).tolist()
    triage = joblib.load(output / "triage.joblib")
    again = triage.predict(truth[triage.model.feature_names_in_])
    assert (again["customs"] == truth["Customs"]).mean() > 0.8


@pytest.mark.filterwarnings("ignore:No installed font")
@pytest.mark.filterwarnings("error:Glyph")
def test_the_chapter_runs_on_text_and_dates_from_the_home_folder(
    run_chapter, tmp_path, monkeypatch
):
    table = parcels()[["weight", "zone"]]
    table["sent"] = pd.date_range("2020-01-01", periods=120).strftime("%d.%m.%Y")
    table["note"] = [f"left at door {n % 11} of house {n % 13}" for n in range(120)]
    table["size"] = np.where(table["weight"] > 4, "大", "小")
    table["abroad"] = np.where(table["zone"] == "EU", "No", "Yes")
    table.to_csv(tmp_path / "mine.csv", index=False)
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    sheet = filled(run_chapter("~/mine.csv", ["size", "abroad"]))
    assert sheet["size"].tolist() == table["size"].tolist()
    assert set(sheet["check size"]) == {"False"}


def test_the_chapter_runs_with_many_classes_that_the_model_has_not_seen(run_chapter, tmp_path):
    bins = [*range(90, 98), *np.arange(112) % 15]
    table = parcels()[["weight", "Price band"]].assign(bin=pd.array([*bins[:-1], None]))
    table.to_csv(tmp_path / "parcels.csv.gz", index=False)
    sheet = filled(run_chapter(tmp_path / "parcels.csv.gz", ["bin", "Price band"]))
    assert sheet["bin"].astype(int).tolist()[:-1] == bins[:-1]
    assert sheet["check bin"].iloc[-1] == "True"  # the features say nothing of it


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_the_preview_shows_a_file_as_it_was_typed(tmp_path, monkeypatch, capsys, encoding):
    monkeypatch.syspath_prepend(NOTEBOOKS)
    from figures.own_data import first_lines

    (tmp_path / "mine.csv").write_bytes("Größe;Preis\r\n3,5;12 €".encode(encoding))
    first_lines(str(tmp_path / "mine.csv"))
    assert capsys.readouterr().out == "Größe;Preis\n3,5;12 €\n"


@pytest.mark.parametrize(
    ("name", "targets", "n_rows"),
    [("Jura.mat", ["y1", "y2"], 359), ("bridges.arff", ["material", "span", "type"], 107)],
)
def test_the_chapter_runs_on_other_formats(run_chapter, benchmark_file, name, targets, n_rows):
    assert len(filled(run_chapter(benchmark_file(name), targets))) == n_rows


def test_the_messy_penguins_are_the_clean_ones():
    clean = load_penguins()
    path = ROOT / "data" / "penguins_messy.csv"
    messy = load(path, list(clean.target), missing_targets="drop", categorical="Bird")
    assert messy.data["Bird"].is_unique
    np.testing.assert_array_equal(messy.data.iloc[:, :4], clean.data)
    np.testing.assert_array_equal(messy.target, clean.target)
