# Generated from notebooks/07_decoding.py: edit that, then run `make chapters`.
"""Decoding, the last stage of SLEM: turn codes back into class vectors, by LOMP or from the class
probabilities that a predicted code holds. `SparseLabelEncoder` joins encoding and decoding, and
checks that the round trip loses no training label.
"""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from slem._core.codes import check_codes
from slem._core.labels import Targets, refuse_identifiers
from slem._core.memory import require_code_memory
from slem._core.options import ENCODER_RULES, check_options, generator
from slem._core.stamp import Stamped
from slem._core.types import Codes, Groups, Labels, Matrix, Seed
from slem.encoding import draw_matrix, encode
from slem.grouping import choose_groups, group_classes, to_groups
from slem.onehot import one_hot, split_groups
from slem.pursuit import lomp

__all__ = [
    "SparseLabelEncoder",
    "count_lost",
    "decode",
    "from_groups",
    "from_one_hot",
    "group_scores",
    "lengths_to_try",
    "marginal_scores",
]


def from_one_hot(V: Matrix, group_sizes: Sequence[int]) -> Codes:
    """Turn V (n, s) into group classes U (n, k): the position of each block's largest entry."""
    return np.column_stack([block.argmax(axis=1) for block in split_groups(V, group_sizes)])


def from_groups(U: Codes, groups: Groups, tables: list[Codes]) -> Codes:
    """Turn group classes U (n, k) into class vectors Y (n, q): read each from its group's table."""
    Y = np.empty((len(U), sum(map(len, groups))), dtype=np.intp)
    for u, group, table in zip(U.T, groups, tables, strict=True):
        Y[:, group] = table[u]
    return Y


def group_scores(Z: Matrix, A: Matrix, group_sizes: Sequence[int]) -> Matrix:
    """Solve Av = z by least squares, among the v whose groups each sum to 1 (equation 7.3).

    For predicted codes Z (n, s'), the result (n, s) estimates each group's class probabilities.
    """
    uniform = np.repeat(1 / np.asarray(group_sizes), group_sizes)
    N = linalg.block_diag(*(linalg.helmert(size).T for size in group_sizes))
    return uniform + (Z - A @ uniform) @ (N @ np.linalg.pinv(A @ N, rcond=1e-12)).T


def marginal_scores(scores: Matrix, groups: Groups, tables: list[Codes]) -> list[Matrix]:
    """Sum group scores (n, s) over each target's partner (equation 7.5): one (n, K_j) a target."""
    by_target = {}
    blocks = split_groups(scores, [len(table) for table in tables])
    for block, group, table in zip(blocks, groups, tables, strict=True):
        for target, classes in zip(group, table.T, strict=True):
            by_target[target] = block @ (classes[:, None] == np.arange(classes.max() + 1))
    return [by_target[target] for target in sorted(by_target)]


def decode(Z: Matrix, A: Matrix, groups: Groups, tables: list[Codes], decoding: str) -> Codes:
    """Turn codes Z (n, s') into class vectors Y (n, q), by "lomp", "joint" or "marginal"."""
    group_sizes = [len(table) for table in tables]
    if decoding == "lomp":
        return from_groups(from_one_hot(lomp(Z, A, group_sizes), group_sizes), groups, tables)
    scores = group_scores(Z, A, group_sizes)
    if decoding == "joint":
        return from_groups(from_one_hot(scores, group_sizes), groups, tables)
    return np.column_stack([p.argmax(axis=1) for p in marginal_scores(scores, groups, tables)])


def count_lost(Y: Codes, A: Matrix, groups: Groups, tables: list[Codes], decoding: str) -> int:
    """Count the rows of Y (n, q) that come back changed from encoding and decoding."""
    V = one_hot(to_groups(Y, groups, tables), [len(table) for table in tables])
    return int((decode(encode(V, A), A, groups, tables, decoding) != Y).any(axis=1).sum())


def lengths_to_try(n_components: Any, encoding: str, s: int) -> Iterator[int]:
    """Yield the code length of each draw of A: one draw, or for "auto" ever longer ones."""
    published = max(1, s - 1)
    if n_components != "auto":
        yield published if n_components == "published" else n_components
        return
    length = s if encoding == "orthogonal" else published
    while True:
        yield from [length] * 3
        length += 1 + length // 10


class SparseLabelEncoder(Stamped, BaseEstimator):
    """Turn class vectors into real-valued codes that any regressor can learn, and back.

    Parameters
    ----------
    grouping : {"size", "dependence", "none"} or list of lists, default="size"
        How to pair the targets: fewest classes with most, as published; by mutual information; not
        at all; or as listed, by name or position, with each target in one group.
    encoding : {"gaussian", "bernoulli", "orthogonal"}, default="gaussian"
        The kind of random matrix A.
    n_components : {"auto", "published"} or int, default="auto"
        The code length s'. "auto" starts from s - 1 (s if orthogonal), then redraws and lengthens A
        until every training label survives the round trip. "published" is one draw at s - 1.
        That, and a number, warn if labels are lost.
    decoding : {"lomp", "joint", "marginal"}, default="lomp"
        The paper's pursuit; each group's most probable class, which aims at exact match; or each
        target's most probable class, which aims at the Hamming score.
    random_state : int, random generator or None, default=None
        Seeds the draw of A.

    Attributes
    ----------
    groups_ : list of k tuples
        The positions of the targets in each group.
    group_sizes_ : list of k integers
        The number of classes of each group. They add up to s.
    matrix_ : array of shape (s', s)
        The encoding matrix A.

    Examples
    --------
    >>> encoder = SparseLabelEncoder(random_state=0).fit([["a", "x"], ["b", "x"], ["b", "y"]])
    >>> encoder.inverse_transform(encoder.transform([["b", "y"]])).tolist()
    [['b', 'y']]
    """

    def __init__(
        self,
        *,
        grouping: Any = "size",
        encoding: str = "gaussian",
        n_components: int | str = "auto",
        decoding: str = "lomp",
        random_state: Seed = None,
    ) -> None:
        self.grouping = grouping
        self.encoding = encoding
        self.n_components = n_components
        self.decoding = decoding
        self.random_state = random_state

    def fit(self, Y: Labels) -> Self:
        """Group the targets of Y (m, q) and draw the encoding matrix."""
        self.fit_transform(Y)
        return self

    def fit_transform(self, Y: Labels) -> Matrix:
        """Fit to Y (m, q) and return its codes Z (m, s')."""
        targets = Targets(Y)
        Y = targets.encode(Y)
        refuse_identifiers(targets, len(Y))
        return self._fit_numbered(Y, targets)

    def _fit_numbered(self, Y: Codes, targets: Targets) -> Matrix:
        """Do the work of `fit_transform`, for classes that `targets` has already numbered."""
        check_options(self, ENCODER_RULES)
        groups = choose_groups(self.grouping, Y, targets.columns)
        tables = group_classes(Y, groups)
        sizes = [len(table) for table in tables]
        distinct = np.unique(Y, axis=0)
        parts = np.array_split(distinct, 1 + len(distinct) // 200)  # to reject a bad A early

        rng = generator(self.random_state)
        for length in lengths_to_try(self.n_components, self.encoding, sum(sizes)):
            require_code_memory(len(Y), sum(sizes), length)
            A = draw_matrix(self.encoding, length, sum(sizes), rng)
            if not any(count_lost(part, A, groups, tables, self.decoding) for part in parts):
                break
        else:
            lost = count_lost(distinct, A, groups, tables, self.decoding)
            warnings.warn(
                f"With a code of length {length}, {lost} of the {len(distinct)} training class "
                "vectors are lost even without noise. n_components='auto' loses none.",
                stacklevel=3,
            )
        self._targets, self._tables = targets, tables
        self.groups_, self.group_sizes_, self.matrix_ = groups, sizes, A
        return encode(one_hot(to_groups(Y, groups, tables), sizes), A)

    def transform(self, Y: Labels) -> Matrix:
        """Return the codes Z (n, s') of Y (n, q), whose pairs of classes `fit` must have seen."""
        check_is_fitted(self)
        U = to_groups(self._targets.encode(Y), self.groups_, self._tables)
        return encode(one_hot(U, self.group_sizes_), self.matrix_)

    def inverse_transform(self, Z: ArrayLike) -> Labels:
        """Return the labels (n, q) of exact or predicted codes Z (n, s'), in the form `fit` saw."""
        check_is_fitted(self)
        Y = self._decode(check_codes(Z, len(self.matrix_)))
        return self._targets.decode(Y, like=Z)

    def _decode(self, Z: Matrix) -> Codes:
        return decode(Z, self.matrix_, self.groups_, self._tables, self.decoding)

    def _marginal_scores(self, Z: Matrix) -> list[Matrix]:
        scores = group_scores(Z, self.matrix_, self.group_sizes_)
        return marginal_scores(scores, self.groups_, self._tables)
