"""One-hot encode a column, however a later table spells its categories."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from slem._core.numerals import Notation, as_quantity, notation_of, readings
from slem._core.spelling import fold, is_blank, is_code, listing, look_alikes, means_no_number, trim
from slem._preprocessing.encoder import MISSING, Encoder

_UNSEEN = -1
_NEXT_TO_NONE = 0.1  # of the rows
_AS_MANY = 0.8  # of the categories, for a later table may lack the rare ones
_TRUTHS = {"true": {1.0}, "false": {0.0}}


def _spell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # a gap in its column turns 2 into 2.0
    text = str(value).strip()
    return MISSING if is_blank(text) else text


def _may_have(name: str, unit: str) -> bool:
    """Tell whether a number that was written with this unit, if any, could be that category."""
    quantity = as_quantity(name)
    if not (unit and quantity and quantity.unit):
        return True
    return fold(quantity.unit).removesuffix("s") == fold(unit).removesuffix("s")


@dataclass
class Categories(Encoder):
    """A column with an output for each category. A gap is one, and an unseen one is all zeros."""

    kind = "category"
    names: list[str]
    is_complete: bool = False  # training had stopped meeting new categories

    @classmethod
    def learn(cls, column: pd.Series) -> Self:
        """Collect the categories. A word's cases are one, unless the type is categorical."""
        counts = Counter(column.dropna().tolist())
        names = dict.fromkeys(_spell(value) for value, _ in counts.most_common())
        if not isinstance(column.dtype, pd.CategoricalDtype):
            for spellings in look_alikes(names):
                for rarer in spellings[1:]:
                    del names[rarer]
        # In a table sorted by site or era new categories keep coming, so a fold will have some too.
        codes = pd.factorize(column.dropna())[0]
        earlier, later = np.array_split(codes, 2)
        is_complete = bool(np.isin(later, earlier, invert=True).sum() < _NEXT_TO_NONE * len(later))
        return cls(sorted({*names, *[MISSING] * column.hasnans}), is_complete)

    def transform(self, column: pd.Series) -> Any:
        places = self._places(column)
        is_seen = places != _UNSEEN
        self._refuse_other_coding(column[~is_seen].dropna(), column.count())
        starts = np.append(0, np.cumsum(is_seen))
        shape = len(column), len(self.names)
        return sparse.csr_matrix((np.ones(starts[-1]), places[is_seen], starts), shape)

    def endings(self) -> list[str]:
        return [f"={name}" for name in self.names]

    def cells(self, column: pd.Series) -> Any:
        """A word such as NA has a column of its own, and still means that there is no answer."""
        words = [name for name in self.names if means_no_number(name) and name.lower() != "none"]
        return super().cells(column.mask(column.isin(words)))

    def unknown(self, column: pd.Series) -> NDArray[np.bool_]:
        return np.isin(self._places(column), [_UNSEEN, self._exact.get(MISSING, _UNSEEN)])

    def _refuse_other_coding(self, unseen: pd.Series, n_filled: int) -> None:
        """Refuse a column whose categories were all replaced, as yes and no by 1 and 0.

        Another coding has about as many values as training had. A fold that holds out whole sites
        has only new values too, but far fewer.
        """
        if not self.is_complete or len(unseen) <= (1 - _NEXT_TO_NONE) * n_filled:
            return
        known, new = [name for name in self.names if name != MISSING], unseen.unique().tolist()
        are_numbers_for_words = unseen.dtype.kind in "biuf" and not self._by_number
        if are_numbers_for_words or len(new) >= max(2, _AS_MANY * len(known)):
            raise ValueError(
                f"had {listing(known, 6)} in fit, and now has {listing(new, 6)} instead. Write "
                "both tables alike, or if its values never recur, fit with the kind 'ignore'."
            )

    def _places(self, column: pd.Series) -> NDArray[np.intp]:
        """Return the position of each row's category."""
        codes, values = pd.factorize(column)
        notation = notation_of(column)
        names = [self._name(value, notation.unit if notation else "") for value in values]
        is_numeric = column.dtype.kind in "fiu" and column.hasnans
        names.append(self._name_of_nan(notation) if is_numeric else MISSING)
        return np.array([self._exact.get(name, _UNSEEN) for name in names])[codes]

    def _name(self, value: Any, unit: str) -> str:
        """Spell a value as training did. Another file may have read "1.10" as the number 1.1."""
        if isinstance(value, str) and value in self._exact:
            return value
        if isinstance(value, Real | np.bool_) and value in self._by_number:
            names = [name for name in self._by_number[value] if _may_have(name, unit)]
            return self._only(names or [f"{value} {unit}"], f"number {value}")
        name = _spell(value)
        return name if name in self._exact else self._by_case.get(fold(trim(name)), name)

    def _name_of_nan(self, notation: Notation | None) -> str:
        """Among numbers a reader takes "None" for a gap, though it was a category in training."""
        known = {name for name in self.names if means_no_number(name) or name == MISSING}
        if notation is None:
            return known.pop() if len(known) == 1 else MISSING
        meant = {word if word in known else MISSING for word in notation.gaps}
        return self._only(sorted(meant) or [MISSING], "NaN")

    @staticmethod
    def _only(names: list[str], value: str) -> str:
        if len(names) > 1:
            raise ValueError(
                f"held text in fit, and its {value} could be {' or '.join(map(repr, names))}. "
                "Read it as text, by naming it in load's categorical=[...]."
            )
        return names[0]

    @cached_property
    def _exact(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    @cached_property
    def _by_case(self) -> dict[str, str]:
        """Where case tells two categories apart, it counts for every code in the column."""
        keys = {name: fold(trim(name)) for name in self.names}
        counts = Counter(keys.values())
        case_counts = len(counts) < len(keys)
        loose = (name for name in keys if not (case_counts and is_code(name)))
        return {keys[name]: name for name in loose if counts[keys[name]] == 1}

    @cached_property
    def _by_number(self) -> dict[Any, list[str]]:
        spellings = defaultdict(list)
        for name in self.names:
            for number in _TRUTHS.get(name.lower()) or readings(name):
                spellings[number].append(name)
        return dict(spellings)
