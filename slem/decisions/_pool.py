"""`pool`: Rubin's rules, which join the analyses of several completed tables."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from slem._core.frames import as_pandas

_COVERAGE = 0.95


def pool(estimates: ArrayLike, variances: ArrayLike) -> pd.DataFrame:
    """Combine estimates from n completed tables into one, with a 95% confidence interval.

    The variance of the mean estimate is the mean variance within a table, plus 1 + 1/n times the
    variance between the tables' estimates.

    Parameters
    ----------
    estimates : array or DataFrame of shape (n, p) or (n,)
        A row for each table from `impute`, and a column for each quantity.
    variances : the same shape
        The squared standard errors, as if each table had never had a gap.

    Returns
    -------
    DataFrame with a row for each quantity
        The columns are `estimate`, `std_error`, `df` (the degrees of freedom of Student's t), and
        the interval's `low` and `high`.

    References
    ----------
    D. B. Rubin, *Multiple Imputation for Nonresponse in Surveys*, Wiley, 1987.

    Examples
    --------
    >>> pool([1.0, 2.0, 3.0], [2.0, 3.0, 3.0]).round(2)
       estimate  std_error    df  low  high
    0       2.0        2.0  18.0 -2.2   6.2
    """
    Q, U = _checked(estimates, variances)
    n = len(Q)
    between = (1 + 1 / n) * Q.var()
    total = U.mean() + between
    df = ((n - 1) * (total / between) ** 2).fillna(np.inf)
    estimate, std_error = Q.mean(), np.sqrt(total)
    margin = stats.t.ppf((1 + _COVERAGE) / 2, df) * std_error
    low, high = estimate - margin, estimate + margin
    return pd.DataFrame(
        {"estimate": estimate, "std_error": std_error, "df": df, "low": low, "high": high}
    )


def _checked(estimates: ArrayLike, variances: ArrayLike) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return both as tables with the same columns, matched by name if they have the same names."""
    Q, U = (pd.DataFrame(as_pandas(table)).astype(float) for table in (estimates, variances))
    if Q.shape != U.shape or len(Q) < 2:
        raise ValueError(
            "estimates and variances need the same shape, with a row for each of two or more "
            f"completed tables, but have shapes {Q.shape} and {U.shape}."
        )
    U = U[Q.columns] if set(U.columns) == set(Q.columns) else U.set_axis(Q.columns, axis=1)
    if not (np.isfinite(Q).all(axis=None) and (np.isfinite(U) & (U >= 0)).all(axis=None)):
        raise ValueError("Every estimate and variance must be finite, and no variance negative.")
    return Q, U
