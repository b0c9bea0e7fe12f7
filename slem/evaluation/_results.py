"""Read a table of results as `compare` returns it."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slem._core.exceptions import ComparisonWarning, LeftOutWarning
from slem._core.options import PROPER_FRACTION
from slem._core.spelling import repeated
from slem._core.types import Matrix
from slem.metrics import SCORERS

METRICS = list(SCORERS)
LABELS = ["dataset", "model", "fold", "seed"]
TIMES = ["seconds", "cpu_seconds"]
SIZES = ["n_train", "n_test"]
NOTES = [*TIMES, "error", "warning", *SIZES, "held_out_together"]
COLUMNS = [*LABELS, *METRICS, *NOTES]
NO_VERDICT = "no verdict"
_FOUND_BY_SEARCH = ("copies", "near copies", "runs")  # such folds are unlike any older table's
_ROUNDING = 1e-7  # scores that are nearer than this share of the largest are equal


def check_table(results: Any, metrics: Any = None, alpha: float = 0.05) -> list[str]:
    """Check a table of results and a level. Return the metrics: by default the paper's three."""
    keys = LABELS[:3]
    if not isinstance(results, pd.DataFrame) or not set(keys) <= set(results) or results.empty:
        raise ValueError(f"results must be a table as compare returns it, with columns {keys}.")
    if results[keys].isna().any(axis=None):
        raise ValueError(f"results has a gap in {keys}. pandas reads a name such as 'None' as one.")
    known = [name for name in results.select_dtypes("number") if name not in LABELS + SIZES]
    metrics = METRICS if metrics is None else _as_list(metrics)
    for metric in metrics:
        if metric not in known:
            raise ValueError(f"results has no metric {metric!r}. Its metrics are {known}.")
    if (twice := results.duplicated(keys)).any():
        dataset, name, fold = results[twice].iloc[0][keys]
        raise ValueError(f"results has fold {fold} of {name} on {dataset} more than once.")
    PROPER_FRACTION.check("alpha", alpha)
    return metrics


def check_rivals(results: pd.DataFrame, model: str, rivals: Any) -> list[str]:
    """Check the names of a model and its rivals. Return the rivals: by default all the others."""
    known = results["model"].unique().tolist()
    rivals = [name for name in known if name != model] if rivals is None else _as_list(rivals)
    for name in (model, *rivals):
        if name not in known:
            raise ValueError(f"results has no model {name!r}. Its models are {known}.")
    if not rivals:
        raise ValueError(f"There is no other model to compare {model!r} with.")
    return rivals


def _as_list(names: Any) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def direction(metric: str) -> int:
    """Return 1 if more of a metric is better, and -1 for a time."""
    return -1 if metric in TIMES else 1


class Contest(NamedTuple):
    """Some models' scores on one data set, and why those that have none have none."""

    dataset: Any
    scores: pd.DataFrame  # folds by models; a model that lacks one fold has NaN in all
    reason: str  # empty if every model finished
    sizes: set[tuple[Any, int, int]]  # fold, n_train and n_test, where they are on record

    def overlap(self) -> float:
        """Return the ratio of test rows to training rows."""
        if len(self.sizes) == len(self.scores):
            _, n_train, n_test = zip(*self.sizes, strict=True)
            return float(sum(n_test) / sum(n_train))
        warnings.warn(
            "results lacks n_train and n_test, so the corrected test takes each data set's folds "
            "for one round of cross-validation. For repeated or other folds, add those columns.",
            ComparisonWarning,
            stacklevel=3,
        )
        return 1 / (len(self.scores) - 1)


def contests(results: pd.DataFrame, models: Sequence[str], metric: str) -> Iterator[Contest]:
    """Line up the models' scores fold by fold, on each data set on which any of them ran."""
    models = _as_list(models)
    chosen = results[results["model"].isin(models)]
    # Older tables lack some of these columns.
    table = chosen.reindex(columns=[*LABELS, *SIZES, "error", "held_out_together"])
    table["score"] = chosen[metric].to_numpy(float, na_value=np.nan)
    by_dataset = defaultdict(list)
    for row in table.itertuples():  # for so few rows a set, lists are far quicker than pandas
        by_dataset[row.dataset].append(row)
    for dataset, rows in by_dataset.items():
        yield _contest(dataset, rows, models)


def _contest(dataset: Any, rows: list[Any], models: list[str]) -> Contest:
    folds = sorted({row.fold for row in rows})
    sizes = {(r.fold, r.n_train, r.n_test) for r in rows if pd.notna(r.n_train + r.n_test)}
    are_alike = _have_the_same_folds(rows, sizes)
    scores, reasons = np.full((len(folds), len(models)), np.nan), []
    for column, name in zip(scores.T, models, strict=True):
        own = sorted((row for row in rows if row.model == name), key=lambda row: row.fold)
        if not are_alike:
            reasons.append(f"the models had different folds on {dataset}")
        elif why := _shortfall(own, dataset, len(folds)):
            reasons.append(f"{name} {why}")
        else:
            column[:] = [row.score for row in own]
    return Contest(dataset, pd.DataFrame(scores, folds, models), left_out(reasons), sizes)


def _have_the_same_folds(rows: list[Any], sizes: set[tuple[Any, int, int]]) -> bool:
    """Tell whether each fold was cut in one way, as far as that is on record."""
    cuts = set()
    for row in rows:
        if isinstance(row.held_out_together, str):
            is_seeded = row.held_out_together != "own folds" and pd.notna(row.seed)
            cuts.add((row.fold, row.held_out_together, row.seed if is_seeded else None))
    searched = {str(row.held_out_together) in _FOUND_BY_SEARCH for row in rows}
    folds_on_record = ([fold for fold, *_ in records] for records in (sizes, cuts))
    return len(searched) == 1 and not any(map(repeated, folds_on_record))


def _shortfall(rows: list[Any], dataset: Any, n_folds: int) -> str:
    """Say what one model lacks on one data set, and give the first error's first sentence."""
    if errors := [row.error for row in rows if isinstance(row.error, str) and row.error]:
        cause = re.split(r"\. | \| |\n", errors[0])[0].rstrip(".")
        return f"failed in {len(errors)} of {n_folds} folds on {dataset} ({cause})"
    if not rows:
        return f"was not run on {dataset}"
    if lacking := n_folds - np.isfinite([row.score for row in rows]).sum():
        return f"has no score in {lacking} of {n_folds} folds on {dataset}"
    return ""


def mean_scores(
    results: pd.DataFrame, models: Sequence[str], metric: str
) -> tuple[pd.DataFrame, str]:
    """Return the means that can be ranked, as data sets by models, and why any are left out.

    A model that finished no data set goes first, and then each set that another did not finish.
    The means are signed so that more is better.
    """
    found = list(contests(results, models, metric))
    means = pd.DataFrame([c.scores.mean() for c in found], [c.dataset for c in found])
    means = means.dropna(axis=1, how="all").dropna().dropna(how="all")  # the last, if none is left
    return direction(metric) * means, left_out(c.reason for c in found)


def with_ties(values: ArrayLike, scores: ArrayLike) -> Matrix:
    """Make sizes that differ only by the rounding of `scores` exactly equal, or exactly 0.

    Ranks depend on ties, and in floating point 0.3 - 0.2 is not 0.2 - 0.1.
    """
    tolerance = _ROUNDING * np.abs(np.asarray(scores)).max(initial=0)
    sizes = np.unique(np.append(np.abs(values), 0))
    sizes = sizes[np.append(True, np.diff(sizes) > tolerance)]
    return np.asarray(np.sign(values) * sizes[np.searchsorted(sizes, np.abs(values), "right") - 1])


def ranks_of(means: pd.DataFrame) -> pd.DataFrame:
    """Rank the models on each data set from 1, the best. Equal means share their mean rank."""
    tied = [with_ties(row, row) for row in means.to_numpy()]
    return pd.DataFrame(tied, means.index, means.columns, float).rank(axis=1, ascending=False)


def outcome(lead: float, p: float, alpha: float) -> str:
    """Call a lead a win or a loss if it is significant, and a tie if not. NaN is no test."""
    if np.isnan(p):
        return NO_VERDICT
    return "tie" if p >= alpha else "win" if lead > 0 else "loss"


def tally(outcomes: pd.Series) -> str:
    """Count wins, ties and losses, as in "9/1/1". With none of them there is no verdict."""
    counts = [(outcomes == word).sum() for word in ("win", "tie", "loss")]
    return "/".join(map(str, counts)) if any(counts) else NO_VERDICT


def left_out(reasons: Iterable[str]) -> str:
    """Join the distinct reasons for leaving something out."""
    return "; ".join(dict.fromkeys(filter(None, reasons)))


def warn_left_out(what: str, reason: str) -> None:
    """Say why a table that has no room for reasons is incomplete, if it is."""
    if reason:
        warnings.warn(f"Left out of {what}: {reason}.", LeftOutWarning, stacklevel=3)
