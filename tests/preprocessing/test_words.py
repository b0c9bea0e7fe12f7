"""Free text."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from slem import SLEMClassifier, make_preprocessor
from tests.preprocessing.columns import line_learns

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def notes(filler=tuple(f"word{n}" for n in range(30)), keys=("cat", "dog"), space=" "):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=120)
    return [space.join([*rng.choice(filler, 4), keys[label]]) for label in y], y


def test_text_without_spaces_is_text_too():
    assert line_learns(*notes(list("あいうえおかきくけこさしすせそ"), "猫犬", space=""))


@pytest.mark.parametrize("output", ["default", "pandas", "polars"])
def test_free_text_is_learned_from_and_keeps_the_index(output):
    if output == "polars":
        pytest.importorskip("polars")
    text, y = notes()
    X = pd.DataFrame({"note": [None, *text[1:]], "mass": 1.0, "ring": "red"}, range(500, 620))
    Y = pd.DataFrame({"animal": y}, X.index)
    prepare = clone(make_preprocessor().set_output(transform=output))
    model = make_pipeline(prepare, SLEMClassifier(kernel="linear", random_state=0))
    predicted = model.fit(X[:80], Y[:80]).predict(X[80:])
    assert predicted["animal"].tolist() == y[80:].tolist()
    assert output == "polars" or predicted.index.equals(X.index[80:])


def test_tf_idf_by_hand():
    rare = [f"x{n} y{n}" for n in range(8)]
    prepare = make_preprocessor().fit(pd.DataFrame({"c": ["a b", "a c", "b d a", None, *rare]}))
    assert prepare.get_feature_names_out().tolist() == ["c:a", "c:b", "c=<missing>"]
    result = prepare.transform(pd.DataFrame({"c": ["B, a new a", None]}))
    assert sparse.issparse(result)
    a, b = (1 + np.log(2)) * (1 + np.log(12 / 4)), 1 + np.log(12 / 3)
    length = np.linalg.norm([a, b, *[b] * 4])  # "new" and three pairs weigh as the rarest term
    np.testing.assert_allclose(result.toarray(), [[a, b, 0] / length, [0, 0, 1]])


def vectors(*texts):
    training = [f"{text} shelf{n % 5} row{n}" for n, text in enumerate(texts * 12)]
    prepare = make_preprocessor().fit(pd.DataFrame({"c": training}))
    return prepare.transform(pd.DataFrame({"c": texts})).toarray()


@pytest.mark.parametrize(
    "texts", [("C", "C++", "C#"), ("عَلِمَ", "عِلْم", "عَلَم"), ("ọkọ̀", "ọkọ́", "ọkọ"), ("ကို", "ကာ", "ကု")]
)
def test_marks_and_signs_tell_words_apart(texts):
    assert len(np.unique(vectors(*texts), axis=0)) == 3


@pytest.mark.parametrize("texts", [("İŞÇİ İZİ", "işçi izi"), ("STRASSE", "Straße"), ("ỌKỌ̀", "ọkọ̀")])
def test_a_word_is_the_same_in_capitals(texts):
    capitals, small, other = vectors(*texts, "other")
    np.testing.assert_array_equal(capitals, small)
    assert not np.allclose(small, other)
