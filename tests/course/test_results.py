"""The experiment driver, the committed results, and the tables made from them."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.utils import Bunch

from slem import SCORERS
from slem.datasets import load, load_penguins, make_mdc
from tools.experiments import paper_shapes, protocol, results, tables
from tools.experiments import run as experiments
from tools.experiments.models import MODELS

METRICS = list(SCORERS)
ARFF = "@relation 'r: -C 1'\n@attribute y {a,b}\n@attribute x numeric\n@data\na,1\nb,2\n?,3\n"


@pytest.fixture(scope="module")
def folds():
    return results.read("folds")


@pytest.fixture(scope="module")
def rendered():
    return tables.render()


def synthetic(seed):
    X, Y = make_mdc(40, n_classes=(2, 3), random_state=seed)
    return Bunch(data=pd.DataFrame(X), target=Y, folds=[(np.arange(30), np.arange(30, 40))])


@pytest.mark.parametrize("page", tables.PAGES, ids=lambda page: page.name)
def test_tables_are_not_stale(page, rendered):
    text = page.read_text(encoding="utf-8")
    assert tables.fill(text, rendered) == text, "run: python -m tools.experiments.tables"


def test_the_results_page_has_a_place_for_exactly_the_generated_tables(rendered):
    text = tables.PAGES[0].read_text(encoding="utf-8")
    assert set(re.findall(r"<!-- /(.+) -->", text)) == set(rendered)


def test_fill_replaces_only_what_is_between_the_markers():
    page = "keep\n<!-- t -->\nold\n<!-- /t -->\nkeep too\n"
    assert tables.fill(page, {"t": r"n\1"}) == page.replace("old", "\nn\\1\n")


def test_a_mean_is_over_all_folds_or_absent():
    rows = [("a", 0.2, ""), ("a", 0.6, ""), ("b", 0.9, ""), ("b", np.nan, "failed")]
    folds = pd.DataFrame(rows, columns=["dataset", "exact_match", "error"]).assign(model="BR")
    assert tables.score_table(folds, "exact_match").endswith("| BR | **0.400** | – |")


def test_a_rebuilt_set_gives_way_to_its_original():
    sets = pd.DataFrame({"dataset": ["A", "A-rebuilt", "B-rebuilt"]})
    assert tables.without_stand_ins(sets)["dataset"].tolist() == ["A", "B-rebuilt"]


def test_every_model_has_ten_folds_on_every_set_each_with_scores_or_a_reason(folds):
    expected = {(name, model) for name in results.read("datasets")["dataset"] for model in MODELS}
    by_pair = folds.groupby(["dataset", "model"])["fold"].agg(list)
    assert set(by_pair.index) == expected
    assert all(numbers == list(range(10)) for numbers in by_pair)
    assert (folds[METRICS].isna().any(axis=1) == (folds["error"] != "")).all()
    assert expected <= set(results.read("runs").set_index(["dataset", "model"]).index)


def rerun_agrees(folds, name, dataset, model):
    fresh = experiments.score(model, name, experiments.numbered(dataset), progress=False)
    recorded = folds[(folds["dataset"] == name) & (folds["model"] == model)]
    # Among OpenBLAS's kinds of processor, up to two penguins (0.006) cross a boundary. Allow three.
    np.testing.assert_allclose(fresh[METRICS].mean(), recorded[METRICS].mean(), atol=0.01)


# scikit-learn's own models may change, and the second tuned row comes from the first one's fits.
NOT_RERUN = ("Majority", "Forest", "Boosting", "SLEM-CV Hamming")


@pytest.mark.parametrize("model", [model for model in MODELS if model not in NOT_RERUN])
def test_the_recorded_scores_are_what_the_code_gives_today(folds, model):
    rerun_agrees(folds, "Penguins", load_penguins(), model)


def test_the_recorded_scores_on_jura_are_on_the_authors_folds(folds, benchmark_file):
    rerun_agrees(folds, "Jura", load(benchmark_file("Jura.mat")), "SLEM")


def test_one_fit_gives_the_scores_of_both_tuned_models(monkeypatch):
    models = {name: clone(MODELS[name]) for name in ("SLEM-CV exact", "SLEM-CV Hamming")}
    models = {name: model.set_params(learners=["linear"]) for name, model in models.items()}
    monkeypatch.setattr(protocol, "MODELS", models)
    X, Y = make_mdc(400, n_classes=[3] * 3, dependence=1, noise=2, random_state=0)
    data = Bunch(data=pd.DataFrame(X), target=Y, folds=[(np.arange(200), np.arange(200, 400))])
    apart = protocol.cross_validate(models, "d", data, progress=False).set_index("model")
    together = protocol.tuned_scores("d", data, progress=False).set_index("model")
    pd.testing.assert_frame_equal(together[METRICS], apart[METRICS])
    assert apart["hamming_score"].nunique() == 2


def test_files_are_found_and_adult_counts_once(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "adult.arff").write_text(ARFF)
    (tmp_path / "README.md").write_text("not data")
    found = experiments.find_datasets(str(tmp_path))
    assert list(found) == list(experiments.find_datasets(None)) == ["Penguins", "Adult"]
    assert len(found["Adult"]().target) == 2
    shutil.copy(tmp_path / "deep" / "adult.arff", tmp_path)
    with pytest.raises(ValueError, match="would both be Adult"):
        experiments.find_datasets(str(tmp_path))
    with pytest.raises(ValueError, match="must name a folder"):
        experiments.find_datasets(str(tmp_path / "absent"))


def test_partial_runs_merge_and_never_mix_two_versions_of_a_set(tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "MODELS", {name: MODELS[name] for name in ("BR", "CP")})

    def run(sets, models):
        experiments.run(sets, models, tmp_path, tmp_path / "cache")
        return results.read("folds", tmp_path).set_index(["dataset", "model"])

    first = run({"a": synthetic(0), "b": synthetic(1)}, ["BR"])
    both = run({"a": synthetic(0)}, ["CP", "BR"])
    assert both.index.tolist() == [("a", "BR"), ("a", "CP"), ("b", "BR")]
    pd.testing.assert_frame_equal(both.loc[first.index], first)
    with pytest.raises(ValueError, match="other rows or folds"):
        run({"a": synthetic(2)}, ["BR"])
    replaced = run({"a": synthetic(2)}, ["BR", "CP"])
    assert replaced.index.equals(both.index)
    assert not replaced.loc["a", METRICS].equals(both.loc["a", METRICS])
    pd.testing.assert_frame_equal(replaced.loc["b"], both.loc["b"])


def test_rows_with_and_without_fold_sizes_share_a_file(tmp_path):
    results.write("folds", pd.DataFrame({"dataset": ["a"], "model": ["old"]}), tmp_path)
    for name in ("new", "newer"):
        row = pd.DataFrame({"dataset": ["a"], "model": [name], "n_train": [9], "n_test": [1]})
        results.merge("folds", row, ["dataset", "model"], tmp_path)
    lines = (tmp_path / "folds.csv").read_text().splitlines()
    assert lines[1:] == ["a,new,9,1", "a,newer,9,1", "a,old,,"]


def test_the_missing_shapes_were_measured_within_the_limit():
    recorded = results.read("shapes").set_index("shape_of")
    assert list(recorded.index) == list(paper_shapes.SHAPES)
    assert recorded["peak_gb"].max() < paper_shapes.LIMIT_GB


def test_a_shape_is_measured_in_gigabytes():
    pytest.importorskip("resource", reason="peak memory is read through a Unix call")
    kernel_gb = 8 * 2000 * 2000 / 1e9
    assert kernel_gb < paper_shapes.measure("Voice")["peak_gb"] < paper_shapes.LIMIT_GB
