"""Names for the kinds of array that the stages pass on."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Matrix: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.intp]  # classes as the numbers 0, 1, 2, ...
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = sparse.csr_matrix
Groups: TypeAlias = list[tuple[int, ...]]  # the columns of Y in each group
Features: TypeAlias = Any  # an array, a sparse matrix or a DataFrame
Labels: TypeAlias = Any  # classes as the user has them: an array, a list, a Series or a DataFrame
Seed: TypeAlias = int | np.random.RandomState | np.random.Generator | None
