"""The input checks of the published method: `lomp`, `SparseLabelEncoder` and `SLEMClassifier`.

They are here so that the chapters show the method alone.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from slem._core.exceptions import LostLabelsWarning, SlowFitWarning
from slem._core.labels import Targets, refuse_identifiers
from slem._core.memory import require_memory
from slem._core.options import COUNT, TRAINING_RULES, seeded_clone
from slem._core.types import Codes, Features, Groups, Labels, Matrix

# Rough rates of one core, a second: matrix products run from the cache, and LOMP does not.
_PRODUCT_RATE, _PURSUIT_RATE = 2e10, 2e9
_USUAL_ROUNDS, _USUAL_DRAWS = 8, 40
_PATIENCE = 30  # seconds, by this estimate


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


def check_labels(Y: Labels) -> tuple[Codes, Targets]:
    """Return Y with its classes numbered, and what turns the numbers back into labels."""
    targets = Targets(Y)
    numbered = targets.encode(Y)
    refuse_identifiers(targets, len(numbered))
    return numbered, targets


def require_code_memory(n_rows: int, n_classes: int, code_length: int) -> None:
    """Refuse a label code whose one-hot vectors, matrix and working copies would not fit."""
    width = max(n_classes, code_length)
    require_memory(
        8 * n_rows * width + 5 * n_classes * width,
        f"A code of length {code_length:,} for {n_classes:,} group classes and {n_rows:,} rows",
        "Use grouping='none', merge rare classes, or drop the target with the most classes.",
    )


def warn_of_lost_labels(n_lost: int, n_vectors: int, code_length: int) -> None:
    """Say that a code of a fixed length cannot give back some of the training labels."""
    warnings.warn(
        f"With a code of length {code_length}, {n_lost} of the {n_vectors} training class "
        "vectors are lost even without noise. n_components='auto' loses none.",
        LostLabelsWarning,
        stacklevel=5,
    )


def check_fit(model: Any, Y: Codes, groups: Groups) -> None:
    """Refuse options of SLEMClassifier that exclude each other, and warn of a fit of minutes."""
    defaults = type(model)().get_params()
    changed = [name for name in TRAINING_RULES if getattr(model, name) != defaults[name]]
    if changed and model.regressor is not None:
        raise ValueError(
            f"regressor takes the place of the joint objective, so {', '.join(changed)} would have "
            "no effect. Set one or the other."
        )
    _warn_if_slow(model, Y, groups)


def _warn_if_slow(model: Any, Y: Codes, groups: Groups) -> None:
    """Estimate the two parts of SLEMClassifier's fit that grow quickly with the targets."""
    m, k = len(Y), len(groups)
    s = sum(len(np.unique(Y[:, group], axis=0)) for group in groups)
    causes = []
    if model.decoding == "lomp":
        n = len(np.unique(Y, axis=0))
        redrawn = model.n_components == "auto" and model.encoding != "orthogonal"
        rows = _USUAL_DRAWS * min(n, 200) + 3 * n if redrawn else n
        if rows * k**2 * s / 2 / _PURSUIT_RATE > _PATIENCE:
            causes.append(
                f"LOMP must pursue {k:,} groups for each of {n:,} class vectors; "
                "decoding='joint' needs no pursuit."
            )
    if model.regressor is None and model.gamma1 > 0:
        rounds = min(_USUAL_ROUNDS, model.max_iter)
        if rounds * (22 * m + 2 * s) * s**2 / _PRODUCT_RATE > _PATIENCE:
            unpaired = sum(len(np.unique(column)) for column in Y.T)
            fewer = f"grouping='none' leaves {unpaired:,}, and " if 2 * unpaired < s else ""
            causes.append(
                f"Each row's lasso has {s:,} unknowns, one a group class; {fewer}gamma1=0 skips it."
            )
    if causes:
        warnings.warn(
            f"This fit may take minutes. {' '.join(causes)} Or use SLEMClassifierCV.",
            SlowFitWarning,
            stacklevel=5,
        )


def fit_regressor(regressor: Any, X: Features, Z: Matrix, rng: np.random.Generator) -> Any:
    """Fit a seeded copy of a regressor to codes. Many do not declare how many outputs they take."""
    try:
        return seeded_clone(regressor, rng).fit(X.copy(), Z)
    except ValueError as error:
        raise ValueError(
            f"{type(regressor).__name__} could not learn the codes: {error}\nIf it predicts only "
            "one output, wrap it in sklearn.multioutput.MultiOutputRegressor."
        ) from error
