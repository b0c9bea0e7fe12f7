"""Check a user's features, and make numbers of them."""

from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import validate_data

from slem._core.frames import as_pandas
from slem._core.types import Features, Sparse

WAY_OUT = "Put slem.make_preprocessor() before the model in a Pipeline"


def check_features(estimator: Any, X: Features, *, reset: bool) -> Features:
    """Return X as a float64 array or CSR matrix; record or compare its width and names."""
    X = as_pandas(X)
    _refuse_other_values(X)
    checked = validate_data(
        estimator, X, reset=reset, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False
    )
    _refuse_non_finite(checked, X.columns if isinstance(X, pd.DataFrame) else None)
    return _tidy(checked) if sparse.issparse(checked) else checked


def as_numbers(X: Features) -> Features:
    """Turn any table into finite numbers, roughly: enough to tell which rows are alike."""
    if sparse.issparse(X):
        X = sparse.csr_matrix(X, dtype=float, copy=True)
        X.data = np.nan_to_num(X.data)
        return X
    columns = [
        column.to_numpy(float, na_value=np.nan)
        if pd.api.types.is_numeric_dtype(column)
        else column.astype(str).factorize(sort=True)[0]
        for _, column in pd.DataFrame(as_pandas(X)).infer_objects().items()
    ]
    return np.nan_to_num(np.array(columns, dtype=float).T)


def _tidy(X: Sparse) -> Sparse:
    """Return the matrix as scikit-learn's compiled code needs it, without changing the user's."""
    if not X.has_canonical_format:
        X = X.copy()  # later steps would sort it in place
        X.sum_duplicates()
    if max(X.nnz, *X.shape) >= 2**31:
        return X
    # That code takes 32-bit indices only, and SciPy often makes 64-bit ones.
    indices = (part.astype(np.int32, copy=False) for part in (X.indices, X.indptr))
    return type(X)((X.data, *indices), shape=X.shape)


def _refuse_non_finite(X: Features, names: pd.Index | None) -> None:
    values = X.data if sparse.issparse(X) else X
    broken = ~np.isfinite(values)
    if broken.any():
        column = X.indices[broken][0] if sparse.issparse(X) else broken.any(axis=0).argmax()
        name = int(column) if names is None else names[column]
        if np.isnan(values[broken]).any():
            raise _missing(name)
        raise ValueError(f"X contains infinity in column {name!r}. Replace it or drop those rows.")


def _missing(column: object) -> ValueError:
    return ValueError(
        f"X contains NaN or infinity, first in column {column!r}. "
        f"{WAY_OUT}: it fills in missing values."
    )


def _refuse_other_values(X: Features) -> None:
    if isinstance(X, list | tuple | np.ndarray):
        array = np.asarray(X)
        if array.dtype.kind not in "OSU" or array.ndim != 2:
            return
        X = pd.DataFrame(np.array(X, dtype=object))
    if not isinstance(X, pd.DataFrame):
        return
    others = [not pd.api.types.is_numeric_dtype(dtype) for dtype in X.dtypes]
    for name, column in X.loc[:, others].items():
        for value in column:
            if value is pd.NA or value is pd.NaT:
                raise _missing(name)
            if pd.api.types.is_scalar(value) and not isinstance(value, Number | np.bool_ | None):
                what = "text" if isinstance(value, str | bytes) else "dates or other objects"
                raise ValueError(
                    f"Column {name!r} of X holds {what}, such as {value!r}, and the model needs "
                    f"numbers. {WAY_OUT}: it encodes them."
                )
