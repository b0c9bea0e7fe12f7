"""Free text."""

import pickle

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
    result = prepare.transform(pd.DataFrame({"c": ["B, a new a", None]}))
    assert sparse.issparse(result)
    text, gap = (pd.Series(row, prepare.get_feature_names_out()) for row in result.toarray())
    a, b, rarest = (1 + np.log(2)) * (1 + np.log(12 / 4)), 1 + np.log(12 / 3), 1 + np.log(12 / 2)
    # One training row has "^ b" and "a $". The unknown "new" and three pairs weigh as those do.
    length = 2**0.5 * np.linalg.norm([a, b, *[rarest] * 6])
    np.testing.assert_allclose(text[["c:a", "c:b"]], [a, b] / length)
    np.testing.assert_allclose(text.filter(like="c:#").nlargest(3), [rarest, rarest, 0] / length)
    length = 2**0.5 * np.linalg.norm([a, b, rarest, rarest])  # "<new" and "new>"
    np.testing.assert_allclose(text[["c~<a>", "c~<b>"]], [a, b] / length)
    assert gap[gap != 0].to_dict() == {"c=<missing>": 1}


def test_a_word_of_one_row_counts_but_is_not_stored():
    text, _ = notes()
    prepare = make_preprocessor().fit(pd.DataFrame({"c": [f"{text[0]} quixley", *text[1:]]}))
    stored = pickle.dumps(prepare)
    assert b"word17" in stored
    assert not any(part in stored for part in (b"quix", b"uixl", b"xley"))
    seen, unseen = prepare.transform(pd.DataFrame({"c": ["Quixley", "Jazzby"]}))
    assert seen.nnz > 0
    assert unseen.nnz == 0


def test_a_misspelt_word_is_nearest_to_the_right_one():
    words = ("plumber", "electrician", "carpenter")
    training = pd.DataFrame({"c": [f"{word} grade{n}" for n, word in enumerate(words * 12)]})
    prepare = make_preprocessor().fit(training)
    right = prepare.transform(pd.DataFrame({"c": words}))
    typed = prepare.transform(pd.DataFrame({"c": ["plummer", "electricain", "carpentry"]}))
    assert (typed @ right.T).toarray().argmax(axis=1).tolist() == [0, 1, 2]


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
