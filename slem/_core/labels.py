"""Turn a user's labels into class numbers and back."""

import warnings
from collections.abc import Hashable, Mapping
from itertools import starmap
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from slem._core.exceptions import IdentifierWarning
from slem._core.frames import NO_INDEX, as_pandas, is_polars, row_index, to_polars
from slem._core.rows import refuse_other_order, refuse_rows
from slem._core.spelling import is_no_answer, listing, look_alikes
from slem._core.types import Codes, Features, Labels

GAP = -1  # the number of a label that is not known
UNSEEN = -2  # the number of a class that is not among the known ones
_MANY_CLASSES = 1000
_SOME_CLASSES = 30
_MOST_LISTED = 8  # in a message
_NEARLY_ALL = 0.9  # of the rows
KEEP_GAPS = (
    'Drop those rows, or use SLEMClassifierCV(missing_targets="keep"), which learns from the '
    "labels that are known."
)
_ONE_COLUMN_A_TAG = (
    "If each row has a collection of tags, sklearn.preprocessing.MultiLabelBinarizer makes a "
    "yes-or-no target of each tag."
)


def as_table(y: Labels, what: str = "y") -> tuple[pd.DataFrame, bool]:
    """Return labels as a DataFrame with each value's type kept, and whether they were 1-D.

    Text that means no answer becomes a gap. `what` is the argument's name, for errors.
    """
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    y = as_pandas(y)
    if isinstance(y, pd.DataFrame):
        table, flat = y, False
    elif isinstance(y, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        table, flat = pd.DataFrame(y), True
    else:
        array = _as_array(y, what)
        if array.ndim not in (1, 2):
            raise ValueError(
                f"{what} must have one row for each example, but has shape {array.shape}."
            )
        table = pd.DataFrame(array, dtype=object if array.dtype == object else None)
        flat = array.ndim == 1
    if 0 in table.shape:
        raise ValueError(f"{what} is empty: it has {len(table)} rows and {table.shape[1]} targets.")
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()][0]
        raise ValueError(
            f"{what} has more than one column named {twice!r}. Give each its own name."
        )
    return _with_gaps(table), flat


def _with_gaps(table: pd.DataFrame) -> pd.DataFrame:
    for name, column in table.loc[:, [dtype.kind in "OS" for dtype in table.dtypes]].items():
        texts = {cell for cell in column.tolist() if isinstance(cell, str | bytes)}
        if no_answers := list(filter(is_no_answer, texts)):
            table = table.copy()
            column = column.astype(object) if column.dtype.kind == "S" else column
            table[name] = column.mask(column.isin(no_answers))
    return table


def _as_array(y: Labels, what: str = "y") -> NDArray[Any]:
    if sparse.issparse(y):
        return np.asarray(y.toarray())
    if np.ma.is_masked(y):
        return np.where(y.mask, np.array(None), y.data)
    if not isinstance(y, list | tuple):
        return np.asarray(y)
    # NumPy would turn [["a", 1]] into text throughout, and [[True, 2]] into integers.
    cells = np.array(y, dtype=object)
    kinds = {type(cell) for cell in cells.flat}
    if any(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
        raise ValueError(
            f"The rows of {what} have different lengths: each needs one class a target. "
            f"{_ONE_COLUMN_A_TAG}"
        )
    return np.asarray(y) if len(kinds) == 1 else cells


def _from_dict(labels: Mapping[Hashable, Labels], n_rows: int, what: str) -> pd.DataFrame:
    """Make a column of each entry, by position. A single label stands for every row."""
    columns = {}
    for name, value in labels.items():
        # A tuple can be a class, so it is one label.
        is_one_label = isinstance(value, tuple) or not pd.api.types.is_list_like(value)
        column = pd.Series([value] * n_rows) if is_one_label else value
        where = f"{what}[{name!r}]"
        table = as_table(column, where)[0]
        if table.shape != (n_rows, 1):
            raise ValueError(
                f"{where} must be one label, or one for each of the {n_rows} rows of X, but has "
                f"shape {np.shape(column)}."
            )
        columns[name] = table.iloc[:, 0].reset_index(drop=True)
    return pd.DataFrame(columns, index=range(n_rows))


def kind_of(value: object) -> str:
    """Name a label's kind. Labels of different kinds never equal each other."""
    if isinstance(value, str):
        return "text"
    if isinstance(value, Real | np.bool_):
        return "numbers"
    return f"{type(value).__name__} values"


def declared_order(dtype: object) -> list[Hashable]:
    """List an ordered categorical's classes from the lowest up. Any other type declares none."""
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        return list(dtype.categories)
    return []


def refuse_gaps(table: pd.DataFrame, way_out: str, counted: Any = True) -> None:
    """Name the first target with a missing label, among the rows that a mask says are `counted`."""
    for name, missing in zip(table.columns, table.isna().to_numpy().T, strict=True):
        refuse_rows(missing & counted, f"Target {name!r} is missing (NaN or blank)", way_out)


def _refuse_look_alikes(column: pd.Series, classes: NDArray[Any]) -> None:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return
    for spellings in look_alikes(label for label in classes.tolist() if isinstance(label, str)):
        raise ValueError(
            f"Target {column.name!r} has the classes {spellings}, which differ only in case, "
            "spaces or punctuation. If they are one class, spell them alike, as with "
            ".str.strip().str.lower(). If not, convert the column with .astype('category')."
        )


def number_classes(column: pd.Series, *, fractions: bool = False) -> tuple[Codes, NDArray[Any]]:
    """Check one target; return its class numbers, GAP where missing, and its sorted classes.

    Numbers with a fractional part are classes only in a categorical column, or with `fractions`.
    """
    name = column.name
    try:
        codes, seen = pd.factorize(column)
    except TypeError as error:
        raise TypeError(
            f"Target {name!r} holds several labels in one cell ({error}). {_ONE_COLUMN_A_TAG}"
        ) from None
    classes = np.asarray(seen)
    kinds = {kind_of(value) for value in classes}
    if len(kinds) > 1:
        raise ValueError(
            f"Target {name!r} mixes {' and '.join(sorted(kinds))}. "
            "Convert it to one type, for example with .astype(str)."
        )
    if classes.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: target {name!r} holds complex numbers.")
    if kinds == {"numbers"} and not (fractions or isinstance(column.dtype, pd.CategoricalDtype)):
        values = classes.astype(float)
        if (broken := np.isinf(values) | (values != np.round(values))).any():
            raise ValueError(
                f"Unknown label type: target {name!r} is continuous (as in {values[broken][0]}). "
                "Cut it into classes with pandas.qcut, or, if these values are classes, "
                "convert it with .astype('category')."
            )
    order = np.argsort(classes, kind="stable")
    return np.append(np.argsort(order), GAP)[codes], classes[order]


def _match_columns(table: pd.DataFrame, names: list[Hashable], by_name: bool) -> pd.DataFrame:
    """Put a table's columns in the order of `names`: by name if both sides have names."""
    if by_name and set(table.columns) != set(names):
        raise ValueError(f"The targets' names differ: {names} against {list(table.columns)}.")
    if table.shape[1] != len(names):
        raise ValueError(f"The numbers of targets differ: {len(names)} against {table.shape[1]}.")
    return table[names] if by_name else table.set_axis(names, axis=1)


def _positions(values: NDArray[Any], classes: NDArray[Any]) -> Codes:
    """Find each value among the classes. A last entry, GAP, lets a gap's number index itself."""
    position = {label: number for number, label in enumerate(classes)}
    return np.array([*(position.get(value, UNSEEN) for value in values), GAP], dtype=np.intp)


def _refuse_other_kind(name: Hashable, **classes: NDArray[Any]) -> None:
    kinds = {where: kind_of(values[0]) for where, values in classes.items() if len(values)}
    if len(set(kinds.values())) > 1:
        found = " but ".join(f"{kind} in {where}" for where, kind in kinds.items())
        raise ValueError(
            f"Target {name!r} holds {found}, so nothing could match. Convert one of them."
        )


def aligned_columns(
    Y_true: Labels, Y_pred: Labels, *, gaps: bool = False
) -> list[tuple[pd.Series, pd.Series]]:
    """Pair each target's true labels with its predicted ones. With `gaps`, Y_true may have some.

    Columns of two DataFrames are matched by name. Rows are matched by position.
    """
    refuse_other_order(Y_true=Y_true, Y_pred=Y_pred)
    Y_true, Y_pred = as_pandas(Y_true), as_pandas(Y_pred)
    (true, _), (predicted, _) = as_table(Y_true, "Y_true"), as_table(Y_pred, "Y_pred")
    if len(true) != len(predicted):
        raise ValueError(f"Y_true has {len(true)} rows but Y_pred has {len(predicted)}.")
    by_name = isinstance(Y_true, pd.DataFrame) and isinstance(Y_pred, pd.DataFrame)
    predicted = _match_columns(predicted, list(true.columns), by_name)
    if not gaps:
        refuse_gaps(true, "Drop those rows.")
    refuse_gaps(predicted, "Y_pred needs every label: only Y_true may have gaps.")
    return [(true[name], predicted[name]) for name in true]


def number_alike(true: pd.Series, predicted: pd.Series) -> tuple[Codes, Codes, list[Any]]:
    """Return both columns' class numbers, and the classes: the true ones, then any others."""
    declared = any(isinstance(column.dtype, pd.CategoricalDtype) for column in (true, predicted))
    true_codes, true_classes = number_classes(true, fractions=declared)
    codes, classes = number_classes(predicted, fractions=declared)
    _refuse_other_kind(true.name, Y_true=true_classes, Y_pred=classes)
    positions = _positions(classes, true_classes)[:-1]
    new = positions == UNSEEN
    positions[new] = len(true_classes) + np.arange(new.sum())
    return true_codes, positions[codes], [*true_classes, *classes[new]]


def aligned_codes(Y_true: Labels, Y_pred: Labels, *, gaps: bool = False) -> tuple[Codes, Codes]:
    """Number two sets of labels alike, so that equal classes get equal numbers."""
    pairs = aligned_columns(Y_true, Y_pred, gaps=gaps)
    true, predicted, _ = zip(*starmap(number_alike, pairs), strict=True)
    return np.column_stack(true), np.column_stack(predicted)


class Targets:
    """The classes of each target, and the form in which the user gave them.

    Only the rows in the mask `rows` are looked at, and with `gaps` they may lack labels.
    """

    schema: Any = None  # the columns' names and types, if they came in a polars DataFrame

    def __init__(self, y: Labels, *, rows: Any = None, gaps: bool = False) -> None:
        if is_polars(y) and hasattr(y, "get_columns"):
            self.schema = y.schema
        y = as_pandas(y)
        table, self.flat = as_table(y)
        if not gaps:
            refuse_gaps(table, KEEP_GAPS, True if rows is None else rows)
        self.named = isinstance(y, pd.DataFrame)
        self.columns = table.columns
        self.dtypes = list(table.dtypes)
        self.classes = []
        for name, column in (table if rows is None else table[rows]).items():
            self.classes.append(number_classes(column)[1])
            _refuse_look_alikes(column, self.classes[-1])
            if len(self.classes[-1]) == 0:
                raise ValueError(
                    f"Target {name!r} is missing in every row that counts, so it has no label to "
                    "learn from. Drop it from the targets."
                )
        if not self.named:
            from_pandas = self.flat and hasattr(y, "array")
            dtype = self.classes[0].dtype if from_pandas else _as_array(y).dtype
            self.classes = [classes.astype(dtype) for classes in self.classes]

    @property
    def class_counts(self) -> list[int]:
        """The number of classes of each target."""
        return [len(classes) for classes in self.classes]

    def encode(self, y: Labels) -> Codes:
        """Return class numbers of shape (n, q), refusing a gap or a class that is new."""
        y = as_pandas(y)
        by_name = self.named and isinstance(y, pd.DataFrame)
        table = _match_columns(as_table(y)[0], list(self.columns), by_name)
        refuse_gaps(table, KEEP_GAPS)
        return self._number(table, "y", allow_unseen=False)

    def encode_partial(
        self, y: Labels, n_rows: int, *, what: str = "given", allow_unseen: bool = False
    ) -> Codes:
        """Return class numbers of shape (n_rows, q), with GAP for each label that y leaves out.

        A DataFrame may lack columns, and a named Series stands for its one column. A dict holds a
        column, or one label for every row, for some targets. A new class is refused, or numbered
        UNSEEN with `allow_unseen`. `what` is the argument's name, for errors.
        """
        y = as_pandas(y)
        names = list(self.columns)
        by_name = self.named or isinstance(y, Mapping)
        if isinstance(y, Mapping):
            y = _from_dict(y, n_rows, what)
        if isinstance(y, pd.Series) and y.name in names:
            y = y.to_frame()
        is_frame = isinstance(y, pd.DataFrame)
        table = y if is_frame and y.shape[1] == 0 else as_table(y, what)[0]
        if len(table) != n_rows:
            raise ValueError(f"X has {n_rows} rows but {what} has {len(table)}.")
        unknown = [name for name in table.columns if name not in names]
        if is_frame and by_name and unknown:
            raise ValueError(f"{what} has the column {unknown[0]!r}, but the targets are {names}.")
        if unknown or not is_frame:
            if table.shape[1] != len(names):
                raise ValueError(
                    f"{what} needs a column for each of the {len(names)} targets, but has "
                    f"{table.shape[1]}. Put None where a label is unknown, or pass a dict or "
                    f"a DataFrame with some of the targets {names}."
                )
            table = table.set_axis(self.columns, axis=1)
        return self._number(table, what, allow_unseen=allow_unseen)

    def _number(self, table: pd.DataFrame, what: str, *, allow_unseen: bool) -> Codes:
        Y = np.full((len(table), len(self.classes)), GAP, dtype=np.intp)
        place = {name: j for j, name in enumerate(self.columns)}
        for name, column in table.items():
            classes = self.classes[place[name]]
            codes, seen = number_classes(column, fractions=True)
            positions = _positions(seen, classes)
            if not allow_unseen and UNSEEN in positions:
                new = seen[positions[:-1] == UNSEEN].tolist()
                rows = table.index[positions[codes] == UNSEEN].tolist()
                raise ValueError(
                    f"In {what}, target {name!r} has the class {listing(new, _MOST_LISTED)}, which "
                    f"fit did not see. It saw {listing(classes.tolist(), _MOST_LISTED)}. Look at "
                    f"these rows: {listing(rows, _MOST_LISTED)}."
                )
            _refuse_other_kind(name, **{"fit": classes, what: seen})
            Y[:, place[name]] = positions[codes]
        return Y

    def decode(self, Y: Codes, like: Features = None) -> Labels:
        """Return class numbers as labels in the user's form, with the index of `like`."""
        columns = [classes[codes] for classes, codes in zip(self.classes, Y.T, strict=True)]
        if self.schema is not None:
            return to_polars(columns, self.schema)
        if not self.named:
            return columns[0] if self.flat else np.column_stack(columns)
        typed = {j: pd.Series(column, dtype=self.dtypes[j]) for j, column in enumerate(columns)}
        table = pd.DataFrame(typed).set_axis(self.columns, axis=1)
        if (index := row_index(like)) is None:
            table.attrs[NO_INDEX] = True
        else:
            table.index = index
        return table

    def per_target(self, arrays: list[Any]) -> Any:
        """Return a list with one array a target, or the one array itself for a 1-D y."""
        return arrays[0] if self.flat else arrays


def refuse_identifiers(targets: Targets, n_rows: int) -> None:
    """Refuse a large target whose classes mostly occur once, and warn of a small one."""
    for name, count in zip(targets.columns, targets.class_counts, strict=True):
        if count > max(_MANY_CLASSES, n_rows / 2):
            raise ValueError(
                f"Target {name!r} has {count:,} classes in {n_rows:,} rows, so it looks like an ID "
                f"or a measurement; each copy of its one-hot form would take "
                f"{8 * count * n_rows / 1e9:,.2f} GB of memory. Drop it from the targets, or "
                "merge its values into fewer classes."
            )
        if count > max(_SOME_CLASSES, _NEARLY_ALL * n_rows):
            message = f"Target {name!r} has {count} classes in {n_rows} rows. Is it an ID?"
            warnings.warn(message, IdentifierWarning, stacklevel=3)
