"""Read ARFF, with MEKA's way of declaring the targets.

SciPy's reader takes neither sparse rows nor strings, and needs commas where Weka also takes spaces.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from slem._core.spelling import listing, repeated
from slem._core.types import Matrix
from slem.datasets._csv import lines_of
from slem.datasets._files import require_table
from slem.datasets._gaps import Gaps
from slem.datasets._table import Table

QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
VALUE = rf"""{QUOTED}|[^\s,{{}}'"]++"""
BEFORE_COMMENT = re.compile(rf"""(?:{QUOTED}|[^%])*+""")
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
# Commas throughout or nowhere: {King penguin, Adelie} is a slip, not three classes.
NOMINAL = re.compile(
    rf"\{{\s*+(?:{VALUE})(?:(?:\s*+,\s*+(?:{VALUE}))*+|(?:\s++(?:{VALUE}))*+)[\s,]*+\}}"
)
ROW = re.compile(rf"[\s,]*+(?:(?:{VALUE})(?:[\s,]++|$))*+")
CELL = re.compile(rf"({VALUE}|(?=,))\s*+,?\s*+")  # nothing before a comma is a gap
NOT_PLAIN = re.compile(r"""[\s{}'"]""")
ESCAPE = re.compile(r"\\([0-7]{1,3}|u[0-9a-fA-F]{4}|.)")
ESCAPED = dict(zip("tnrbf%'\"\\", "\t\n\r\b\f%'\"\\", strict=True))
IS_TEXT = {"numeric": False, "real": False, "integer": False, "string": True, "date": True}
FOR_A_GAP = "for a gap, write ? or pass missing_values=[...]"
INVALID = "is not a valid row: close every quote, give a sparse index once, and remove any {weight}"


@dataclass
class _Attribute:
    """A column. Until all rows are read, a class or a text is held as its position in `values`."""

    name: str
    is_text: bool = False
    values: dict[str, int] = field(default_factory=dict)
    is_nominal: bool = False

    def encode(self, value: str | None, gaps: Gaps) -> float:
        if value is None or value in gaps:
            return np.nan
        if self.is_text:
            return self.values.setdefault(value, len(self.values))
        try:
            return self.values[value] if self.is_nominal else float(value)
        except KeyError:
            raise ValueError(
                f"holds {listing([value])}, which its attribute does not declare ({FOR_A_GAP})"
            ) from None
        except ValueError:
            raise ValueError(f"has text in a numeric attribute ({FOR_A_GAP})") from None

    def decode(self, numbers: Matrix) -> Matrix | pd.Categorical | list[str | None]:
        if not (self.is_text or self.is_nominal):
            return numbers
        positions = np.nan_to_num(numbers, nan=-1).astype(int)
        if self.is_nominal:
            return pd.Categorical.from_codes(positions, list(self.values))
        texts = [*self.values, None]
        return [texts[position] for position in positions]


def is_arff(text: str) -> bool:
    """Say whether the first line after any comments declares a relation."""
    return bool(re.match(r"(?:\s|%.*)*+@relation\s", text, re.IGNORECASE))


def read_arff(text: str, gaps: Gaps) -> Table:
    """Read numeric attributes as floats, nominal ones as categories, and the rest as text."""
    lines = _statements(text)
    relation, attributes = _read_header(lines)
    names = [attribute.name for attribute in attributes]
    n_declarations = len(names) + 2  # with @relation and @data
    require_table(sum(1 for _ in _statements(text)) - n_declarations, len(names))
    rows = dict(lines)
    if not rows:
        raise ValueError("the table is empty: no rows follow @data.")

    # What a sparse row leaves out is 0, or the first class. A text has no first value.
    omitted = [np.nan if attribute.is_text else 0.0 for attribute in attributes]
    numbers = np.tile(omitted, (len(rows), 1))
    for encoded, (line, row) in zip(numbers, rows.items(), strict=True):
        try:
            for j, cell in _cells(row, len(names)):
                encoded[j] = attributes[j].encode(_value(cell), gaps)
        except ValueError as error:
            ending = " The file may be truncated." if line == max(rows) else ""
            raise ValueError(f"line {line} ({row[:60]!r}) {error}.{ending}") from None

    columns = {a.name: a.decode(column) for a, column in zip(attributes, numbers.T, strict=True)}
    cells = pd.DataFrame(columns, pd.Index(list(rows), name="line"))
    return Table(cells, targets=_declared_targets(relation, names))


def _cells(row: str, width: int) -> Iterable[tuple[int, str]]:
    """Return a row's cells as they are written, each with its attribute's position."""
    if row.startswith("{") and row.endswith("}"):
        cells = _split(row[1:-1].strip())
        positions = [int(cell) for cell in cells[::2] if cell.isdecimal()]
        if 2 * len(set(positions)) != len(cells):
            raise ValueError(INVALID)
        if max(positions, default=0) < width:
            return zip(positions, cells[1::2], strict=True)
    else:
        cells = _split(row) if NOT_PLAIN.search(row) else row.removesuffix(",").split(",")
        if len(cells) == width:
            return enumerate(cells)
    raise ValueError(
        f"needs a value for each of the {width} attributes, in quotes if it has spaces"
    )


def _split(row: str) -> list[str]:
    if not ROW.fullmatch(row):
        raise ValueError(INVALID)
    return CELL.findall(row)


def _value(cell: str) -> str | None:
    """Return a cell without its quotes and escapes, or None for a gap."""
    if cell in ("", "?"):
        return None
    return ESCAPE.sub(_unescape, cell[1:-1]) if cell[0] in "'\"" else cell


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if code in ESCAPED:
        return ESCAPED[code]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) > 1:
        return chr(int(code[1:], 16))
    raise ValueError(f"has the unknown escape {escape[0]}: write a backslash twice")


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines that hold more than a comment."""
    for number, line in enumerate(lines_of(text), 1):
        if "%" in line and (statement := BEFORE_COMMENT.match(line)):
            line = statement[0]
        if line := line.strip():
            yield number, line


def _read_header(lines: Iterator[tuple[int, str]]) -> tuple[str, list[_Attribute]]:
    """Consume the lines up to @data. Return the relation and the attributes."""
    relation = ""
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@relation") and not relation:
            relation = line
        elif line.lower() == "@data" and attributes:
            if twice := repeated(attribute.name for attribute in attributes):
                raise ValueError(f"more than one attribute is called {listing(twice)}.")
            return relation, attributes
        elif declaration := ATTRIBUTE.fullmatch(line):
            attributes.append(_attribute(declaration[1], declaration[2], number))
        else:
            raise ValueError(
                f"line {number} ({line[:60]!r}) should declare an @attribute or start the @data. "
                "The file is truncated, or is not ARFF."
            )
    raise ValueError("there is no @data line. The file is empty or truncated.")


def _attribute(name: str, kind: str, line: int) -> _Attribute:
    name = re.sub(r"\\(.)", r"\1", name[1:-1]) if name[0] in "'\"" else name
    if (word := kind.split()[0].lower()) in IS_TEXT:
        return _Attribute(name, is_text=IS_TEXT[word])
    if not NOMINAL.fullmatch(kind):
        raise ValueError(
            f"line {line} has the type {kind[:60]!r}, which is truncated or unknown. Use "
            "numeric, string, date or {a, b, 'c d'}, with quotes around any spaces."
        )
    try:
        values = dict.fromkeys(map(_value, re.findall(VALUE, kind)))
    except ValueError as error:
        raise ValueError(f"attribute {name!r} on line {line} {error}.") from None
    classes = [value for value in values if value is not None]
    return _Attribute(name, is_nominal=True, values={c: at for at, c in enumerate(classes)})


def _declared_targets(relation: str, names: list[str]) -> list[str] | None:
    """Follow MEKA: ``name: -C 2`` is the first two attributes, and ``-C -2`` the last two.

    The options follow the first colon, if there is one. ``-c`` counts only if there is no ``-C``.
    """
    # A Weka filter adds its own name and options to the end of the relation's name.
    options = re.split(r"-[wm]eka\.filters\.", relation.split(":", 1)[-1])[0].rstrip("'\"").split()
    flag = "-C" if "-C" in options else "-c"
    value = "".join(options[options.index(flag) + 1 :][:1]) if flag in options else ""
    count = int(value) if re.fullmatch(r"[+-]?\d{1,9}", value) else 0
    if not 0 < abs(count) < len(names):
        return None
    return names[:count] if count > 0 else names[count:]
