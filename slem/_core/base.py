"""The input rules that all of slem's classifiers share."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from slem._core.dependence.overlap import TrainingRows
from slem._core.features import check_features
from slem._core.labels import Targets, as_table, refuse_identifiers
from slem._core.options import Rule, check_options
from slem._core.rows import check_groups, check_weights, refuse_other_order, relative_weights
from slem._core.stamp import Stamped
from slem._core.types import Codes, Features, Labels, Matrix
from slem.metrics import exact_match

# The private attributes that only some fits set, and that the next fit might not overwrite. Others
# are left alone, since scikit-learn keeps settings of its own in private attributes.
_KERNEL_STATE = ("_kernel", "_landmarks", "_weights", "_intercept")


class MultiTargetClassifier(Stamped, ClassifierMixin, BaseEstimator):
    """Base of classifiers that work on checked features and on classes numbered from 0.

    A subclass lists its options in `_rules` and writes `_fit` and `_predict`. They receive X as a
    float64 array or CSR matrix, which they must not change; `_targets` describes the labels.
    """

    _rules: ClassVar[Mapping[str, Rule]] = {}

    def _fit(self, X: Features, Y: Codes) -> None:
        raise NotImplementedError

    def _predict(self, X: Features) -> Codes:
        raise NotImplementedError

    def fit(self, X: Features, y: Labels, **unsupported: Any) -> Self:
        """Learn from features and their targets.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame of shape (m, d)
            Numbers, none of them missing. `make_preprocessor` prepares other tables.
        y : array, list, Series or DataFrame of shape (m, q) or (m,)
            One column a target, holding classes of any type.
        **unsupported
            Refused. `SLEMClassifierCV` takes `sample_weight` and `groups`.

        Returns
        -------
        self
        """
        for name, value in unsupported.items():
            if name not in ("sample_weight", "groups"):
                raise TypeError(f"{type(self).__name__}.fit got an unexpected argument {name!r}.")
            if value is not None:
                raise TypeError(
                    f"{type(self).__name__} is a published method, which takes no {name}. "
                    f"SLEMClassifierCV does: use SLEMClassifierCV().fit(X, y, {name}=...)."
                )
        X, Y, _, _ = self._training_set(X, y)
        self._fit(X, Y)
        self.classes_ = self._targets.per_target(self._targets.classes)
        return self

    def _training_set(
        self,
        X: Features,
        y: Labels,
        *,
        keep_gaps: bool = False,
        sample_weight: Any = None,
        groups: Any = None,
    ) -> tuple[Features, Codes, Matrix | None, Codes | None]:
        """Begin a fit: forget the last one, check the input, and keep the rows that count.

        Rows of weight 0 and rows without a label are dropped before the classes are numbered.
        Returns X; Y with -1 for a gap; weights of mean 1, or None if they are all equal; and groups
        numbered from 0, or None. Sets `_targets`. The caller sets `classes_` when it has finished.
        """
        self._forget()
        check_options(self, self._rules)
        refuse_other_order(X=X, y=y, sample_weight=sample_weight, groups=groups)
        X = check_features(self, X, reset=True)
        table, n_rows = as_table(y)[0], X.shape[0]
        if n_rows != len(table):
            raise ValueError(
                f"X has {n_rows} rows but y has {len(table)}: inconsistent numbers of samples."
            )
        weights = check_weights(sample_weight, n_rows)
        rows = weights > 0
        if keep_gaps:
            rows &= table.notna().to_numpy().any(axis=1)
        if groups is not None:
            groups = np.asarray(pd.factorize(check_groups(groups, n_rows)[rows])[0])
        self._targets = Targets(y, rows=rows, gaps=keep_gaps)
        if not rows.all():
            X, table, weights = X[rows], table[rows], weights[rows]
        Y = self._targets.encode_partial(table, len(table), what="y")
        refuse_identifiers(self._targets, len(Y))
        if hasattr(self, "predict_proba"):  # so that Triage can refuse these rows
            self._training_rows = TrainingRows.of(X, Y)
        return X, Y, relative_weights(weights), groups

    def _forget(self) -> None:
        for name in list(vars(self)):
            if name.endswith("_") or name in _KERNEL_STATE:
                delattr(self, name)

    def predict(self, X: Features) -> Labels:
        """Predict every target.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame of shape (n, d)

        Returns
        -------
        array or DataFrame of shape (n, q) or (n,)
            A DataFrame with the targets' names and dtypes and the index of X, if `fit` was given
            a DataFrame of targets. Otherwise an array, 1-D if y was.
        """
        Y = self._predict(self._checked(X))
        return self._targets.decode(Y, like=X)

    def score(self, X: Features, y: Labels, sample_weight: Any = None) -> float:
        """Return the exact match of the predictions for X: the share of rows wholly right.

        A gap in y is not judged. `sample_weight` says how much each row counts.
        """
        refuse_other_order(X=X, y=y, sample_weight=sample_weight)
        return exact_match(y, self.predict(X), sample_weight=sample_weight)

    def _checked(self, X: Features) -> Features:
        """Check that the model is fitted and that X is like the features it was fitted on."""
        check_is_fitted(self, "classes_")
        return check_features(self, X, reset=False)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_label = True
        return tags
