"""Show a warning that a chapter expects as plain output."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import fill


@contextmanager
def printed_warnings() -> Iterator[None]:
    """Print each different warning once, without the path of the file that raised it."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        for line in f"Warning: {message}".splitlines():
            print(fill(line, 88))
