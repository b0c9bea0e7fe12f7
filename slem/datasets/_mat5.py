"""Decode the variables of a MATLAB file of version 5 to 7.

``scipy.io.loadmat`` is not used for these: its
compiled reader trusts the types and sizes in the file, so one wrong byte can end the process or
ask for all of its memory. Here every byte goes through NumPy, which checks its bounds.

After a header of 128 bytes, the file is a series of *elements*: a type, a length and that many
bytes. A variable is an element that holds more of them: its flags, shape, name and values.
"""

import math
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from slem.datasets._limits import largest_content, require_content

# The types of elements.
NUMBERS = {
    1: "i1",
    2: "u1",
    3: "i2",
    4: "u2",
    5: "i4",
    6: "u4",
    7: "f4",
    9: "f8",
    12: "i8",
    13: "u8",
}
UINT8, DOUBLE, ARRAY, COMPRESSED = 2, 9, 14, 15
# The classes of arrays, and two of their flags.
CELL, STRUCT, SPARSE, NUMERIC, OPAQUE = 1, 2, 5, range(6, 16), 17
LOGICAL, COMPLEX = 0x200, 0x800

DEEPEST = 20  # cells or structs within each other


class Damaged(ValueError):
    """The file contradicts itself."""

    def __init__(self, fault: object) -> None:
        super().__init__(
            f"the file is truncated, damaged or not in MATLAB's v4 to v7 format ({fault})."
        )


class _Element(NamedTuple):
    kind: int
    content: memoryview
    order: str  # of bytes: "<" or ">"

    def numbers(self) -> NDArray[Any]:
        if self.kind not in NUMBERS:
            raise Damaged(f"an element of type {self.kind} stands where numbers should")
        dtype = np.dtype(self.order + NUMBERS[self.kind])
        if len(self.content) % dtype.itemsize:
            raise Damaged("an element ends inside a number")
        return np.frombuffer(self.content, dtype)

    def counts(self, at_least: int = 0) -> NDArray[np.int64]:
        numbers = self.numbers()
        if numbers.dtype.kind == "f" or len(numbers) < at_least:
            raise Damaged("a size or an index is missing")
        if ((numbers < 0) | (numbers > np.int64(2**32))).any():
            raise Damaged("a size or an index is out of range")
        return numbers.astype(np.int64)


def read_variables(content: bytes) -> dict[str, Any]:
    """Return each variable by name.

    Real numbers come as an array, dense or sparse. A cell array comes as a flat list of its values,
    a struct array as a flat list of dicts, and anything else as None.
    """
    order = {b"IM": "<", b"MI": ">"}.get(content[126:128])
    if order is None:
        raise Damaged("there is no header")
    variables = {}
    n_bytes = 0
    for element in _elements(memoryview(content)[128:], order):
        if element.kind == COMPRESSED:
            unpacked = _unpack(element.content, n_bytes)
            n_bytes += len(unpacked)
            element = _take(_elements(unpacked, order))
        name, value = _array(element, depth=0)
        variables[name] = value
    return variables


def _unpack(packed: memoryview, n_bytes_so_far: int) -> memoryview:
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(packed, largest_content() - n_bytes_so_far + 1)
    except zlib.error as error:
        raise Damaged(error) from error
    require_content(n_bytes_so_far + len(content), "unpacks to at least")
    if not stream.eof:
        raise Damaged("a compressed variable stops short")
    return memoryview(content)


def _elements(content: memoryview, order: str) -> Iterator[_Element]:
    position = 0
    while position < len(content):
        if position + 8 > len(content):
            raise Damaged("an element stops short")
        kind, length = np.frombuffer(content, order + "u4", 2, position).tolist()
        start = position + 8
        if kind >> 16:  # up to four bytes may share eight with their type and length
            kind, length, start = kind & 0xFFFF, kind >> 16, position + 4
            position += 8
        else:
            position = start + length + (0 if kind == COMPRESSED else -length % 8)
        if start + length > min(position, len(content)):
            raise Damaged("an element stops short")
        yield _Element(kind, content[start : start + length], order)


def _take(elements: Iterator[_Element]) -> _Element:
    if (element := next(elements, None)) is None:
        raise Damaged("a part of a variable is missing")
    return element


def _array(element: _Element, depth: int) -> tuple[str, Any]:
    """Return an array's name and value."""
    if element.kind != ARRAY:
        raise Damaged(f"an element of type {element.kind} stands where an array should")
    if not element.content:
        return "", np.empty((0, 0))
    parts = _elements(element.content, element.order)
    flags = int(_take(parts).counts(at_least=1)[0])
    kind = flags & 0xFF
    shape = () if kind == OPAQUE else tuple(_take(parts).counts(at_least=2).tolist())
    name = bytes(_take(parts).content).decode("latin-1")
    if flags & COMPLEX or depth > DEEPEST or len(shape) > 32:
        return name, None
    if kind in NUMERIC:
        values = _take(parts).numbers()
        _require_count(len(values), math.prod(shape))
        return name, values.reshape(shape, order="F") if len(values) else np.empty((0, 0))
    if kind == SPARSE:
        return name, _sparse(parts, shape, bool(flags & LOGICAL))
    if kind == CELL:
        return name, _members(parts, math.prod(shape), depth)
    if kind == STRUCT:
        return name, _structs(parts, math.prod(shape), depth)
    return name, None


def _require_count(found: int, declared: int) -> None:
    if found != declared:
        raise Damaged(f"an array holds {found:,} values where it declares {declared:,}")


def _members(parts: Iterator[_Element], count: int, depth: int) -> list[Any]:
    members = [_array(part, depth + 1)[1] for part in parts]
    _require_count(len(members), count)
    return members


def _structs(parts: Iterator[_Element], count: int, depth: int) -> list[dict[str, Any]]:
    width = max(1, int(_take(parts).counts(at_least=1)[0]))
    names = bytes(_take(parts).content).decode("latin-1")
    fields = [names[start : start + width].split("\0")[0] for start in range(0, len(names), width)]
    members = _members(parts, count * len(fields), depth)
    starts = range(0, len(members), max(1, len(fields)))
    return [dict(zip(fields, members[i : i + len(fields)], strict=True)) for i in starts]


def _sparse(parts: Iterator[_Element], shape: tuple[int, ...], logical: bool) -> sparse.coo_array:
    rows, starts, stored = _take(parts).counts(), _take(parts).counts(at_least=1), _take(parts)
    count = starts[-1]
    if logical and stored.kind == DOUBLE and len(stored.content) < 8 * count:
        stored = stored._replace(kind=UINT8)  # MATLAB labels these bytes as doubles
    values, rows, lengths = stored.numbers()[:count], rows[:count], np.diff(starts)
    fits = len(shape) == 2 and len(lengths) == shape[1] and len(rows) == len(values) == count
    if not fits or starts[0] != 0 or (lengths < 0).any() or (rows >= shape[0]).any():
        raise Damaged("a sparse matrix has an index out of range")
    columns = np.repeat(np.arange(shape[1]), lengths)
    matrix = sparse.coo_array((values.astype(np.float64), (rows, columns)), shape)
    matrix.sum_duplicates()
    if matrix.nnz != count:
        raise Damaged("a sparse matrix has two values for one cell")
    return matrix
