"""Read ARFF, with MEKA's way of declaring the targets.

liac-arff decodes the values. It is given tidied
lines, because it takes exponential time over a malformed list of classes, skips lines that it does
not know, rounds the values of an ``integer`` attribute towards zero, and needs commas where Weka
also takes spaces and tabs.
"""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

import arff
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slem.datasets._limits import require_table
from slem.datasets._rows import lines_of
from slem.datasets._table import Table, listing, repeated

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
NEEDS_TIDYING = re.compile(r"""[\s{}'"]""")
SIMPLE_TYPES = {
    "numeric": "REAL",
    "real": "REAL",
    "integer": "REAL",
    "string": "STRING",
    "date": "STRING",
}


def is_arff(text: str) -> bool:
    """Say whether the first line after any comments declares a relation."""
    return bool(re.match(r"(?:\s|%.*)*+@relation\s", text, re.IGNORECASE))


def read_arff(text: str, gaps: Collection[str]) -> Table:
    """Read numeric attributes as floats, nominal ones as categories, and the rest as text."""
    lines = _statements(text)
    relation, names, types = _read_header(lines)
    require_table(sum(1 for _ in _statements(text)) - len(names) - 2, len(names))
    rows = dict(lines)
    if not rows:
        raise ValueError("the table is empty: no rows follow @data.")

    header = ["@relation r", *(f"@attribute a{i} {kind}" for i, kind in enumerate(types)), "@data"]
    body = (_tidy_row(row, gaps) for row in rows.values())
    try:
        decoded = arff.load(chain(header, body), encode_nominal=True, return_type=arff.DENSE_GEN)
    except arff.ArffException as error:
        name = names[error.line - 2]
        raise ValueError(f"the classes of attribute {name!r} are not valid ARFF.") from error

    # A nominal value comes as its position among the classes, so only text is not a number.
    numbers = np.empty((len(rows), len(names)))
    texts: dict[int, list[str | None]] = {j: [] for j, kind in enumerate(types) if kind == "STRING"}
    for i, (line, row) in enumerate(rows.items()):
        try:
            values = next(decoded["data"])
        except (arff.ArffException, ValueError) as error:
            ending = " The file may be truncated." if line == max(rows) else ""
            raise ValueError(
                f"line {line} ({row[:60]!r}) {_describe(error, len(names))}.{ending}"
            ) from error
        for j, column in texts.items():
            column.append(values[j])
            values[j] = None
        numbers[i] = values

    columns = {}
    for j, (name, (_, kind)) in enumerate(zip(names, decoded["attributes"], strict=True)):
        if isinstance(kind, list):
            columns[name] = _categories(numbers[:, j], kind)
        else:
            columns[name] = texts.get(j, numbers[:, j])
    cells = pd.DataFrame(columns, index=list(rows))
    strings = [names[j] for j in texts]
    return Table(cells, targets=_declared_targets(relation, names), strings=strings)


def _tidy_row(row: str, gaps: Collection[str]) -> str:
    """Write a row with commas, no padding, and ? for each declared gap."""
    if not gaps and not NEEDS_TIDYING.search(row):
        return row.removesuffix(",") or "?"
    is_sparse = row.startswith("{") and row.endswith("}")
    row = row[1:-1].strip() if is_sparse else row
    if not ROW.fullmatch(row):
        raise ValueError(row)
    cells = [cell or "?" for cell in CELL.findall(row)]
    positions, values = (cells[::2], cells[1::2]) if is_sparse else ([], cells)
    if gaps:
        values = ["?" if _unquote(value) in gaps else value for value in values]
    if not is_sparse:
        return ",".join(values)
    if not all(map(str.isdecimal, positions)) or repeated(p.lstrip("0") for p in positions):
        raise ValueError(row)
    return "{" + ",".join(map(" ".join, zip(positions, values, strict=True))) + "}"


def _unquote(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] in "'\"" else value


def _categories(positions: NDArray[np.float64], classes: list[Any]) -> pd.Categorical:
    values = np.array([*classes, None], dtype=object)[np.nan_to_num(positions, nan=-1).astype(int)]
    return pd.Categorical(values, [value for value in dict.fromkeys(classes) if value is not None])


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines that hold more than a comment."""
    for number, line in enumerate(lines_of(text), 1):
        if "%" in line and (statement := BEFORE_COMMENT.match(line)):
            line = statement[0]
        if line := line.strip():
            yield number, line


def _read_header(lines: Iterator[tuple[int, str]]) -> tuple[str, list[str], list[str]]:
    """Consume the lines up to @data. Return the relation, the attributes' names and types."""
    relation = ""
    names: list[str] = []
    types: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@relation") and not relation:
            relation = line
        elif line.lower() == "@data" and names:
            if twice := repeated(names):
                raise ValueError(f"more than one attribute is called {listing(twice)}.")
            return relation, names, types
        elif attribute := ATTRIBUTE.fullmatch(line):
            name, kind = attribute.groups()
            names.append(_unquote(name))
            if NOMINAL.fullmatch(kind):
                types.append("{" + ", ".join(re.findall(VALUE, kind)) + "}")
            elif simple := SIMPLE_TYPES.get(kind.split()[0].lower()):
                types.append(simple)
            else:
                raise ValueError(
                    f"line {number} has the type {kind[:60]!r}, which is truncated or unknown. Use "
                    "numeric, string, date or {a, b, 'c d'}, with quotes around any spaces."
                )
        else:
            raise ValueError(
                f"line {number} ({line[:60]!r}) should declare an @attribute or start the @data. "
                "The file is truncated, or is not ARFF."
            )
    raise ValueError("there is no @data line. The file is empty or truncated.")


def _describe(error: Exception, n_attributes: int) -> str:
    advice = "for a gap, write ? or pass missing_values=[...]"
    if isinstance(error, arff.BadNominalValue):
        # Not str(error), which fails if the value holds a per cent sign.
        value = error.message.removeprefix("Data value ").rpartition(" not found")[0]
        return f"holds {listing([value])}, which its attribute does not declare ({advice})"
    if isinstance(error, arff.BadNumericalValue):
        return f"has text in a numeric attribute ({advice})"
    if isinstance(error, arff.BadDataFormat):
        return (
            f"needs a value for each of the {n_attributes} attributes, in quotes if it has spaces"
        )
    return (
        "is not a valid row: close every quote, give a sparse index once, and remove any {weight}"
    )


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
