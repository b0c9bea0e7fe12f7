"""Read the MATLAB files of Jia and Zhang's collection, with their folds."""

import inspect
import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.io import loadmat, whosmat

from slem._core.spelling import listing
from slem.datasets._files import require_table
from slem.datasets._table import Folds, Table

# SciPy 1.18 warns if this is left out, and 1.13 does not know it.
SPARSE_ARRAYS = {"spmatrix": False} if "spmatrix" in inspect.signature(loadmat).parameters else {}


def is_mat(content: bytes) -> bool:
    """Say whether the content opens as a file from MATLAB does."""
    return bool(re.match(rb"MATLAB \d\.\d+ MAT-file", content))


def read_mat(content: bytes, needs_targets: bool) -> Table:
    """Read ``data.norm`` as x1, x2, ..., ``target`` as y1, y2, ..., and ``idx_folds``."""
    variables = _variables(content)
    needed = ["data", "target"] if needs_targets else ["data"]
    if not all(name in variables for name in needed):
        found = listing(name for name in variables if name[:1].isalpha()) or "nothing"
        raise ValueError(
            f"the file must hold {' and '.join(map(repr, needed))}, but holds {found}. It has "
            "another layout, or is truncated."
        )

    data = variables["data"]
    X = _matrix(_field(data, "norm", "data") if data.dtype.names else data, "data")
    Y = _matrix(variables["target"], "target") if needs_targets else np.empty((len(X), 0))
    Y = _one_row_an_example(Y, X.shape)
    require_table(len(X), X.shape[1] + Y.shape[1])
    features = [f"x{j + 1}" for j in range(X.shape[1])]
    targets = [f"y{j + 1}" for j in range(Y.shape[1])]
    rows = pd.RangeIndex(1, len(X) + 1, name="row")
    cells = pd.DataFrame(np.hstack([X, Y]), rows, features + targets, copy=False)
    folds = _folds(variables["idx_folds"], len(X)) if "idx_folds" in variables else None
    return Table(cells, targets=targets, folds=folds)


def _variables(content: bytes) -> dict[str, Any]:
    with _named_damage():
        shapes = [shape for _, shape, _ in whosmat(io.BytesIO(content))]
    for shape in shapes:
        require_table(shape[0], math.prod(shape[1:]))
    with _named_damage():
        return loadmat(io.BytesIO(content), **SPARSE_ARRAYS)


@contextmanager
def _named_damage() -> Iterator[None]:
    try:
        with np.errstate(invalid="raise", over="raise"):  # SciPy casts some sizes from floats
            yield
    except Exception as error:  # of half a dozen types, by where the damage lies
        raise ValueError(
            f"the file is truncated, damaged or not in MATLAB's v4 to v7 format ({error})."
        ) from error


def _field(struct: Any, name: str, owner: str) -> Any:
    if struct.size != 1 or name not in (struct.dtype.names or ()):
        raise ValueError(f"{owner} must be one struct with a field {name!r}.")
    return struct.ravel()[0][name]


def _matrix(value: Any, name: str) -> NDArray[np.float64]:
    if value.dtype.kind not in "biuf" or value.ndim != 2 or 0 in value.shape:
        raise ValueError(f"{name} must be a matrix of real numbers, and not empty.")
    require_table(*value.shape)
    if sparse.issparse(value):
        with _named_damage():
            value = sparse.csc_array(value)
            value.check_format(full_check=True)
        value = value.toarray()
    # MATLAB stores whole numbers in the smallest integer type, where arithmetic would wrap.
    return np.asarray(value, dtype=np.float64)


def _one_row_an_example(Y: NDArray[np.float64], shape: tuple[int, ...]) -> NDArray[np.float64]:
    """Transpose a target of shape (q, m), unless it may be the data that is on its side."""
    n_rows, n_features = shape
    if Y.shape == shape and n_rows < n_features:
        raise ValueError(
            f"data and target both have shape {shape}, so each column may be an example. "
            "Save them with one row an example."
        )
    if len(Y) == n_rows:
        return Y
    data_may_be_turned = len(Y) == n_features > n_rows
    if Y.shape[1] == n_rows and not data_may_be_turned:
        return Y.T
    raise ValueError(f"data has shape {shape} and target {Y.shape}. Both need one row an example.")


def _folds(members: Any, n_rows: int) -> Folds | None:
    """Read a cell array of structs, or a struct array."""
    folds = []
    for number, struct in enumerate(members.ravel(order="F"), 1):
        owner = f"fold {number} of idx_folds"
        train, test = (
            _matrix(_field(struct, part, owner), f"{part} in {owner}").ravel()
            for part in ("train", "test")
        )
        if not np.isin(np.concatenate([train, test]), np.arange(1, n_rows + 1)).all():
            raise ValueError(f"{owner} must hold row numbers from 1 to {n_rows}.")
        if np.isin(test, train).any():
            raise ValueError(f"{owner} has the same row in train and test.")
        folds.append((train.astype(np.intp) - 1, test.astype(np.intp) - 1))
    return folds or None
