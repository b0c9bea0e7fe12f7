"""Put a table's columns together as one matrix of numbers."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from slem._core.cells import Unreadable
from slem._core.exceptions import IdentifierWarning
from slem._core.frames import as_pandas
from slem._core.matrices import as_array
from slem._core.memory import require_memory
from slem._core.numerals import noted_columns
from slem._core.options import FLAG, NONE, Rule, one_of
from slem._core.spelling import find_columns, listing
from slem._core.stamp import Stamped
from slem._core.types import Features
from slem._preprocessing.categorical import Categories
from slem._preprocessing.custom import Custom
from slem._preprocessing.encoder import Empty, Encoder, Identifier
from slem._preprocessing.kinds import KINDS, learn_encoder
from slem._preprocessing.numeric import Numbers

_KIND = one_of(*KINDS) | Rule("a transformer", lambda kind: hasattr(kind, "fit_transform"))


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


def _for_each(
    columns: Mapping[int, pd.Series], job: Callable[[int, pd.Series], Any]
) -> dict[int, Any]:
    """Do a job on each column, with its position, and name every failure in one error."""
    results, faults = {}, []
    for j, column in columns.items():
        name = column.name
        if column.dtype == object and not all(map(pd.api.types.is_hashable, column)):
            raise TypeError(
                f"Column {name!r} holds several values in one cell, where the argument must be a "
                "string or a number. Give each its own column, or join a list of tags into text "
                "with .str.join(' ')."
            )
        try:
            results[j] = job(j, column)
        except Unreadable as error:
            faults.append(
                f"Column {name!r} has {listing([error.cell])}, {error.reason}. If the column holds "
                f"categories, fit with kinds={{{name!r}: 'category'}}."
            )
        except ValueError as error:
            faults.append(f"Column {name!r} {error}")
    if faults:
        raise ValueError("\n".join(faults))
    return results


def _in_order(encoders: Iterable[Encoder], blocks: Iterable[Any]) -> list[Any]:
    """Put the scaled numbers first, then the categories, the cycles and gaps, and the rest."""
    scaled, one_hot, extras, rest = [], [], [], []
    for encoder, block in zip(encoders, blocks, strict=True):
        if isinstance(encoder, Numbers | Empty):
            scaled.append(block[:, :1])
            extras.append(block[:, 1:])
        elif isinstance(encoder, Categories):
            one_hot.append(block)
        else:
            rest.append(block)
    return [block for block in scaled + one_hot + extras + rest if block.shape[1]]


def _report_left_out(names: list[Hashable], encoders: list[Encoder]) -> None:
    found = [name for name, e in zip(names, encoders, strict=True) if isinstance(e, Identifier)]
    message = (
        f"Left out as an identifier, since nearly every row has its own value: {listing(found)}. "
        "To keep such a column, name its kind in make_preprocessor's kinds={...}. The kind "
        "'ignore' ends this warning."
    )
    if not any(encoder.endings() for encoder in encoders):
        raise ValueError(f"No column is left to learn from. {message if found else ''}".strip())
    if found:
        warnings.warn(message, IdentifierWarning, stacklevel=4)


class TablePreprocessor(Stamped, TransformerMixin, BaseEstimator):
    """The transformer that `make_preprocessor` returns."""

    _output: str | None = None  # as chosen with set_output

    def __init__(
        self, kinds: Mapping[Any, Any] | None = None, dayfirst: bool | None = None
    ) -> None:
        self.kinds = kinds
        self.dayfirst = dayfirst

    def fit(self, X: Features, y: object = None) -> Self:
        """Learn each column's kind and form, and its range, its categories or its words."""
        self._fit(X, y)
        return self

    def fit_transform(self, X: Features, y: object = None) -> Features:
        """Fit, and return the training rows as numbers."""
        return self._transform(X, ready=self._fit(X, y))

    def transform(self, X: Features) -> Features:
        """Return the scaled numbers, the one-hot columns, the cycles and gaps, then the words."""
        return self._transform(X, ready={})

    def read_cells(self, X: Features) -> pd.DataFrame:
        """Return the columns in use by their names in `fit`, with gaps as NaN and numbers read."""
        return self._by_column(X, lambda j, column: self._encoders[j].cells(column))

    def unknown_cells(self, X: Features) -> pd.DataFrame:
        """Mark each gap, unseen category and text with no known word, in the columns in use."""
        return self._by_column(X, lambda j, column: self._encoders[j].unknown(column))

    def _by_column(self, X: Features, job: Callable[[int, pd.Series], Any]) -> pd.DataFrame:
        found = _for_each(self._match(table := _as_table(X)), job)
        return pd.DataFrame({self._names[j]: cells for j, cells in found.items()}, table.index)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Name the output's columns: `column=category`, `column=<missing>`, `column:word`."""
        check_is_fitted(self, "kinds_")
        if input_features is None:
            unnamed = [f"x{column}" for column in range(self.n_features_in_)]
            input_features = getattr(self, "feature_names_in_", unnamed)
        names = (
            np.array([[f"{name}{ending}" for ending in encoder.endings()]], dtype=object)
            for name, encoder in zip(input_features, self._encoders, strict=True)
        )
        return np.hstack(_in_order(self._encoders, names))[0]

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose the output's form: "default", "pandas" or "polars"."""
        self._output = transform or self._output
        return super().set_output(transform=transform)

    def __sklearn_clone__(self) -> Self:
        return super().__sklearn_clone__().set_output(transform=self._output)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _fit(self, X: Features, y: object) -> dict[int, Any]:
        """Learn the encoders. Return what the caller's transformers gave for the training rows."""
        self.__dict__.pop("kinds_", None)
        (NONE | FLAG).check("dayfirst", self.dayfirst)
        table = _as_table(X)
        validate_data(self, table, skip_check_array=True)
        names, kinds, ready = list(table.columns), self._named_kinds(table), {}

        def learn(j: int, column: pd.Series) -> Encoder:
            kind = kinds.get(column.name)
            if kind is None or isinstance(kind, str):
                return learn_encoder(column, kind, self.dayfirst)
            encoder = Custom(kind)
            ready[j] = encoder.fit_transform(column, y)
            return encoder

        encoders = list(_for_each(dict(enumerate(noted_columns(table))), learn).values())
        _report_left_out(names, encoders)
        self._names, self._encoders = names, encoders
        self.kinds_ = {name: encoder.kind for name, encoder in zip(names, encoders, strict=True)}
        return ready

    def _named_kinds(self, table: pd.DataFrame) -> dict[Hashable, Any]:
        """Check `kinds`, and spell its keys as the table does."""
        kinds = {} if self.kinds is None else self.kinds
        if not isinstance(kinds, Mapping):
            raise TypeError(f"kinds must be a dict from a column to its kind; got {kinds!r}.")
        for name, kind in kinds.items():
            _KIND.check(f"kinds[{name!r}]", kind)
        columns = {str(name): name for name in table.columns}
        found = find_columns(list(map(str, kinds)), list(columns), "kinds")
        return {columns[name]: kind for name, kind in zip(found, kinds.values(), strict=True)}

    def _match(self, table: pd.DataFrame) -> dict[int, pd.Series]:
        """Find the columns in use, by name if both tables have names, and else by position."""
        check_is_fitted(self, "kinds_")
        used = [j for j, encoder in enumerate(self._encoders) if encoder.kind != "ignore"]
        names, places = list(table.columns), used
        are_named = hasattr(self, "feature_names_in_") and any(isinstance(n, str) for n in names)
        if not are_named:
            validate_data(self, table, skip_check_array=True, reset=False)
        elif names != self._names:
            names = list(map(str, names))
            found = find_columns([str(self._names[j]) for j in used], names, "The training table")
            if twice := [name for name in found if names.count(name) > 1]:
                raise ValueError(f"More than one column is called {listing(twice)}.")
            places = list(map(names.index, found))
        columns = noted_columns(table)
        return {j: columns[at].rename(self._names[j]) for j, at in zip(used, places, strict=True)}

    def _transform(self, X: Features, ready: dict[int, Any]) -> Features:
        table = _as_table(X)
        columns = {j: column for j, column in self._match(table).items() if j not in ready}
        found = ready | _for_each(columns, lambda j, column: self._encoders[j].transform(column))
        blocks = [
            found[j] if j in found else np.zeros((len(table), len(encoder.endings())))
            for j, encoder in enumerate(self._encoders)
        ]
        is_sparse = any(
            sparse.issparse(block) and not isinstance(encoder, Categories)
            for encoder, block in zip(self._encoders, blocks, strict=True)
        )
        index = X.index if isinstance(X, pd.DataFrame) else None
        parts = _in_order(self._encoders, blocks)
        if is_sparse:
            matrix = sparse.hstack(list(map(sparse.csr_matrix, parts)), format="csr", dtype=float)
            return self._wrap_sparse(matrix, index)
        widths = [block.shape[1] for block in blocks]
        require_memory(
            2 * len(table) * sum(widths),
            f"Encoding {len(table):,} rows, with {max(widths):,} values of "
            f"{self._names[np.argmax(widths)]!r},",
            "Merge that column's rare values, or give it the kind 'ignore'.",
        )
        matrix = np.hstack([as_array(part) for part in parts])
        if index is None:
            return matrix
        return pd.DataFrame(matrix, index, self.get_feature_names_out(), copy=False)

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


def make_preprocessor(
    kinds: Mapping[Any, Any] | None = None, dayfirst: bool | None = None
) -> TablePreprocessor:
    """Make a transformer that prepares an ordinary table for slem's classifiers.

    Each column's kind and form are decided once, from the training rows. A column with several
    readings is refused, and so is a later table in another unit or zone. A later table is matched
    by the names of its columns, in any order and case.

    Numbers and booleans are scaled so that the training rows span [0, 1], and far values cannot
    squeeze the others together. A gap is filled with the median, and a column with gaps in
    training gains a second that marks them. Dates, typed or as text, become the time elapsed and
    the place in the year, week and day. Categories are one-hot encoded: a gap is one of its own,
    and one that training did not see becomes all zeros. Free text becomes TF-IDF weights.
    Identifiers are left out, with a warning.

    A pandas DataFrame comes back as one with the same index, and anything else as an array. With
    free text the result is a sparse matrix.

    Parameters
    ----------
    kinds : dict, optional
        From a column's name to "number", "category", "date", "text", "ignore", or a scikit-learn
        transformer for that column. The other columns are judged by their cells.
    dayfirst : bool, optional
        Whether 03/05/2024 is in May or in March. It is needed only if no cell tells.

    Returns
    -------
    transformer
        Unfitted. Put it first in a Pipeline, so that each fold fits it on its training rows. Once
        it is fitted, ``kinds_`` says what each column was taken for.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"mass": [3.0, None, 5.0], "ring": ["red", "blue", "red"]})
    >>> prepare = make_preprocessor()
    >>> prepare.fit_transform(table)
       mass  ring=blue  ring=red  mass=<missing>
    0   0.0        0.0       1.0             0.0
    1   0.5        1.0       0.0             1.0
    2   1.0        0.0       1.0             0.0
    >>> prepare.kinds_
    {'mass': 'number', 'ring': 'category'}
    """
    return TablePreprocessor(kinds, dayfirst)
