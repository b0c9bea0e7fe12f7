"""Show how each class of each target fares, which a single score hides."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slem._core.frames import as_pandas
from slem._core.labels import (
    GAP,
    aligned_targets,
    as_table,
    class_index,
    declared_order,
    match_columns,
)
from slem._core.rows import check_weights, refuse_other_order
from slem._core.types import Labels
from slem.evaluation._latex import PaperTable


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
    for target, counts in _confusion_tables(Y_true, Y_pred, sample_weight).items():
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
        from slem.evaluation._plots import confusion_figure
    except ImportError as error:
        raise ImportError("plot_confusion needs matplotlib: pip install matplotlib") from error
    return confusion_figure(_confusion_tables(Y_true, Y_pred))


def _confusion_tables(
    Y_true: Labels, Y_pred: Labels, sample_weight: ArrayLike | None = None
) -> dict[Hashable, pd.DataFrame]:
    """Return each target's confusion matrix (equation 19.2), over the classes that occur.

    They come in the order that Y_true declares, or else Y_pred, or else sorted.
    """
    refuse_other_order(Y_true=Y_true, Y_pred=Y_pred, sample_weight=sample_weight)
    aligned = list(aligned_targets(Y_true, Y_pred, gaps=True))
    weights = check_weights(sample_weight, len(as_table(Y_true)[0]))
    if sample_weight is not None:
        weights = np.asarray(sample_weight, dtype=float).ravel()  # in the user's own unit
    tables, orders = {}, _declared_orders(Y_true, Y_pred)
    for (target, true, predicted, classes), order in zip(aligned, orders, strict=True):
        counts, known = np.zeros((len(classes), len(classes))), true != GAP
        np.add.at(counts, (true[known], predicted[known]), weights[known])
        present = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1))
        if len(present):
            place = {label: number for number, label in enumerate(order)}
            shown = sorted(present, key=lambda c: (place.get(classes[c], len(place)), classes[c]))
            names = [classes[c] for c in shown]
            tables[target] = pd.DataFrame(counts[np.ix_(shown, shown)], names, names)
    if not tables:
        raise ValueError("Y_true has no known label in any row that counts.")
    return tables


def _declared_orders(Y_true: Labels, Y_pred: Labels) -> list[list[Hashable]]:
    Y_true, Y_pred = as_pandas(Y_true), as_pandas(Y_pred)
    true = as_table(Y_true)[0]
    by_name = isinstance(Y_true, pd.DataFrame) and isinstance(Y_pred, pd.DataFrame)
    predicted = match_columns(as_table(Y_pred)[0], list(true.columns), by_name)
    pairs = zip(true.dtypes, predicted.dtypes, strict=True)
    return [declared_order(first) or declared_order(second) for first, second in pairs]
