"""The table of mean scores, marks and ranks that goes in a paper."""

from collections.abc import Hashable

import pandas as pd

from slem.evaluation._latex import MARKS, MEAN_RANK, Best, PaperTable
from slem.evaluation._results import (
    NO_VERDICT,
    check_table,
    contests,
    direction,
    left_out,
    mean_scores,
    ranks_of,
    tally,
    warn_left_out,
)
from slem.evaluation._t_tests import t_tests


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
        rows.append(_with_best(contest.dataset, text, direction(metric) * mean.round(3)))
    means, reason = mean_scores(results, models, metric)
    ranks = ranks_of(means).mean().reindex(models)
    rows.append(_with_best(MEAN_RANK, ranks.map("{:.2f}".format), -ranks.round(2)))
    warn_left_out("the mean ranks", reason)
    table = PaperTable(rows, dtype=object).rename_axis(columns=None)
    if versus is None:
        return table
    tests = t_tests(results, versus, metrics=[metric])
    warn_left_out("the marks", left_out(tests["reason"]))
    return _with_marks(table, tests, versus)


def _with_best(name: Hashable, text: pd.Series, merit: pd.Series) -> pd.Series:
    """Make a row: flag the cells that have the highest merit, and blank out those with none."""
    cells = [
        NO_VERDICT if pd.isna(value) else Best(cell) if value == merit.max() else cell
        for cell, value in zip(text, merit, strict=True)
    ]
    return pd.Series(cells, text.index, name=name, dtype=object)


def _with_marks(table: PaperTable, tests: pd.DataFrame, model: str) -> PaperTable:
    """Add to a summary the outcomes of a model's corrected `t_tests` at the level 0.05."""
    for test in tests[tests["outcome"].isin(MARKS)].itertuples():
        place = table.index.tolist().index(test.dataset), table.columns.get_loc(test.rival)
        cell = table.iat[place]
        table.iat[place] = type(cell)(cell + MARKS[test.outcome])  # the best stays the best
    counts = tests.groupby("rival")["outcome"].agg(tally).reindex(table.columns)
    last_row = counts.fillna("(corrected t-test)").to_frame("win/tie/loss").T
    table = PaperTable(pd.concat([table, last_row]))
    table.attrs["note"] = f"•/◦: {model} is significantly better/worse, at the level 0.05."
    return table
