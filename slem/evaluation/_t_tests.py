"""Compare two models on one data set, by a paired t-test over the folds."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from slem.evaluation._latex import PaperTable
from slem.evaluation._results import (
    check_rivals,
    check_table,
    contests,
    direction,
    left_out,
    outcome,
    tally,
    warn_left_out,
    with_ties,
)


def paired_t_test(differences: ArrayLike, overlap: float = 0.0) -> float:
    """Return the two-sided p-value for a mean difference of zero (equations 12.1 and 12.2).

    `overlap` is the ratio of test rows to training rows for the corrected test, else 0.
    """
    d = np.asarray(differences, dtype=float)
    if len(d) < 2 or not d.any():
        return 1.0  # no evidence of a difference
    error = np.sqrt((1 / len(d) + overlap) * d.var(ddof=1))
    return float(2 * stats.t.sf(abs(d.mean()) / error, df=len(d) - 1)) if error else 0.0


def t_tests(
    results: pd.DataFrame,
    model: str,
    rivals: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    corrected: bool = True,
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
    corrected : bool, default=True
        Allow for the overlap of the folds' training rows (equation 12.2, after Nadeau and Bengio,
        Machine Learning, 2003). False is the paper's plain test, which finds too many winners.
        Without `n_train` and `n_test`, True warns and assumes one round of cross-validation.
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
            p, reason = np.nan, contest.reason
            if not reason and len(d) == 1:
                reason = f"{contest.dataset} has only one fold"
            if not reason:
                overlap = contest.overlap() if corrected else 0
                p = paired_t_test(with_ties(d, contest.scores), overlap)
            lead = d.mean()
            rows.append((rival, metric, contest.dataset, lead, p, outcome(lead, p, alpha), reason))
    columns = ["rival", "metric", "dataset", "difference", "p", "outcome", "reason"]
    return PaperTable(rows, columns=columns)


def win_tie_loss(
    results: pd.DataFrame,
    model: str,
    rivals: Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    corrected: bool = True,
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
