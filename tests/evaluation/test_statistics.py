"""The statistical tests and the tables made from a comparison's results."""

import io
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.model_selection import RepeatedKFold, ShuffleSplit

from slem import SCORERS
from slem.baselines import BinaryRelevance, ClassPowerset
from slem.datasets import load_penguins
from slem.evaluation import compare, rank_tests, summary, t_tests, wilcoxon_tests, win_tie_loss
from slem.evaluation._rank_tests import signed_rank_test
from slem.evaluation._t_tests import paired_t_test

METRICS = list(SCORERS)
PAIR = {"BR": BinaryRelevance(), "CP": ClassPowerset()}


@pytest.mark.parametrize("n", [2, 5, 10])
def test_t_test_agrees_with_scipy(n):
    a, b = np.random.default_rng(n).random((2, n))
    expected = stats.ttest_rel(a, b)
    assert paired_t_test(a - b) == pytest.approx(expected.pvalue)
    shrunk = abs(expected.statistic) / np.sqrt(1 + n / 9)
    assert paired_t_test(a - b, overlap=1 / 9) == pytest.approx(2 * stats.t.sf(shrunk, n - 1))


@pytest.mark.parametrize("n", [1, 2, 6, 11, 25])
def test_signed_rank_test_agrees_with_scipy(n):
    d = np.random.default_rng(n).normal(0.4, size=n)
    assert signed_rank_test(d) == pytest.approx(stats.wilcoxon(d, method="exact").pvalue)


@pytest.mark.parametrize("d", [[1, 1, -1, 2, 3, 3], [0, 0, 2, -2, 5, 4, 4], [1, -1]])
def test_signed_rank_test_is_exact_with_ties_and_zeros(d):
    expected = stats.wilcoxon(d, method=stats.PermutationMethod()).pvalue
    assert signed_rank_test(d) == pytest.approx(expected)


def table_of(leads):
    """Make results in which "ours" leads "theirs" by the given amounts, fold by fold."""
    rows = [
        {"dataset": dataset, "model": model, "fold": fold, **dict.fromkeys(METRICS, score)}
        for dataset, folds in leads.items()
        for fold, lead in enumerate(folds)
        for model, score in [("ours", 0.5 + lead), ("theirs", 0.5)]
    ]
    table = pd.DataFrame(rows).assign(n_train=20, n_test=10)
    return table.sample(frac=1, random_state=0)  # pairing must not rely on row order


@pytest.mark.filterwarnings("ignore:Left out of")
def test_wins_ties_and_losses_are_counted_and_unfinished_sets_left_out():
    results = table_of(
        {
            "clear": [0.1, 0.11, 0.12],
            "constant": [0.25] * 3,
            "narrow": [0.1, 0.15, 0.2],
            "equal": [0] * 3,
            "noisy": [0.3, -0.2, 0.1],
            "behind": [-0.1, -0.11, -0.12],
            "failed": [0.1, 0.11, np.nan],
            "absent": [0.1, 0.11, 0.12],
        }
    ).query("not (dataset == 'absent' and model == 'theirs')")
    plain = {"corrected": False}
    assert win_tie_loss(results, "ours", **plain)["theirs"].tolist() == ["3/2/1"] * 3 + ["9/6/3"]
    assert win_tie_loss(results, "theirs", "ours", **plain).loc["total", "ours"] == "3/6/9"
    assert win_tie_loss(results, "ours").iloc[0, 0] == "2/3/1"
    assert win_tie_loss(results, "ours", alpha=0.02, **plain).iloc[0, 0] == "2/3/1"
    narrow = t_tests(results, "ours", **plain).query("dataset == 'narrow'").iloc[0]
    assert narrow["difference"] == pytest.approx(0.15)
    assert narrow["p"] == pytest.approx(stats.ttest_1samp([0.1, 0.15, 0.2], 0).pvalue)


def test_wilcoxon_follows_the_ranks_and_not_the_mean():
    leads = [*np.linspace(0.001, 0.014, 14), -0.4]
    row = wilcoxon_tests(table_of({n: [d, d] for n, d in enumerate(leads)}), "ours").iloc[0]
    assert (row["ahead"], row["behind"], row["outcome"]) == (14, 1, "win")
    assert row["p"] == pytest.approx(stats.wilcoxon(leads).pvalue)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("folds", [[0, 0, 0], [0.1, 0.2, -0.3]])
def test_no_difference_is_a_tie(folds):
    results = table_of(dict.fromkeys(range(8), folds))
    tests = wilcoxon_tests(results, "ours")
    assert tests[["ahead", "behind", "p", "outcome"]].to_numpy().tolist() == [[0, 0, 1, "tie"]] * 3
    assert win_tie_loss(results, "ours").iloc[0, 0] == "0/8/0"
    assert rank_tests(results, "exact_match")[["friedman_p", "outcome"]].iloc[0].tolist() == [
        1,
        "tie",
    ]


@pytest.mark.parametrize("tests", [t_tests, win_tie_loss, wilcoxon_tests])
def test_tables_refuse_bad_arguments(tests):
    results = table_of({"d": [0.1, 0.2]})
    with pytest.raises(ValueError, match="no model 'mine'"):
        tests(results, "mine")
    with pytest.raises(ValueError, match="more than once"):
        tests(pd.concat([results, results]), "ours")
    with pytest.raises(ValueError, match="as compare returns it"):
        tests(results.drop(columns="fold"), "ours")
    with pytest.raises(ValueError, match="alpha must be"):
        tests(results, "ours", alpha=5)


def corrected_p(results, ratio):
    scores = results.pivot(index="fold", columns="model", values="sub_exact_match")
    plain = stats.ttest_rel(scores["BR"], scores["CP"])
    return 2 * stats.t.sf(abs(plain.statistic) / np.sqrt(1 + len(scores) * ratio), plain.df)


@pytest.mark.parametrize(
    ("splitter", "ratio"),
    [
        (RepeatedKFold(n_splits=2, n_repeats=5, random_state=0), 1),
        (ShuffleSplit(6, train_size=100, test_size=30, random_state=0), 0.3),
    ],
)
def test_the_correction_follows_the_real_sizes_of_the_folds(splitter, ratio):
    data = load_penguins()
    data.folds = list(splitter.split(data.data))
    results = compare(PAIR, {"d": data}, progress=False)
    assert results["n_test"].tolist() == [len(test) for _, test in data.folds] * 2
    test = t_tests(results, "BR", metrics=["sub_exact_match"])
    assert test["p"].item() == pytest.approx(corrected_p(results, ratio))


def test_a_table_from_the_first_release_works_everywhere():
    old = pd.read_csv(Path(__file__).parents[1] / "released" / "compare_format_1.csv")
    with pytest.warns(UserWarning, match="lacks n_train and n_test"):
        tests = t_tests(old, "BR", ["CP"])
    assert tests["p"].iloc[-1] == pytest.approx(corrected_p(old, 1 / 4))
    assert "max_classes is 2" in wilcoxon_tests(old, "BR", ["broken"])["reason"].iloc[0]
    new = compare(PAIR, {"Penguins": load_penguins()}, n_folds=5, progress=False)
    assert list(new.columns[: old.shape[1]]) == list(old.columns)
    mixed = pd.concat([old.query("model == 'BR'"), new.query("model == 'CP'")])
    pd.testing.assert_frame_equal(t_tests(mixed, "BR"), tests)
    assert summary(mixed, "exact_match").equals(summary(new, "exact_match"))


def study(n_sets=12, n_models=4, seed=0, digits=6):
    """Make results in which each model is a little better than the one before it."""
    index = pd.MultiIndex.from_product(
        [[f"set {n}" for n in range(n_sets)], [f"m{n}" for n in range(n_models)], range(3)],
        names=["dataset", "model", "fold"],
    )
    scores = np.random.default_rng(seed).normal(0.5, 0.03, (n_sets, n_models, 1))
    scores = (scores + 0.03 * np.arange(n_models)[:, None]).round(digits) + np.array([-0.1, 0, 0.1])
    table = pd.DataFrame(dict.fromkeys(METRICS, scores.ravel()), index).reset_index()
    return table.assign(error="", n_train=2, n_test=1)


def fail(results, where):
    results.loc[results.eval(where), [*METRICS, "error"]] = [*[np.nan] * 3, "OSError: no. More."]
    return results


def test_a_model_that_always_failed_gets_no_verdict_and_a_reason_in_every_table():
    results, why = (
        fail(study(), "model == 'm1'"),
        r"m1 failed in 3 of 3 folds on set 0 \(OSError: no\)",
    )
    ranked = rank_tests(results, "exact_match")
    for tests in (t_tests(results, "m0"), wilcoxon_tests(results, "m0"), ranked):
        failed = tests["rival"] == "m1"
        assert ((tests["outcome"] == "no verdict") == failed).all()
        assert (tests["p"].isna() == failed).all()
        assert tests["reason"][failed].str.contains(why).any()
    with pytest.warns(UserWarning, match=why):
        assert set(win_tie_loss(results, "m0")["m1"]) == {"no verdict"}
    with pytest.warns(UserWarning, match=why):
        table = summary(results, "exact_match")
    assert set(table["m1"]) == {"no verdict"}
    others = results.query("model != 'm1'")
    assert table.drop(columns="m1").equals(summary(others, "exact_match"))
    assert (
        ranked["holm_p"].dropna().tolist() == rank_tests(others, "exact_match")["holm_p"].tolist()
    )


def test_one_failed_fold_takes_its_data_set_out_of_every_rank():
    results = fail(study(), "model == 'm1' and dataset == 'set 3' and fold == 2")
    rest = results.query("dataset != 'set 3'")
    tests = rank_tests(results, "exact_match")
    assert tests["reason"].str.contains("m1 failed in 1 of 3 folds on set 3").all()
    pd.testing.assert_frame_equal(tests.assign(reason=""), rank_tests(rest, "exact_match"))
    with pytest.warns(UserWarning, match="Left out of the mean ranks"):
        table = summary(results, "exact_match")
    assert (table.loc["set 3"] == "no verdict").tolist() == [False, True, False, False]
    assert table.loc["mean rank"].equals(summary(rest, "exact_match").loc["mean rank"])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda r: r.query("fold == 0"), "only one fold"),
        (lambda r: r.drop(index=0), "m0 has no score in 1 of 3 folds"),
        (lambda r: r.replace(r.loc[0, "exact_match"], -np.inf), "m0 has no score in 1 of 3 folds"),
        (lambda r: r.drop(index=[3, 4, 5]), "m1 was not run on set 0"),
        (lambda r: r.assign(n_train=9, n_test=r.index // 3 + 1), "different folds"),
        (lambda r: r.assign(held_out_together=r["model"].map({"m1": "runs"})), "different folds"),
        (lambda r: r.assign(held_out_together=["groups"] + ["nothing"] * 11), "different folds"),
        (lambda r: r.assign(held_out_together="nothing", seed=r.index), "different folds"),
    ],
)
def test_folds_that_cannot_be_paired_get_no_verdict(change, reason):
    test = t_tests(change(study(2, 2)), "m0").query("dataset == 'set 0'").iloc[0]
    assert test["outcome"] == "no verdict"
    assert reason in test["reason"]


def test_a_name_that_pandas_read_as_a_gap_is_refused():
    with pytest.raises(ValueError, match="such as 'None'"):
        t_tests(study(2, 2).replace("m1", np.nan), "m0")


def test_a_data_sets_own_folds_are_paired_whatever_the_seeds():
    results = study(2, 2).assign(held_out_together="own folds", seed=range(12))
    assert (t_tests(results, "m0", corrected=False)["reason"] == "").all()


@pytest.mark.filterwarnings("ignore:Left out of")
@pytest.mark.parametrize("results", [study(1), fail(study(), "fold == 0")])
def test_ranks_on_fewer_than_two_sets_get_no_verdict(results):
    tests = rank_tests(results, "exact_match")
    assert tests["outcome"].tolist() == ["no verdict"] * 6
    assert "at least 8 data sets" in tests["reason"].iloc[0]
    assert summary(results, "exact_match").index[-1] == "mean rank"


def clean_sweep(n_sets, n_models):
    """Make results in which the models come in the same order on every set."""
    results = study(n_sets, n_models)
    place, number = (
        results[key].str.extract(r"(\d+)")[0].astype(int) for key in ("model", "dataset")
    )
    return results.assign(exact_match=place * (number + 1) / 100)


@pytest.mark.parametrize(
    ("n_models", "alpha", "needed"), [(2, 0.05, 6), (6, 0.05, 10), (6, 0.2, 8), (2, 0.0625, 6)]
)
def test_ranks_that_could_not_have_differed_get_no_verdict(n_models, alpha, needed):
    short = rank_tests(clean_sweep(needed - 1, n_models), "exact_match", alpha=alpha)
    assert set(short["outcome"]) == {"no verdict"}
    assert short["reason"].str.contains(f"at least {needed} data sets.*not {needed - 1}").all()
    enough = rank_tests(clean_sweep(needed, n_models), "exact_match", alpha=alpha)
    assert set(enough["outcome"]) == {"win"}
    assert set(enough["reason"]) == {""}


def test_a_signed_rank_test_that_could_not_have_rejected_gets_no_verdict():
    five, six = (wilcoxon_tests(clean_sweep(n, 2), "m1", metrics="exact_match") for n in (5, 6))
    assert five.loc[0, ["ahead", "p", "outcome"]].tolist() == [5, 2 / 32, "no verdict"]
    assert "at least 6 data sets" in five["reason"].item()
    assert six.loc[0, ["outcome", "reason"]].tolist() == ["win", ""]


@pytest.mark.parametrize(("n_sets", "n_models", "digits"), [(12, 4, 6), (20, 3, 6), (7, 3, 2)])
def test_rank_tests_agree_with_scipy(n_sets, n_models, digits):
    results = study(n_sets, n_models, digits=digits)  # two digits make ties
    means = results.pivot_table("exact_match", "dataset", "model").round(9)
    tests = rank_tests(results, "exact_match")
    assert set(map(frozenset, tests[["model", "rival"]].to_numpy())) == set(
        map(frozenset, combinations(means, 2))
    )
    ranks = dict(zip(means, stats.rankdata(-means, axis=1).mean(axis=0), strict=True))
    for test in tests.itertuples():
        assert test.friedman_p == pytest.approx(stats.friedmanchisquare(*means.to_numpy().T).pvalue)
        d = (means[test.model] - means[test.rival]).round(9)
        method = stats.PermutationMethod() if digits == 2 else "exact"  # only the first allows ties
        assert test.p == pytest.approx(stats.wilcoxon(d, method=method).pvalue)
        assert (test.model_rank, test.rival_rank) == (ranks[test.model], ranks[test.rival])
        # Holm's method is the closed test of Bonferroni's: every family with this pair must fail.
        others = tests["p"].drop(test.Index)
        families = [[test.p, *rest] for n in range(len(tests)) for rest in combinations(others, n)]
        assert test.holm_p == pytest.approx(min(1, max(len(f) * min(f) for f in families)))
        assert test.outcome == ("win" if max(test.holm_p, test.friedman_p) < 0.05 else "tie")


def thirtieths(right, leads):
    """Make results on sets of 30 test rows, on which "ours" has `leads` more rows right."""
    rows = [
        (number, model, fold, (count + lead * (model == "ours")) / 30)
        for number, (count, lead) in enumerate(zip(right, leads, strict=True))
        for model in ("ours", "theirs")
        for fold in range(2)
    ]
    return pd.DataFrame(rows, columns=["dataset", "model", "fold", "exact_match"])


@pytest.mark.parametrize("stored", [lambda s: s, lambda s: s.round(8), lambda s: s * 1e-9])
def test_equal_leads_tie_however_the_scores_were_rounded_or_scaled(stored):
    leads = [1, 1, -1, 1, 2, 1, 1, 1, 0]
    results = thirtieths([7, 22, 12, 16, 25, 11, 14, 19, 9], leads)
    results["exact_match"] = stored(results["exact_match"])
    exact = stats.wilcoxon(leads, method=stats.PermutationMethod()).pvalue  # in whole numbers
    both = (
        rank_tests(results, "exact_match"),
        wilcoxon_tests(results, "ours", metrics="exact_match"),
    )
    assert [test.loc[0, ["p", "outcome"]].tolist() for test in both] == [[exact, "tie"]] * 2


def test_friedmans_test_of_two_models_is_worked_by_hand():
    tests = rank_tests(thirtieths([9] * 8, [1, 2, 3, 4, 5, 6, -1, 0]), "exact_match")
    assert tests["friedman_p"].item() == pytest.approx(stats.chi2.sf((6 - 1) ** 2 / 7, 1))


def test_rounding_alone_wins_no_t_test():
    assert t_tests(table_of({"d": [1e-9] * 3}), "ours")["outcome"].tolist() == ["tie"] * 3


def test_by_default_equal_models_get_a_false_winner_at_most_one_time_in_twenty():
    rng, n_sets = np.random.default_rng(0), 200
    y, fold_of = np.arange(100) % 2, np.arange(100) // 10
    x = y + rng.normal(size=(n_sets, 2, 100))  # one equally useful feature for each model
    apart = np.where(fold_of == fold_of[:, None], np.inf, np.abs(x[..., None] - x[..., None, :]))
    right = y[apart.argmin(axis=3)] == y  # by the nearest neighbour outside the fold
    index = pd.MultiIndex.from_product([range(n_sets), ["a", "b"], range(10)])
    results = pd.DataFrame({"score": right.reshape(-1, 10).mean(axis=1)}, index)
    results = results.reset_index(names=["dataset", "model", "fold"]).assign(n_train=90, n_test=10)
    assert (t_tests(results, "a", metrics="score")["outcome"] != "tie").mean() <= 0.05


def test_less_time_is_better():
    results = study(n_models=2).assign(seconds=lambda r: r["model"].map({"m0": 1.0, "m1": 2.0}))
    assert summary(results, "seconds").loc["mean rank"].tolist() == ["1.00", "2.00"]
    assert rank_tests(results, "seconds")[["model", "outcome"]].iloc[0].tolist() == ["m0", "win"]
    for tests in (t_tests, wilcoxon_tests):
        assert set(tests(results, "m0", metrics="seconds")["outcome"]) == {"win"}


@pytest.mark.parametrize("table", [summary, rank_tests])
def test_an_unknown_metric_is_refused_with_the_known_ones(table):
    with pytest.raises(ValueError, match=r"no metric 'f1'.*exact_match"):
        table(study(), "f1")


def test_the_summary_and_its_latex():
    results = table_of({"a_1": [0.1, 0.3], "b": [-0.1, -0.1], "c": [0.2, 0.2]})
    table = summary(results.sort_values(["dataset", "model"]), "exact_match")
    assert table["ours"].tolist() == ["0.700 ± 0.141", "0.400 ± 0.000", "0.700 ± 0.000", "1.33"]
    assert table.to_latex().splitlines() == [
        r"\begin{tabular}{lcc}",
        r"\toprule",
        r" & ours & theirs \\",
        r"\midrule",
        r"a\_1 & \textbf{0.700 $\pm$ 0.141} & 0.500 $\pm$ 0.000 \\",
        r"b & 0.400 $\pm$ 0.000 & \textbf{0.500 $\pm$ 0.000} \\",
        r"c & \textbf{0.700 $\pm$ 0.000} & 0.500 $\pm$ 0.000 \\",
        r"\midrule",
        r"mean rank & \textbf{1.33} & 1.67 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
    table.T.to_latex(file := io.StringIO())
    assert r"theirs & 0.500 $\pm$ 0.000 & \textbf{0.500 $\pm$ 0.000}" in file.getvalue()


@pytest.mark.filterwarnings("ignore:Left out of")
def test_the_summary_marks_the_corrected_tests_of_one_model():
    leads = {
        "behind": [-0.1, -0.11, -0.12],
        "clear": [0.1, 0.11, 0.12],
        "failed": [0.1, 0.11, np.nan],
        "narrow": [0.1, 0.15, 0.2],  # a win only by the plain test
    }
    results = table_of(leads).sort_values(["dataset", "model"])
    table = summary(results, "exact_match", versus="ours")
    score = "0.500 ± 0.000"
    assert table["theirs"].tolist() == [f"{score} ◦", f"{score} •", score, score, "1.67", "1/1/1"]
    assert table["ours"][:-1].equals(summary(results, "exact_match")["ours"])
    assert table.loc["win/tie/loss", "ours"] == "(corrected t-test)"
    assert r"\textbf{0.500 $\pm$ 0.000\rlap{\,$\circ$}}" in table.to_latex()
    for shown in (repr(table), table._repr_html_(), table.to_latex()):
        assert "ours is significantly better/worse" in shown
    with pytest.raises(ValueError, match="no model 'mine'"):
        summary(results, "exact_match", versus="mine")


def test_the_manuals_example_ends_in_a_table(capsys):
    page = (Path(__file__).parents[2] / "docs" / "evaluation.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example, namespace := {})
    assert (namespace["results"]["error"] == "").all()
    assert r"\bottomrule" in capsys.readouterr().out
