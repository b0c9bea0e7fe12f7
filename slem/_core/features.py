"""Check a user's features."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import validate_data

from slem._core.frames import as_pandas
from slem._core.types import Features

WAY_OUT = "Put slem.make_preprocessor() before the model in a Pipeline"


def check_features(estimator: Any, X: Features, *, reset: bool) -> Features:
    """Return X as a float64 array or CSR matrix; record or compare its width and names."""
    X = as_pandas(X)
    if _plain_numbers(X):  # scikit-learn's conversion would take longer than predicting one row
        validate_data(estimator, X, reset=reset, skip_check_array=True)
        checked = (
            X.to_numpy(np.float64) if isinstance(X, pd.DataFrame) else X.astype(float, copy=False)
        )
    else:
        _refuse_text(X)
        checked = validate_data(
            estimator,
            X,
            reset=reset,
            accept_sparse="csr",
            dtype=np.float64,
            ensure_all_finite=False,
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


def _plain_numbers(X: Features) -> bool:
    if isinstance(X, pd.DataFrame):
        dtypes = set(X.dtypes)
    elif type(X) in (np.ndarray, sparse.csr_array, sparse.csr_matrix):
        dtypes = {X.dtype}
    else:
        return False
    plain = all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes)
    return plain and X.ndim == 2 and 0 not in X.shape


def _missing(column: object) -> ValueError:
    return ValueError(
        f"X contains NaN or infinity, first in column {column!r}. "
        f"{WAY_OUT}: it fills in missing values."
    )


def _refuse_text(X: Features) -> None:
    if isinstance(X, list | tuple | np.ndarray):
        array = np.asarray(X)
        if array.dtype.kind not in "OSU" or array.ndim != 2:
            return
        X = pd.DataFrame(np.array(X, dtype=object))
    if not isinstance(X, pd.DataFrame):
        return
    others = [not pd.api.types.is_numeric_dtype(dtype) for dtype in X.dtypes]
    for name, column in X.loc[:, others].items():
        if column.dtype.kind in "mM":
            raise ValueError(f"Column {name!r} of X holds dates or times. {WAY_OUT}.")
        for value in column:
            if value is pd.NA:
                raise _missing(name)
            if isinstance(value, str | bytes):
                raise ValueError(
                    f"Column {name!r} of X holds text, such as {value!r}, and the model needs "
                    f"numbers. {WAY_OUT}: it encodes text."
                )
