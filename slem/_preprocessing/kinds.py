"""Decide what a training column holds, and learn its encoder."""

import re

import numpy as np
import pandas as pd

from slem._core.cells import MANY, SAMPLE, Cells
from slem._core.numerals import Numerals, notation_of
from slem._core.spelling import is_blank
from slem._preprocessing.categorical import Categories
from slem._preprocessing.date_forms import DateForm, look_like_dates, refuse_unclear_years
from slem._preprocessing.encoder import Empty, Encoder, Identifier
from slem._preprocessing.numeric import Dates, Numbers, has_dates, has_numbers
from slem._preprocessing.words import Words, count_words

KINDS = ("number", "category", "date", "text", "ignore")

_CALLED_ID = re.compile(r"(?i:(^|[\W_])(id|uuid))$|^(?i:id)[\W_]|[a-z]I[dD]$|^Unnamed: 0$")
_MOSTLY_DIFFERENT = 0.75  # values for each row, above which a column names its rows
_UNLIKELY_BY_CHANCE = 50  # rows; fewer measurements can all differ within a narrow range
_FEW = 10  # different values, which are categories unless they are plainly something else


def learn_encoder(column: pd.Series, kind: str | None, dayfirst: bool | None) -> Encoder:
    """Learn a column as the `kind` that the caller named, or else as what its cells show."""
    if kind == "ignore":
        return Encoder()
    if all(is_blank(str(cell).strip()) for cell in column.dropna()):
        return Empty()
    meant = kind or _kind_of(column)
    if meant == "number":
        return Numbers().fit(column)
    if meant == "date":
        if dayfirst is None and not has_dates(column):
            refuse_unclear_years(Cells(column).texts)
        order = {None: "", True: "day", False: "month"}[dayfirst]
        return Dates(form=DateForm(order)).fit(column)
    if meant == "text":
        if words := Words.learn(column):
            return words
        if kind:
            raise ValueError("has no word that occurs in several rows and tells them apart.")
        meant = _kind_of_codes(column)
    return Identifier() if meant == "identifier" else Categories.learn(column)


def _kind_of(column: pd.Series) -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "category" if _is_free_text(Cells(column)) else _kind_of_codes(column)
    if has_dates(column):
        return "date"
    if has_numbers(column):
        is_plain = column.dtype.kind in "iuf"
        return "identifier" if is_plain and _numbers_the_rows(column.dropna()) else "number"
    numerals = Numerals(column)
    if look_like_dates(numerals.cells.texts):
        return "date"
    # What load left as text has a worded answer, such as 15+, though this fold may lack it.
    most_codes = MANY if notation_of(column) else _FEW
    if numerals.are_numbers() and _are_measurements(numerals, most_codes):
        numbers = pd.Series(numerals.read()[0], name=column.name)
        return "identifier" if _numbers_the_rows(numbers.dropna()) else "number"
    return "text" if _is_free_text(numerals.cells) else _kind_of_codes(column)


def _are_measurements(numerals: Numerals, most_codes: int) -> bool:
    """Tell numbers that a reader left as text from a short list of codes, such as "1", "2", "3"."""
    is_short = len(numerals.cells.texts) <= most_codes
    doubt = numerals.doubt()
    if doubt and not is_short:
        raise doubt
    return not (is_short and (doubt or all(map(str.isdigit, numerals.cells.texts))))


def _numbers_the_rows(column: pd.Series) -> bool:
    """Say whether these are different whole numbers, called an ID or nearly consecutive."""
    numbers, n = column.to_numpy(dtype=float), len(column)
    if n < MANY or not np.isfinite(numbers).all() or (numbers % 1).any():
        return False
    if _CALLED_ID.search(str(column.name)):
        return bool(column.nunique() > _MOSTLY_DIFFERENT * n)
    is_dense = np.ptp(numbers) < 3 * n  # a fold leaves some out
    is_no_chance = n >= _UNLIKELY_BY_CHANCE or column.is_monotonic_increasing
    return bool(is_dense and is_no_chance and column.is_unique)


def _is_free_text(cells: Cells) -> bool:
    """Say whether the values have several words and seldom repeat, or are very many and long."""
    if len(cells.texts) < _FEW:
        return False
    words = np.mean([count_words(cell) for cell in cells.texts[:SAMPLE]])
    new = (cells.counts == 1).sum() / cells.counts.sum()  # the chance that a new row's value is new
    return bool((words >= 1.5 and new >= 0.25) or (words >= 3 and len(cells.texts) > 100))


def _kind_of_codes(column: pd.Series) -> str:
    counts = Cells(column).counts
    names_the_rows = len(counts) >= MANY and len(counts) > _MOSTLY_DIFFERENT * counts.sum()
    return "identifier" if names_the_rows else "category"
