"""Synthetic data whose targets depend on each other as much as you ask."""

from collections.abc import Sequence

import numpy as np
from sklearn.utils import check_random_state

from slem._core.options import COUNT, FRACTION, NOT_NEGATIVE, whole_number
from slem._core.types import Codes, Matrix


def make_mdc(
    n_samples: int = 500,
    *,
    n_features: int = 10,
    n_classes: Sequence[int] = (3, 3, 4, 2),
    dependence: float = 0.5,
    noise: float = 1.0,
    random_state: int | np.random.RandomState | None = None,
) -> tuple[Matrix, Codes]:
    """Draw a multi-dimensional classification problem.

    Target ``j`` takes the class ``c`` with the highest score ::

        x @ w[j, c] + noise * (sqrt(dependence) * h[c] + sqrt(1 - dependence) * e[j, c])

    The ``w`` are random unit vectors. ``x``, ``h`` and ``e`` are standard normal and drawn anew
    for each row. All targets share the hidden cause ``h``, which pulls them towards the same
    class number. As ``x`` tells nothing about ``h``, they stay dependent *given* ``x``: the kind
    of dependence from which a joint model can gain exact matches.

    Parameters
    ----------
    n_samples : int, default=500
        The number of rows.
    n_features : int, default=10
        The number of features.
    n_classes : sequence of int, default=(3, 3, 4, 2)
        The number of classes of each target, at least 2.
    dependence : float in [0, 1], default=0.5
        The share of the noise's variance that the targets have in common. At 0 they are
        independent given ``x``, though still related through ``x``. It does not change how hard
        any one target is.
    noise : float, default=1.0
        The standard deviation of the noise; that of the signal is 1. At 0 the targets are a
        function of ``x``, and ``dependence`` has no effect.
    random_state : int, RandomState or None, default=None
        The seed. It fixes ``w`` too, so draw training and test rows in one call.

    Returns
    -------
    X : ndarray of shape (n_samples, n_features)
    Y : ndarray of shape (n_samples, len(n_classes))
        Column ``j`` holds integers from 0 to ``n_classes[j] - 1``. A small sample may lack some.

    Examples
    --------
    >>> X, Y = make_mdc(100, n_classes=(3, 2), dependence=0.9, random_state=0)
    >>> X.shape, Y.shape
    ((100, 10), (100, 2))
    """
    COUNT.check("n_samples", n_samples)
    COUNT.check("n_features", n_features)
    if np.ndim(n_classes) != 1 or len(n_classes) == 0:
        raise ValueError(f"n_classes needs one count a target, such as (3, 2); got {n_classes!r}.")
    for count in n_classes:
        whole_number(2).check("each of n_classes", count)
    FRACTION.check("dependence", dependence)
    NOT_NEGATIVE.check("noise", noise)

    rng = check_random_state(random_state)
    # The weights come first, so that one seed gives one problem at every sample size.
    weights = [rng.standard_normal((n_features, count)) for count in n_classes]
    X = rng.standard_normal((n_samples, n_features))
    hidden = rng.standard_normal((n_samples, max(n_classes)))
    columns = []
    for W, count in zip(weights, n_classes, strict=True):
        own = rng.standard_normal((n_samples, count))
        mixed = np.sqrt(dependence) * hidden[:, :count] + np.sqrt(1 - dependence) * own
        columns.append((X @ (W / np.linalg.norm(W, axis=0)) + noise * mixed).argmax(axis=1))
    return X, np.column_stack(columns)
