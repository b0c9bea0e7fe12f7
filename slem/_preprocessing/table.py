"""Put a table's columns together as one matrix of numbers."""

from collections.abc import Hashable, Mapping
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from slem._cells.notation import Notation, recorded
from slem._core.frames import as_pandas
from slem._core.memory import require_memory
from slem._core.stamp import Stamped
from slem._core.types import Features
from slem._preprocessing.categories import Categories
from slem._preprocessing.kinds import kind_of
from slem._preprocessing.numbers import Numbers, check_notation
from slem._preprocessing.text import Text


def _as_table(X: Features) -> pd.DataFrame:
    X = as_pandas(X)
    if sparse.issparse(X):
        raise TypeError(
            "make_preprocessor takes dense tables. Pass a sparse X straight to the model, "
            "or scale it with sklearn's MaxAbsScaler."
        )
    X = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
    if not isinstance(X, pd.DataFrame):
        X = pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False))
    if 0 in X.shape:
        raise ValueError(f"X is empty: it has shape {X.shape}.")
    return X


class TablePreprocessor(Stamped, TransformerMixin, BaseEstimator):
    """The transformer that `make_preprocessor` returns."""

    _notations: Mapping[Hashable, Notation] = MappingProxyType({})
    _output: str | None = None  # as chosen with set_output

    def fit(self, X: Features, y: object = None) -> Self:
        """Learn each column's kind, and its median and range, its categories or its words."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        table = _as_table(X)
        validate_data(self, table, skip_check_array=True)
        self._notations = recorded(table)
        self._kinds = [kind_of(column) for _, column in table.items()]
        numbers = [kind.learn(table.iloc[:, j]) for j, kind in self._columns(Numbers).items()]
        if numbers:
            imputer = SimpleImputer(strategy="median", keep_empty_features=True)
            self.scaler_ = make_pipeline(imputer, MinMaxScaler()).set_output(transform="default")
            self.scaler_.fit(np.array(numbers).T)
        if categories := self._read(table, Categories):
            has_text = bool(self._columns(Text))
            self.one_hot_ = OneHotEncoder(handle_unknown="ignore", sparse_output=has_text)
            self.one_hot_.set_output(transform="default").fit(np.array(categories).T)
        self.numeric_ = np.array([isinstance(kind, Numbers) for kind in self._kinds])
        return self

    def transform(self, X: Features) -> Features:
        """Return the scaled numbers, the one-hot columns, the cycles and gaps, then the words."""
        check_is_fitted(self, "numeric_")
        table = _as_table(X)
        validate_data(self, table, skip_check_array=True, reset=False)
        notations = recorded(table)  # load may have read a column in another way than for fit
        for (name, column), kind in zip(table.items(), self._kinds, strict=True):
            if name in notations and type(kind) is Numbers:
                check_notation(column, self._notations.get(name), notations[name])
        numbers = self._read(table, Numbers)
        parts = [self.scaler_.transform(np.array(numbers).T)] if numbers else []
        if categories := self._read(table, Categories):
            self._require_one_hot_memory(table)
            parts.append(self.one_hot_.transform(np.array(categories).T))
        for kind, values in zip(self._columns(Numbers).values(), numbers, strict=True):
            parts += [extra[:, None] for extra in kind.extras(values).values()]
        index = X.index if isinstance(X, pd.DataFrame) else None
        if words := self._read(table, Text):
            blocks = [sparse.csr_matrix(part) for part in parts + words]
            return self._wrap_sparse(sparse.hstack(blocks, format="csr"), index)
        if index is None:
            return np.hstack(parts)
        return pd.DataFrame(np.hstack(parts), index, self.get_feature_names_out(), copy=False)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Name the output's columns: `column=category`, `column=<missing>`, `column:word`."""
        check_is_fitted(self, "numeric_")
        if input_features is None:
            unnamed = [f"x{column}" for column in range(self.n_features_in_)]
            input_features = getattr(self, "feature_names_in_", unnamed)
        given = np.asarray(input_features, dtype=object)
        names = list(given[self.numeric_])
        for place, j in enumerate(self._columns(Categories)):
            names += [f"{given[j]}={value}" for value in self.one_hot_.categories_[place]]
        for j, kind in self._columns(Numbers).items():
            names += [f"{given[j]}{ending}" for ending in kind.extras(np.empty(0))]
        for j, kind in self._columns(Text).items():
            names += [f"{given[j]}{ending}" for ending in kind.endings()]
        return np.asarray(names, dtype=object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose the output's form: "default", "pandas" or "polars"."""
        self._output = transform or self._output
        return super().set_output(transform=transform)

    def __sklearn_clone__(self) -> Self:
        return super().__sklearn_clone__().set_output(transform=self._output)

    def _columns(self, wanted: type) -> dict[int, Any]:
        return {j: kind for j, kind in enumerate(self._kinds) if isinstance(kind, wanted)}

    def _read(self, table: pd.DataFrame, wanted: type) -> list[Any]:
        return [kind.read(table.iloc[:, j]) for j, kind in self._columns(wanted).items()]

    def _require_one_hot_memory(self, table: pd.DataFrame) -> None:
        if self.one_hot_.sparse_output:
            return
        counts = [len(categories) for categories in self.one_hot_.categories_]
        widest = table.columns[list(self._columns(Categories))[np.argmax(counts)]]
        require_memory(
            3 * len(table) * sum(counts),
            f"One-hot encoding {len(table):,} rows, with {max(counts):,} values of {widest!r},",
            "Drop that column if it is an ID, or merge its rare values.",
        )

    def _wrap_sparse(self, matrix: Any, index: pd.Index | None) -> Features:
        """Give `set_output` a form that it accepts: it refuses a sparse matrix."""
        output = self._output or get_config()["transform_output"]
        if output == "default":
            matrix.row_index = index  # slem's classifiers put it on their predictions
            return matrix
        if output == "pandas":
            table = pd.DataFrame.sparse.from_spmatrix(matrix, index, self.get_feature_names_out())
            # Some versions of pandas read the entries that are not stored as NaN.
            return table if table.dtypes.iloc[0].fill_value == 0 else table.fillna(0.0)
        require_memory(
            2 * matrix.shape[0] * matrix.shape[1],
            f"A {output} table of {matrix.shape[0]:,} rows and {matrix.shape[1]:,} columns",
            "Use set_output(transform='default'), which keeps them sparse.",
        )
        return matrix.toarray()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def make_preprocessor() -> TablePreprocessor:
    """Make a transformer that prepares an ordinary table for slem's classifiers.

    Numbers and booleans are scaled so that the training rows span [0, 1]. A gap is filled with the
    median, and a column with gaps in training gains a second that marks them. Dates, typed or as
    text, become the time elapsed and the place in the year, week and day. Categories are one-hot
    encoded: a gap is one of its own, and one that training did not see becomes all zeros. Free
    text becomes the TF-IDF weights of its words. An identifier, or a few values that lie far from
    the rest, draw a warning.

    A pandas DataFrame comes back as one with the same index, and anything else as an array. With
    free text the result is a sparse matrix.

    Returns
    -------
    transformer
        Unfitted. Put it first in a Pipeline, so that each fold fits it on its training rows.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"mass": [3.0, None, 5.0], "ring": ["red", "blue", "red"]})
    >>> make_preprocessor().fit_transform(table)
       mass  ring=blue  ring=red  mass=<missing>
    0   0.0        0.0       1.0             0.0
    1   0.5        1.0       0.0             1.0
    2   1.0        0.0       1.0             0.0
    """
    return TablePreprocessor()
