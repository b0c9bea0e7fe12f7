"""Read ARFF, with MEKA's way of declaring the targets.

Hand-written plumbing, not exported from a chapter. liac-arff decodes the values. It is given a
tidied header, because it takes exponential time over a malformed list of classes, skips lines
that it does not know, and rounds the values of an ``integer`` attribute towards zero.
"""

import re
from collections.abc import Iterator

import arff
import pandas as pd

from slem.datasets._table import Table, listing, repeated

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
VALUE = rf"""{QUOTED}|[^\s,{{}}'"]+"""
BEFORE_COMMENT = re.compile(rf"""(?:{QUOTED}|[^%])*+""")
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
NOMINAL = re.compile(rf"\{{\s*(?:{VALUE})(?:\s*,\s*(?:{VALUE}))*+[\s,]*\}}")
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


def read_arff(text: str) -> Table:
    """Read numeric attributes as floats, nominal ones as categories, and the rest as text."""
    lines = _statements(text)
    relation, names, types = _read_header(lines)
    rows = dict(lines)
    if not rows:
        raise ValueError("the table is empty: no rows follow @data.")

    header = ["@relation r", *(f"@attribute a{i} {kind}" for i, kind in enumerate(types)), "@data"]
    body = (re.sub(r",\s*(\}?)$", r"\1", row) for row in rows.values())
    try:
        decoded = arff.load(iter([*header, *body]), return_type=arff.DENSE_GEN)
    except arff.ArffException as error:
        name = names[error.line - 2]
        raise ValueError(f"the classes of attribute {name!r} are not valid ARFF.") from error
    values = []
    for line, row in rows.items():
        try:
            values.append(next(decoded["data"]))
        except (arff.ArffException, ValueError) as error:
            ending = " The file may be truncated." if line == max(rows) else ""
            raise ValueError(
                f"line {line} ({row[:60]!r}) {_describe(error, len(names))}.{ending}"
            ) from error

    cells = pd.DataFrame(values, index=list(rows), columns=names)
    dtypes = {}
    for name, (_, kind) in zip(names, decoded["attributes"], strict=True):
        if kind == "REAL":
            dtypes[name] = float
        elif kind != "STRING":
            classes = [value for value in dict.fromkeys(kind) if value is not None]
            dtypes[name] = pd.CategoricalDtype(classes)
    return Table(cells.astype(dtypes), targets=_declared_targets(relation, names))


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines that hold more than a comment."""
    for number, line in enumerate(text.split("\n"), 1):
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
            names.append(re.sub(r"\\(.)", r"\1", name[1:-1]) if name[0] in "'\"" else name)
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
    if isinstance(error, arff.BadNominalValue):
        # Not str(error), which fails if the value holds a per cent sign.
        value = error.message.removeprefix("Data value ").rpartition(" not found")[0]
        return f"holds {value!r}, which its attribute does not declare"
    if isinstance(error, arff.BadNumericalValue):
        return "has text in a numeric attribute (write ? for a missing value)"
    if isinstance(error, arff.BadDataFormat):
        return f"does not have one value for each of the {n_attributes} attributes"
    return "is not a valid row: quote any value with a space, and remove any {weight}"


def _declared_targets(relation: str, names: list[str]) -> list[str] | None:
    """Follow MEKA: ``-C 2`` is the first two attributes, and ``-C -2`` the last two."""
    option = re.search(r"""[\s:'"]-C\s+([+-]?\d+)""", relation, re.IGNORECASE)
    count = int(option[1]) if option else 0
    if not 0 < abs(count) < len(names):
        return None
    return names[:count] if count > 0 else names[count:]
