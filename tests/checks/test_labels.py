"""Labels that are not quite classes: blanks, and collections of tags."""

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
@pytest.mark.parametrize("blank", ["", "   ", "\xa0\t"])
def test_blank_labels_draw_a_warning_whose_advice_makes_them_gaps(blank, dtype):
    Y = pd.DataFrame({"kind": [0, 1] * 6, "vote": pd.Series(["yes", "no", blank] * 4, dtype=dtype)})
    model = SLEMClassifierCV(missing_targets="keep", learners=["linear"], random_state=0)
    with pytest.warns(UserWarning, match="'vote' has blank labels") as caught:
        model.fit(X, Y)
    assert model.classes_[1].tolist() == sorted(["yes", "no", blank])
    advice = str(caught[0].message).partition("Y = ")[2].removesuffix(".")
    assert model.fit(X, eval(advice, {"Y": Y})).classes_[1].tolist() == ["no", "yes"]


@pytest.mark.parametrize("labels", [["a", " "], [b"a", b""]])
def test_a_score_against_blank_labels_draws_the_warning(labels):
    with pytest.warns(UserWarning, match="blank labels"):
        assert exact_match(labels, labels) == 1
