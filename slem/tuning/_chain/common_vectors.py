"""List the common class vectors, so that the learners can tell them apart.

Where targets merely describe a few kinds of row, the kind is easier to learn than the labels one by
one. So the learners get one more target: which of the common vectors a row has, or "another".
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from slem._core.dependence.equal_rows import find_rows, number_rows
from slem._core.matrices import centred_gram
from slem._core.types import Codes, Matrix, Sparse
from slem.tuning._folds import Fold, validation_rows
from slem.tuning._layout import Layout
from slem.tuning._rows import Rows

_LEAST_SHARE = 0.004  # of the rows; each common vector is one more class for every learner
_LEAST_COVERAGE = 0.3  # the share of rows that have a listed vector, for a list to be of use
_FULL_COVERAGE = 0.9  # a list of whole vectors that covers this much needs no other beside it
_FEWEST_TARGETS = 3  # in a tied set; one link can tie two
_FEWEST_ROWS = 3  # of a class, for its correlations to count
_TIED = 0.3  # a partial correlation
_LEAST_Z = 5  # standard errors of that correlation
_RIDGE = 1e-3  # lets a class follow from the others exactly


class VectorList(NamedTuple):
    """The common class vectors of a set of targets."""

    targets: Codes
    vectors: Codes  # (T, the set's targets)
    bar: float  # each has more rows than this
    coverage: float

    def classes_of(self, Y: Codes) -> Codes:
        """Say which vector each row of Y (n, q) has: T for another, and -1 if it has a gap."""
        own = Y[:, self.targets]
        return np.where((own >= 0).all(axis=1), find_rows(own, self.vectors), -1)


def list_vectors(rows: Rows) -> list[VectorList]:
    """Make a list for all the targets and, unless that covers the rows, one for each tied set."""
    lists = [_commonest(rows.Y, np.arange(rows.Y.shape[1]))]
    if lists[0].coverage < _FULL_COVERAGE:
        lists = [_commonest(rows.Y, targets) for targets in _tied_sets(rows)] + lists
    return [listed for listed in lists if _is_worth_a_target(listed)]


def _commonest(Y: Codes, targets: Codes) -> VectorList:
    own = Y[:, targets]
    complete = own[(own >= 0).all(axis=1)]
    _, first_rows, counts = np.unique(number_rows(complete), return_index=True, return_counts=True)
    # Targets that exclude each other have a vector each, however rare, and one for "none of them".
    room = len(targets) + 1
    first_without_room = np.sort(counts)[-room - 1] if len(counts) > room else 0
    bar = max(1, min(_LEAST_SHARE * len(Y), first_without_room))
    is_common = counts > bar
    coverage = counts[is_common].sum() / len(Y)
    return VectorList(targets, complete[first_rows[is_common]], bar, coverage)


def _is_worth_a_target(listed: VectorList) -> bool:
    n_vectors = len(listed.vectors)
    one_target_names_them = any(len(np.unique(y)) == n_vectors for y in listed.vectors.T)
    return listed.coverage >= _LEAST_COVERAGE and not one_target_names_them


def _tied_sets(rows: Rows) -> list[Codes]:
    """Find sets of some of the targets, whose classes go together when all others are held fixed.

    Partial correlations are needed: two of forty targets that exclude each other look unrelated.
    """
    layout = rows.layout
    counts = np.asarray(rows.V.sum(axis=0)).ravel()
    is_used = counts >= _FEWEST_ROWS
    is_used[layout.starts + [own.argmax() for own in layout.split(counts)]] = False  # it is implied
    spare_rows = len(rows) - is_used.sum()
    if spare_rows <= _LEAST_Z**2:
        return []
    partial = _partial_correlations(rows.V[:, is_used].astype(float))
    q = len(layout.sizes)
    target_of = layout.spread(np.arange(q))[is_used]
    first, second = np.nonzero(np.abs(partial) > max(_TIED, _LEAST_Z / np.sqrt(spare_rows)))
    is_tied = np.zeros((q, q))
    is_tied[target_of[first], target_of[second]] = 1
    n_sets, set_of = connected_components(is_tied, directed=False)
    sets = [np.flatnonzero(set_of == number) for number in range(n_sets)]
    return [targets for targets in sets if _FEWEST_TARGETS <= len(targets) < q]


def _partial_correlations(V: Sparse) -> Matrix:
    correlations = _unit_diagonal(centred_gram(V))
    precision = np.linalg.inv(correlations + _RIDGE * np.eye(len(correlations)))
    return -_unit_diagonal(np.asarray(precision))


def _unit_diagonal(A: Matrix) -> Matrix:
    roots = np.sqrt(A.diagonal())
    return np.asarray(A / np.outer(roots, roots))


def with_vector_targets(rows: Rows, lists: Sequence[VectorList]) -> Rows:
    """Add the target "which of these vectors, or another?" for each list."""
    Y = np.column_stack([rows.Y, *(listed.classes_of(rows.Y) for listed in lists)])
    return replace(rows, Y=Y, layout=_widened(rows.layout, lists))


def _widened(layout: Layout, lists: Sequence[VectorList]) -> Layout:
    return Layout([*layout.sizes, *(len(listed.vectors) + 1 for listed in lists)])


def vector_columns(layout: Layout, lists: Sequence[VectorList]) -> list[slice]:
    """Return each list's columns in the blend, which follow the targets'. The last is "another"."""
    wide = _widened(layout, lists)
    return [wide.block(len(layout.sizes) + number) for number in range(len(lists))]


def without_unlisted_vectors(
    rows: Rows, folds: Sequence[Fold], log_p: Matrix, lists: Sequence[VectorList]
) -> Matrix:
    """Count as "another", in each fold, the vectors that only its validation rows made common."""
    log_p = log_p.copy()
    for listed, columns in zip(lists, vector_columns(rows.layout, lists), strict=True):
        which = listed.classes_of(rows.Y)
        for fold in folds:
            seen = which[fold.train]
            counts = np.bincount(seen[seen >= 0], minlength=len(listed.vectors) + 1)
            is_another = np.append(counts[:-1] <= listed.bar, True)
            in_fold = np.flatnonzero(np.isin(validation_rows(folds), fold.validation))
            merged = np.ix_(in_fold, columns.start + np.flatnonzero(is_another))
            another = np.logaddexp.reduce(log_p[merged], axis=1)
            log_p[merged] = -np.inf
            log_p[in_fold, columns.stop - 1] = another
    return log_p
