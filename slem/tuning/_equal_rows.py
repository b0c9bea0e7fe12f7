"""Find equal rows."""

from slem._core.dependence.equal_rows import find_rows, hash_classes, number_rows

__all__ = ["find_rows", "hash_classes", "number_rows"]
