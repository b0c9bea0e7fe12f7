"""Find the rows of a table that depend on each other, and deal folds that keep them together.

A model that is scored on a copy of a training row, or on the next step of a series that it was
trained on, seems better than it will be on new rows. Three kinds of dependence show in a table:
`copies` finds equal rows, `near_copies` tight clusters, and `runs` rows that resemble their
neighbours in the table's order. Each asks whether independent rows could look like that.

References
----------
Roberts et al. (2017). Cross-validation strategies for data with temporal, spatial, hierarchical,
or phylogenetic structure. Ecography 40(8).
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from slem._core.dependence.copies import find_copies
from slem._core.dependence.folds import deal
from slem._core.dependence.near_copies import NearCopies, find_near_copies
from slem._core.dependence.points import as_points
from slem._core.dependence.runs import find_runs
from slem._core.types import Codes, Features

__all__ = ["Dependence", "deal", "find_dependence"]

_MOSTLY = 0.5


class Dependence(NamedTuple):
    """Which rows must be held out together, and why."""

    groups: Codes  # (m,) numbered from 0; rows with one number stay together
    kind: str  # "nothing", "copies", "near copies", "runs", or "groups" if the user named them


def find_dependence(X: Features, Y: Codes, groups: Codes | None = None) -> Dependence:
    """Say which rows of a table must be held out together. The answer involves no chance.

    X (m, d) holds finite numbers of any scale, dense or sparse, and Y (m, q) holds class numbers,
    with -1 for a gap. `groups` (m,), numbered from 0, are the user's own and settle the matter.
    """
    if groups is not None:
        return Dependence(groups, "groups" if groups.max() + 1 < len(groups) else "nothing")
    rng = np.random.default_rng(0)
    X = sparse.csr_matrix(X) if sparse.issparse(X) else np.asarray(X, dtype=float)
    points = as_points(X)
    copies = find_copies(X, Y, rng)
    cases = np.arange(len(Y)) if copies is None else copies
    near_copies = find_near_copies(points, Y, rng)
    _, distinct = np.unique(cases, return_index=True)
    runs = find_runs(points[distinct], Y[distinct], rng)
    if runs is not None:
        runs = runs[cases]
        return Dependence(runs if near_copies is None else _joined(runs, near_copies, rng), "runs")
    if near_copies is not None:
        return Dependence(near_copies.clusters, "near copies")
    return Dependence(cases, "nothing" if copies is None else "copies")


def _joined(runs: Codes, near_copies: NearCopies, rng: np.random.Generator) -> Codes:
    """Move each cluster into the run of one of its rows, unless clusters are only bits of runs."""
    clusters = near_copies.clusters
    n_adjacent, n_if_all_adjacent = np.sum(np.diff(clusters) == 0), len(runs) - clusters.max() - 1
    if n_adjacent > _MOSTLY * n_if_all_adjacent:
        return runs
    shuffled = rng.permutation(len(runs))
    _, first_rows = np.unique(clusters[shuffled], return_index=True)
    return np.unique(runs[shuffled[first_rows]][clusters], return_inverse=True)[1]
