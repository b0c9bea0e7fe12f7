"""What an earlier release stored works with today's code.

A pickle is promised only under the library versions that wrote it. So none is committed: each
release is taken out of the git history, and writes its own here.
"""

import io
import os
import pickle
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
COMMITS = {1: "0ce7e2f", 2: "cc71773", 3: "acf5f29", 4: "1e6a9a5"}  # the last of each format
# The format that fitted a model, then each that opened it and stored it again.
HISTORIES = [(1,), (2,), (3,), (4,), (1, 2), (1, 3), (2, 3), (1, 2, 3), (1, 4), (2, 4), (3, 4)]


def check_out(commit, folder):
    command = ["git", "archive", "--format=zip", commit, "slem", "data"]
    archive = subprocess.run(command, cwd=HERE.parents[1], capture_output=True)
    if archive.returncode:
        pytest.fail(f"These tests need commit {commit}. In a shallow clone: git fetch --unshallow")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)


def name_of(history):
    return "format_" + "_".join(map(str, history))


@pytest.fixture(scope="module")
def record_of(tmp_path_factory):
    """Return a function from a history to what its last release stored."""
    folder = tmp_path_factory.mktemp("releases")

    @cache
    def code_of(number):
        check_out(COMMITS[number], folder / COMMITS[number])
        return folder / COMMITS[number]

    def run(number, script, *files):
        old_code = {**os.environ, "PYTHONPATH": str(code_of(number))}
        command = [sys.executable, HERE / script, *files]
        subprocess.run(command, cwd=code_of(number), env=old_code, check=True)

    def file_of(history):
        path, last = folder / name_of(history), history[-1]
        if path.exists():
            return path
        if len(history) == 1:
            run(last, "write_format_1.py" if last == 1 else "write_later_format.py", path)
        else:  # a process takes longer to start than to store, so one does all of a release's
            earlier = [file_of(h[:-1]) for h in HISTORIES if len(h) > 1 and h[-1] == last]
            run(last, "store_again.py", *earlier)
        return path

    def record_of(*history):
        record = pickle.loads(file_of(history).read_bytes())
        assert Path(record["source"]).is_relative_to(code_of(history[-1]))
        return record

    return record_of


@pytest.fixture(params=COMMITS, ids="format_{}".format)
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


def assert_answers_as_it_did(pipeline, stored):
    model, features = pipeline[-1], pipeline[:-1].transform(stored["X"])
    for method, options, then in stored["answers"]:
        assert_same(getattr(model, method)(features, **options), then)
    assert [key for key in stored["fitted"] if not hasattr(model, key)] == []


@pytest.mark.parametrize("history", HISTORIES, ids=name_of)
def test_stored_pipelines_answer_as_they_did(record_of, history, subtests):
    models = record_of(*history)["models"]
    assert models
    for name, stored in models.items():
        with subtests.test(name):
            assert_answers_as_it_did(pickle.loads(stored["pickle"]), stored)


def test_stored_pipelines_keep_their_answers_when_stored_again_today(record, subtests):
    for name, stored in record["models"].items():
        with subtests.test(name):
            again = pickle.dumps(pickle.loads(stored["pickle"]))
            assert_answers_as_it_did(pickle.loads(again), stored)


def test_any_stored_model_can_be_the_first_that_a_process_opens(record_of):
    """In this process the migrations are loaded already, which would hide one that comes late."""
    pickles = {
        f"{name} of format {number}": stored["last step"]
        for number in COMMITS
        for name, stored in record_of(number)["models"].items()
    }
    command = [sys.executable, HERE / "open_first.py"]
    subprocess.run(command, input=pickle.dumps(pickles), check=True)


@pytest.mark.parametrize("history", [(3,), (4,), (3, 4)], ids=name_of)
def test_a_stored_triage_accepts_what_it_did_also_when_stored_again(record_of, history):
    for stored in record_of(*history)["triages"]:
        assert pd.notna(stored["answers"]).any(axis=None)
        opened = pickle.loads(stored["pickle"])
        for triage in (opened, pickle.loads(pickle.dumps(opened))):
            assert_same(triage.predict(stored["X"]), stored["answers"])
            assert clone(triage).get_params(deep=False)["per"] == triage.per


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("number", "name"),
    [(1, "SLEMClassifierCV"), (1, "SLEMClassifier"), *((n, "tuned, tied") for n in (2, 3, 4))],
    ids=["format_1 tuned", "format_1 published", "format_2", "format_3", "format_4"],
)
def test_a_stored_pipeline_that_is_fitted_again_equals_a_new_one(record_of, number, name):
    stored = record_of(number)["models"][name]
    pipeline, X, Y = pickle.loads(stored["pickle"]), stored["X"], stored["Y"]
    fresh = clone(pipeline).fit(X, Y)
    assert_same(pipeline.fit(X, Y).predict(X), fresh.predict(X))
    assert [key for key in stored["fitted"] if not hasattr(fresh[-1], key)] == []


@pytest.mark.parametrize("number", [2, 3, 4], ids="format_{}".format)
def test_the_stored_models_hold_every_kind_of_learner_link_and_column(record_of, number):
    record = record_of(number)
    kinds = {"Softmax", "Lookup", "Numbers", "Empty", "Dates", "Categories"}
    if number < 4:
        kinds |= {"Text"}
    else:
        kinds |= {"Words", "Custom", "Identifier", "Notation", "SparseScale", "Mean"}
    if number == 2:
        kinds |= {"Classifier", "Tilt", "Prefixes"}
    else:
        kinds |= {"Probabilities", "Regression", "VectorVote"}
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


@pytest.mark.parametrize("number", [2, 3, 4], ids="format_{}".format)
def test_a_stored_table_of_results_leads_to_the_same_conclusions(record_of, number):
    results = record_of(number)["results"]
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
        later.setattr(slem._core.stamp, "FORMAT", slem._core.stamp.FORMAT + 1)
        stored = pickle.dumps(slem.SLEMClassifierCV())
    with pytest.raises(ValueError, match="Upgrade slem"):
        pickle.loads(stored)
