"""`suggest` lists each target's likeliest classes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import top_k_accuracy_score

from slem import SLEMClassifierCV
from slem.datasets import load_penguins
from slem.decisions import suggest

X, Y = load_penguins(return_X_y=True)
X, Y = (table.set_axis(table.index + 1000).rename_axis("bird") for table in (X, Y))


@pytest.fixture(scope="module")
def model():
    return SLEMClassifierCV(learners=["linear"], random_state=0).fit(X[::2], Y[::2])


def test_a_case_by_hand_with_another_librarys_model():
    labels = np.array([[7, 0]] * 5 + [[3, 1]] * 3 + [[9, 0]] * 2)
    table = suggest(DummyClassifier().fit(np.ones((10, 1)), labels), np.ones((2, 1)), k=3)
    assert table.index.names == ["row", "target", "rank"]
    assert table.loc[1].index.tolist() == [(0, 1), (0, 2), (0, 3), (1, 1), (1, 2)]
    assert table.loc[1, "label"].tolist() == [7, 3, 9, 0, 1]
    np.testing.assert_allclose(table.loc[1, "probability"], [0.5, 0.3, 0.2, 0.7, 0.3])


def test_the_lists_hold_the_truth_as_often_as_scikit_learn_counts(model):
    lists = suggest(model, X, k=2)["label"].xs("island", level="target").unstack()
    assert lists.index.equals(X.index) and lists.index.name == "bird"
    held = lists.eq(Y["island"].astype(object), axis=0).any(axis=1).mean()
    assert held == top_k_accuracy_score(Y["island"], model.predict_proba(X)[1], k=2)


def test_a_given_label_comes_first_and_informs_the_others(model):
    first = suggest(model, X, k=1, given={"island": "Torgersen"}).droplevel("rank")
    assert set(first.xs("island", level="target").itertuples(index=False)) == {("Torgersen", 1)}
    alone = suggest(model, X, k=1).droplevel("rank")
    assert (first["label"] == "Adelie").sum() > (alone["label"] == "Adelie").sum()


def test_an_unseen_given_label_is_refused_with_its_rows(model):
    given = pd.DataFrame({"island": "Dream"}, X.index)
    given.loc[[1003, 1200], "island"] = "Atlantis"
    with pytest.raises(ValueError, match=r"'Atlantis'.*rows: 1003, 1200\."):
        suggest(model, X, given=given)


def test_k_must_be_a_count(model):
    with pytest.raises(ValueError, match="k must be"):
        suggest(model, X, k=0)
