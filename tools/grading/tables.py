"""Read a table as a platform or a spreadsheet saved it, and keep its text as it is."""

import codecs
import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

BOM = "\ufeff"
# Blackboard's tab-separated download, and Excel's "Unicode text"
UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Record(NamedTuple):
    """One row: the line on which it starts, its cells, and its text with the line's end."""

    line: int
    cells: tuple[str, ...]
    text: str


class Table:
    """A file's records. The delimiter is that of the first line which holds `heading`."""

    def __init__(self, path: Path, heading: str) -> None:
        content = path.read_bytes()
        self.encoding = UTF_16.get(content[:2], "utf-8")
        try:
            self.text = content.decode(self.encoding)
        except UnicodeDecodeError:
            raise ValueError(f'{path} is not UTF-8. Save it as "CSV UTF-8".') from None
        lines = list(io.StringIO(self.text.removeprefix(BOM), newline=""))
        header = next((line for line in lines if line.strip() and heading in line.lower()), "")
        self.delimiter = max(",;\t", key=re.sub('"[^"]*"', "", header).count)
        self.records: list[Record] = []
        csv.field_size_limit(max(len(self.text), csv.field_size_limit()))  # a cell may be an essay
        reader, start = csv.reader(lines, delimiter=self.delimiter, strict=True), 0
        try:
            for cells in reader:
                text = "".join(lines[start : reader.line_num])
                self.records.append(Record(start + 1, tuple(cells), text))
                start = reader.line_num
        except csv.Error as error:
            raise ValueError(f"{path}, line {start + 1}, has a stray quote: {error}.") from None
