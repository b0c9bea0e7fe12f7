"""Read the MATLAB files of Jia and Zhang's collection, with their folds.

Hand-written plumbing, not exported from a chapter.
"""

import io
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.io import loadmat

from slem.datasets._table import Folds, Table, listing

RESAVE = "In MATLAB or Octave, run: s = load('old.mat'); save('new.mat', '-v7', '-struct', 's')"


def is_mat(content: bytes) -> bool:
    """Say whether the content opens as a MATLAB file does."""
    return content.startswith((b"MATLAB 5.0 MAT-file", b"MATLAB 7.3 MAT-file"))


def read_mat(content: bytes) -> Table:
    """Read ``data.norm`` as x1, x2, ..., ``target`` as y1, y2, ..., and ``idx_folds``."""
    if content.startswith((b"MATLAB 7.3", b"\x89HDF")):
        raise ValueError(f"the v7.3 (HDF5) format cannot be read. {RESAVE}")
    try:
        variables = loadmat(io.BytesIO(content))
    except MemoryError:
        raise
    except Exception as error:  # scipy raises half a dozen types, by where the damage lies
        raise ValueError(
            f"the file is truncated, damaged or not in MATLAB's v5 to v7 format ({error})."
        ) from error
    if "data" not in variables or "target" not in variables:
        found = listing(name for name in variables if not name.startswith("__")) or "nothing"
        raise ValueError(
            f"the variables 'data' and 'target' are needed, but the file holds {found}. It has "
            "another layout, or is truncated."
        )

    data = variables["data"]
    X = _matrix(_field(data, "norm", "data") if data.dtype.names else data, "data")
    Y = _matrix(variables["target"], "target")
    if Y.shape == (1, len(X)):
        Y = Y.T
    if len(X) != len(Y):
        raise ValueError(
            f"data has shape {X.shape} and target {Y.shape}. Both need one row an example."
        )
    features = [f"x{j + 1}" for j in range(X.shape[1])]
    targets = [f"y{j + 1}" for j in range(Y.shape[1])]
    cells = pd.DataFrame(np.hstack([X, Y]), range(1, len(X) + 1), features + targets)
    folds = _folds(variables["idx_folds"], len(X)) if "idx_folds" in variables else None
    return Table(cells, unit="row", targets=targets, folds=folds)


def _field(struct: Any, name: str, owner: str) -> Any:
    if name not in (struct.dtype.names or ()) or struct.size != 1:
        raise ValueError(f"{owner} must be one struct with a field {name!r}.")
    return struct[name].item()


def _matrix(value: Any, name: str) -> NDArray[np.float64]:
    value = value.toarray() if sparse.issparse(value) else np.asarray(value)
    if value.ndim != 2 or value.dtype.kind not in "biuf" or value.size == 0:
        raise ValueError(f"{name} must be a matrix of real numbers, and not empty.")
    # MATLAB stores whole numbers in the smallest integer type, where arithmetic would wrap.
    return value.astype(np.float64)


def _folds(cell_array: Any, n_rows: int) -> Folds | None:
    folds = []
    for number, struct in enumerate(cell_array.reshape(-1, 1), 1):
        struct = struct if struct.dtype.names else np.asarray(struct.item())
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
