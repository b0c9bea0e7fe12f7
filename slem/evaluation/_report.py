"""Show how each class of each target fares, which a single score hides."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slem._core.labels import GAP, aligned_columns, declared_order, number_alike
from slem._core.rows import check_weights, refuse_other_order
from slem._core.types import Labels, Matrix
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
    index = _class_index({target: part.index for target, part in parts.items()})
    return PaperTable(pd.concat(parts.values()).set_axis(index))


def _class_index(classes: Mapping[Hashable, Iterable[Any]]) -> pd.MultiIndex:
    """Index each target's classes by (target, class)."""
    pairs = [(target, label) for target, labels in classes.items() for label in labels]
    truths = [isinstance(label, bool | np.bool_) for _, label in pairs if label in (0, 1)]
    if any(truths) and not all(truths):
        # One level cannot hold both True and 1, and would show a count as True.
        pairs = [(target, int(label) if label in (0, 1) else label) for target, label in pairs]
    index = pd.MultiIndex.from_tuples(pairs, names=["target", "class"])
    return index.set_levels(index.levels[1].astype(object), level=1) if any(truths) else index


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
    """Return each target's confusion matrix (equation 19.2), over the classes that occur."""
    refuse_other_order(Y_true=Y_true, Y_pred=Y_pred, sample_weight=sample_weight)
    pairs = aligned_columns(Y_true, Y_pred, gaps=True)
    weights = check_weights(sample_weight, len(pairs[0][0]))
    if sample_weight is not None:
        weights = np.asarray(sample_weight, dtype=float).ravel()  # in the user's own unit
    tables = {true.name: _confusion_table(true, predicted, weights) for true, predicted in pairs}
    if all(table.empty for table in tables.values()):
        raise ValueError("Y_true has no known label in any row that counts.")
    return {target: table for target, table in tables.items() if not table.empty}


def _confusion_table(true: pd.Series, predicted: pd.Series, weights: Matrix) -> pd.DataFrame:
    """The classes come in the order that `true` declares, or else `predicted`, or else sorted."""
    rows, columns, classes = number_alike(true, predicted)
    counts, known = np.zeros((len(classes), len(classes))), rows != GAP
    np.add.at(counts, (rows[known], columns[known]), weights[known])
    present = np.flatnonzero(counts.any(axis=0) | counts.any(axis=1))
    order = declared_order(true.dtype) or declared_order(predicted.dtype)
    place = {label: number for number, label in enumerate(order)}
    shown = sorted(present, key=lambda c: (place.get(classes[c], len(place)), classes[c]))
    names = [classes[c] for c in shown]
    return pd.DataFrame(counts[np.ix_(shown, shown)], names, names)
