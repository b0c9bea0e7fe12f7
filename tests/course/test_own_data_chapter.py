"""Chapter 21 runs on another table when only its path and its list of names change."""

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

    def run(path, targets):
        cells = jupytext.read(NOTEBOOKS / "21_your_own_data.py").cells
        end = next(i for i, cell in enumerate(cells) if "## Where it fails" in cell.source)
        settings, *code = (cell.source for cell in cells[:end] if cell.cell_type == "code")
        assert [line.targets[0].id for line in ast.parse(settings).body] == ["PATH", "TARGETS"]
        names = {"PATH": str(path), "TARGETS": targets}
        exercise = next(c.source for c in cells if "**21.2**" in c.source).split("**21.2**")[1]
        code = [source for source in code if "slider(" not in source]
        for source in [*code, re.search(r"```python\n(.*?)```", exercise, re.DOTALL)[1]]:
            exec(source, names)
        return tmp_path / "build" / "your_own_data"

    return run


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
    table = parcels()
    table.loc[7, "Customs"] = None
    table.to_csv(tmp_path / "parcels.tsv", sep="\t", decimal=",", index=False, encoding="utf-16")

    output = run_chapter(tmp_path / "parcels.tsv", targets)

    report = pd.read_csv(output / "predictions.csv", index_col="row", keep_default_na=False)
    expected = table.drop(index=7)
    assert report.index.tolist() == table.index.tolist()
    filled = pd.read_csv(output / "filled.csv", index_col="row", keep_default_na=False)
    assert set(filled.index) == {7}
    assert filled["customs"].iloc[0] == parcels().loc[7, "Customs"]
    report = report.drop(index=7)
    fitted = joblib.load(output / "model.joblib")
    again = fitted.predict(expected[fitted.feature_names_in_])
    for name in targets:
        assert (report[f"predicted {name}"] == expected[name.capitalize()]).mean() > 0.9
        assert (again[name] == expected[name.capitalize()]).mean() > 0.9


@pytest.mark.filterwarnings("ignore:No installed font")
@pytest.mark.filterwarnings("error:Glyph")
def test_the_chapter_runs_on_text_dates_and_slips_from_the_home_folder(
    run_chapter, tmp_path, monkeypatch
):
    table = parcels()[["weight", "zone"]]
    table["sent"] = pd.date_range("2020-01-01", periods=120).strftime("%d.%m.%Y")
    table["note"] = [f"left at door {n % 11} of house {n % 13}" for n in range(120)]
    table["size"] = np.where(table["weight"] > 4, "大", "小")
    table["abroad"] = np.where(table["zone"] == "EU", "No", "Yes")
    table.assign(abroad=[table["abroad"][0].lower(), *table["abroad"][1:]]).to_csv(
        tmp_path / "mine.csv", index=False
    )
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    output = run_chapter("~/mine.csv", ["size", "abroad"])
    report = pd.read_csv(output / "predictions.csv")
    assert report["abroad"].equals(table["abroad"])
    assert (report["predicted size"] == table["size"]).mean() > 0.9
    assert pd.read_csv(output / "filled.csv").empty


def test_the_chapter_runs_with_many_classes_and_one_seen_once(run_chapter, tmp_path):
    table = parcels()[["weight", "Price band"]].assign(bin=[99, *np.arange(119) % 15])
    table.to_csv(tmp_path / "parcels.csv.gz", index=False)
    output = run_chapter(tmp_path / "parcels.csv.gz", ["bin", "Price band"])
    report = pd.read_csv(output / "predictions.csv")
    # Held out, the only row of class 99 cannot be right. A leak from training could make it so.
    assert report.loc[0, "bin"] == 99 and report.loc[0, "predicted bin"] != 99


@pytest.mark.parametrize(
    ("name", "targets", "n_rows"),
    [("Jura.mat", ["y1", "y2"], 359), ("bridges.arff", ["material", "span", "type"], 107)],
)
def test_the_chapter_runs_on_other_formats(run_chapter, benchmark_file, name, targets, n_rows):
    assert (
        len(pd.read_csv(run_chapter(benchmark_file(name), targets) / "predictions.csv")) == n_rows
    )


def test_the_messy_penguins_are_the_clean_ones():
    clean = load_penguins()
    messy = load(ROOT / "data" / "penguins_messy.csv", list(clean.target), missing_targets="drop")
    np.testing.assert_array_equal(messy.data.iloc[:, :4], clean.data)
    np.testing.assert_array_equal(messy.target, clean.target)
