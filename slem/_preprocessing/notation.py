"""Compare how a later file and the training file wrote their numbers."""

import warnings

import pandas as pd

from slem._cells.notation import Notation
from slem._preprocessing.numbers import unexpected_text


def warn_of_other_unit(name: object, before: str, now: str) -> None:
    """Say that a column's unit, which may be none, is not that of training."""
    was, is_now = (f"in {unit!r}" if unit else "with no unit" for unit in (before, now))
    percent = " load reads 6% as 0.06." if "%" in (before, now) else ""
    warnings.warn(
        f"Column {name!r} was written {was} for fit, and is now written {is_now}.{percent} Its "
        "numbers are taken as they stand, so convert them first.",
        stacklevel=4,
    )


def check_notation(column: pd.Series, before: Notation, now: Notation) -> None:
    """Refuse a word in a column of numbers, and warn if 1.200 has changed its meaning."""
    if now.stray and column.isin([now.stray]).any():
        raise unexpected_text(column.name, now.stray)
    if now.unclear and before.mark not in ("", now.mark) and (before.guessed or now.guessed):
        warnings.warn(
            f"Column {column.name!r} was read with decimal={before.mark!r} for fit, and is now "
            f"read with decimal={now.mark!r}, so a cell such as 1.200 differs 1,000-fold. Pass "
            "each file's decimal mark to load.",
            stacklevel=4,
        )
