"""`compare` on other libraries' models and frames, on gaps and groups, and with more metrics."""

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import Bunch

from slem import SCORERS, SLEMClassifierCV, make_preprocessor
from slem.baselines import BinaryRelevance
from slem.datasets import make_mdc
from slem.evaluation import compare, t_tests

METRICS = list(SCORERS)
X, Y = make_mdc(90, n_features=3, n_classes=(3, 2), random_state=0)
AGES = np.array(["[0,30)", "[30,60)", ">=60"])[np.digitize(X[:, 0], [-0.5, 0.5])]
TABLE = pd.DataFrame({"mass [g]": X[:, 1], "x": X[:, 2], "age": AGES})
MIXED = pd.DataFrame({"word": np.array(["p", "q", "r"])[Y[:, 0]], "count": 1 + 4 * Y[:, 1]})
FOLDS = KFold(3, shuffle=True, random_state=0)


def run(model, dataset, **options):
    return compare({"m": model}, {"d": dataset}, n_folds=3, progress=False, **options)


def library(name):
    if name == "lightgbm":
        options = {"n_estimators": 5, "min_child_samples": 3, "verbose": -1, "n_jobs": 1}
        return MultiOutputClassifier(pytest.importorskip(name).LGBMClassifier(**options))
    if name == "xgboost":
        booster = pytest.importorskip(name).XGBClassifier(n_estimators=5, n_jobs=1)
        return MultiOutputClassifier(booster)
    return RandomForestClassifier(5) if name == "forest" else DummyClassifier()


@pytest.mark.parametrize("name", ["forest", "majority", "lightgbm", "xgboost"])
def test_mixed_targets_and_odd_names_score_as_plain_ones(name, capfd):
    plain = TABLE.set_axis(["a", "b", "c"], axis=1).assign(
        c=np.unique(AGES, return_inverse=True)[1]
    )
    expected = run(library(name), (plain.astype({"c": str}), Y))
    results = run(library(name), (TABLE, MIXED))
    assert results["error"].tolist() == [""] * 3
    pd.testing.assert_frame_equal(results[METRICS], expected[METRICS])
    assert "Fatal" not in "".join(capfd.readouterr())


@pytest.mark.parametrize("name", ["lightgbm", "xgboost"])
@pytest.mark.parametrize("preprocess", [True, False])
@pytest.mark.parametrize(
    "columns",
    [["body mass", "body_mass", "x"], ["x1_a_", "a:", "a,"], ["a\nb", "a\tb", "体重 <5"]],
)
def test_no_names_of_features_change_a_boosters_scores(name, preprocess, columns, capfd):
    results = run(library(name), (pd.DataFrame(X, columns=columns), Y), preprocess=preprocess)
    expected = run(library(name), (X, Y), preprocess=preprocess)
    assert results["error"].tolist() == [""] * 3
    pd.testing.assert_frame_equal(results[METRICS], expected[METRICS])
    assert "Fatal" not in "".join(capfd.readouterr())


def test_a_step_before_lightgbm_can_pick_columns_by_a_pattern():
    table = pd.DataFrame(X, columns=["mass a", "mass b", "x"])
    select = make_column_transformer(("passthrough", make_column_selector("x")))
    results = run(make_pipeline(select, library("lightgbm")), (table, Y))
    expected = run(library("lightgbm"), (table[["x"]], Y))
    pd.testing.assert_frame_equal(results[METRICS], expected[METRICS])


@pytest.mark.parametrize(
    "prepare",
    [
        make_preprocessor({"refund": "ignore"}),
        make_column_transformer(("passthrough", [1])),
        make_column_transformer(("drop", ["refund"]), remainder="passthrough"),
    ],
)
def test_a_model_that_prepares_its_own_columns_gets_the_table_as_it_is(prepare):
    table = pd.DataFrame({"refund": np.where(Y[:, 1], "paid", None), "x": X[:, 0], "z": X[:, 1]})
    model = make_pipeline(prepare, LogisticRegression())
    expected = cross_val_score(model, table, Y[:, 1], cv=FOLDS)
    np.testing.assert_allclose(run(model, (table, Y[:, 1]))["exact_match"], expected)


def test_a_model_that_takes_only_numbers_gets_them_whatever_is_inside_it():
    inner = BinaryRelevance(make_pipeline(make_preprocessor(), LogisticRegression()))
    assert run(GridSearchCV(inner, {}, cv=FOLDS), (TABLE, Y))["error"].tolist() == [""] * 3


def test_a_failure_is_not_hidden_by_a_pattern_that_misses_the_new_names():
    table = pd.DataFrame(X.copy(), columns=["mass a", "b", "c"])
    table.iloc[::2, 0] = np.nan
    select = make_column_transformer(
        ("passthrough", make_column_selector("mass")), ("passthrough", [1, 2])
    )
    model = make_pipeline(select, MultiOutputClassifier(LogisticRegression()))
    with pytest.warns(UserWarning, match="NaN"):
        results = run(model, (table, Y), preprocess=False)
    assert results["exact_match"].isna().all()


def test_classes_are_numbered_without_holes_where_a_fold_lacks_one():
    holed = np.column_stack([np.append(0, Y[1:, 0] + 1), Y[:, 1]])
    assert run(library("xgboost"), (X, holed))["error"].tolist() == [""] * 3


def test_a_model_that_knows_the_names_and_classes_sees_them():
    select = make_column_transformer(("passthrough", ["mass [g]"]))
    results = run(make_pipeline(select, RandomForestClassifier(5)), (TABLE, MIXED))
    assert results["error"].tolist() == [""] * 3
    always = DummyClassifier(strategy="constant", constant=[1, 1])
    assert run(always, (X, Y + 1))["exact_match"].mean() == pytest.approx((Y == 0).all(1).mean())


@pytest.mark.parametrize(
    "wrap",
    [
        MultiOutputClassifier,
        lambda one: make_pipeline(SLEMClassifierCV(learners=[one])),
        lambda one: GridSearchCV(BinaryRelevance(), {"estimator": [one]}, cv=2),
    ],
)
def test_class_weights_are_never_applied_to_renumbered_classes(wrap):
    model = wrap(LogisticRegression(class_weight={0: 20}))
    with pytest.warns(UserWarning, match="3 of 3 folds failed"):
        assert run(model, (X, Y + 5))["error"].str.contains("class_weight").all()


def test_a_models_own_error_comes_first():
    class Broken(BaseEstimator):
        def fit(self, X, Y):
            raise RuntimeError(f"cannot learn {Y.columns[0]}")

    with pytest.warns(UserWarning, match="folds failed"):
        errors = run(Broken(), (X, MIXED))["error"]
    assert errors.str.startswith("RuntimeError: cannot learn word").all()


def test_polars_frames_score_as_pandas_ones():
    pl = pytest.importorskip("polars")
    data, target = (pl.DataFrame(table.to_dict("list")) for table in (TABLE, MIXED))
    groups = np.arange(90) // 3
    results = run(BinaryRelevance(), Bunch(data=data, target=target, groups=pl.Series(groups)))
    expected = run(BinaryRelevance(), Bunch(data=TABLE, target=MIXED, groups=groups))
    pd.testing.assert_frame_equal(results[METRICS], expected[METRICS])


def test_only_known_labels_are_judged():
    class Constant(BaseEstimator):
        def fit(self, X, Y):
            return self

        def predict(self, X):
            return [["p", 1]] * len(X)

    labels = pd.DataFrame({"word": ["p", "p", None, "q", None], "count": [1, None, 5, 1, None]})
    data = Bunch(data=X[:5], target=labels, folds=[([0], [1, 2, 3, 4])])
    assert run(Constant(), data)[METRICS].iloc[0].tolist() == pytest.approx([2 / 4, 1 / 3, 1])
    data.folds = [([0, 1, 2], [3])]
    with pytest.warns(UserWarning, match="SLEMClassifierCV"):
        run(BinaryRelevance(), data)


class Witness(ClassifierMixin, BaseEstimator):
    """Takes its one feature for the subject, and objects to anything amiss."""

    def __init__(self, needs_groups=True):
        self.needs_groups = needs_groups

    def fit(self, X, y, groups=None):
        self.seen_, self.classes_ = set(X[:, 0]), np.unique(y)
        if self.needs_groups:
            assert (
                len(set(zip(X[:, 0], groups, strict=True))) == len(self.seen_) == len(set(groups))
            )
        return self

    def predict(self, X):
        assert not self.seen_ & set(X[:, 0])
        return np.zeros(len(X), dtype=int)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize(
    "model",
    [
        Witness(),
        make_pipeline(StandardScaler(), Witness()),
        make_pipeline("passthrough", make_pipeline(StandardScaler(), Witness())),
        GridSearchCV(Witness(), {"needs_groups": [False]}, cv=GroupKFold(2), error_score="raise"),
        make_pipeline(StandardScaler(), DummyClassifier()),
    ],
)
def test_groups_stay_together_and_reach_the_model(model, routing):
    subject = np.random.default_rng(0).integers(20, size=90)
    data = Bunch(data=subject[:, None], target=Y[:, 1], groups=[f"s{n}" for n in subject])
    with config_context(enable_metadata_routing=routing):
        results = run(model, data)
    assert results["error"].tolist() == [""] * 3
    assert results["n_test"].sum() == 90


@pytest.mark.parametrize("groups", [None, np.arange(90) // 3], ids=["shuffled", "groups"])
def test_labels_with_gaps_score_as_a_loop_by_hand(groups):
    labels = MIXED.mask(np.random.default_rng(0).random(MIXED.shape) < 0.3)
    model = SLEMClassifierCV(learners=["linear"], missing_targets="keep", random_state=0)
    results = run(model, Bunch(data=X, target=labels, groups=groups), preprocess=False)
    folds = FOLDS if groups is None else GroupKFold(3, shuffle=True, random_state=0)
    expected = []
    for train, test in folds.split(X, groups=groups):
        model.fit(X[train], labels.iloc[train], groups=None if groups is None else groups[train])
        true, predicted = labels.iloc[test], model.predict(X[test])
        expected.append((true.to_numpy() == predicted.to_numpy())[true.notna()].mean())
    np.testing.assert_allclose(results["hamming_score"], expected)


def test_metrics_scorers_and_their_names_agree_with_scikit_learn():
    def f1(true, predicted):
        return f1_score(true, predicted, average="macro")

    scoring = {"metric": f1, "scorer": make_scorer(f1), "name": "f1_macro", "loss": "neg_log_loss"}
    models = {"a": LogisticRegression(), "b": DummyClassifier()}
    data = {"d": (X, MIXED["word"])}
    options = {"n_folds": 3, "preprocess": False, "progress": False}
    results = compare(models, data, scoring=scoring | SCORERS, **options)
    for name in scoring:
        theirs = "neg_log_loss" if name == "loss" else "f1_macro"
        expected = cross_val_score(models["a"], *data["d"], cv=FOLDS, scoring=theirs)
        np.testing.assert_allclose(results[name][:3], expected)
    assert t_tests(results, "a", metrics=["loss"])["metric"].tolist() == ["loss"]


def test_a_scorer_sees_the_users_classes_when_the_model_got_numbers():
    def scorer(model, X, Y):
        assert model.classes_[0].tolist() == ["p", "q", "r"]
        likeliest = model.classes_[1][model.predict_proba(X)[1].argmax(axis=1)]
        return np.mean(likeliest == model.predict(X)["count"])

    assert run(library("forest"), (X, MIXED), scoring={"s": scorer})["s"].tolist() == [1] * 3


@pytest.mark.parametrize("gap", ["", None])
def test_an_extra_metric_judges_no_row_without_a_label(gap):
    model = SLEMClassifierCV(learners=["linear"], missing_targets="keep")
    results = run(model, (X, MIXED["word"].mask(X[:, 0] > 0.5, gap)), scoring="accuracy")
    np.testing.assert_allclose(results["accuracy"], results["exact_match"])


def test_a_metric_that_fails_spoils_no_other():
    with pytest.warns(UserWarning, match="3 of 3 folds lack a score.*mine failed with ZeroDiv"):
        results = run(DummyClassifier(), (X, Y), scoring={"mine": lambda true, predicted: 1 / 0})
    assert results["mine"].isna().all()
    assert results[METRICS].notna().all(axis=None)
