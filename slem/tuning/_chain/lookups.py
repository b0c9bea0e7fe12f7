"""The link for a rule, such as a hierarchy: a table of how often the classes met."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from slem._core.types import Codes, Mask, Matrix
from slem.tuning._chain.chain import Link
from slem.tuning._layout import above_zero, normalised
from slem.tuning._rows import Rows

_ROW_PAIRS = 20_000  # some twenty of them agree even on a target of a thousand classes
_MOST_PRODUCTS = 10**9  # pairs of rows times triples of targets; bounds the search's time
_LEAST_Z = 4  # standard errors; the best of many candidates scores about 3 by chance
_PSEUDO_COUNTS = (0.01, 0.1, 1.0, 10.0)
_POOLINGS = (0, 0.25, 0.5, 0.75, 1)
_TINY = 1e-9
_LEAST_COUNT = 1e-150


@dataclass(frozen=True)
class Lookup(Link):
    """Choose among the classes that the parents' classes have met, and smooth that table.

    Each count is multiplied by how far the features favour that class over its share. So where a
    coarse class has met several fine ones, the features choose among those.
    """

    columns: slice  # the target's
    parent_columns: dict[int, slice]  # of one parent, or two
    counts: Matrix  # an axis for each parent's classes, and the last for the target's
    pseudo_count: float  # rows that are added to each line of the table, and spread as p says
    pooling: float = 0.0  # the weight of `inform_parents`, from 0 to 1

    @property
    def parents(self) -> list[int]:
        return list(self.parent_columns)

    @cached_property
    def _class_counts(self) -> Matrix:
        return np.asarray(self.counts.reshape(-1, self.counts.shape[-1]).sum(axis=0) + _LEAST_COUNT)

    def __call__(self, log_p: Matrix, Y: Codes) -> Matrix:
        own = above_zero(log_p[:, None, self.columns])
        counts = self.counts[tuple(Y[..., parent] for parent in self.parents)]
        by_table = normalised(counts / self._class_counts * own + _LEAST_COUNT)
        n_rows = counts.sum(axis=2, keepdims=True)
        return np.asarray(
            (n_rows * by_table + self.pseudo_count * own) / (n_rows + self.pseudo_count)
        )

    def inform_parents(self, log_p: Matrix) -> Matrix:
        """Pool the parent's log probabilities with those that the target's imply."""
        if self.pooling == 0:
            return log_p
        (parent_columns,) = self.parent_columns.values()
        theirs = log_p[:, parent_columns]
        table = normalised(self.counts + _LEAST_COUNT)
        implied = above_zero(theirs) @ table
        shortfall = above_zero(log_p[:, self.columns]) / implied
        informed = log_p.copy()
        moved = theirs + self.pooling * np.log(shortfall @ table.T)
        informed[:, parent_columns] = special.log_softmax(moved, axis=1)
        return informed


def candidate_parents(
    rows: Rows, order: Codes, rng: np.random.Generator
) -> Iterator[tuple[int, list[int]]]:
    """Yield each target with the earlier one, and the earlier two, most like a rule for it.

    Under a rule, two rows that agree on the parents agree on the target too. A pair of parents can
    hold a rule of which neither shows a trace alone, as in c = a xor b.
    """
    n_pairs = min(_ROW_PAIRS, _MOST_PRODUCTS // len(order) ** 3 + 1, len(rows) ** 2 // 2)
    A = _agreements(rows.Y[:, order], n_pairs, rng)
    sizes = rows.layout.sizes[order]
    for place in range(1, len(order)):
        target = int(order[place])
        earlier = A[:, :place]
        products = earlier * A[:, [place]]
        alone = products.sum(axis=0) / np.sqrt(n_pairs)
        if alone.max() > _LEAST_Z:
            yield target, [int(order[alone.argmax()])]
        in_pairs = np.triu(products.T @ earlier, k=1) / np.sqrt(n_pairs)
        in_pairs *= np.outer(sizes[:place], sizes[:place]) <= len(rows)  # a row for each cell
        if in_pairs.max() > _LEAST_Z:
            yield target, [int(order[at]) for at in divmod(int(in_pairs.argmax()), place)]


def _agreements(Y: Codes, n_pairs: int, rng: np.random.Generator) -> Matrix:
    """Say whether random pairs of rows agree on each target, standardised, and 0 for a gap."""
    first, second = Y[rng.integers(len(Y), size=(2, n_pairs))]
    known = (first >= 0) & (second >= 0)
    agree = known & (first == second)
    centred = agree - known * agree.sum(axis=0) / (known.sum(axis=0) + _TINY)
    return np.asarray(centred / (centred.std(axis=0) + _TINY), np.float32, order="F")


def fit_lookups(
    target: int, parents: list[int], rows: Rows, validation: Codes, asides: Mask, log_p: Matrix
) -> tuple[list[Lookup], Matrix]:
    """Count a table without each set of validation rows that `asides` (splits, n) marks.

    Return the lookups, and each validation row's loss (n,) while it was aside.
    """
    columns = rows.layout.block(target)
    parent_columns = {parent: rows.layout.block(parent) for parent in parents}
    own = rows.only([*parents, target])
    tables = [_count(own[np.delete(np.arange(len(own)), validation[aside])]) for aside in asides]
    tries = []
    for pseudo_count in _PSEUDO_COUNTS:
        lookups = [Lookup(columns, parent_columns, table, pseudo_count) for table in tables]
        losses = np.zeros(len(validation))
        for lookup, aside in zip(lookups, asides, strict=True):
            losses[aside] = _losses(lookup, target, log_p[aside], rows[validation[aside]])
        tries.append((lookups, losses))
    return min(tries, key=lambda tried: tried[1].sum())


def _count(rows: Rows) -> Matrix:
    """Add up the weights of the complete rows by their classes, with an axis for each target."""
    complete = rows[np.flatnonzero((rows.Y >= 0).all(axis=1))]
    counts = np.zeros(rows.layout.sizes)
    np.add.at(counts, tuple(complete.Y.T), complete.weights)
    return counts


def _losses(lookup: Lookup, target: int, log_p: Matrix, rows: Rows) -> Matrix:
    """Return each row's log loss. Where a parent has a gap, the blend answers alone."""
    parents_known = (rows.Y[:, lookup.parents] >= 0).all(axis=1, keepdims=True)
    linked = np.log(lookup(log_p, rows.Y[:, None])[:, 0])
    own = np.where(parents_known, linked, log_p[:, lookup.columns])
    return rows.only([target]).losses(own)[:, 0]


def with_best_pooling(lookup: Lookup, log_p: Matrix, validation: Rows) -> Lookup:
    """Let the target inform a single parent as far as that lowers the validation rows' loss."""
    if len(lookup.parents) > 1:
        return lookup
    tries = [replace(lookup, pooling=weight) for weight in _POOLINGS]
    return min(tries, key=lambda tried: validation.losses(tried.inform_parents(log_p)).sum())
