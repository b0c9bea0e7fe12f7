"""Keep answers that are chosen target by target within the combinations that the labels allow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from slem._core.dependence.equal_rows import find_rows
from slem._core.types import Codes, Mask, Matrix
from slem.tuning._chain.common_vectors import VectorList
from slem.tuning._layout import Layout
from slem.tuning._rows import Rows

_MOST_EXCEPTIONS = 0.05  # to a hierarchy, as a share of the rows outside the commonest coarse class
_SURELY_BARRED = 10  # rows that two classes would share if independent, where they share none
_NEARLY_ALL = 0.98


class Rules(NamedTuple):
    """Some targets that are tied together, and their combinations of classes in training."""

    targets: Codes
    subsets: Codes  # rows of places in `targets`; each must have a combination that training had
    combinations: Codes  # (how many, len(targets))

    def are_broken(self, Y: Codes) -> Mask:
        """Mark the class vectors (n, q) in which some tied targets have classes that never met."""
        broken = np.zeros(len(Y), dtype=bool)
        for subset in self.subsets:
            met = np.unique(self.combinations[:, subset], axis=0)
            broken |= find_rows(Y[:, self.targets[subset]], met) == len(met)
        return broken


def find_rules(rows: Rows, lists: Sequence[VectorList] = ()) -> list[Rules]:
    """Find the rules of pairs of targets, and add each list of vectors that covers the rows.

    "Exactly one of these tags" is such a list, which no pair of targets shows.
    """
    return _rules_of_pairs(rows) + [
        Rules(listed.targets, np.arange(len(listed.targets))[None], listed.vectors)
        for listed in lists
        if listed.coverage >= _NEARLY_ALL
    ]


def _rules_of_pairs(rows: Rows) -> list[Rules]:
    """List the sets of targets that form a hierarchy, or have classes that exclude each other."""
    layout, V = rows.layout, rows.V.tocsc().astype(float)
    tables = (V[:, layout.block(j)].T @ V for j in range(len(layout.sizes)))
    tied = np.array([_is_tied(counts.toarray(), layout) for counts in tables])
    tied = np.triu(tied | tied.T, k=1)
    _, set_of = connected_components(tied, directed=False)
    found = []
    for number in np.unique(set_of[tied.any(axis=1)]):
        targets = np.flatnonzero(set_of == number)
        Y = rows.Y[:, targets]
        if len(combinations := np.unique(Y[(Y >= 0).all(axis=1)], axis=0)):
            found.append(Rules(targets, np.argwhere(tied[np.ix_(targets, targets)]), combinations))
    return found


def _is_tied(counts: Matrix, layout: Layout) -> Mask:
    """Mark the targets whose class one target settles, or one of whose classes it bars.

    `counts` (K, s) says how often each of its classes met each class of all the targets.
    """
    class_totals = counts.sum(axis=0)
    totals = layout.sums(class_totals)
    exceptions = totals - np.maximum.reduceat(counts, layout.starts, axis=1).sum(axis=0)
    outside_commonest = totals - np.maximum.reduceat(class_totals, layout.starts)
    expected = layout.spread(layout.sums(counts) / totals.clip(min=1)) * class_totals
    n_barred = layout.sums(np.sum((counts == 0) & (expected >= _SURELY_BARRED), axis=0))
    return np.asarray((exceptions < _MOST_EXCEPTIONS * outside_commonest) | (n_barred > 0))


def best_legal(p: Matrix, given: Codes, rules: Sequence[Rules], layout: Layout) -> Codes:
    """Return each target's likeliest class (n, q), from the probabilities p (n, s).

    Where those break a rule, the tied targets take the training combination with the most labels
    expected right, if there is one that has the given labels.
    """
    Y = np.column_stack([own.argmax(axis=1) for own in layout.split(p)])
    for rule in rules:
        broken = np.flatnonzero(rule.are_broken(Y))
        expected = np.zeros((len(broken), len(rule.combinations)))
        for j, classes in zip(rule.targets, rule.combinations.T, strict=True):
            label = given[broken, j, None]
            right = p[np.ix_(broken, layout.starts[j] + classes)]
            expected += np.where((label >= 0) & (label != classes), -np.inf, right)
        is_possible = np.isfinite(expected.max(axis=1))
        best = rule.combinations[expected[is_possible].argmax(axis=1)]
        Y[np.ix_(broken[is_possible], rule.targets)] = best
    return Y
