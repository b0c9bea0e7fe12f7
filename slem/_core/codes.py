"""Check codes and encoding matrices that a user passes to a decoder."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from slem._core.options import COUNT
from slem._core.types import Matrix


def check_codes(Z: ArrayLike, code_length: int) -> Matrix:
    """Return Z as finite floats with one code of the right length in each row."""
    codes = check_array(Z, dtype=np.float64, input_name="Z", ensure_min_samples=0)
    if codes.shape[1] != code_length:
        raise ValueError(
            f"Z has {codes.shape[1]} columns, but the codes have length {code_length}, "
            "the number of rows of A."
        )
    return np.asarray(codes)


def check_pursuit(Z: ArrayLike, A: ArrayLike, group_sizes: Sequence[int]) -> tuple[Matrix, Matrix]:
    """Return Z and A as floats, after checking their shapes against each other and the groups."""
    matrix = check_array(A, dtype=np.float64, input_name="A")
    if np.ndim(group_sizes) != 1 or not all(map(COUNT.accepts, group_sizes)):
        raise ValueError(f"group_sizes must list whole numbers from 1 up, not {group_sizes!r}.")
    if sum(group_sizes) != matrix.shape[1]:
        raise ValueError(
            f"group_sizes add up to {sum(group_sizes)}, but A has {matrix.shape[1]} columns."
        )
    return check_codes(Z, len(matrix)), matrix
