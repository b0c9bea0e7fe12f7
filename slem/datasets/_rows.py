"""Cut delimited text into rows of cells.

The standard library's tokenizer is used
because ``pandas.read_csv`` pads a short row without a word, and keeps no line numbers.
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice

SEPARATORS = ",;\t|"

Rows = dict[int, list[str]]  # by the line on which each starts


def lines_of(text: str) -> Iterator[str]:
    """Yield each line with its end, without copying the whole text."""
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def used_width(row: list[str]) -> int:
    """Count a row's cells up to the last that is filled."""
    return next(width for width in range(len(row), 0, -1) if row[width - 1])


def split_rows(text: str, separator: str, *, first_line: int = 1, strict: bool = False) -> Rows:
    """Return the rows that are not blank, without padding."""
    if '" ' in text:
        # The tokenizer allows padding before a quoted cell, but not after it.
        *above, text = text.split("\n", first_line - 1)
        quoted_cell = rf'(?<![^{separator}\n]) *+("(?:[^"]++|"")*+") *+(?![^{separator}\n])'
        text = "\n".join([*above, re.sub(quoted_cell, r"\1", text)])
    lines = islice(lines_of(text), first_line - 1, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    rows = {}
    line = first_line
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells):
                rows[line] = cells
            line = first_line + reader.line_num
    except csv.Error as error:
        if strict:
            raise ValueError(
                f"a quoted cell on line {line} does not end properly ({error}). The file is "
                "truncated, or has a stray quote."
            ) from error
    return rows
