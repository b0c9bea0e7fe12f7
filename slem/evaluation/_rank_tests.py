"""Compare models over many data sets, by the ranks of their mean scores.

The tests are those of Demšar (JMLR, 2006), with the pairs as in Benavoli et al. (JMLR, 2016).
"""

from collections.abc import Sequence
from itertools import combinations, count, product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from slem._core.types import Matrix
from slem.evaluation._latex import PaperTable
from slem.evaluation._results import (
    NO_VERDICT,
    check_rivals,
    check_table,
    left_out,
    mean_scores,
    outcome,
    ranks_of,
    with_ties,
)


def signed_ranks(differences: ArrayLike) -> Matrix:
    """Rank the differences that are not zero by size, from 1, and give each rank its sign."""
    d = np.asarray(differences, dtype=float)
    d = d[d != 0]
    return np.sign(d) * stats.rankdata(np.abs(d))  # equal sizes share their mean rank


def signed_rank_test(differences: ArrayLike) -> float:
    """Return the exact two-sided p-value of Wilcoxon's test (equation 13.1).

    SciPy's is exact with ties only if it lists every pattern of signs, which limits it to few sets.
    """
    if not np.size(differences):
        return np.nan
    doubled = np.rint(2 * signed_ranks(differences)).astype(int)  # a shared rank can end in .5
    chance = np.ones(1)  # of each doubled sum, when every sign is a coin's toss
    for rank in np.abs(doubled):
        chance = (np.pad(chance, (0, rank)) + np.pad(chance, (rank, 0))) / 2
    smaller = min(doubled[doubled > 0].sum(), -doubled[doubled < 0].sum())
    return float(min(1, 2 * chance[: smaller + 1].sum()))


def _leads(means: pd.DataFrame, model: str, rival: str) -> Matrix:
    """Return the model's lead on each data set, or no lead if either model finished none."""
    if model not in means or rival not in means:
        return np.empty(0)
    return with_ties(means[model] - means[rival], means[[model, rival]])


def _too_few(n_sets: int, alpha: float) -> str:
    """Say that even a clean sweep of so few data sets has no p below alpha, if that is so."""
    if n_sets >= (needed := next(n for n in count(1) if 2 / 2**n < alpha)):
        return ""
    return f"the test needs at least {needed} data sets that the models finished, not {n_sets}"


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
        means, reason = mean_scores(results, [model, rival], metric)
        d = _leads(means, model, rival)
        p, too_few = signed_rank_test(d), _too_few(len(d), alpha)
        word = NO_VERDICT if too_few else outcome(signed_ranks(d).sum(), p, alpha)
        ahead, behind = (d > 0).sum(), (d < 0).sum()
        rows.append((rival, metric, ahead, behind, p, word, left_out([too_few, reason])))
    columns = ["rival", "metric", "ahead", "behind", "p", "outcome", "reason"]
    return PaperTable(rows, columns=columns)


def _friedman(ranks: pd.DataFrame) -> float:
    """Return the p-value of equation 14.1, for ranks with one row a data set."""
    if (ranks.nunique(axis=1) == 1).all():
        return 1.0  # every set is a dead heat
    if ranks.shape[1] == 2:  # too few for SciPy's function; it is then a test of the counts of wins
        return float(stats.chisquare((ranks == 1).sum()).pvalue)
    return float(stats.friedmanchisquare(*ranks.to_numpy().T).pvalue)


def _holm(p: pd.Series) -> pd.Series:
    """Return Holm's corrected p-values (equation 14.2), for the tests that could be made."""
    p = p.dropna().sort_values()
    return (p * np.arange(len(p), 0, -1)).cummax().clip(upper=1)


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
    first = results["model"].iloc[0]
    models = [first, *check_rivals(results, first, None)]
    means, reason = mean_scores(results, models, metric)
    ranks = ranks_of(means)
    mean_ranks = ranks.mean().reindex(models).sort_values(kind="stable")  # the unranked come last
    pairs = list(combinations(mean_ranks.index, 2))
    leads = [_leads(means, *pair) for pair in pairs]
    p = pd.Series(map(signed_rank_test, leads))

    table = PaperTable(pairs, columns=["model", "rival"])
    for side in ("model", "rival"):
        table[f"{side}_rank"] = table[side].map(mean_ranks)
    table["friedman_p"] = np.where(p.isna(), np.nan, _friedman(ranks))
    table["p"], table["holm_p"] = p, _holm(p)
    too_few = _too_few(len(means), alpha / (p.count() or len(p)))  # Holm's first bar
    table["outcome"] = [
        NO_VERDICT if too_few else outcome(signed_ranks(d).sum(), larger_p, alpha)
        for d, larger_p in zip(leads, table[["friedman_p", "holm_p"]].max(axis=1), strict=True)
    ]
    return table.assign(reason=left_out([too_few, reason]))
