"""Bring a format 1 preprocessor up to date."""

from slem._preprocessing import TablePreprocessor
from slem._preprocessing.categories import Categories
from slem._preprocessing.numbers import Numbers
from slem._released import from_format_1


@from_format_1.register
def _(preprocessor: TablePreprocessor) -> None:
    """It knew two kinds of column, and the model after it expects no columns for gaps or words."""
    if hasattr(preprocessor, "numeric_"):
        preprocessor._kinds = [Numbers() if n else Categories() for n in preprocessor.numeric_]
