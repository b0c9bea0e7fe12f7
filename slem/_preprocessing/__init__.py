"""Turn an ordinary table into numbers in [0, 1].

`kinds` decides what each column holds and gives it an encoder, and `transformer` joins the results.
"""

from slem._preprocessing.transformer import TablePreprocessor, make_preprocessor

__all__ = ["TablePreprocessor", "make_preprocessor"]
