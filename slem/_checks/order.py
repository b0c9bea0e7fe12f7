"""Read the order that an ordered categorical declares for its classes."""

from collections.abc import Hashable

import pandas as pd


def declared_order(dtype: object) -> list[Hashable]:
    """List an ordered categorical's classes from the lowest up. Any other type declares none."""
    if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
        return list(dtype.categories)
    return []
