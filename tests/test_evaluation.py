"""The protocol, its cache, and the two statistical tests."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
from sklearn.utils import Bunch

import slem
from slem import SCORERS, SLEMClassifier
from slem.baselines import BinaryRelevance, ClassPowerset
from slem.datasets import load_penguins, make_mdc
from slem.evaluation import (
    KernelFeatures,
    compare,
    paired_t_test,
    signed_rank_test,
    t_tests,
    wilcoxon_tests,
    win_tie_loss,
)

METRICS = list(SCORERS)
X, Y = make_mdc(60, n_features=3, n_classes=(3, 2), random_state=0)
FITS = []  # what Spy has been fitted on
FAIL_AT = {}  # from a count of fits to the exception that Spy then raises


class Spy(BaseEstimator):
    def __init__(self, option=0, random_state=None):
        self.option = option
        self.random_state = random_state

    def fit(self, X, Y):
        if len(FITS) in FAIL_AT:
            raise FAIL_AT.pop(len(FITS))
        FITS.append(Bunch(X=X, Y=Y, seed=self.random_state))
        self.first_ = Y[0]
        return self

    def predict(self, X):
        FITS[-1].test = X
        return np.tile(self.first_, (X.shape[0], 1))


@pytest.fixture(autouse=True)
def _forget_fits():
    FITS.clear()
    FAIL_AT.clear()


def run(model, dataset=(X, Y), **options):
    return compare({"m": model}, {"d": dataset}, **{"n_folds": 3, "progress": False, **options})


def test_scores_equal_scikit_learns_cross_validation():
    penguins = load_penguins()
    model = SLEMClassifier(random_state=3)
    expected = cross_validate(
        make_pipeline(MinMaxScaler(), model),
        penguins.data,
        penguins.target,
        cv=KFold(10, shuffle=True, random_state=0),
        scoring=SCORERS,
    )
    results = run(model, penguins, n_folds=10)
    for metric in METRICS:
        np.testing.assert_allclose(results[metric], expected[f"test_{metric}"])
    assert not hasattr(model, "classes_")


def test_all_models_get_the_same_folds_and_one_seed_a_fold():
    models = {"a": Spy(), "b": Spy(random_state=99)}
    results = compare(models, {"d": (X, Y)}, n_folds=3, random_state=5, progress=False)
    assert [fit.seed for fit in FITS] == [5, 6, 7, 99, 99, 99]
    assert results["seed"].tolist() == [5, 6, 7] * 2
    for first, second in zip(FITS[:3], FITS[3:], strict=True):
        np.testing.assert_array_equal(first.X, second.X)


def test_own_folds_are_used_and_test_rows_have_no_say_in_scaling():
    data = Bunch(data=[[0], [10], [5], [40]], target=Y[:4], folds=[([0, 1, 2], [3])])
    assert len(run(Spy(), data)) == 1
    assert (FITS[0].X.tolist(), FITS[0].test.tolist()) == ([[0], [1], [0.5]], [[4]])
    run(Spy(), data, preprocess=False)
    assert FITS[1].test.tolist() == [[40]]


def test_sparse_features_and_tables_with_text_both_run():
    table = pd.DataFrame({"x": X[:, 0], "kind": ["a", "b", None] * 20}, index=[7] * 60)
    labels = pd.DataFrame({"word": np.array(["p", "q", "r"])[Y[:, 0]], "flag": Y[:, 1] > 0})
    sets = {"sparse": (sparse.coo_array(X), Y), "text": (table, labels), "flat": (X, Y[:, 0])}
    results = compare({"BR": BinaryRelevance()}, sets, n_folds=2, progress=False)
    assert results["error"].tolist() == [""] * 6


def test_a_failure_is_recorded_with_its_reason_and_does_not_stop_the_rest():
    models = {"CP": ClassPowerset(max_classes=2), "BR": BinaryRelevance()}
    with pytest.warns(UserWarning, match="3 of 6 folds failed"):
        results = compare(models, {"d": (X, Y)}, n_folds=3, progress=False).set_index("model")
    assert results.loc["CP", METRICS].isna().all(axis=None)
    assert results.loc["CP", "error"].str.contains("max_classes is 2").all()
    assert results.loc["BR", METRICS].notna().all(axis=None)


def test_warnings_are_kept_also_in_the_cache(tmp_path):
    for _ in range(2):
        results = run(SLEMClassifier(n_components=1), cache=tmp_path)
        assert results["warning"].str.contains("are lost").all()


def test_the_progress_bar_counts_finished_folds(tmp_path, capsys):
    run(Spy(), cache=tmp_path)
    assert capsys.readouterr().err == ""
    run(Spy(), cache=tmp_path, progress=True)
    assert "3/3" in capsys.readouterr().err


def test_an_interrupted_run_resumes_without_redoing_or_losing_a_fold(tmp_path):
    FAIL_AT[2] = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        run(Spy(), cache=tmp_path, n_folds=5)
    resumed = run(Spy(), cache=tmp_path, n_folds=5)
    assert [fit.seed for fit in FITS] == [0, 1, 2, 3, 4]
    pd.testing.assert_frame_equal(resumed[METRICS], run(Spy(), n_folds=5)[METRICS])


def test_failed_and_damaged_folds_are_run_again(tmp_path):
    FAIL_AT[0] = MemoryError("for now")
    with pytest.warns(UserWarning, match="MemoryError: for now"):
        run(Spy(), cache=tmp_path)
    next(tmp_path.iterdir()).write_text('{"hamming_sc')
    assert run(Spy(), cache=tmp_path)[METRICS].notna().all(axis=None)
    assert len(FITS) == 4


def changed(array):
    array = array.copy()
    array[-1, -1] = 1 - array[-1, -1]
    return array


@pytest.mark.parametrize(
    ("change", "refits"),
    [
        ({}, 0),
        ({"dataset": (X.copy(), Y.copy())}, 0),
        ({"dataset": (changed(X), Y)}, 3),
        ({"dataset": (X, changed(Y))}, 3),
        ({"dataset": Bunch(data=X, target=Y, folds=list(KFold(3).split(X)))}, 3),
        ({"model": Spy(option=1)}, 3),
        ({"model": Spy(option=False)}, 3),
        ({"random_state": 1}, 3),
        ({"preprocess": False}, 3),
    ],
)
def test_the_cache_is_reused_exactly_when_nothing_changed(tmp_path, change, refits):
    run(Spy(), cache=tmp_path)
    run(**{"model": Spy(), "cache": tmp_path, **change})
    assert len(FITS) == 3 + refits


def test_the_cache_sees_a_changed_cell_of_a_table(tmp_path):
    for last, total in [("a", 3), ("a", 3), ("b", 6)]:
        run(Spy(), (pd.DataFrame({"x": X[:, 0], "kind": ["a"] * 59 + [last]}), Y), cache=tmp_path)
        assert len(FITS) == total


def test_the_cache_sees_edits_to_a_users_class_and_to_what_it_calls(tmp_path):
    def define(row, shift):
        notebook = {"__name__": "__main__", "Spy": Spy}
        exec(
            f"def pick(Y): return Y[{row}:]\n"
            "class Mine(Spy):\n"
            f"    def fit(self, X, Y): return super().fit(X + {shift}, pick(Y))",
            notebook,
        )
        return notebook["Mine"]()

    for edit, total in [((0, 0), 3), ((0, 0), 3), ((0, 1), 6), ((1, 1), 9)]:
        run(define(*edit), cache=tmp_path)
        assert len(FITS) == total


def test_the_cache_sees_what_a_lambda_closes_over(tmp_path):
    def scaled(factor):
        return make_pipeline(FunctionTransformer(lambda X: X * factor), Spy())

    for factor, total in [(1, 3), (1, 3), (2, 6)]:
        run(scaled(factor), cache=tmp_path)
        assert len(FITS) == total


def test_the_cache_outlives_the_process_and_a_new_comment_but_not_new_code(tmp_path):
    shutil.copytree(Path(slem.__file__).parent, tmp_path / "slem")
    script = (
        "import pandas, slem, slem.evaluation as e\n"
        "X, Y = slem.datasets.make_mdc(30, random_state=0)\n"
        "data = {'d': (pandas.DataFrame(X), Y)}\n"
        "e.compare({'m': slem.SLEMClassifier()}, data, n_folds=2, cache='c')"
    )
    for addition, files in [("", 2), ("# a comment\n", 2), ("NEW = 1\n", 4)]:
        with (tmp_path / "slem" / "pursuit.py").open("a") as module:
            module.write(addition)
        subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True
        )
        assert len(list((tmp_path / "c").iterdir())) == files


def test_the_same_call_runs_on_a_dask_cluster(tmp_path):
    distributed = pytest.importorskip("distributed", reason="dask is an optional extra")

    class Announcer(DummyClassifier):
        def fit(self, X, y):
            raise RuntimeError(os.getpid())

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        remote = run(SLEMClassifier(), cache=tmp_path / "cache")
        with pytest.warns(UserWarning, match="folds failed"):
            where = set(run(Announcer())["error"])
        assert where <= {f"RuntimeError: {pid}" for pid in client.run(os.getpid).values()}
    pd.testing.assert_frame_equal(remote[METRICS], run(SLEMClassifier())[METRICS])
    pd.testing.assert_frame_equal(remote, run(SLEMClassifier(), cache=tmp_path / "cache"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"models": [Spy()]}, "models must be a dict"),
        ({"models": {}}, "models is empty"),
        ({"models": {"m": Spy}}, "'m' must be a scikit-learn estimator"),
        ({"datasets": Bunch(data=X, target=Y)}, "datasets must be a dict with a name"),
        ({"datasets": {"d": X}}, "'d': it must be a pair"),
        ({"datasets": {"d": (X[:5], Y)}}, "'d': X has 5 rows but Y has 60"),
        ({"datasets": {"d": (X, X)}}, "'d': .*continuous"),
        ({"datasets": {"d": (X[:5], Y[:5])}}, "'d': .*n_splits=10"),
        ({"datasets": {"d": Bunch(data=X, target=Y, folds=[([0, 1], [1])])}}, "same row"),
        ({"datasets": {"d": Bunch(data=X, target=Y, folds=[([0], [60])])}}, "from 0 to 59"),
        ({"n_folds": 1}, "n_folds must be"),
        ({"random_state": None}, "random_state must be"),
    ],
)
def test_bad_arguments_are_refused_before_any_fit(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        compare(**{"models": {"m": Spy()}, "datasets": {"d": (X, Y)}, **arguments})
    assert not FITS


@pytest.mark.parametrize("n", [2, 5, 10])
def test_t_test_agrees_with_scipy(n):
    a, b = np.random.default_rng(n).random((2, n))
    expected = stats.ttest_rel(a, b)
    assert paired_t_test(a - b) == pytest.approx(expected.pvalue)
    shrunk = abs(expected.statistic) / np.sqrt(1 + n / 9)
    assert paired_t_test(a - b, overlap=1 / 9) == pytest.approx(2 * stats.t.sf(shrunk, n - 1))


@pytest.mark.parametrize("n", [1, 2, 6, 11, 25])
def test_signed_rank_test_agrees_with_scipy(n):
    d = np.random.default_rng(n).normal(0.4, size=n)
    assert signed_rank_test(d) == pytest.approx(stats.wilcoxon(d, method="exact").pvalue)


@pytest.mark.parametrize("d", [[1, 1, -1, 2, 3, 3], [0, 0, 2, -2, 5, 4, 4], [1, -1]])
def test_signed_rank_test_is_exact_with_ties_and_zeros(d):
    expected = stats.wilcoxon(d, method=stats.PermutationMethod()).pvalue
    assert signed_rank_test(d) == pytest.approx(expected)


def table_of(leads):
    """Make results in which "ours" leads "theirs" by the given amounts, fold by fold."""
    rows = [
        {"dataset": dataset, "model": model, "fold": fold, **dict.fromkeys(METRICS, score)}
        for dataset, folds in leads.items()
        for fold, lead in enumerate(folds)
        for model, score in [("ours", 0.5 + lead), ("theirs", 0.5)]
    ]
    return pd.DataFrame(rows).sample(frac=1, random_state=0)  # pairing must not rely on row order


def test_wins_ties_and_losses_are_counted_and_unfinished_sets_left_out():
    results = table_of(
        {
            "clear": [0.1, 0.11, 0.12],
            "constant": [0.25] * 3,
            "narrow": [0.1, 0.15, 0.2],
            "equal": [0] * 3,
            "noisy": [0.3, -0.2, 0.1],
            "behind": [-0.1, -0.11, -0.12],
            "failed": [0.1, 0.11, np.nan],
            "absent": [0.1, 0.11, 0.12],
        }
    ).query("not (dataset == 'absent' and model == 'theirs')")
    assert win_tie_loss(results, "ours")["theirs"].tolist() == ["3/2/1"] * 3 + ["9/6/3"]
    assert win_tie_loss(results, "theirs", "ours").loc["total", "ours"] == "3/6/9"
    assert win_tie_loss(results, "ours", corrected=True).iloc[0, 0] == "2/3/1"
    assert win_tie_loss(results, "ours", alpha=0.02).iloc[0, 0] == "2/3/1"
    narrow = t_tests(results, "ours").query("dataset == 'narrow'").iloc[0]
    assert narrow["difference"] == pytest.approx(0.15)
    assert narrow["p"] == pytest.approx(stats.ttest_1samp([0.1, 0.15, 0.2], 0).pvalue)


def test_wilcoxon_follows_the_ranks_and_not_the_mean():
    leads = [*np.linspace(0.001, 0.014, 14), -0.4]
    row = wilcoxon_tests(table_of({n: [d, d] for n, d in enumerate(leads)}), "ours").iloc[0]
    assert (row["ahead"], row["behind"], row["outcome"]) == (14, 1, "win")
    assert row["p"] == pytest.approx(stats.wilcoxon(leads).pvalue)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("folds", [[0, 0, 0], [0.1, 0.2, -0.3], [np.nan] * 3])
def test_no_difference_is_a_tie(folds):
    results = table_of(dict.fromkeys(range(8), folds))
    tests = wilcoxon_tests(results, "ours")
    assert tests[["ahead", "behind", "p", "outcome"]].to_numpy().tolist() == [[0, 0, 1, "tie"]] * 3
    assert win_tie_loss(results, "ours").iloc[0, 0] == ("0/0/0" if np.isnan(folds[0]) else "0/8/0")


@pytest.mark.parametrize("tests", [t_tests, win_tie_loss, wilcoxon_tests])
def test_tables_refuse_bad_arguments(tests):
    results = table_of({"d": [0.1, 0.2]})
    with pytest.raises(ValueError, match="no model 'mine'"):
        tests(results, "mine")
    with pytest.raises(ValueError, match="more than once"):
        tests(pd.concat([results, results]), "ours")
    with pytest.raises(ValueError, match="as compare returns it"):
        tests(results.drop(columns="fold"), "ours")
    with pytest.raises(ValueError, match="alpha must be"):
        tests(results, "ours", alpha=5)


@pytest.mark.parametrize("n_landmarks", [20, 2000])
def test_ridge_on_kernel_features_is_slem_without_pairs_or_randomness(n_landmarks):
    shared = {"n_landmarks": n_landmarks, "random_state": 0}
    control = make_pipeline(KernelFeatures(**shared), BinaryRelevance(RidgeClassifier(0.5)))
    bare = SLEMClassifier(
        grouping="none", encoding="orthogonal", decoding="marginal", gamma1=0, **shared
    )
    new = np.random.default_rng(0).normal(size=(300, 3))
    np.testing.assert_array_equal(control.fit(X, Y).predict(new), bare.fit(X, Y).predict(new))
