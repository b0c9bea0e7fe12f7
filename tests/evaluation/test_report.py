"""The table and the figure that show each class."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from slem.evaluation import plot_confusion, report

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(autouse=True)
def no_window():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def written(ax):
    return np.reshape([int(text.get_text()) for text in ax.texts], ax.images[0].get_array().shape)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_report_agrees_with_scikit_learn_on_the_known_labels(weighted):
    rng = np.random.default_rng(0)
    true = pd.DataFrame({"word": rng.choice(list("bcd"), 80), "number": rng.choice([2, 10], 80)})
    predicted = pd.DataFrame(
        {"number": rng.choice([2, 10], 80), "word": rng.choice(list("abc"), 80)}
    )
    weights = rng.integers(5000, size=80) if weighted else None
    gaps = pd.DataFrame(rng.random(true.shape) < 0.2, columns=true.columns)
    table = report(true.mask(gaps), predicted, sample_weight=weights)
    assert table.index.tolist() == [*(("word", c) for c in "abcd"), ("number", 2), ("number", 10)]
    assert list(table) == ["precision", "recall", "f1", "support"]
    for name in true:
        known = ~gaps[name]
        expected = precision_recall_fscore_support(
            true[name][known],
            predicted[name][known],
            sample_weight=weights[known] if weighted else None,
            average=None,
            zero_division=0,
        )
        np.testing.assert_allclose(table.loc[name].T, expected)


def test_a_target_without_labels_is_left_out_and_a_table_without_is_refused():
    assert report([["a", None]], [["a", 1]]).index.tolist() == [(0, "a")]
    with pytest.raises(ValueError, match="no known label"):
        report([None], ["a"])


def test_the_figure_holds_each_targets_confusion_matrix():
    true, predicted = np.random.default_rng(0).integers([2, 3, 4, 5], size=(2, 60, 4))
    for j, ax in zip(range(4), plot_confusion(true, predicted).axes, strict=True):
        np.testing.assert_array_equal(written(ax), confusion_matrix(true[:, j], predicted[:, j]))


def test_only_right_answers_lie_on_the_diagonal_of_pooled_classes():
    rng = np.random.default_rng(0)
    true = rng.integers(60, size=900)
    predicted = np.where(rng.random(900) < 0.3, true, rng.integers(70, size=900))
    counts = written(plot_confusion(true, predicted).axes[0])
    assert len(counts) == 20
    assert (np.trace(counts), counts.sum()) == ((true == predicted).sum(), 900)


def test_names_are_drawn_as_they_are_and_never_as_mathematics():
    names = ["$5_$", "Türkiye", "Модель"]
    figure = plot_confusion(names, names)
    figure.canvas.draw()
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == names


def test_a_boolean_target_does_not_respell_another_targets_numbers():
    true = pd.DataFrame({"ringed": [True, False, True], "eggs": [0, 1, 2]})
    table = report(true, true)
    assert list(map(str, table.loc["eggs"].index)) == ["0", "1", "2"]
    assert table.loc[("ringed", True), "support"] == 2
    assert list(map(str, report(true["ringed"], true["ringed"]).index.levels[1])) == [
        "False",
        "True",
    ]


SCALE = pd.CategoricalDtype(["never", "seldom", "often", "always"], ordered=True)


@pytest.mark.parametrize("declared", ["true", "predicted"])
def test_an_ordered_categorical_keeps_its_order(declared):
    labels = {
        "true": pd.DataFrame({"a": ["often", "always", "never", "never"], "b": list("yxxx")}),
        "predicted": pd.DataFrame({"b": list("yxxx"), "a": ["often", "often", "never", "always"]}),
    }
    labels[declared] = labels[declared].astype({"a": SCALE, "b": pd.CategoricalDtype(["y", "x"])})
    table = report(*labels.values())
    assert table.index.get_level_values("class").tolist() == ["never", "often", "always", "x", "y"]
    assert table.loc["a", "recall"].tolist() == [0.5, 1, 0]
    ax = plot_confusion(*labels.values()).axes[0]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["never", "often", "always"]
    assert written(ax).tolist() == [[1, 0, 1], [0, 1, 0], [0, 1, 0]]


def test_classes_outside_the_declared_order_come_last():
    table = report(pd.Series(["always", "never"], dtype=SCALE, name="a"), ["daily", "annually"])
    assert table.loc["a"].index.tolist() == ["never", "always", "annually", "daily"]
