"""What an earlier release stored, and what it let readers import, works with today's code."""

import inspect
import io
import os
import pickle
import pkgutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import slem

HERE = Path(__file__).parent
FORMAT_1 = "0ce7e2f"


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format_1")
    command = ["git", "archive", "--format=zip", FORMAT_1, "slem", "data"]
    archive = subprocess.run(command, cwd=HERE.parents[1], capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy of the project lacks commit {FORMAT_1}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    command = [sys.executable, HERE / "write_format_1.py", folder / "record"]
    subprocess.run(command, cwd=folder, env={**os.environ, "PYTHONPATH": str(folder)}, check=True)
    record = pickle.loads((folder / "record").read_bytes())
    assert Path(record["source"]).is_relative_to(folder)
    return record


def assert_same(now, then):
    if isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_same(*pair)
    elif isinstance(then, pd.DataFrame):
        pd.testing.assert_frame_equal(now, then)
    elif then.dtype.kind == "f":
        np.testing.assert_allclose(now, then, atol=1e-9)
    else:
        np.testing.assert_array_equal(now, then)


def test_stored_pipelines_answer_as_they_did_also_when_stored_again(record):
    assert len(record["models"]) >= 15
    for name, (stored, X, _, answers, fitted) in record["models"].items():
        pipeline = pickle.loads(stored)
        for model in (pipeline, pickle.loads(pickle.dumps(pipeline))):
            for method, then in answers.items():
                assert_same(getattr(model, method)(X), then)
            assert [key for key in fitted if not hasattr(model[-1], key)] == [], name


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_stored_pipelines_can_be_cloned_and_fitted_again_with_every_attribute(record):
    for name, (stored, X, Y, _, fitted) in record["models"].items():
        pipeline = pickle.loads(stored)
        fresh = clone(pipeline).fit(X, Y)
        assert_same(pipeline.fit(X, Y).predict(X), fresh.predict(X))
        assert [key for key in fitted if not hasattr(fresh[-1], key)] == [], name


def test_a_stored_encoder_scorer_and_unfitted_model_work(record):
    stored, Y, codes = record["encoder"]
    encoder = pickle.loads(stored)
    assert_same(encoder.transform(Y), codes)
    assert_same(encoder.inverse_transform(codes), Y.reset_index(drop=True))
    X = slem.datasets.load_penguins().data
    model = pickle.loads(record["unfitted"]).fit(X, Y)
    assert pickle.loads(record["scorer"])(model, X, Y) > 0.8


def test_every_released_name_still_takes_its_arguments(record):
    assert len(record["names"]) > 120
    kinds = inspect.Parameter
    for name, arguments in record["names"].items():
        thing = pkgutil.resolve_name(name)
        if arguments is None:
            continue
        signature = inspect.signature(thing)
        named = [a for a in arguments if a[1] in (kinds.POSITIONAL_OR_KEYWORD, kinds.KEYWORD_ONLY)]
        signature.bind(**{argument: None for argument, _, _ in named})
        signature.bind(**{argument: None for argument, _, optional in named if not optional})
        in_order = [a[0] for a in named if a[1] == kinds.POSITIONAL_OR_KEYWORD]
        assert list(signature.parameters)[: len(in_order)] == in_order, name


def test_a_stored_tuned_model_answers_new_questions_with_a_warning(record):
    stored, X, Y, answers, _ = record["models"]["SLEMClassifierCV"]
    pipeline = pickle.loads(stored)
    model, X = pipeline[-1], pipeline[:-1].transform(X)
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
