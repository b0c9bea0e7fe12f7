"""The README's pipeline on free text, against two lines of scikit-learn."""

import time
from collections.abc import Iterator
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from slem import SLEMClassifierCV, make_preprocessor
from slem.datasets import load
from tools.bench.measure import Figure, best_seconds, in_fresh_process
from tools.bench.tables import PACKAGE_TARGETS, find_file

_TITLE_TARGETS = ["y_major", "y_submajor", "y_minor"]
_TEST_ROWS = 3000
_SVM_TERMS = {"words": {}, "characters": {"analyzer": "char_wb", "ngram_range": (3, 5)}}

_seconds = partial(best_seconds, repeats=1, clock=time.process_time)


class Texts(NamedTuple):
    """A table of one text column, and its targets."""

    X: Any
    X_test: Any
    Y: Any
    Y_test: Any


class Result(NamedTuple):
    """How the pipeline did. The excess is that of its confidence, on the surest quarter."""

    exact_match: float
    excess: float
    fit_seconds: float
    proba_seconds: float


def _titles(path: Path, n_rows: int) -> Texts:
    table = load(path, _TITLE_TARGETS)
    X, Y = table.data, table.target
    return Texts(X[:n_rows], X[-_TEST_ROWS:], Y[:n_rows], Y[-_TEST_ROWS:])


def _packages(path: Path) -> Texts:
    table = load(path, PACKAGE_TARGETS)
    return Texts(*train_test_split(table.data, table.target, random_state=0))


def _run(texts: Texts) -> Result:
    model = make_pipeline(make_preprocessor(), SLEMClassifierCV(random_state=0))
    (fit_seconds,) = _seconds(lambda: model.fit(texts.X, texts.Y))
    (proba_seconds,) = _seconds(lambda: model.predict_proba(texts.X_test))
    (best,), p = model[-1].predict_top(model[:-1].transform(texts.X_test), k=1)
    is_right = (np.asarray(best) == np.asarray(texts.Y_test)).all(axis=1)
    surest = p[:, 0] > np.quantile(p, 0.75)
    excess = p[surest].mean() - is_right[surest].mean()
    return Result(is_right.mean(), excess, fit_seconds, proba_seconds)


def _svm_score(texts: Texts, terms: dict[str, Any]) -> float:
    """Predict the last target, which fixes the others in a hierarchy."""
    svm = make_pipeline(TfidfVectorizer(sublinear_tf=True, **terms), LinearSVC(random_state=0))
    svm.fit(texts.X.squeeze(), texts.Y.iloc[:, -1])
    return float(svm.score(texts.X_test.squeeze(), texts.Y_test.iloc[:, -1]))


def _logistic_seconds(texts: Texts) -> float:
    each_target = MultiOutputClassifier(LogisticRegression(C=10, max_iter=1000))
    peer = make_pipeline(TfidfVectorizer(), each_target)
    with threadpool_limits(1):  # idle BLAS threads spin, and would count as its time
        return _seconds(lambda: peer.fit(texts.X.squeeze(), texts.Y))[0]


def _figures(name: str, texts: Texts, least: float, most_time: float | None) -> Iterator[Figure]:
    result, peak = in_fresh_process(_run, texts)
    ratio = result.fit_seconds / _logistic_seconds(texts)
    yield Figure(f"{name}: exact match", result.exact_match, "", at_least=least)
    what = f"{name}: the surest quarter's confidence, off by"
    yield Figure(what, abs(result.excess), "", at_most=0.03)
    what = f"{name}: fit ({result.fit_seconds:.2g} s), over logistic regression's"
    yield Figure(what, ratio, "×", at_most=most_time)
    yield Figure(f"{name}: peak memory", peak, "GB", at_most=1)
    yield Figure(f"{name}: predict_proba", result.proba_seconds, "s", at_most=1)


def text() -> Iterator[Figure]:
    """Code job titles and descriptions of Debian packages, if SLEM_DATA has them."""
    if path := find_file("Titles.csv.gz"):
        for n_rows, most_time in ((1500, None), (6000, 2)):
            name, texts = f"Titles, {n_rows:,} rows", _titles(path, n_rows)
            svms = {kind: _svm_score(texts, terms) for kind, terms in _SVM_TERMS.items()}
            for kind, score in svms.items():
                yield Figure(f"{name}: exact match of a linear SVM on {kind}", score, "")
            yield from _figures(name, texts, max(svms.values()), most_time)
    if path := find_file("Packages.csv.gz"):
        yield from _figures("Packages", _packages(path), least=0.48, most_time=2.3)


@cache
def _encoder() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")


def _embed(texts: Any) -> Any:
    return _encoder().encode(list(texts), normalize_embeddings=True)


def _score_and_seconds(texts: Texts, prepare: Any) -> tuple[float, float]:
    """Time the estimator alone, without the making of its features."""
    X, model = prepare.fit_transform(texts.X), SLEMClassifierCV(random_state=0)
    (seconds,) = _seconds(lambda: model.fit(X, texts.Y))
    return model.score(prepare.transform(texts.X_test), texts.Y_test), seconds


def embeddings() -> Iterator[Figure]:
    """Code job titles with a sentence embedding beside the words, as in docs/text.md."""
    if find_spec("sentence_transformers") is None:
        print("Leaving out the embeddings: that extra is not installed.")
    elif path := find_file("Titles.csv.gz"):
        for n_rows in (1500, 6000):
            name, texts = f"Titles, {n_rows:,} rows", _titles(path, n_rows)
            words_score, words_seconds = _score_and_seconds(texts, make_preprocessor())
            X, X_test = (part.assign(meaning=part["title"]) for part in (texts.X, texts.X_test))
            prepare = make_preprocessor(kinds={"meaning": FunctionTransformer(_embed)})
            score, seconds = _score_and_seconds(texts._replace(X=X, X_test=X_test), prepare)
            yield Figure(f"{name}, with an embedding: exact match", score, "", at_least=words_score)
            what = f"{name}, with an embedding: fit ({seconds:.2g} s), over that on words"
            yield Figure(what, seconds / words_seconds, "×", at_most=3)
