"""Set each third of the validation rows aside once, so that the links can be validated in turn."""

from typing import NamedTuple

import numpy as np

from slem._core.types import Codes, Mask
from slem.tuning._rows import Rows

_PARTS = 3


class Split(NamedTuple):
    """The validation rows that are aside, and all the other rows of the table."""

    aside: Mask  # among the validation rows
    validation: Rows  # those that are aside
    seen: Rows


def split_rows(rows: Rows, validation: Codes) -> list[Split]:
    """Split the validation rows by subject. The last split, the final one, sets none aside."""
    _, subjects = np.unique(rows.subjects[validation], return_inverse=True)
    splits = []
    for part in range(_PARTS + 1):
        aside = subjects % _PARTS == part
        others = np.delete(np.arange(len(rows)), validation[aside])
        splits.append(Split(aside, rows[validation[aside]], rows[others]))
    return splits
