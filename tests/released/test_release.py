"""What an earlier release stored, and what it let readers import, works with today's code.

A pickle is promised only under the library versions that wrote it. So none is committed: each
release is taken out of the git history, and writes its own here.
"""

import inspect
import io
import os
import pickle
import pkgutil
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone

import slem

HERE = Path(__file__).resolve().parent
COMMITS = {1: "0ce7e2f", 2: "cc71773"}  # the last to write each format


@pytest.fixture(scope="module")
def record_of(tmp_path_factory):
    """Return a function from a format's number to what that release stored."""

    @cache
    def record_of(number):
        folder = tmp_path_factory.mktemp(f"format_{number}")
        command = ["git", "archive", "--format=zip", COMMITS[number], "slem", "data"]
        archive = subprocess.run(command, cwd=HERE.parents[1], capture_output=True)
        if archive.returncode:
            pytest.skip(f"this copy of the project lacks commit {COMMITS[number]}")
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        command = [sys.executable, HERE / f"write_format_{number}.py", folder / "record"]
        old_code = {**os.environ, "PYTHONPATH": str(folder)}
        subprocess.run(command, cwd=folder, env=old_code, check=True)
        record = pickle.loads((folder / "record").read_bytes())
        assert Path(record["source"]).is_relative_to(folder)
        return record

    return record_of


@pytest.fixture(params=COMMITS, ids="format {}".format)
def record(request, record_of):
    return record_of(request.param)


def assert_same(now, then):
    if isinstance(then, list | tuple):
        for pair in zip(now, then, strict=True):
            assert_same(*pair)
    elif isinstance(then, pd.DataFrame):
        pd.testing.assert_frame_equal(now, then)
    elif sparse.issparse(then):
        assert_same(now.toarray(), then.toarray())
    elif np.asarray(then).dtype.kind == "f":
        np.testing.assert_allclose(now, then, atol=1e-9)
    else:
        np.testing.assert_array_equal(now, then)


def test_stored_pipelines_answer_as_they_did_also_when_stored_again(record, subtests):
    assert len(record["models"]) >= 15
    for name, stored in record["models"].items():
        with subtests.test(name):
            opened = pickle.loads(stored["pickle"])
            for pipeline in (opened, pickle.loads(pickle.dumps(opened))):
                model, features = pipeline[-1], pipeline[:-1].transform(stored["X"])
                for method, options, then in stored["answers"]:
                    assert_same(getattr(model, method)(features, **options), then)
                assert [key for key in stored["fitted"] if not hasattr(model, key)] == []


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_stored_pipelines_can_be_cloned_and_fitted_again_with_every_attribute(record, subtests):
    for name, stored in record["models"].items():
        with subtests.test(name):
            pipeline, X, Y = pickle.loads(stored["pickle"]), stored["X"], stored["Y"]
            if isinstance(pipeline[-1], slem.SLEMClassifierCV):
                pipeline[-1].set_params(learners=["linear"])  # the others take seconds a fit
            fresh = clone(pipeline).fit(X, Y)
            method = "predict" if hasattr(fresh, "predict") else "transform"
            assert_same(getattr(pipeline.fit(X, Y), method)(X), getattr(fresh, method)(X))
            assert [key for key in stored["fitted"] if not hasattr(fresh[-1], key)] == []


def test_the_stored_models_hold_every_kind_of_learner_link_and_column(record_of):
    record = record_of(2)
    kinds = {"Softmax", "Classifier", "Tilt", "Lookup", "Prefixes"}
    kinds |= {"Numbers", "Empty", "Dates", "Categories", "Text"}
    if record["grows_trees"]:
        kinds |= {"Forest", "KernelSum", "OnColumns", "EachTarget"}
    named = set()

    class Listing(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(name)
            return super().find_class(module, name)

    for stored in record["models"].values():
        Listing(io.BytesIO(stored["pickle"])).load()
    assert kinds <= named


def test_a_stored_table_of_results_leads_to_the_same_conclusions(record_of):
    results = record_of(2)["results"]
    for table in (pd.read_csv(io.StringIO(results["csv"])), pickle.loads(results["pickle"])):
        for function, options, text in results["answers"]:
            answer = getattr(slem.evaluation, function)(table, **options)
            now, then = (pd.read_csv(io.StringIO(csv)) for csv in (answer.to_csv(), text))
            if function == "rank_tests":  # on so few sets, format 2's "tie" was wrong
                then = then.replace({"outcome": {"tie": "no verdict"}}).drop(columns="reason")
            assert_same(now[then.columns], then)
    assert pickle.loads(results["summary"]).to_latex() == results["latex"]


def test_a_stored_encoder_scorer_and_unfitted_model_work(record):
    stored, Y, codes = record["encoder"]
    encoder = pickle.loads(stored)
    assert_same(encoder.transform(Y), codes)
    assert_same(encoder.inverse_transform(codes), Y.reset_index(drop=True))
    X = slem.datasets.load_penguins().data
    model = pickle.loads(record["unfitted"]).fit(X, Y)
    assert pickle.loads(record["scorer"])(model, X, Y) > 0.8


def assert_takes(name, signature, arguments):
    kinds = inspect.Parameter
    named = [a for a in arguments if a[1] in (kinds.POSITIONAL_OR_KEYWORD, kinds.KEYWORD_ONLY)]
    signature.bind(**{argument: None for argument, _, _ in named})
    signature.bind(**{argument: None for argument, _, optional in named if not optional})
    in_order = [a[0] for a in named if a[1] == kinds.POSITIONAL_OR_KEYWORD]
    assert list(signature.parameters)[: len(in_order)] == in_order, name


def test_every_released_name_still_takes_its_arguments(record):
    assert len(record["names"]) > 120
    for name, arguments in record["names"].items():
        thing = pkgutil.resolve_name(name)
        if arguments is not None:
            assert_takes(name, inspect.signature(thing), arguments)


def test_a_tuned_model_of_format_1_answers_new_questions_with_a_warning(record_of):
    stored = record_of(1)["models"]["SLEMClassifierCV"]
    pipeline, Y = pickle.loads(stored["pickle"]), stored["Y"]
    answers = {method: answer for method, _, answer in stored["answers"]}
    model, X = pipeline[-1], pipeline[:-1].transform(stored["X"])
    with pytest.warns(UserWarning, match="treats the targets as independent"):
        _, p = model.predict_top(X, k=1)
        filled = model.predict(X, given=Y[["sex"]])
    best = [marginal.max(axis=1) for marginal in answers["predict_proba"]]
    assert_same(p[:, 0], np.prod(best, axis=0))
    assert filled["sex"].tolist() == Y["sex"].tolist()


def test_a_pickle_from_a_later_format_is_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(slem._released, "FORMAT", slem._released.FORMAT + 1)
        stored = pickle.dumps(slem.SLEMClassifierCV())
    with pytest.raises(ValueError, match="Upgrade slem"):
        pickle.loads(stored)


def test_a_notebook_built_on_the_released_tuning_functions_still_computes():
    from slem import tuning

    X, Y = slem.datasets.make_mdc(120, n_features=3, noise=0, random_state=0)
    X, V, folds = X.astype(np.float32), tuning.sparse_one_hot(Y[:, :1], [3]), np.arange(120) % 4
    trees = list(tuning.grow_forest(X, V, V, folds, np.random.default_rng(0)))
    setting = tuning.tune_kernel(X, V.toarray())
    by_kernel = tuning.held_out_when_weighted(trees, X, V, folds, setting)
    for scores in (by_kernel, tuning.held_out_by_trees(trees, X, folds)):
        log_p = tuning.calibrate(scores, Y[:, 0]).log_proba(scores)
        assert np.mean(log_p.argmax(axis=1) == Y[:, 0]) > 0.75
