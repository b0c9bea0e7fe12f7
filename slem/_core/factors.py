"""Build and factor the matrices of ridge regression, dense or sparse."""

import numpy as np
from scipy import linalg, sparse

from slem._checks.features import WAY_OUT
from slem._checks.memory import require_memory
from slem._core.blocks import row_blocks
from slem._core.types import Features, Matrix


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
            f"large as {np.abs(gram).max():.3g}. {WAY_OUT} to scale them, or lower lam."
        ) from None
    return factor, lower


def inverse_and_log_det(A: Matrix) -> tuple[Matrix, float]:
    """Return the inverse of a positive definite matrix, and the logarithm of its determinant."""
    upper = linalg.cholesky(A)
    half = linalg.lapack.dpotri(upper)[0]
    return half + np.triu(half, 1).T, 2 * float(np.log(upper.diagonal()).sum())
