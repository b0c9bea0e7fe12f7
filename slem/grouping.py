# Generated from notebooks/02_pairwise_grouping.py: edit that, then run `make chapters`.
"""Pairwise grouping, the first stage of SLEM: put the targets in pairs, and treat each pair of
classes seen in training as one class of its group. This turns the class vectors Y into shorter
ones, U, and loses nothing.
"""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.preprocessing import OneHotEncoder

from slem._core.matrices import occupied_cells
from slem._core.options import resolve_groups
from slem._core.types import Codes, Groups, Matrix

__all__ = [
    "choose_groups",
    "group_classes",
    "pair_by_dependence",
    "pair_by_size",
    "pairwise_information",
    "to_groups",
]


def pair_by_size(class_counts: Sequence[int]) -> Groups:
    """Pair the target with the fewest classes with the one with the most, and so on inwards.

    Of an odd number of targets, the one with the most classes stays alone and comes last.
    """
    order = np.argsort(class_counts, kind="stable").tolist()
    alone = [(order.pop(),)] if len(order) % 2 else []
    return [(order[i], order[-1 - i]) for i in range(len(order) // 2)] + alone


def group_classes(Y: Codes, groups: Groups) -> list[Codes]:
    """List the combinations of classes that occur in Y, as one sorted table a group.

    Row u of a group's table is the meaning of that group's class u.
    """
    return [np.unique(Y[:, group], axis=0) for group in groups]


def to_groups(Y: Codes, groups: Groups, tables: list[Codes]) -> Codes:
    """Turn class vectors Y (n, q) into group classes U (n, k): look each pair up in its table."""
    U = np.empty((len(Y), len(groups)), dtype=np.intp)
    for j, (group, table) in enumerate(zip(groups, tables, strict=True)):
        row_of = {tuple(pair): u for u, pair in enumerate(table.tolist())}
        U[:, j] = [row_of.get(tuple(pair), -1) for pair in Y[:, group].tolist()]
        if U[:, j].min() < 0:
            raise ValueError(
                f"Row {U[:, j].argmin()} combines classes of the targets at positions {group} "
                "that never occurred together in training, so it has no code."
            )
    return U


def pairwise_information(Y: Codes) -> Matrix:
    """Return the mutual information of each two targets in bits (equation 2.3), as (q, q)."""
    m, q = Y.shape
    encoder = OneHotEncoder().set_output(transform="default")  # sparse, whatever the configuration
    indicators = encoder.fit_transform(Y)
    target_of = np.repeat(np.arange(q), [len(classes) for classes in encoder.categories_])
    totals = np.ravel(indicators.sum(axis=0))
    information = np.zeros((q, q))
    for first, second, counts in occupied_cells(indicators):
        terms = counts / m * np.log2(m * counts / (totals[first] * totals[second]))
        np.add.at(information, (target_of[first], target_of[second]), terms)
    above = np.triu(information, 1).clip(min=0)  # rounding can leave a sum just below 0
    return above + above.T


def pair_by_dependence(Y: Codes) -> Groups:
    """Pair the two targets that share the most information, then the best two of the rest, ..."""
    information = pairwise_information(Y)
    free = set(range(Y.shape[1]))
    groups: Groups = []
    for pair in sorted(combinations(sorted(free), 2), key=lambda pair: -information[pair]):
        if free.issuperset(pair):
            groups.append(pair)
            free.difference_update(pair)
    return groups + [(column,) for column in free]


def choose_groups(grouping: Any, Y: Codes, names: Sequence[Hashable] | None = None) -> Groups:
    """Group the targets by "size", by "dependence", not at all ("none"), or as listed.

    A list of groups may give each target by its position or by its entry in `names`.
    """
    q = Y.shape[1]
    if not isinstance(grouping, str):
        return resolve_groups(grouping, range(q) if names is None else names)
    if grouping == "size":
        return pair_by_size([len(np.unique(column)) for column in Y.T])
    if grouping == "dependence":
        return pair_by_dependence(Y)
    if grouping == "none":
        return [(column,) for column in range(q)]
    raise ValueError(f"Unknown grouping {grouping!r}: use 'size', 'dependence', 'none' or a list.")
