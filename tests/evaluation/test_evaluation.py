"""The protocol and its cache."""

import os
import shutil
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context, get_config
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
)

METRICS = list(SCORERS)
X, Y = make_mdc(60, n_features=3, n_classes=(3, 2), random_state=0)


class Unseen:
    """The cache counts every global that a model reads. These two only watch, so they hide."""

    def __reduce_ex__(self, protocol):
        return str, ()


class Log(Unseen, list): ...


class Plan(Unseen, dict): ...


FITS = Log()  # what Spy has been fitted on
FAIL_AT = Plan()  # from a count of fits to the exception that Spy then raises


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


@pytest.mark.parametrize(
    ("before", "after", "use"),
    [
        ("Ridge(1)", "Ridge(2)", "G.alpha"),
        ("{'a': [1]}", "{'a': [2]}", "G['a'][0]"),
        ("Box(1)", "Box(2)", "G.get()"),
        ("pd.DataFrame({'a': [1]})", "pd.DataFrame({'a': [2]})", "G['a'][0]"),
        ("pd.Series([1, 2], ['a', 'b'])", "pd.Series([1, 2], ['b', 'a'])", "G['a']"),
        ("module(1)", "module(2)", "G.value"),
        ("functools.partial(max, 1)", "functools.partial(max, 2)", "G(0)"),
        ("functools.cache(lambda: 1)", "functools.cache(lambda: 2)", "G()"),
        ("{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}", "list(G.values())[0]"),
        ("np.ma.array([1, 2], mask=[0, 1])", "np.ma.array([1, 2], mask=[0, 0])", "G.max()"),
        ("np.ones((1, 2))", "np.ones((2, 1))", "len(G)"),
        ("{lambda: 1, None}", "{lambda: 2, None}", "max(G, key=bool)()"),
        ("Ridge(1)", "Ridge(2)", "self.shared.alpha"),
    ],
)
def test_the_cache_sees_any_global_that_a_users_class_reads(tmp_path, before, after, use):
    def define(value):
        notebook = {"__name__": "__main__", "Spy": Spy, "pd": pd, "Ridge": RidgeClassifier}
        exec(
            "import functools, types, numpy as np\n"
            "class Box:\n"
            "    def __init__(self, value): self.value = value\n"
            "    def get(self): return self.value\n"
            "def module(value):\n"
            "    settings = types.ModuleType('settings'); settings.value = value; return settings\n"
            f"G = {value}\n"
            "class Mine(Spy):\n"
            + ("    shared = G\n" if "shared" in use else "")
            + f"    def fit(self, X, Y): return super().fit(X * {use}, Y)",
            notebook,
        )
        return notebook["Mine"]()

    for value, total in [(before, 3), (before, 3), (after, 6)]:
        run(define(value), cache=tmp_path)
        assert len(FITS) == total
    assert FITS[-1].X.max() == pytest.approx(2)


class Named:
    def __reduce__(self):
        return "NAMED"


NAMED = Named()


@pytest.mark.parametrize("opaque", [threading.Lock(), NAMED])
def test_a_model_that_cannot_be_hashed_runs_again_with_a_warning(tmp_path, opaque):
    model = make_pipeline(FunctionTransformer(lambda X: opaque and X), Spy())
    for total in (3, 6):
        with pytest.warns(UserWarning, match="cannot tell whether Pipeline has changed"):
            run(model, cache=tmp_path)
        assert len(FITS) == total


def test_an_unwritable_cache_loses_nothing(tmp_path):
    (tmp_path / "file").touch()
    with pytest.warns(UserWarning, match="cannot write to") as caught:
        results = run(Spy(), cache=tmp_path / "file" / "cache")
    assert len(caught) == 1
    pd.testing.assert_frame_equal(results[METRICS], run(Spy())[METRICS])


def test_the_cache_sees_scikit_learns_settings_the_groups_and_the_metrics(tmp_path):
    data = Bunch(data=X, target=Y, folds=[(range(40), range(40, 60))])
    run(Spy(), data, cache=tmp_path)
    with config_context(assume_finite=True):
        run(Spy(), data, cache=tmp_path)
    run(Spy(), Bunch(**data, groups=np.arange(60) // 2), cache=tmp_path)
    assert len(FITS) == 3
    for value, metric in [(1, lambda a, b: 1), (2, lambda a, b: 2)]:
        assert run(Spy(), data, cache=tmp_path, scoring={"mine": metric})["mine"].item() == value


def test_each_thread_keeps_its_own_warnings():
    together = threading.Barrier(2, timeout=60)

    class Noisy(DummyClassifier):
        def fit(self, X, y):
            together.wait()
            warnings.warn(f"from {self.strategy}", stacklevel=1)
            together.wait()
            return super().fit(X, y)

    models = {name: Noisy(strategy=name) for name in ("prior", "uniform")}
    data = {"d": Bunch(data=X, target=Y, folds=[(range(40), range(40, 60))])}
    before = list(warnings.filters), warnings.showwarning
    with joblib.parallel_config(backend="threading"):
        results = compare(models, data, n_jobs=2, progress=False)
    assert results["warning"].tolist() == ["from prior", "from uniform"]
    assert (warnings.filters, warnings.showwarning) == before


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_get_scikit_learns_settings(backend):
    scoring = {"memory": lambda true, predicted: get_config()["working_memory"]}
    with config_context(working_memory=77), joblib.parallel_config(backend=backend):
        results = run(DummyClassifier(), n_jobs=2, scoring=scoring)
    assert results["memory"].tolist() == [77] * 3


def test_the_cache_sees_what_a_lambda_closes_over(tmp_path):
    def scaled(factor):
        return make_pipeline(FunctionTransformer(lambda X: X * factor), Spy())

    for factor, total in [(1, 3), (1, 3), (2, 6)]:
        run(scaled(factor), cache=tmp_path)
        assert len(FITS) == total


def test_the_cache_outlives_the_process_but_not_new_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(Path(slem.__file__).parent, tmp_path / "slem")
    script = (
        "import pandas, slem, slem.evaluation as e\n"
        "X, Y = slem.datasets.make_mdc(30, random_state=0)\n"
        "data = {'d': (pandas.DataFrame(X), Y)}\n"
        "e.compare({'m': slem.SLEMClassifier()}, data, n_folds=2, cache='c')"
    )
    exec(script, {})
    assert len(list((tmp_path / "c").iterdir())) == 2
    for addition, files in [("", 2), ("NEW = 1\n", 4)]:
        with (tmp_path / "slem" / "pursuit.py").open("a") as module:
            module.write(addition)
        subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
        assert len(list((tmp_path / "c").iterdir())) == files


def test_the_same_call_runs_on_a_dask_cluster(tmp_path):
    distributed = pytest.importorskip("distributed", reason="dask is an optional extra")

    class Announcer(DummyClassifier):
        def fit(self, X, y):
            raise RuntimeError(os.getpid())

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster,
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
        ({"datasets": {"d": Bunch(data=X, target=Y, groups=[1, 2])}}, "'d': groups has 2 values"),
        ({"datasets": {"d": Bunch(data=X, target=Y, groups=[None] * 60)}}, "groups is missing"),
        ({"datasets": {"d": Bunch(data=X, target=Y, groups=[1, 2] * 30)}}, "number of groups"),
        (
            {"datasets": {"d": Bunch(data=X, target=Y, groups=[1, 2] * 30, folds=[([0], [2])])}},
            "groups in both training and test",
        ),
        ({"datasets": {"d": (X, [[1, None]] * 60)}}, "Target 1 is missing in every row"),
        ({"scoring": len}, "scoring must be a dict"),
        ({"scoring": {"mine": 3}}, "must be a metric"),
        ({"scoring": {"fold": max}}, "cannot use the name 'fold'"),
        ({"scoring": ["nonsense"]}, "not a valid scoring value"),
        ({"n_folds": 1}, "n_folds must be"),
        ({"random_state": None}, "random_state must be"),
    ],
)
def test_bad_arguments_are_refused_before_any_fit(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        compare(**{"models": {"m": Spy()}, "datasets": {"d": (X, Y)}, **arguments})
    assert not FITS


@pytest.mark.parametrize("n_landmarks", [20, 2000])
def test_ridge_on_kernel_features_is_slem_without_pairs_or_randomness(n_landmarks):
    shared = {"n_landmarks": n_landmarks, "random_state": 0}
    control = make_pipeline(KernelFeatures(**shared), BinaryRelevance(RidgeClassifier(0.5)))
    bare = SLEMClassifier(
        grouping="none", encoding="orthogonal", decoding="marginal", gamma1=0, **shared
    )
    new = np.random.default_rng(0).normal(size=(300, 3))
    np.testing.assert_array_equal(control.fit(X, Y).predict(new), bare.fit(X, Y).predict(new))
