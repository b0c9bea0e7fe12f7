"""`least_cost` against cases worked by hand."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from slem import SLEMClassifierCV
from slem.decisions import least_cost

SCALE = ["never", "rarely", "sometimes", "often", "always"]
COUNTS = [30, 10, 20, 25, 15]  # the likeliest class is the first, and the median the third
ROW = [[0.0]]


def shares_of(y):
    return DummyClassifier().fit(np.zeros((len(y), 1)), y)


@pytest.fixture(scope="module")
def survey():
    """A model that can only learn each target's shares, and that `again` repeats `ordered`."""
    places = np.random.default_rng(0).permutation(np.repeat(range(5), COUNTS).repeat(4))
    ordered = pd.Categorical.from_codes(places, SCALE, ordered=True)
    Y = pd.DataFrame({"ordered": ordered, "again": places, "words": np.take(SCALE, places)})
    return SLEMClassifierCV(learners=["linear"], random_state=0).fit(np.zeros((400, 1)), Y)


@pytest.mark.parametrize("seed", range(10))
def test_ordinal_gives_the_median(seed):
    y = np.random.default_rng(seed).choice([-3, 1, 2, 10, 100], size=11)
    assert least_cost(shares_of(y), ROW, "ordinal") == np.median(y)


def test_ordinal_follows_the_declared_order_and_the_rest_get_the_likeliest(survey):
    answer = least_cost(survey, ROW, {"ordered": "ordinal", 1: "ordinal"})
    assert answer.iloc[0].tolist() == ["sometimes", 2, "never"]
    assert answer["ordered"].cat.categories.tolist() == SCALE
    assert answer.dtypes.equals(survey.predict(ROW).dtypes)


def test_a_declared_order_overrules_that_of_numbers():
    y = pd.Series(np.repeat([2, 0, 1], [40, 20, 40]), dtype=pd.CategoricalDtype([2, 0, 1], True))
    model = SLEMClassifierCV(learners=["linear"], random_state=0).fit(np.zeros((100, 1)), y)
    assert least_cost(model, ROW, "ordinal").tolist() == [0]


def test_rows_are_true_and_columns_predicted_in_any_order():
    model = shares_of(["faulty"] * 2 + ["sound"] * 8)
    costs = pd.DataFrame({"sound": [0, 9, 5], "faulty": [1, 0, 5]}, ["sound", "faulty", "unseen"])
    assert least_cost(model, ROW, {0: costs}).tolist() == ["faulty"]  # 0.8 against 1.8
    assert least_cost(model, ROW, costs.iloc[:2].T).tolist() == ["sound"]  # 7.2 against 0.2


def test_given_labels_inform_the_rest_and_come_back_whatever_they_cost(survey):
    always_never = pd.DataFrame(1.0, SCALE, SCALE).assign(never=0.0)
    given = pd.DataFrame({"words": ["always", None]})
    answer = least_cost(survey, ROW * 2, {"again": "ordinal", "words": always_never}, given=given)
    assert answer["words"].tolist() == ["always", "never"]
    assert answer["again"].tolist() == [4, 2]


STEPS = pd.DataFrame(np.abs(np.arange(5.0)[:, None] - np.arange(5)), SCALE, SCALE)


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ("ordinal", "'words' holds words in no declared order"),
        ({"words": STEPS.drop(index="often")}, "no rows for the class 'often'"),
        ({"words": STEPS.drop(columns="often")}, "no columns for the class 'often'"),
        ({"words": pd.concat([STEPS, STEPS[:1]])}, "2 rows for the class 'never'"),
        ({"words": STEPS.replace(4, np.nan)}, "nan in row 'always', column 'never'"),
        ({"words": STEPS.replace(4, np.inf)}, "finite number"),
        ({"words": STEPS.map(lambda step: "high" if step == 4 else step)}, "has high in row"),
        ({"again": pd.DataFrame(0, range(5), list("01234"))}, r"class 0.*\['0', '1'"),
        ({"words": STEPS.to_numpy()}, "not a ndarray"),
        ("median", "not 'median'"),
        ({"wrods": STEPS}, "names the target 'wrods'"),
        ({3: STEPS}, "names the target 3"),
        ({"words": STEPS, 2: STEPS}, "'words' twice"),
    ],
)
def test_bad_costs_are_refused_with_their_cause(survey, costs, message):
    with pytest.raises(ValueError, match=message):
        least_cost(survey, ROW, costs)


def test_what_only_slem_knows_is_refused_for_another_model():
    model = shares_of(pd.DataFrame({"a": [0, 1, 1], "b": [0, 1, 2]}))
    with pytest.raises(ValueError, match="use positions"):
        least_cost(model, ROW, {"a": "ordinal"})
    with pytest.raises(TypeError, match="DummyClassifier cannot use given"):
        least_cost(model, ROW, "ordinal", given=[[0, None]])
