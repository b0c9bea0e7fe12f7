"""Tell rows that were pasted in twice from rows that agree by chance."""

import numpy as np
import pandas as pd
from scipy import sparse

from slem._core.types import Codes, Features
from slem._released.format_2.repeats import pairs_by_chance

_FEWEST_ORIGINALS = 30
_MOST_COPIES = 6  # of the average row; beyond that the table lists recurring cases
_DISAGREEMENT = 0.1


def find_originals(X: Features, Y: Codes) -> Codes:
    """Number the rows from 0, so that a row and its copies, and no others, share a number.

    A copy, as left by oversampling or a careless join, must be held out with its original. But a
    table of a few categorical features repeats itself by nature, new rows will repeat it too, and
    there each row stands for itself. Equal rows count as copies only if there are many distinct
    rows, equal features nearly always come with equal labels, and chance explains no repeat.
    """
    m = len(Y)
    same_features = _number_rows(X)
    counts = np.bincount(same_features)
    if not max(_FEWEST_ORIGINALS, m / _MOST_COPIES) <= len(counts) < m:
        return np.arange(m)
    same_rows = _number_rows(np.column_stack([same_features, Y]))
    disagreements = same_rows.max() - same_features.max()
    if disagreements > _DISAGREEMENT * (counts > 1).sum() or pairs_by_chance(X) > 1:
        return np.arange(m)
    return same_rows


def _number_rows(X: Features) -> Codes:
    if sparse.issparse(X):
        rows = zip(*(np.split(part, X.indptr[1:-1]) for part in (X.indices, X.data)), strict=True)
        keys = [hash((columns.tobytes(), values.tobytes())) for columns, values in rows]
    else:
        keys = [hash(row.tobytes()) for row in X]
    return np.asarray(pd.factorize(np.array(keys))[0])
