"""Draw numbers again and again, until they suit a pencil."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

Numbers = dict[str, Any]

MAX_DRAWS = 20_000
ROUNDING = 1e-9


class Unsuitable(Exception):
    """These numbers would make a poor problem."""


def require(*conditions: object) -> None:
    """Reject the present draw unless every condition holds."""
    if not all(conditions):
        raise Unsuitable


def suitable(draw: Callable[[Generator], Numbers], rng: Generator) -> Numbers:
    """Return the first draw that is not rejected."""
    for _ in range(MAX_DRAWS):
        try:
            return draw(rng)
        except Unsuitable:
            continue
    raise RuntimeError(f"{draw.__name__} rejected {MAX_DRAWS} draws in a row.")


def short(values: ArrayLike, decimals: int) -> bool:
    """Can all the values be written exactly with so many decimals?"""
    return np.allclose(values, np.round(np.asarray(values), decimals), rtol=0, atol=ROUNDING)


def clear_best(values: ArrayLike, margin: float = ROUNDING) -> bool:
    """Does the largest value lead the next by more than the margin?"""
    second, first = np.sort(values, axis=None)[-2:]
    return first - second > margin


def all_differ(values: ArrayLike, margin: float = ROUNDING) -> bool:
    """Is every value further than the margin from every other?"""
    return bool((np.diff(np.sort(values, axis=None)) > margin).all())


def split(rng: Generator, total: int, parts: int) -> NDArray[np.int_]:
    """Split a whole number at random into positive parts."""
    cuts = np.sort(rng.choice(np.arange(1, total), parts - 1, replace=False))
    return np.diff([0, *cuts, total])


def rows_of(counts: NDArray[np.int_]) -> NDArray[np.int_]:
    """Turn a table that counts the classes of two targets into that many class vectors."""
    return np.repeat(list(np.ndindex(counts.shape)), counts.ravel(), axis=0)


def unit_columns(rng: Generator, patterns: ArrayLike, n: int) -> NDArray[np.float64]:
    """Make n columns, each one of the patterns in a random order and with random signs."""
    columns = rng.permuted(rng.choice(patterns, n), axis=1).T
    return columns * rng.choice([-1, 1], columns.shape)
