"""`impute` keeps what is known, and its tables give honest statistics."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit
from statsmodels.imputation.bayes_mi import MI, BayesGaussMI
from statsmodels.regression.linear_model import OLS

from slem.decisions import impute, pool
from tests.project.examples import examples

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def hide(Y, chance, rng):
    return pd.DataFrame(Y).mask(rng.random(np.shape(Y)) < chance)


def pooled_share(columns):
    shares = np.array([np.mean(column) for column in columns])
    return pool(shares, shares * (1 - shares) / len(columns[0])).iloc[0]


def test_known_labels_come_back_with_their_types_order_and_index(rng):
    scale = pd.CategoricalDtype(["never", "seldom", "often"], ordered=True)
    Y = pd.DataFrame(
        {
            "how often": pd.Series(rng.choice(["never", "often"], 60), dtype=scale),
            "eggs": pd.array(rng.choice([7, -1], 60), dtype="Int8"),
            "seen": pd.array(rng.random(60) < 0.5, dtype="boolean"),
            "word": rng.choice(["a", "b", "c"], 60),
        }
    ).set_axis([f"row {i // 2}" for i in range(60, 0, -1)])
    Y = hide(Y, 0.3, rng)
    Y.iloc[0] = None
    before = Y.copy()
    tables = impute(rng.random((60, 2)), Y, n=3, random_state=0)
    assert len(tables) == 3
    assert not tables[0].equals(tables[1])
    for table in tables:
        assert table.notna().all(axis=None)
        assert "seldom" not in table["how often"].tolist()
        pd.testing.assert_frame_equal(table.mask(Y.isna().to_numpy()), before)


def test_a_series_an_array_and_a_table_without_gaps_keep_their_form():
    y = pd.Series(["a", "b", None] * 5, range(20, 5, -1), "category", "answer")
    pd.testing.assert_series_equal(impute(None, y, 1)[0].mask(y.isna()), y)
    assert impute(None, np.array([[1, 5], [np.nan, 5]]), 1)[0].tolist() == [[1, 5], [1, 5]]
    assert impute(np.ones((2, 1)), [["a", 1], ["b", 2]], 1)[0].tolist() == [["a", 1], ["b", 2]]


def test_a_seed_fixes_the_draws_whatever_the_features_units_or_container(rng):
    X, Y = rng.random((50, 3)), hide(rng.integers(3, size=(50, 2)), 0.3, rng)
    same = (X, np.exp(20 * X), sparse.csr_matrix(X), pd.DataFrame(X))
    first, *others = (impute(features, Y, 1, random_state=1)[0] for features in same)
    assert all(first.equals(other) for other in others)


def test_without_features_the_standard_error_is_that_of_the_known_answers():
    y = [1] * 30 + [0] * 20 + [None] * 450
    pooled = pooled_share(impute(None, y, 150, random_state=0))
    assert pooled["estimate"] == pytest.approx(0.6, abs=0.02)
    assert pooled["std_error"] == pytest.approx(np.sqrt(0.6 * 0.4 / 50), rel=0.15)


@pytest.mark.parametrize(
    "effect",
    [lambda X: X[:, 0], lambda X: np.abs(2 * X[:, 0]) - 1.5, lambda X: 3 * np.tanh(X.prod(axis=1))],
    ids=["line", "curve", "product"],
)
def test_gaps_that_depend_on_the_features_leave_no_bias(effect, rng):
    X = rng.normal(size=(3000, 2))
    y = rng.random(3000) < expit(1.5 * effect(X))
    seen = np.where(rng.random(3000) < 0.8 * expit(1.5 * effect(X)), np.nan, y)
    assert np.nanmean(seen) < y.mean() - 0.08
    assert np.mean(impute(X, seen, 5, random_state=0)) == pytest.approx(y.mean(), abs=0.02)


def test_wide_sparse_features_inform_the_draws(rng):
    y = rng.integers(2, size=300)
    X = sparse.hstack([sparse.random(300, 400, 0.01, random_state=0), y[:, None]])
    tables = impute(X, np.where(np.arange(300) < 100, np.nan, y), 3, random_state=0)
    assert np.mean(np.equal(tables, y)[:, :100]) > 0.7


def test_a_weak_association_is_not_shrunk(rng):
    """With gaps completely at random, the complete rows are an unbiased peer."""
    differences = []
    for seed in range(10):
        a = rng.random(300) < 0.5
        Y = hide(np.column_stack([a, rng.random(300) < expit(0.8 * a - 0.4)]) * 1.0, 0.3, rng)
        drawn = np.mean([table.corr()[0][1] for table in impute(None, Y, 10, random_state=seed)])
        differences.append(drawn - Y.corr()[0][1])
    assert abs(np.mean(differences)) < 0.015  # the correlation is 0.2


def test_a_hierarchy_and_a_copy_stay_legal_and_keep_their_tie_to_a_feature(rng):
    x = rng.normal(size=600)
    fine = np.digitize(x + 0.5 * rng.normal(size=600), np.linspace(-2, 2, 11))
    Y = hide(pd.DataFrame({"coarse": fine // 4, "fine": fine, "copy": -fine}), 0.5, rng)
    for table in impute(x[:, None], Y, 3, random_state=0):
        assert (table["coarse"] == table["fine"] // 4).all()
        assert (table["copy"] == -table["fine"]).all()
        assert np.corrcoef(x, table["fine"])[0, 1] > np.corrcoef(x, fine)[0, 1] - 0.06


def test_a_rare_class_stays_rare_and_a_skipped_question_stays_in_doubt(rng):
    smokes = rng.random(400) < 0.5
    Y = pd.DataFrame(
        {
            "smokes": smokes,
            "filter": np.where(smokes, rng.random(400) < 0.5, np.nan),
            "rare": np.where(np.arange(400) < 200, np.arange(400) == 0, np.nan),
        }
    )
    tables = impute(rng.normal(size=(400, 2)), Y, random_state=0)
    assert np.mean([table["rare"] for table in tables]) < 0.02
    assert np.std([table["filter"][~smokes].mean() for table in tables]) > 0.15


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None, [0, 1, None], 0), "n must be"),
        ((np.ones((2, 1)), [0, 1, None]), "2 rows but Y has 3"),
        (([[np.nan], [1]], [0, None]), "make_preprocessor"),
        ((None, pd.DataFrame({"a": [0, 1], "b": None})), "'b' is missing in every row"),
        ((pd.DataFrame({"x": [1, 2]}), pd.Series([0, None])[::-1]), "different orders"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        impute(*arguments)


def test_pool_by_hand():
    # Within: 8/3. Between: 1, times 1 + 1/3. So the total is 4, and df = 2 (4 / (4/3))² = 18.
    # From a table of Student's t, 95% of it lies within 2.101 at 18 degrees of freedom.
    estimates = pd.DataFrame({"varies": [1, 2, 3], "fixed": [5, 5, 5], "certain": 0})
    variances = pd.DataFrame({"certain": 0, "fixed": [1, 1, 1], "varies": [2, 3, 3]})
    pooled = pool(estimates, variances)
    assert list(pooled) == ["estimate", "std_error", "df", "low", "high"]
    np.testing.assert_allclose(pooled.loc["varies"], [2, 2, 18, -2.202, 6.202], atol=1e-3)
    np.testing.assert_allclose(pooled.loc["fixed"], [5, 1, np.inf, 3.04, 6.96], atol=1e-3)
    np.testing.assert_array_equal(pooled.loc["certain"], [0, 0, np.inf, 0, 0])


def test_pool_agrees_with_statsmodels(rng):

    fits = []

    def model(data):
        fits.append(OLS(data[:, 0], data[:, 1:]).fit())
        return fits[-1].model

    data = hide(rng.normal(size=(40, 3)), 0.2, rng).to_numpy(copy=True)
    theirs = MI(BayesGaussMI(data), model, lambda table: [table.copy()], burn=2, skip=1).fit()
    ours = pool([fit.params for fit in fits], [fit.bse**2 for fit in fits])
    np.testing.assert_allclose(ours["estimate"], theirs.params)
    np.testing.assert_allclose(ours["std_error"], theirs.bse)
    np.testing.assert_allclose(ours["df"], (len(fits) - 1) / theirs.fmi**2)


@pytest.mark.parametrize(
    ("estimates", "variances"),
    [([1], [1]), ([1, 2], [1, 1, 1]), ([1, np.nan], [1, 1]), ([1, 2], [1, -1])],
)
def test_pool_refuses_what_it_cannot_combine(estimates, variances):
    with pytest.raises(ValueError, match="variance"):
        pool(estimates, variances)


def test_the_manuals_recipe_goes_from_a_file_to_an_interval(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    age = rng.uniform(20, 80, 800).round()
    liking = ((50 - age) / 20 + rng.normal(size=800))[:, None] + rng.normal(size=(800, 3))
    answers = np.take(["never", "sometimes", "often"], np.digitize(liking, [-0.5, 0.5]))
    truth = pd.DataFrame(answers, columns=["cycle", "swim", "run"]).rename_axis("id")
    hide(truth, expit((45 - age) / 10)[:, None] * 0.7, rng).assign(age=age).to_csv("survey.csv")

    variables = {}
    exec(examples("docs/imputation.md")[0], variables)

    result, true = variables["result"], (truth == "often").mean()
    assert (result["low"] < true).all() and (true < result["high"]).all()
    assert (result["high"] - result["low"] < 0.12).all()


def test_polars_columns_keep_their_names_and_types():
    pl = pytest.importorskip("polars")
    y = pl.Series("grade", ["low", None, "high"] * 10, pl.Enum(["low", "high"]))
    (completed,) = impute(None, y, 1)
    assert (completed.name, completed.dtype, completed.null_count()) == ("grade", y.dtype, 0)
    estimates = pl.DataFrame({"a": [0, 0], "b": [0, 0]})
    variances = pl.DataFrame({"b": [100, 100], "a": [1, 1]})
    assert pool(estimates, variances)["std_error"].to_dict() == {"a": 1, "b": 10}
