"""Find each target's best `Lookup`: its parents, its doubt and its say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from slem._core.types import Codes, Matrix
from slem.tuning._chain.links.lookup import Lookup
from slem.tuning._chain.splits import Split
from slem.tuning._rows import Rows

_ROW_PAIRS = 20_000  # some twenty of them agree even on a target of a thousand classes
_MOST_PRODUCTS = 10**9  # pairs of rows times triples of targets; bounds the search's time
_LEAST_Z = 4  # standard errors; the best of many candidates scores about 3 by luck
_DOUBTS = (0.01, 0.1, 1.0, 10.0)
_SAYS = (0, 0.25, 0.5, 0.75, 1)
_TINY = 1e-9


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
    target: int, parents: list[int], splits: Sequence[Split], log_p: Matrix, validation: Rows
) -> tuple[list[Lookup], Matrix]:
    """Return a lookup for each split, and each validation row's loss (n,) while it was aside."""
    layout = validation.layout
    parent_columns = {parent: layout.block(parent) for parent in parents}
    tables = [_count(split.seen, [*parents, target]) for split in splits]
    tries = []
    for doubt in _DOUBTS:
        lookups = [Lookup(layout.block(target), parent_columns, table, doubt) for table in tables]
        losses = np.zeros(len(validation))
        for lookup, split in zip(lookups, splits, strict=True):
            losses[split.aside] = _losses(lookup, target, log_p[split.aside], split.validation)
        tries.append((lookups, losses))
    return min(tries, key=lambda tried: tried[1].sum())


def _count(rows: Rows, targets: list[int]) -> Matrix:
    """Add up the rows' weights by their classes of some targets, with an axis for each target."""
    Y = rows.Y[:, targets]
    known = (Y >= 0).all(axis=1)
    shape = rows.layout.sizes[targets]
    cells = np.ravel_multi_index(tuple(Y[known].T), shape)
    return np.asarray(np.bincount(cells, rows.weights[known], shape.prod()).reshape(shape), float)


def _losses(lookup: Lookup, target: int, log_p: Matrix, rows: Rows) -> Matrix:
    """Return each row's log loss. Where a parent has a gap, the blend answers alone."""
    parents_known = (rows.Y[:, lookup.parents] >= 0).all(axis=1, keepdims=True)
    linked = np.log(lookup(log_p, rows.Y[:, None])[:, 0])
    own = np.where(parents_known, linked, log_p[:, lookup.columns])
    return rows.only([target]).losses(own)[:, 0]


def with_best_say(lookup: Lookup, log_p: Matrix, validation: Rows) -> Lookup:
    """Let the target inform a single parent as far as that lowers the validation rows' loss."""
    if len(lookup.parents) > 1:
        return lookup
    tries = [replace(lookup, say=say) for say in _SAYS]
    return min(tries, key=lambda tried: validation.losses(tried.inform_parents(log_p)).sum())
