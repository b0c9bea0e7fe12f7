"""Count each target's pairs of a true and a predicted class, for `report` and `plot_confusion`."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from slem._core.frames import as_pandas
from slem._core.labels import GAP, aligned_targets, as_table, declared_order, match_columns
from slem._core.rows import check_weights
from slem._core.types import Labels


def confusion_tables(
    Y_true: Labels, Y_pred: Labels, sample_weight: ArrayLike | None = None
) -> dict[Hashable, pd.DataFrame]:
    """Return each target's confusion matrix (equation 19.2), over the classes that occur.

    They come in the order that Y_true declares, or else Y_pred, or else sorted.
    """
    aligned = list(aligned_targets(Y_true, Y_pred, gaps=True))
    tables = {}
    for (target, true, predicted, classes), order in zip(
        aligned, _declared_orders(Y_true, Y_pred), strict=True
    ):
        weights = check_weights(sample_weight, len(true))
        if sample_weight is not None:
            weights = np.asarray(sample_weight, dtype=float).ravel()  # in the user's own unit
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
