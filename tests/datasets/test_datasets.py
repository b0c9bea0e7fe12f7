"""The bundled tables, the generator, and the benchmark files."""

import gzip

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff as scipy_arff
from scipy.stats import chi2_contingency
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import MultiOutputClassifier

from slem.datasets import load, load_adult, load_penguins, make_mdc
from tools import rebuild_data


def test_penguins_have_the_published_counts():
    X, Y = load_penguins(return_X_y=True)
    assert list(X) == ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    assert list(Y) == ["species", "island", "sex"]
    assert Y["species"].value_counts().to_dict() == {"Adelie": 146, "Gentoo": 119, "Chinstrap": 68}
    assert X.notna().all(axis=None) and Y.notna().all(axis=None)


def test_the_penguins_with_gaps_are_the_complete_ones_and_eleven_more():
    X, Y = load_penguins(return_X_y=True, missing_targets="keep")
    assert Y["species"].value_counts().to_dict() == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}
    assert Y.isna().sum().tolist() == [0, 0, 11]
    complete = load_penguins()
    pd.testing.assert_frame_equal(
        X.join(Y).dropna(ignore_index=True), complete.data.join(complete.target)
    )
    with pytest.raises(ValueError, match="missing_targets must"):
        load_penguins(missing_targets="fill")


def test_a_path_may_start_in_the_home_folder(monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(rebuild_data.DATA))
    assert load("~/penguins.csv", "sex").data.shape == (333, 6)


def test_a_files_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~draft.csv").write_text("x,y\n1,a\n")
    assert load("~draft.csv", "y").data["x"].tolist() == [1]


def test_adult_has_the_shape_in_the_paper():
    adult = load_adult()
    assert adult.data.shape == (18419, 10)
    assert list(adult.target) == ["workclass", "marital-status", "race", "sex"]
    assert adult.target.nunique().tolist() == [7, 7, 5, 2]
    assert adult.folds is None


def test_adult_is_the_authors_table_row_for_row(benchmark_file):
    ours, theirs = load_adult(), load(benchmark_file("Adult.mat"))
    for name, number in zip(ours.target, theirs.target, strict=True):
        np.testing.assert_array_equal(
            pd.factorize(ours.target[name])[0], pd.factorize(theirs.target[number])[0]
        )
    weight = ours.data["fnlwgt"]
    scaled = (weight - weight.min()) / (weight.max() - weight.min())
    assert any(np.allclose(scaled, column) for _, column in theirs.data.items())


@pytest.mark.parametrize(
    ("name", "loader"), [("penguins.csv", load_penguins), ("adult.csv.gz", load_adult)]
)
def test_load_agrees_with_pandas_on_the_bundled_files(name, loader):
    expected = loader()
    found = load(rebuild_data.DATA / name, targets=expected.target.columns)
    pd.testing.assert_frame_equal(found.data, expected.data)
    pd.testing.assert_frame_equal(found.target, expected.target)


def test_rebuilt_archives_hold_no_time_or_name(tmp_path):
    for name in ("a.csv.gz", "b.csv.gz"):
        rebuild_data.write(pd.DataFrame({"x": [1, 2]}), tmp_path / name)
    content = (tmp_path / "a.csv.gz").read_bytes()
    assert content == (tmp_path / "b.csv.gz").read_bytes()
    assert content[4:8] == bytes(4)
    assert gzip.decompress(content) == b"x\n1\n2\n"


@pytest.mark.parametrize(
    ("name", "shape", "n_classes"),
    [
        ("Jura.mat", (359, 9), [4, 5]),
        ("Edm.mat", (154, 16), [3, 3]),
        ("Rf1.mat", (8987, 64), [4, 4, 3, 4, 4, 3, 4, 3]),
        ("Adult.mat", (18419, 82), [7, 7, 5, 2]),
    ],
)
def test_the_authors_files_load_with_ten_folds(benchmark_file, name, shape, n_classes):
    found = load(benchmark_file(name))
    assert found.data.shape == shape
    assert found.target.nunique().tolist() == n_classes
    assert found.data.min(axis=None) == 0 and found.data.max(axis=None) == 1
    assert len(found.folds) == 10
    rows = list(range(shape[0]))
    assert sorted(np.concatenate([test for _, test in found.folds])) == rows
    assert all(sorted([*train, *test]) == rows for train, test in found.folds)


@pytest.mark.parametrize(
    ("name", "targets"),
    [
        ("Music.arff", slice(6)),
        ("solar_flare.arff", slice(3)),
        ("bridges.arff", slice(-5, None)),
        ("Oes10-rebuilt.arff", slice(-16, None)),
        ("Scm20d-rebuilt.arff", slice(-16, None)),
        ("CoIL2000-rebuilt.arff", slice(-5, None)),
    ],
)
def test_arff_benchmarks_agree_with_scipys_reader(benchmark_file, name, targets):
    records, meta = scipy_arff.loadarff(benchmark_file(name))
    expected = pd.DataFrame(
        {n: records[n].astype(str) if meta[n][0] == "nominal" else records[n] for n in meta}
    )
    names = meta.names()[targets]
    expected = expected[(expected[names] != "?").all(axis=1)]
    found = load(benchmark_file(name), missing_targets="drop")
    assert found.target.astype(str).to_dict("split") == expected[names].to_dict("split")
    features = found.data.astype(object).where(found.data.notna(), "?")
    assert features.equals(expected.drop(columns=names).astype(object))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("name", "n_targets"),
    [("Drugs.csv", 19), ("WaterQuality.csv.gz", 14), ("Default.csv.gz", 4), ("Packages.csv.gz", 3)],
)
def test_csv_benchmarks_agree_with_pandas(benchmark_file, name, n_targets):
    expected = pd.read_csv(benchmark_file(name), converters={"description": str.strip})
    found = load(benchmark_file(name), expected.columns[-n_targets:])
    pd.testing.assert_frame_equal(found.data, expected.iloc[:, :-n_targets], check_dtype=False)
    pd.testing.assert_frame_equal(found.target, expected.iloc[:, -n_targets:])


def test_make_mdc_has_the_requested_shape_and_repeats():
    X, Y = make_mdc(400, n_features=6, n_classes=(5, 2, 3), random_state=0)
    assert X.shape == (400, 6)
    assert [sorted(set(column)) for column in Y.T] == [[0, 1, 2, 3, 4], [0, 1], [0, 1, 2]]
    again = make_mdc(400, n_features=6, n_classes=(5, 2, 3), random_state=0)
    np.testing.assert_array_equal(again[1], Y)
    assert (make_mdc(400, n_features=6, n_classes=(5, 2, 3), random_state=1)[1] != Y).any()


@pytest.mark.parametrize("dependence", [0, 0.3, 0.7, 1])
def test_dependence_is_the_correlation_of_the_noise(dependence):
    # Two standard normals with correlation r have the same sign with this probability (Sheppard).
    _, Y = make_mdc(40_000, n_classes=(2, 2), dependence=dependence, noise=1e6, random_state=0)
    expected = 0.5 + np.arcsin(dependence) / np.pi
    assert np.mean(Y[:, 0] == Y[:, 1]) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("dependence", "is_dependent"), [(0, False), (0.5, True)])
def test_dependence_remains_when_x_is_held_fixed(dependence, is_dependent):
    X, Y = make_mdc(100_000, n_features=1, n_classes=(3, 3), dependence=dependence, random_state=0)
    near = Y[np.abs(X[:, 0]) < 0.05]
    assert (chi2_contingency(pd.crosstab(*near.T)).pvalue < 1e-3) == is_dependent


def test_a_joint_model_profits_from_dependence():
    X, Y = make_mdc(4000, dependence=1, noise=2, random_state=0)
    joint = np.unique(Y, axis=0, return_inverse=True)[1].ravel()
    apart = MultiOutputClassifier(LogisticRegression()).fit(X[:2000], Y[:2000])
    together = LogisticRegression(max_iter=500).fit(X[:2000], joint[:2000])
    assert together.score(X[2000:], joint[2000:]) > apart.score(X[2000:], Y[2000:]) + 0.04


@pytest.mark.parametrize(
    "option",
    [
        {"n_samples": 0},
        {"n_features": 2.5},
        {"n_classes": 3},
        {"n_classes": ()},
        {"n_classes": (3, 1)},
        {"dependence": 1.1},
        {"dependence": np.nan},
        {"noise": -1},
    ],
)
def test_make_mdc_refuses_a_bad_option_by_name(option):
    with pytest.raises((ValueError, TypeError), match=next(iter(option))):
        make_mdc(**option)
