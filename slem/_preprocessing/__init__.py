"""Turn an ordinary table into numbers in [0, 1]."""

from slem._preprocessing.table import TablePreprocessor, make_preprocessor

__all__ = ["TablePreprocessor", "make_preprocessor"]
