"""`Triage` holds rows out by itself, refuses rows that prove nothing, and defers strange ones."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit, ndtr
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, LeaveOneGroupOut, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from slem import NoPromiseWarning, SLEMClassifierCV, make_preprocessor
from slem.baselines import BinaryRelevance
from slem.datasets import make_mdc
from slem.decisions import Triage, least_cost
from tests.classifiers import logistic
from tests.decisions.test_triage import Echo
from tests.dependent_tables import series, visits

pytestmark = pytest.mark.filterwarnings("ignore::slem._core.exceptions.NoPromiseWarning")


def tuned(**options):
    return SLEMClassifierCV(random_state=0, n_jobs=1, learners=["linear"], **options)


def share_wrong(answers, Y):
    accepted = pd.notna(answers)
    return np.sum((answers != Y) & accepted) / max(accepted.sum(), 1)


def test_with_cv_the_promise_is_broken_no_more_often_than_allowed():
    rng, errors, shares = np.random.default_rng(0), [], []
    new = rng.normal(size=(2000, 3))
    chance = expit(3 * new[:, 0])
    for _ in range(50):
        X = rng.normal(size=(300, 3))
        y = (rng.random(300) < expit(3 * X[:, 0])).astype(int)
        answers = Triage(GaussianNB(), error=0.1, cv=3).fit(X, y, range(300)).predict(new)
        accepted = pd.notna(answers)
        errors.append(
            np.where(answers, 1 - chance, chance)[accepted].sum() / max(accepted.sum(), 1)
        )
        shares.append(accepted.mean())
    assert np.mean(np.array(errors) > 0.1) <= 0.1
    assert np.mean(shares) > 0.3


def test_rows_that_are_wrong_together_count_for_fewer():
    """Every answer is wrong 12% of the time, and so no threshold should pass."""
    rng, person, passed = np.random.default_rng(0), np.arange(40).repeat(15), []
    for _ in range(100):
        X = rng.uniform(0.6, 1, (600, 1))
        y = (ndtr(rng.normal(size=40)) > 0.12).astype(int)[person]
        triage = Triage(Echo(), error=0.1)
        passed.append([triage.fit(X, y, g).accepted_[0] > 0 for g in (person, range(600))])
    grouped, as_if_independent = np.mean(passed, axis=0)
    assert grouped <= 0.1 < as_if_independent


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        (visits(70, 6)[:2], visits(1000, 1, seed=1)[:2], "near copies"),
        (series(600), series(2000, seed=1), "runs"),
    ],
    ids=["visits", "series"],
)
def test_with_cv_dependent_rows_earn_no_false_promise(old, new, kind):
    triage = Triage(KNeighborsClassifier(), error=0.15, cv=5)
    assert share_wrong(triage.fit(*old, groups=range(len(old[1]))).predict(new[0]), new[1]) > 0.25
    assert share_wrong(triage.fit(*old).predict(new[0]), new[1]) < 0.15
    assert triage.held_out_together_ == kind


def test_with_cv_a_pipeline_gets_the_groups_and_gaps_and_a_rare_class_are_fine():
    X, Y = make_mdc(200, n_features=3, n_classes=(2, 2), noise=0, random_state=0)
    X, Y = pd.DataFrame(X, index=range(200, 0, -1)), pd.DataFrame(Y, index=range(200, 0, -1))
    Y = Y.astype("Int64").mask(np.eye(2, dtype=bool).repeat(100, axis=0) & (X[[0]] > 1).to_numpy())
    Y.iloc[0, 0] = 7
    model = make_pipeline(make_preprocessor(), tuned(missing_targets="keep"))
    triage = clone(Triage(model, error=0.2, cv=2)).fit(X, Y, groups=np.arange(200) // 2)
    assert triage.model_[-1].held_out_together_ == triage.held_out_together_ == "groups"
    assert triage.model_[-1].classes_[0].tolist() == [0, 1, 7]
    assert [set(train // 2) & set(test // 2) for train, test in triage.folds_] == [set(), set()]
    assert not hasattr(model[-1], "classes_")
    assert triage.predict(X).index.equals(X.index)
    assert triage.accepted_.min() > 0.3


def test_with_cv_a_search_gets_the_groups_for_its_own_folds():
    X, Y = make_mdc(200, n_classes=(2,), noise=0, random_state=0)
    search = GridSearchCV(GaussianNB(), {}, cv=LeaveOneGroupOut())
    triage = Triage(search, cv=2).fit(X, Y[:, 0], groups=np.arange(200) % 6)
    assert triage.model_.n_splits_ == 6


def test_with_cv_a_frozen_model_is_refused():
    X, Y = make_mdc(100, random_state=0)
    with pytest.raises(ValueError, match="frozen"):
        Triage(FrozenEstimator(GaussianNB().fit(X, Y[:, 0])), cv=5).fit(X, Y[:, 0])


@pytest.mark.parametrize("model", [tuned(), BinaryRelevance(GaussianNB())], ids=["tuned", "BR"])
def test_training_rows_are_refused_and_leave_no_promise(model):
    X, Y = make_mdc(400, random_state=0)
    triage = Triage(model.fit(X[:200], Y[:200])).fit(X[200:], Y[200:])
    for rows in (slice(200), slice(50), slice(170, None)):
        with pytest.raises(ValueError, match=r"trained on some of these rows.*cv=5"):
            triage.fit(sparse.csr_array(X[rows]), Y[rows])
    with pytest.raises(NotFittedError):
        triage.predict(X)


@pytest.mark.parametrize("model", [tuned(), BinaryRelevance(GaussianNB())], ids=["tuned", "BR"])
def test_a_stored_model_knows_its_training_rows_but_does_not_hold_them(model):
    X, Y = make_mdc(400, random_state=0)
    stored = pickle.dumps(Triage(model.fit(X[:200], Y[:200])).fit(X[200:], Y[200:]))
    assert not any(row[:2].tobytes() in stored for row in X)
    with pytest.raises(ValueError, match="trained on"):
        pickle.loads(stored).fit(X[:50], Y[:50])


def test_new_rows_of_coarse_features_may_equal_training_rows():
    X = np.random.default_rng(0).integers(3, size=(900, 5))
    y = X.sum(axis=1) > 5
    triage = Triage(tuned().fit(X[:500], y[:500]))
    assert triage.fit(X[500:], y[500:]).accepted_ > 0.5
    with pytest.raises(ValueError, match="trained on"):
        triage.fit(X[:500], y[:500])


@pytest.mark.parametrize(
    ("n_people", "n_visits", "spread"), [(70, 6, 0.1), (200, 2, 0.1), (99, 4, 0)]
)
def test_other_visits_of_the_training_subjects_are_refused(n_people, n_visits, spread):
    X, Y, person = visits(n_people, n_visits, spread=spread)
    X_train, X_checked, Y_train, Y_checked = train_test_split(X, Y, random_state=0)
    triage = Triage(tuned().fit(X_train, Y_train))
    with pytest.raises(ValueError, match=r"near copies.*cv=5"):
        triage.fit(X_checked, Y_checked)
    assert triage.fit(X_checked, Y_checked, range(len(Y_checked))).held_out_together_ == "nothing"
    old = person % 4 > 0
    assert Triage(tuned().fit(X[old], Y[old])).fit(X[~old], Y[~old]).held_out_together_ != "nothing"


def test_fitting_the_model_again_changes_no_answer():
    X, Y = make_mdc(600, n_classes=(2, 2), noise=0.1, random_state=0)
    model = tuned().fit(X[:200], Y[:200])
    triage = Triage(model, error=0.2).fit(X[200:], Y[200:])
    before = triage.predict(X).tolist()
    model.fit(X[:200], 1 - Y[:200])
    assert triage.accepted_.min() > 0
    assert triage.predict(X).tolist() == before


@pytest.fixture(scope="module")
def forms():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.choice([-1, 1], 400) + rng.uniform(-0.5, 0.5, 400)})
    X["age"] = rng.uniform(20, 60, 400)
    X["ward"] = rng.choice(["east", "west"], 400)
    X["bonus"] = np.where(rng.random(400) < 0.3, np.nan, rng.random(400))
    X["note"] = [
        f"seen in room{a} on day{b} by nurse{c}" for a, b, c in rng.integers(20, size=(400, 3))
    ]
    X["id"] = np.arange(400)
    model = make_pipeline(make_preprocessor({"id": "ignore"}), logistic(0.01))
    y = X["size"] > 0
    return Triage(model.fit(X[:200], y[:200])).fit(X[200:], y[200:]), X, y


@pytest.mark.parametrize(
    ("change", "is_deferred"),
    [
        ({"age": np.nan}, True),
        ({"age": 150}, True),
        ({"ward": "north"}, True),
        ({"ward": None}, True),
        ({"note": "quelque chose"}, True),
        ({"age": 62}, False),
        ({"bonus": np.nan}, False),
        ({"id": 10**6}, False),
    ],
    ids=str,
)
def test_a_row_unlike_the_checked_rows_goes_to_a_person(forms, change, is_deferred):
    triage, X, _ = forms
    new = pd.concat([X[:50].assign(**change), X[50:100]])
    deferred = pd.isna(triage.predict(new.iloc[:, ::-1]))
    assert deferred[:50].mean() == pytest.approx(float(is_deferred), abs=0.1)
    assert deferred[50:].mean() < 0.1


@pytest.mark.parametrize("form", ["{:.1f} mm", "${:,.2f}", "{:.1f}%"])
def test_rows_are_judged_as_the_preprocessor_reads_them(forms, form):
    _, X, y = forms

    def written(table):
        bonus = table["bonus"].astype(object).fillna("?")
        return table.assign(age=table["age"].map(form.format), bonus=bonus)

    model = make_pipeline(make_preprocessor({"id": "ignore"}), logistic(0.01))
    model.fit(written(X[:200]), y[:200])
    triage = Triage(model).fit(written(X[200:]).rename(columns=str.upper), y[200:])
    new = pd.concat([X[:50].assign(age=5000), X[50:100]])
    deferred = pd.isna(triage.predict(written(new).rename(columns=str.title)))
    assert deferred[:50].all()
    assert deferred[50:].mean() < 0.1


def test_a_flag_that_no_checked_row_has_defers_no_row(forms):
    _, X, y = forms
    triage = Triage(LogisticRegression(), cv=3).fit(X[["size"]].assign(rare=0), y)
    assert pd.notna(triage.predict(X[["size"]].assign(rare=1))).mean() > 0.9


def test_a_column_that_defers_most_rows_is_named_once(forms):
    triage, X, y = forms
    with pytest.warns(NoPromiseWarning, match="of 400 rows go to a person, since their 'ward' is"):
        triage.predict(X.assign(ward=["north"] * 300 + ["east"] * 100))
    site = np.arange(400) // 40
    table = X[["size"]].assign(site=pd.Categorical(site))
    with pytest.warns(NoPromiseWarning) as caught:
        Triage(make_pipeline(make_preprocessor(), logistic(1)), cv=3).fit(table, y, groups=site)
    assert sum("400 of 400 rows go to a person" in str(one.message) for one in caught) == 1


@pytest.mark.parametrize(("word", "is_deferred"), [("NA", True), ("None", False)])
def test_a_rare_gap_defers_its_row_also_when_it_is_written_na(forms, word, is_deferred):
    _, X, y = forms
    X = X[["size", "ward"]].mask(np.outer(X["id"] % 50 == 0, [False, True]), word)
    triage = Triage(make_pipeline(make_preprocessor(), logistic(0.01)), cv=3).fit(X, y)
    deferred = pd.isna(triage.predict(X.assign(ward=word)))
    assert deferred.mean() == pytest.approx(float(is_deferred), abs=0.1)


def test_a_folds_preprocessor_may_leave_out_a_column_that_the_whole_one_uses(forms):
    _, X, y = forms
    X = X[["size"]].assign(dose=[1.0, 2.0] + [np.nan] * 398)
    triage = Triage(make_pipeline(make_preprocessor(), logistic(0.01)), cv=2)
    assert triage.fit(X, y, groups=np.arange(400) // 2).accepted_ > 0.9


def test_without_slems_preprocessor_too(forms):
    _, X, y = forms
    one_hot = OneHotEncoder(handle_unknown="ignore")
    prepare = make_column_transformer((one_hot, ["ward"]), ("passthrough", ["size"]))
    X = X.assign(day=pd.Timestamp("2024-01-31"))
    triage = Triage(make_pipeline(prepare, LogisticRegression()), cv=3).fit(X, y)
    assert pd.notna(triage.predict(X.assign(day=pd.Timestamp("2024-02-01")))).mean() > 0.9
    for change in ({"ward": "north"}, {"size": 9}):
        assert pd.isna(triage.predict(X.assign(**change))).all()


def test_rows_in_another_order_are_refused(forms):
    triage, X, y = forms
    with pytest.raises(ValueError, match="X and y have the same index in different orders"):
        clone(triage).fit(X, y[::-1])
    with pytest.raises(ValueError, match="X and groups"):
        clone(triage).fit(X, y, X["id"][::-1])
    model = make_pipeline(make_preprocessor(), tuned()).fit(X[["size"]], y)
    with pytest.raises(ValueError, match="X and given"):
        least_cost(model, X[["size"]], {}, given=y[::-1])
