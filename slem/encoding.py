# Generated from notebooks/04_sparse_encoding.py: edit that, then run `make chapters`.
"""Sparse linear encoding, the third stage of SLEM: multiply each one-hot vector v by a random
matrix A to get its code z = Av. The restricted isometry constant measures how well A keeps
sparse vectors apart.
"""

from itertools import combinations

import numpy as np
from scipy import linalg

from slem._core.types import Matrix

__all__ = ["draw_matrix", "encode", "rip_constant"]


def encode(V: Matrix, A: Matrix) -> Matrix:
    """Turn one-hot vectors V (n, s) into codes Z (n, s') with a matrix A (s', s) (equation 4.1)."""
    return V @ A.T


def rip_constant(A: Matrix, k: int) -> float:
    """Return the restricted isometry constant of order k exactly (equation 4.4).

    It tries every set of k columns, so it is for small matrices only.
    """
    supports = np.array(list(combinations(range(A.shape[1]), k)))
    gram = A.T @ A
    eigenvalues = np.linalg.eigvalsh(gram[supports[:, :, None], supports[:, None, :]])
    return float(np.abs(eigenvalues - 1).max())


def draw_matrix(encoding: str, code_length: int, s: int, rng: np.random.Generator) -> Matrix:
    """Draw a "gaussian", "bernoulli" or "orthogonal" matrix A (s', s) with columns of norm 1.

    Orthogonal columns need s' >= s. Below that, the rows are orthogonal before the scaling.
    """
    if encoding == "gaussian":
        A = rng.standard_normal((code_length, s))
    elif encoding == "bernoulli":
        A = rng.choice([-1.0, 1.0], size=(code_length, s))
    elif encoding == "orthogonal":
        A = linalg.polar(rng.standard_normal((code_length, s)))[0]
    else:
        raise ValueError(
            f"Unknown encoding {encoding!r}: use 'gaussian', 'bernoulli' or 'orthogonal'."
        )
    return A / np.linalg.norm(A, axis=0)
