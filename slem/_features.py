"""Check a user's features, and work on them in blocks, dense or sparse. Hand-written plumbing."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from sklearn.utils.validation import validate_data

from slem._memory import require_memory
from slem._types import Features, Matrix

_WAY_OUT = "Put slem.make_preprocessor() before the model in a Pipeline"


def check_features(estimator: Any, X: Features, *, reset: bool) -> Features:
    """Return X as a float64 array or CSR matrix; record or compare its width and names."""
    _refuse_text(X)
    checked = validate_data(
        estimator, X, reset=reset, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False
    )
    values = checked.data if sparse.issparse(checked) else checked
    if not np.isfinite(values).all():
        broken = ~np.isfinite(values)
        column = checked.indices[broken][0] if sparse.issparse(checked) else broken.any(0).argmax()
        name = X.columns[column] if isinstance(X, pd.DataFrame) else int(column)
        if np.isnan(values[broken]).any():
            raise _missing(name)
        raise ValueError(f"X contains infinity in column {name!r}. Replace it or drop those rows.")
    if sparse.issparse(checked) and not checked.has_canonical_format:
        checked = checked.copy()  # later steps would sort the user's own matrix in place
        checked.sum_duplicates()
    if sparse.issparse(checked) and max(checked.nnz, *checked.shape) < 2**31:
        # scikit-learn's compiled code takes 32-bit indices only, and SciPy often makes 64-bit ones.
        indices = (part.astype(np.int32, copy=False) for part in (checked.indices, checked.indptr))
        checked = type(checked)((checked.data, *indices), shape=checked.shape)
    return checked


def _missing(column: object) -> ValueError:
    return ValueError(
        f"X contains NaN or infinity, first in column {column!r}. "
        f"{_WAY_OUT}: it fills in missing values."
    )


def _refuse_text(X: Features) -> None:
    if isinstance(X, list | tuple | np.ndarray):
        array = np.asarray(X)
        if array.dtype.kind not in "OSU" or array.ndim != 2:
            return
        X = pd.DataFrame(np.array(X, dtype=object))
    if not isinstance(X, pd.DataFrame):
        return
    for name, column in X.items():
        if pd.api.types.is_numeric_dtype(column):
            continue
        if column.dtype.kind in "mM":
            raise ValueError(f"Column {name!r} of X holds dates or times. Convert it to numbers.")
        for value in column:
            if value is pd.NA:
                raise _missing(name)
            if isinstance(value, str | bytes):
                raise ValueError(
                    f"Column {name!r} of X holds text, such as {value!r}, and the model needs "
                    f"numbers. {_WAY_OUT}: it one-hot encodes text."
                )


def row_blocks(n_rows: int, width: int, entries: int = 2**21) -> Iterator[slice]:
    """Cut rows into blocks that hold about `entries` numbers each."""
    step = max(1, entries // max(1, width))
    return (slice(start, start + step) for start in range(0, n_rows, step))


def column_means(X: Features) -> Matrix:
    """Return the mean of each column as a flat array."""
    return np.asarray(X.mean(axis=0)).ravel()


def centred_gram(X: Features) -> Matrix:
    """Return XcᵀXc, where Xc is X less its column means, without a centred copy of all of X."""
    m, d = X.shape
    require_memory(
        3 * d * d,
        f"Linear regression on {d:,} features",
        "Use another kernel, or reduce the features first, as with sklearn's TruncatedSVD.",
    )
    mean = column_means(X)
    if sparse.issparse(X):
        return np.asarray((X.T @ X).toarray() - m * np.outer(mean, mean))
    gram = np.zeros((d, d))
    for rows in row_blocks(m, d):
        block = X[rows] - mean
        gram += block.T @ block
    return gram


def factor_with_ridge(gram: Matrix, alpha: float) -> tuple[Matrix, bool]:
    """Return the Cholesky factor of gram + alpha I, in the form that `cho_solve` takes."""
    ridged = np.array(gram, order="F")
    ridged[np.diag_indices_from(ridged)] += alpha
    try:
        factor, lower = linalg.cho_factor(ridged, overwrite_a=True)
    except (linalg.LinAlgError, ValueError):
        raise ValueError(
            f"The ridge weight ({alpha:.3g}) is lost in rounding beside products of features as "
            f"large as {np.abs(gram).max():.3g}. {_WAY_OUT} to scale them, or lower lam."
        ) from None
    return factor, lower
