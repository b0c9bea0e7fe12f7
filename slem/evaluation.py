"""The paper's experimental protocol: cross-validate several models on several data sets, and count
wins, ties and losses by paired t-tests.

Wilcoxon's signed-rank test compares two models across data sets, and `KernelFeatures` gives any
baseline SLEM's kernel.

For a paper, `summary` makes the table of means and ranks, and `rank_tests` compares all models
at once: Friedman's test, then every pair with Holm's correction.

`report` and `plot_confusion` show how each class of each target fares, which a single score
hides.

Exported from notebooks/12_a_fair_comparison.py, notebooks/13_does_the_paper_hold.py,
notebooks/14_results_for_a_paper.py, notebooks/19_real_tables.py: edit those chapters, then run
`make chapters`.
"""

import os
from collections.abc import Mapping, Sequence
from itertools import count, product
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse, stats
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_array

from slem._core.labels import class_index
from slem._core.options import generator
from slem._core.stamp import Stamped
from slem._core.types import Codes, Features, Labels, Matrix, Seed
from slem._preprocessing import make_preprocessor
from slem._protocol.confusion import confusion_tables
from slem._protocol.fitting import fit_and_predict, with_seed
from slem._protocol.latex import MEAN_RANK, PaperTable, with_best, with_marks
from slem._protocol.problems import as_problems, check_models, take
from slem._protocol.results import (
    METRICS,
    NO_VERDICT,
    check_rivals,
    check_table,
    contests,
    direction,
    left_out,
    mean_scores,
    ranked_pairs,
    tally,
    too_few_sets,
    warn_left_out,
)
from slem._protocol.run import run_folds
from slem._protocol.scoring import Scoring, check_scoring, extra_scores
from slem.kernels import Kernel, default_bandwidth, inverse_root, kernel_product
from slem.metrics import SCORERS

__all__ = [
    "compare",
    "plot_confusion",
    "rank_tests",
    "report",
    "summary",
    "t_tests",
    "wilcoxon_tests",
    "win_tie_loss",
]


def score_fold(
    model: Any,
    X: Features,
    Y: Labels,
    train: Any,
    test: Any,
    seed: int,
    preprocess: bool,
    groups: Codes | None = None,
    scoring: Scoring | None = None,
) -> dict[str, float]:
    """Fit a copy of the model on the rows `train`, and return its metrics on `test`."""
    X_train, X_test = take(X, train), take(X, test)
    Y_train, Y_test = take(Y, train), take(Y, test)
    if preprocess and not sparse.issparse(X):
        preprocessor = make_preprocessor().fit(X_train)  # the test rows have no say
        X_train, X_test = preprocessor.transform(X_train), preprocessor.transform(X_test)
    fitted, predicted = fit_and_predict(
        with_seed(model, seed), X_train, Y_train, take(groups, train), X_test, Y_test
    )
    scores = {name: SCORERS[name].metric(Y_test, predicted) for name in METRICS}
    return scores | extra_scores(scoring or {}, fitted, X_test, Y_test, predicted)


def compare(
    models: Mapping[str, Any],
    datasets: Mapping[str, Any],
    *,
    n_folds: int = 10,
    scoring: Any = None,
    preprocess: bool = True,
    random_state: int = 0,
    cache: str | os.PathLike[str] | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Cross-validate every model on every data set, with the same folds for all models.

    Parameters
    ----------
    models : dict
        From a name to any scikit-learn classifier of several targets. They are copied, not changed.
        One that refuses the classes or the features' names gets numbers or plain names.
    datasets : dict
        From a name to a pair (X, Y), or to a Bunch or dict with `data`, `target`, and optionally
        `folds` (training and test positions) and `groups` (one value a row; a group stays on one
        side of each fold). Gaps in the targets go to the models, and are not judged.
    n_folds : int, default=10
        The number of shuffled folds for a data set that brings no `folds` of its own.
    scoring : dict, list or None, default=None
        More metrics: from a name to a `metric(Y_true, Y_pred)`, a `scorer(model, X, Y)` or the name
        of one of scikit-learn's scorers. More must be better, so negate a loss.
    preprocess : bool, default=True
        Fit `make_preprocessor` on each fold's training rows. A sparse X is never preprocessed.
    random_state : int, default=0
        Seeds the folds. In fold f, each seed that a model leaves unset is `random_state + f`.
    cache : folder or None, default=None
        Keep each finished fold there, and reuse it while the data, the model, the code and the
        libraries stay the same. Empty the folder if you change a file that a model reads.
    n_jobs : int or None, default=None
        The number of folds to run at once, through joblib.
    progress : bool, default=True
        Show a progress bar.

    Returns
    -------
    DataFrame
        One row for each `dataset`, `model` and `fold`: its `seed`, the metrics, `seconds` and
        `cpu_seconds`, `n_train` and `n_test`, and the text of any `warning`. A fold that failed has
        NaN scores and its reason in `error`.
    """
    check_models(models)
    scoring, jobs = check_scoring(scoring), []
    problems = as_problems(datasets, n_folds, random_state)
    for dataset, (X, Y, folds, groups) in problems.items():
        for name, model in models.items():
            for fold, (train, test) in enumerate(folds):
                seed = random_state + fold
                labels = {"dataset": dataset, "model": name, "fold": fold, "seed": seed}
                labels |= {"n_train": len(train), "n_test": len(test)}
                work = model, X, Y, train, test, seed, preprocess, groups, scoring
                jobs.append((labels, work))
    return run_folds(score_fold, jobs, list(scoring), cache, n_jobs, progress)


def paired_t_test(differences: ArrayLike, overlap: float = 0.0) -> float:
    """Return the two-sided p-value for a mean difference of zero (equations 12.1 and 12.2).

    `overlap` is the ratio of test rows to training rows for the corrected test, else 0.
    """
    d = np.asarray(differences, dtype=float)
    if len(d) < 2 or not d.any():
        return 1.0  # no evidence of a difference
    error = np.sqrt((1 / len(d) + overlap) * d.var(ddof=1))
    return float(2 * stats.t.sf(abs(d.mean()) / error, df=len(d) - 1)) if error else 0.0


def outcome(lead: float, p: float, alpha: float) -> str:
    """Call a lead a win or a loss if it is significant, and a tie if not."""
    return "tie" if p >= alpha else "win" if lead > 0 else "loss"


def t_tests(
    results: pd.DataFrame,
    model: str,
    rivals: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    corrected: bool = False,
    metrics: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Test a model against each rival on each data set, by a paired t-test over the folds.

    Parameters
    ----------
    results : DataFrame
        As `compare` returns it.
    model : str
        The name of the model whose wins and losses are counted.
    rivals : list of str or None, default=None
        None is every other model.
    alpha : float, default=0.05
        The significance level.
    corrected : bool, default=False
        Allow for the overlap of the folds' training rows (equation 12.2). The paper does not.
        Without `n_train` and `n_test`, this warns and assumes one round of cross-validation.
    metrics : list of str or None, default=None
        The columns to test. None is the paper's three.

    Returns
    -------
    DataFrame
        One row for each `rival`, `metric` and `dataset`, with the mean `difference` in the model's
        favour, its `p`, and the `outcome`: "win", "tie" or "loss". Equal scores have p = 1. If
        either model lacks a fold's score, or there is only one fold, the outcome is "no verdict",
        p is NaN, and `reason` says why.
    """
    metrics, rows = check_table(results, metrics, alpha), []
    for rival, metric in product(check_rivals(results, model, rivals), metrics):
        for contest in contests(results, [model, rival], metric):
            d = direction(metric) * (contest.scores[model] - contest.scores[rival])
            reason, p, word = contest.reason, np.nan, NO_VERDICT
            if len(d) == 1 and not reason:
                reason = f"{contest.dataset} has only one fold"
            if not reason:
                p = paired_t_test(d, contest.overlap() if corrected else 0)
                word = outcome(d.mean(), p, alpha)
            rows.append((rival, metric, contest.dataset, d.mean(), p, word, reason))
    columns = ["rival", "metric", "dataset", "difference", "p", "outcome", "reason"]
    return PaperTable(rows, columns=columns)


def win_tie_loss(
    results: pd.DataFrame,
    model: str,
    rivals: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    corrected: bool = False,
    metrics: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Count the outcomes of `t_tests` over the data sets. The arguments are the same.

    Returns
    -------
    DataFrame
        One column a rival, and one row a metric, then a row "total". A cell such as "9/1/1" counts
        the model's wins, ties and losses. A test without a verdict is not counted, and a warning
        says why. A cell with nothing to count is "no verdict".
    """
    tests = t_tests(results, model, rivals, alpha=alpha, corrected=corrected, metrics=metrics)
    warn_left_out("the counts", left_out(tests["reason"]))
    tests = pd.concat([tests, tests.assign(metric="total")])
    table = tests.pivot_table("outcome", "metric", "rival", aggfunc=tally, sort=False)
    return PaperTable(table.rename_axis(index=None, columns=None))


class KernelFeatures(Stamped, TransformerMixin, BaseEstimator):
    """Features on which a linear model has SLEM's kernel, and for one seed its landmarks too."""

    def __init__(self, n_landmarks: int = 2000, random_state: Seed = None) -> None:
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def fit(self, X: Features, y: Labels = None) -> Self:
        """Measure the bandwidth and choose the landmarks, for X (m, d), dense or sparse."""
        X = check_array(X, accept_sparse="csr", dtype=float, copy=True)
        self.kernel_ = Kernel("linear+rbf", default_bandwidth("linear+rbf", X))
        if (m := X.shape[0]) > self.n_landmarks:
            X = X[generator(self.random_state).choice(m, self.n_landmarks, replace=False)]
        self.landmarks_, self.root_ = X, inverse_root(self.kernel_(X, X))
        return self

    def transform(self, X: Features) -> Matrix:
        """Return the Nyström features of chapter 8."""
        X = check_array(X, accept_sparse="csr", dtype=float)
        return kernel_product(self.kernel_, X, self.landmarks_, self.root_)


def signed_ranks(differences: ArrayLike) -> Matrix:
    """Rank the differences that are not zero by size, from 1, and give each rank its sign."""
    d = np.asarray(differences, dtype=float)
    d = d[d != 0]
    return np.sign(d) * stats.rankdata(np.abs(d).round(12))  # equal sizes share their mean rank


def signed_rank_test(differences: ArrayLike) -> float:
    """Return the exact two-sided p-value of Wilcoxon's test (equation 13.1)."""
    doubled = np.rint(2 * signed_ranks(differences)).astype(int)  # a shared rank can end in .5
    chance = np.ones(1)  # of each doubled sum, when every sign is a coin's toss
    for rank in np.abs(doubled):
        chance = (np.pad(chance, (0, rank)) + np.pad(chance, (rank, 0))) / 2
    smaller = min(doubled[doubled > 0].sum(), -doubled[doubled < 0].sum())
    return float(min(1, 2 * chance[: smaller + 1].sum()))


def _sets_needed(alpha: float) -> int:
    """Return the fewest data sets on which a clean sweep has a p-value below alpha."""
    return next(n for n in count(1) if 2 / 2**n < alpha)


def fold_differences(
    results: pd.DataFrame, model: str, rival: str, metric: str
) -> dict[str, Matrix]:
    """Return the model's score less the rival's in each fold, for the sets that both finished."""
    return {
        contest.dataset: (contest.scores[model] - contest.scores[rival]).to_numpy()
        for contest in contests(results, [model, rival], metric)
        if not contest.reason
    }


def wilcoxon_tests(
    results: pd.DataFrame,
    model: str,
    rivals: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    metrics: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Test a model against each rival over all data sets, by Wilcoxon's signed-rank test.

    Each data set that both finished gives one difference, of their means over the folds. The
    arguments are those of `t_tests`.

    Returns
    -------
    DataFrame
        One row for each `rival` and `metric`, with the number of data sets on which the model is
        `ahead` and `behind`, the exact `p`, and the `outcome`. Equal scores have p = 1. `reason`
        says which sets were left out and why. If too few are left for any p below alpha, there is
        "no verdict", and `reason` says how many are needed.
    """
    metrics, rows = check_table(results, metrics, alpha), []
    for rival, metric in product(check_rivals(results, model, rivals), metrics):
        by_dataset = fold_differences(results, model, rival, metric)
        d = direction(metric) * np.array([folds.mean() for folds in by_dataset.values()])
        d[np.abs(d) < 1e-7] = 0  # gains and losses that cancel, but for rounding
        p = signed_rank_test(d) if len(d) else np.nan
        too_few = too_few_sets(len(d), _sets_needed(alpha))
        word = NO_VERDICT if too_few else outcome(signed_ranks(d).sum(), p, alpha)
        reason = left_out([too_few, *(c.reason for c in contests(results, [model, rival], metric))])
        rows.append((rival, metric, (d > 0).sum(), (d < 0).sum(), p, word, reason))
    columns = ["rival", "metric", "ahead", "behind", "p", "outcome", "reason"]
    return PaperTable(rows, columns=columns)


def summary(results: pd.DataFrame, metric: str, *, versus: str | None = None) -> pd.DataFrame:
    """Make a paper's table: each model's mean ± standard deviation over the folds, and its rank.

    Parameters
    ----------
    results : DataFrame
        As `compare` returns it.
    metric : str
        A column of scores. More is better, except for `seconds` and `cpu_seconds`.
    versus : str or None, default=None
        A model to test against each other one, by the corrected t-test at 0.05. A cell gets • where
        this model is better and ◦ where it is worse, and a last row has its "win/tie/loss".

    Returns
    -------
    DataFrame of text
        One row a data set and one column a model, then a row "mean rank", where 1 is best. A model
        that lacks a fold's score has "no verdict" on that set, and a warning says why. The ranks
        leave out a model that finished no set, and then each set that another did not finish.
        Its `to_latex()` gives a booktabs table with names escaped and each row's best in bold.
    """
    check_table(results, [metric])
    models, rows = results["model"].unique().tolist(), []
    for contest in contests(results, models, metric):
        mean, spread = contest.scores.mean(), contest.scores.std()
        text = mean.map("{:.3f}".format) + spread.map(" ± {:.3f}".format).where(spread.notna(), "")
        rows.append(with_best(contest.dataset, text, direction(metric) * mean.round(3)))
    means, reason = mean_scores(results, metric)
    ranks = means.rank(axis=1, ascending=False).mean().reindex(models)
    rows.append(with_best(MEAN_RANK, ranks.map("{:.2f}".format), -ranks.round(2)))
    warn_left_out("the mean ranks", reason)
    table = PaperTable(rows, dtype=object).rename_axis(columns=None)
    if versus is None:
        return table
    tests = t_tests(results, versus, corrected=True, metrics=[metric])
    warn_left_out("the marks", left_out(tests["reason"]))
    return with_marks(table, tests, versus)


def _friedman(ranks: Matrix) -> float:
    """Return the p-value of equation 14.1, for ranks with one row a data set."""
    freedom = ranks.shape[1] - 1
    steps = ranks - (ranks.shape[1] + 1) / 2
    if not steps.any():
        return 1.0  # every set is a dead heat
    statistic = freedom * np.sum(steps.sum(axis=0) ** 2) / np.sum(steps**2)
    return float(stats.chi2.sf(statistic, freedom))


def _holm(p_values: ArrayLike) -> Matrix:
    """Return Holm's corrected p-values (equation 14.2), in the order given."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    raised = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(raised, 1)[np.argsort(order)]


def _test_pairs(means: pd.DataFrame, pairs: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Run Friedman's test on all models' means, and Holm-corrected tests on the pairs."""
    friedman_p = _friedman(means.rank(axis=1).to_numpy())
    leads = [means[pair.model] - means[pair.rival] for pair in pairs.itertuples()]
    p = np.array([signed_rank_test(d) for d in leads])
    tests = pd.DataFrame({"friedman_p": friedman_p, "p": p, "holm_p": _holm(p)}, pairs.index)
    tests["outcome"] = [
        outcome(signed_ranks(d).sum(), max(friedman_p, holm_p), alpha)
        for d, holm_p in zip(leads, tests["holm_p"], strict=True)
    ]
    return tests


def rank_tests(results: pd.DataFrame, metric: str, *, alpha: float = 0.05) -> pd.DataFrame:
    """Compare all models over the data sets: Friedman's test, then Holm-corrected pairs.

    Each pair gets Wilcoxon's signed-rank test on its means over the folds. `results`, `metric` and
    what is left out are as for `summary`. `alpha` is the level for all pairs together.

    Returns
    -------
    DataFrame
        One row for each pair, with the better-ranked as `model` and the other as `rival`: their
        mean `model_rank` and `rival_rank`, the `friedman_p` of all models, the pair's own `p`, its
        corrected `holm_p`, and the `outcome` for `model`. It is a "tie" unless both `friedman_p`
        and `holm_p` are below alpha. It is "no verdict" if a model was left out, or if there are
        too few data sets for any pair to differ. `reason` says why, and how many are needed.
    """
    check_table(results, [metric], alpha)
    means, reason = mean_scores(results, metric)
    pairs = ranked_pairs(results, means.rank(axis=1, ascending=False).mean())
    tests = _test_pairs(means, pairs.dropna(), alpha)
    first_bar = alpha / (len(tests) or len(pairs))
    too_few = too_few_sets(len(means), _sets_needed(first_bar))
    table = PaperTable(pairs.join(tests))
    table["outcome"] = NO_VERDICT if too_few else table["outcome"].fillna(NO_VERDICT)
    return table.assign(reason=left_out([too_few, reason]))


def report(
    Y_true: Labels, Y_pred: Labels, *, sample_weight: ArrayLike | None = None
) -> pd.DataFrame:
    """Tabulate how well each class of each target is predicted (equation 19.3).

    Parameters
    ----------
    Y_true, Y_pred : array, list or DataFrame of shape (n, q) or (n,)
        As for `hamming_score`. A gap in Y_true is not judged.
    sample_weight : array of shape (n,) or None, default=None
        How much each row counts.

    Returns
    -------
    DataFrame
        Indexed by (target, class), with the columns precision, recall, f1 and support.
        An ordered categorical's classes keep their order, and others are sorted.
        A share of nothing, such as the precision of a class never predicted, is 0.
    """
    parts = {}
    for target, counts in confusion_tables(Y_true, Y_pred, sample_weight).items():
        right, support, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
        parts[target] = pd.DataFrame(
            {
                "precision": right / called,
                "recall": right / support,
                "f1": 2 * right / (support + called),
                "support": support.astype(int) if sample_weight is None else support,
            }
        ).fillna(0.0)
    index = class_index({target: part.index for target, part in parts.items()})
    return PaperTable(pd.concat(parts.values()).set_axis(index))


def plot_confusion(Y_true: Labels, Y_pred: Labels) -> Any:
    """Draw each target's confusion matrix, and return the matplotlib Figure.

    The arguments are those of `report`. A cell is shaded by its share of its row.
    Beyond 20 classes the rarest are pooled, and mistakes among them get a column of
    their own, so only right answers lie on the diagonal.
    """
    try:
        from slem._protocol.plots import confusion_figure
    except ImportError as error:
        raise ImportError("plot_confusion needs matplotlib: pip install matplotlib") from error
    return confusion_figure(confusion_tables(Y_true, Y_pred))
