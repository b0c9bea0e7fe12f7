"""Planted dependence is found, and independent rows are left alone however they look."""

import itertools
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_iris, make_blobs

from slem import make_preprocessor
from slem._core.dependence import deal, find_dependence
from slem.datasets import load_penguins
from tests.dependent_tables import series, visits

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def share_split(subjects, groups):
    """Return the share of one subject's pairs of rows that are in different groups."""
    same = (subjects[:, None] == subjects) & ~np.eye(len(subjects), dtype=bool)
    return np.mean((groups[:, None] != groups)[same])


def numbered(Y):
    return np.column_stack([pd.factorize(y)[0] for _, y in pd.DataFrame(Y).items()])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_few_copies_are_found(form):
    cases = np.append(np.arange(100), np.arange(10))
    X = np.random.default_rng(0).random((100, 9))[cases]
    groups, kind = find_dependence(form(X), np.zeros((110, 1), int))
    assert kind == "copies"
    assert_array_equal(groups, cases)


@pytest.mark.parametrize(("times", "slips"), [(2, 0), (3, 0.3), (12, 0.1)])
def test_cases_that_were_labelled_again_are_copies(times, slips):
    rng = np.random.default_rng(0)
    cases = np.arange(100).repeat(times)
    Y = rng.integers(2, size=(100, 3))[cases] ^ (rng.random((len(cases), 3)) < slips)
    assert_array_equal(find_dependence(rng.random((100, 4))[cases], Y).groups, cases)


@pytest.mark.parametrize("n_draws", [600, 5000])
def test_uneven_copies_are_copies_too(n_draws):
    rng = np.random.default_rng(0)
    drawn = rng.integers(200, size=n_draws)
    X, Y = rng.random((200, 2))[drawn], rng.integers(4, size=(200, 2))[drawn]
    assert_array_equal(find_dependence(X, Y).groups, pd.factorize(drawn)[0])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("n_people", "n_visits", "n_fresh"),
    [(70, 6, 0), (200, 2, 0), (20, 25, 0), (70, 6, 8), (120, np.arange(120) % 9 + 1, 0)],
    ids=["six", "two", "many", "fresh features", "uneven"],
)
def test_shuffled_visits_stay_together(n_people, n_visits, n_fresh, seed):
    X, Y, person = visits(n_people, n_visits, n_fresh=n_fresh, seed=seed)
    groups, kind = find_dependence(X, Y)
    assert kind == "near copies"
    assert share_split(person, groups) < 0.2
    assert groups.max() + 1 > n_people / 2


def test_units_and_containers_change_nothing():
    X, Y, _ = visits(70, 6)
    rescaled = sparse.csr_array(np.exp(X) * [1e-9, 1, 1, 1, 1e9])
    assert_array_equal(find_dependence(rescaled, Y).groups, find_dependence(X, Y).groups)


@pytest.mark.parametrize(("n_rows", "n_noisy"), [(300, 0), (1200, 40), (8000, 0)])
def test_a_series_is_cut_into_runs_longer_than_its_memory(n_rows, n_noisy):
    groups, kind = find_dependence(*series(n_rows, n_noisy=n_noisy))
    assert kind == "runs"
    assert np.mean(groups[5:] != groups[:-5]) < 0.2


def test_series_that_take_turns_are_runs_too():
    X, Y = series(1500)
    by_day = np.arange(1500).reshape(5, -1).T.ravel()
    assert find_dependence(X[by_day], Y[by_day]).kind == "runs"


def test_a_panel_in_order_keeps_its_people_whole():
    X, Y, person = visits(150, 6, spread=0.4)
    order = np.argsort(person)
    groups, kind = find_dependence(X[order], Y[order])
    assert kind == "runs"
    assert share_split(person[order], groups) < 0.2


def test_visits_far_apart_in_a_drifting_table_stay_together():
    X, Y, person = visits(150, 4)
    drift, season = series(600)
    groups, _ = find_dependence(np.hstack([X, drift[:, :2]]), np.hstack([Y, season]))
    assert share_split(person, groups) < 0.2


def test_runs_are_short_enough_to_leave_each_city_and_month_in_training():
    city, month = np.divmod(np.arange(1200) // 25, 12)
    X = series(1200)[0] + np.column_stack([city, np.cos(month / 2), np.sin(month / 2)] * 2)
    Y = np.column_stack([city, month])
    groups, kind = find_dependence(X, Y)
    assert kind == "runs"
    folds = deal(groups, Y, 5, np.random.default_rng(0))
    assert pd.Series(folds).groupby([city, month]).nunique().gt(1).mean() > 0.95


def categories(rng, sizes, n_numbers):
    one_hot = [np.eye(size)[rng.integers(size, size=800)] for size in sizes]
    X = np.hstack([rng.normal(size=(800, n_numbers)), *one_hot])
    return X, X @ rng.normal(size=(X.shape[1], 2)) > 0


def factorial(rng):
    X = np.array(list(itertools.product(range(4), repeat=5)), dtype=float)
    return X, np.digitize(X @ rng.normal(size=5), [-1, 1])


def replicated_design(rng):
    levels = np.array(list(itertools.product(range(3), range(4), range(2)))).repeat(8, axis=0)
    X = pd.get_dummies(pd.DataFrame(levels).astype(str), dtype=float)
    return X, rng.integers(2, size=(24, 2)).repeat(8, axis=0)


def short_texts(rng):
    words = rng.zipf(1.4, size=(800, 3)).clip(max=500)
    X = sparse.csr_array((np.ones(2400), (np.arange(800).repeat(3), words.ravel())))
    return X.toarray(), words.max(axis=1) % 3


def collinear(rng):
    X = rng.normal(size=(500, 1)) + 0.05 * rng.normal(size=(500, 4))
    return X, np.digitize(X[:, :2], [-1, 0, 1])


INDEPENDENT = {
    "penguins": lambda _: load_penguins(return_X_y=True),
    "iris": lambda _: load_iris(return_X_y=True),
    "tumours": lambda _: load_breast_cancer(return_X_y=True),
    "a cluster for each class": lambda _: make_blobs(300, 8, centers=60, random_state=0),
    "yes or no": lambda rng: categories(rng, [2] * 7, 0),
    "categories": lambda rng: categories(rng, [3] * 5, 0),
    "categories and a number": lambda rng: categories(rng, [3, 4, 5], 1),
    "one wide category": lambda rng: categories(rng, [50], 2),
    "factorial": factorial,
    "replicated design": replicated_design,
    "short texts": short_texts,
    "collinear": collinear,
}


@pytest.mark.parametrize("name", INDEPENDENT)
def test_independent_rows_are_left_alone_however_they_are_sorted(name):
    X, Y = INDEPENDENT[name](np.random.default_rng(0))
    X, Y = np.asarray(X), numbered(Y)
    for keys in ([np.arange(len(Y))], Y.T[:1], Y.T[::-1], X.T[:1], X.T[::-1]):
        order = np.lexsort(keys)
        assert find_dependence(X[order], Y[order]).kind == "nothing"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, "runs") for name in ("Storms", "Weather", "Males")),
        *((name, "nothing") for name in ("Attrition", "Election", "Titles")),
    ],
)
def test_real_tables(benchmark_file, name, kind):
    table = pd.read_csv(benchmark_file(f"{name}.csv.gz")).drop(columns="nr", errors="ignore")
    is_target = table.columns.str.startswith("y_")
    X = make_preprocessor().fit_transform(table.loc[:, ~is_target])
    assert find_dependence(X, numbered(table.loc[:, is_target])).kind == kind


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (45, 1), (200, 3)])
def test_tiny_and_constant_tables(shape):
    Y = np.full((shape[0], 2), [0, -1])
    assert find_dependence(np.ones(shape), Y).kind == "nothing"
    assert find_dependence(np.arange(np.prod(shape)).reshape(shape), Y).kind == "nothing"


def test_a_wide_sparse_table_is_never_made_dense():
    rng = np.random.default_rng(0)
    X = sparse.csr_array((rng.random(40_000), rng.integers([[2000], [20_000]], size=(2, 40_000))))
    tracemalloc.start()
    find_dependence(X, rng.integers(2, size=(2000, 1)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 20_000


def test_the_users_groups_settle_it():
    X, Y, person = visits(70, 6)
    assert find_dependence(X, Y, np.arange(len(Y))).kind == "nothing"
    groups, kind = find_dependence(X, Y, person % 7)
    assert kind == "groups"
    assert_array_equal(groups, person % 7)
