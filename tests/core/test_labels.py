"""Labels that are not quite classes: blanks, look-alikes and collections of tags."""

import numpy as np
import pandas as pd
import pytest

from slem import SLEMClassifier, SLEMClassifierCV, exact_match, hamming_score

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

X = np.arange(24.0).reshape(12, 2) / 24
TAGS = [["a"], ["a", "b"], []] * 4


@pytest.mark.parametrize("collection", [list, set, np.array, dict.fromkeys])
def test_a_column_of_tags_is_refused_by_name(collection):
    Y = pd.DataFrame({"kind": [0, 1] * 6, "tags": [collection(tags) for tags in TAGS]})
    with pytest.raises(TypeError, match=r"'tags'.*MultiLabelBinarizer"):
        SLEMClassifier().fit(X, Y)
    with pytest.raises(TypeError, match=r"'tags'.*MultiLabelBinarizer"):
        hamming_score(Y, Y)


@pytest.mark.parametrize("collection", [list, tuple])
def test_a_bare_list_of_tags_is_refused(collection):
    with pytest.raises(ValueError, match="MultiLabelBinarizer"):
        SLEMClassifier().fit(X, [collection(tags) for tags in TAGS])


def test_a_tuple_in_a_cell_is_one_class():
    Y = pd.DataFrame({"pair": [("a", 1)] * 6 + [("b", 2)] * 6})
    assert SLEMClassifier(random_state=0).fit(X, Y).predict(X[:1])["pair"][0] == ("a", 1)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
@pytest.mark.parametrize("blank", ["", "\xa0\t ", "#N/A"])
def test_blank_labels_and_spreadsheet_errors_are_gaps(blank, dtype):
    Y = pd.DataFrame({"kind": [0, 1] * 6, "vote": pd.Series(["yes", "no", blank] * 4, dtype=dtype)})
    model = SLEMClassifierCV(missing_targets="keep", learners=["linear"], random_state=0)
    assert model.fit(X, Y).classes_[1].tolist() == ["no", "yes"]
    assert set(model.predict(X, given=Y)["vote"]) == {"no", "yes"}
    assert Y["vote"][2] == blank
    with pytest.raises(ValueError, match=r"'vote' is missing .*blank.* in 4 of 12"):
        SLEMClassifier().fit(X, Y)


@pytest.mark.parametrize(("labels", "guess"), [(["a", " "], "a"), ([b"a", b""], b"a")])
def test_a_blank_label_is_not_judged(labels, guess):
    assert exact_match(labels, [guess, guess]) == 1


@pytest.mark.parametrize(
    "labels", [["no", "No"], ["New York", "NEW YORK"], ["AA", "AA "], ["caf\xe9", "cafe\u0301"]]
)
def test_look_alike_words_are_refused_unless_the_column_is_categorical(labels):
    y = pd.Series(labels * 6, name="answer")
    with pytest.raises(ValueError, match=r"'answer'.*case, spaces"):
        SLEMClassifier().fit(X, y)
    assert len(SLEMClassifier().fit(X, y.astype("category")).classes_) == 2


@pytest.mark.parametrize("codes", [["AA", "Aa", "aa"], ["AABB", "AaBb", "aabb"], ["A", "a", "B"]])
def test_codes_that_differ_in_case_are_classes(codes):
    assert SLEMClassifier().fit(X, codes * 4).classes_.tolist() == sorted(codes)
