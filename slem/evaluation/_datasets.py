"""Check the models and data sets of a comparison, and cut the folds."""

import warnings
from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.model_selection import GroupKFold, KFold, PredefinedSplit

from slem._core.dependence import deal, find_dependence
from slem._core.exceptions import SLEMWarning
from slem._core.features import as_numbers
from slem._core.frames import as_pandas
from slem._core.labels import Targets, _as_array
from slem._core.options import whole_number
from slem._core.rows import check_groups, refuse_other_order
from slem._core.types import Codes, Features, Labels
from slem._preprocessing import make_preprocessor

Folds = list[tuple[Any, Any]]


class Problem(NamedTuple):
    """A data set with its folds, and the number of each row's group if it has groups."""

    X: Features
    Y: Labels
    folds: Folds
    groups: Codes | None
    held_out_together: str


def check_models(models: Any) -> None:
    """Refuse anything but a mapping from names to estimators."""
    _check_mapping(models, "models", "{'SLEM': SLEMClassifier()}")
    for name, model in models.items():
        if isinstance(model, type) or not all(hasattr(model, a) for a in ("fit", "get_params")):
            raise TypeError(f"Model {name!r} must be a scikit-learn estimator, not {model!r}.")


def as_problems(datasets: Any, n_folds: int, random_state: int) -> dict[Hashable, Problem]:
    """Check each data set and give it folds: its own, or `n_folds` of ours."""
    if isinstance(datasets, Mapping) and {"data", "target"} <= set(datasets):
        datasets = None  # one Bunch, which is a mapping too
    _check_mapping(datasets, "datasets", "{'penguins': load_penguins()}")
    whole_number(2).check("n_folds", n_folds)
    whole_number(0).check("random_state", random_state)
    problems = {}
    for name, dataset in datasets.items():
        try:
            problems[name] = _as_problem(dataset, n_folds, random_state)
        except ValueError as error:
            raise ValueError(f"Data set {name!r}: {error}") from None
    return problems


def _check_mapping(value: Any, argument: str, example: str) -> None:
    if not isinstance(value, Mapping):
        raise TypeError(f"{argument} must be a dict with a name for each, as in {example}.")
    if not value:
        raise ValueError(f"{argument} is empty.")


def _as_problem(dataset: Any, n_folds: int, seed: int) -> Problem:
    if isinstance(dataset, tuple | list) and len(dataset) == 2:
        dataset = {"data": dataset[0], "target": dataset[1]}
    if not (isinstance(dataset, Mapping) and {"data", "target"} <= set(dataset)):
        raise ValueError(
            "it must be a pair (X, Y), or a Bunch or dict with data and target, and any groups."
        )
    X, Y = as_pandas(dataset["data"]), as_pandas(dataset["target"])
    Y = Y if hasattr(Y, "iloc") else _as_array(Y)
    targets = Targets(Y, gaps=True)  # refuses continuous and empty ones before any fit
    X = X.tocsr() if sparse.issparse(X) else X if hasattr(X, "iloc") else _as_array(X)
    if X.ndim != 2:
        raise ValueError(f"X must have rows and columns, but has shape {X.shape}.")
    if X.shape[0] != len(Y):
        raise ValueError(f"X has {X.shape[0]} rows but Y has {len(Y)}.")
    folds, groups = dataset.get("folds"), dataset.get("groups")
    refuse_other_order(data=X, target=Y, groups=groups)
    groups = None if groups is None else check_groups(groups, len(Y))
    if folds is not None:
        together = "own folds"
    elif groups is not None:
        folds = GroupKFold(n_folds, shuffle=True, random_state=seed).split(X, groups=groups)
        together = "groups" if groups.max() + 1 < len(Y) else "nothing"
    else:
        numbered = targets.encode_partial(Y, len(Y), what="target")
        folds, together = _default_folds(X, numbered, n_folds, seed)
    folds = [(np.asarray(train), np.asarray(test)) for train, test in folds]
    _check_folds(folds, len(Y), groups)
    return Problem(X, Y, folds, groups, together)


def _default_folds(X: Features, Y: Codes, n_folds: int, seed: int) -> tuple[Folds, str]:
    """Shuffle the rows into folds, but keep together those that depend on each other."""
    # All the rows are prepared here, but only to steer the folds, which repeat any warning. A model
    # may bring its own way to read a table that the preprocessor refuses.
    with (
        suppress(TypeError, ValueError),
        warnings.catch_warnings(action="ignore", category=SLEMWarning),
    ):
        X = make_preprocessor().fit_transform(X)
    groups, kind = find_dependence(as_numbers(X), Y)
    if kind == "nothing":
        return list(KFold(n_folds, shuffle=True, random_state=seed).split(X)), kind
    fold_of_row = deal(groups, Y, n_folds, np.random.default_rng(seed))
    return list(PredefinedSplit(fold_of_row).split()), kind


def _check_folds(folds: Folds, n_rows: int, groups: Codes | None) -> None:
    if not folds:
        raise ValueError("its list of folds is empty. None asks for the default ones.")
    for number, (train, test) in enumerate(folds):
        for rows in (train, test):
            whole = rows.dtype.kind in "iu" and rows.size
            if not (whole and 0 <= rows.min() <= rows.max() < n_rows):
                raise ValueError(f"fold {number} must list row positions from 0 to {n_rows - 1}.")
        if np.isin(test, train).any():
            raise ValueError(f"fold {number} has the same row in training and test.")
        if groups is not None and np.isin(groups[test], groups[train]).any():
            raise ValueError(
                f"fold {number} has one of its groups in both training and test. "
                "Set its folds to None, for folds that keep each group together."
            )
