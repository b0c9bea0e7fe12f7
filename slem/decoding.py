# Generated from notebooks/07_decoding.py: edit that, then run `make chapters`.
"""Decoding, the last stage of SLEM: turn codes back into class vectors, by LOMP or from the class
probabilities that a predicted code holds. `SparseLabelEncoder` joins encoding and decoding, and
checks that the round trip loses no training label.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from slem._core.labels import Targets
from slem._core.options import ENCODER_RULES, check_options, generator
from slem._core.published import check_codes, check_labels, require_code_memory, warn_of_lost_labels
from slem._core.stamp import Stamped
from slem._core.types import Codes, Groups, Labels, Matrix, Seed
from slem.encoding import draw_matrix, encode
from slem.grouping import choose_groups, group_classes, to_groups
from slem.onehot import one_hot, split_groups
from slem.pursuit import lomp

__all__ = [
    "SparseLabelEncoder",
    "choose_matrix",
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
    p_mid = np.repeat(1 / np.asarray(group_sizes), group_sizes)
    N = linalg.block_diag(*(linalg.helmert(size).T for size in group_sizes))
    return p_mid + (Z - A @ p_mid) @ (N @ np.linalg.pinv(A @ N, rcond=1e-12)).T


def marginal_scores(scores: Matrix, groups: Groups, tables: list[Codes]) -> list[Matrix]:
    """Sum group scores (n, s) over each target's partner (equation 7.5): one (n, K_j) a target."""
    by_target = {}
    blocks = split_groups(scores, [len(table) for table in tables])
    for block, group, table in zip(blocks, groups, tables, strict=True):
        for target, classes in zip(group, table.T, strict=True):
            holds = classes[:, None] == np.arange(classes.max() + 1)
            by_target[target] = block @ holds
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


_DRAWS_A_LENGTH = 3


def lengths_to_try(n_components: Any, encoding: str, s: int) -> Iterator[int]:
    """Yield the code length of each draw of A: one draw, or for "auto" ever longer ones."""
    published = max(1, s - 1)
    if n_components != "auto":
        yield published if n_components == "published" else n_components
        return
    length = s if encoding == "orthogonal" else published
    while True:
        yield from [length] * _DRAWS_A_LENGTH
        length += 1 + length // 10


_TESTED_AT_ONCE = 200  # class vectors; most bad matrices fail on the first few


def choose_matrix(
    Y: Codes,
    groups: Groups,
    tables: list[Codes],
    encoding: str,
    n_components: int | str,
    decoding: str,
    rng: np.random.Generator,
) -> Matrix:
    """Draw matrices A (s', s) until every class vector of Y (m, q) survives the round trip."""
    s = sum(len(table) for table in tables)
    distinct = np.unique(Y, axis=0)
    parts = np.array_split(distinct, 1 + len(distinct) // _TESTED_AT_ONCE)
    for length in lengths_to_try(n_components, encoding, s):
        require_code_memory(len(Y), s, length)
        A = draw_matrix(encoding, length, s, rng)
        if not any(count_lost(part, A, groups, tables, decoding) for part in parts):
            return A
    warn_of_lost_labels(count_lost(distinct, A, groups, tables, decoding), len(distinct), length)
    return A


@dataclass(kw_only=True, eq=False, repr=False)
class SparseLabelEncoder(Stamped, BaseEstimator):
    """Turn class vectors into real-valued codes that any regressor can learn, and back.

    Parameters
    ----------
    grouping : {"size", "dependence", "none"} or list of lists, default="size"
        Pair the targets as published, by mutual information, not at all, or as listed by name or
        position.
    encoding : {"gaussian", "bernoulli", "orthogonal"}, default="gaussian"
        The kind of random matrix A.
    n_components : {"auto", "published"} or int, default="auto"
        The code length s'. "published" is s - 1. "auto" grows until no training label is lost.
    decoding : {"lomp", "joint", "marginal"}, default="lomp"
        The paper's pursuit, each group's most probable class, or each target's.
    random_state : int, random generator or None, default=None
        Seeds the draw of A.

    Attributes
    ----------
    groups_, group_sizes_ : lists of length k
        The positions of each group's targets, and its number of classes.
    matrix_ : array of shape (s', s)
        The encoding matrix A.

    Examples
    --------
    >>> encoder = SparseLabelEncoder(random_state=0).fit([["a", "x"], ["b", "x"], ["b", "y"]])
    >>> encoder.inverse_transform(encoder.transform([["b", "y"]])).tolist()
    [['b', 'y']]
    """

    grouping: Any = "size"
    encoding: str = "gaussian"
    n_components: int | str = "auto"
    decoding: str = "lomp"
    random_state: Seed = None

    def fit(self, Y: Labels) -> Self:
        """Group the targets of Y (m, q) and draw the encoding matrix."""
        return self._fit_numbered(*check_labels(Y))

    def fit_transform(self, Y: Labels) -> Matrix:
        """Fit to Y (m, q) and return its codes Z (m, s')."""
        return self.fit(Y).transform(Y)

    def transform(self, Y: Labels) -> Matrix:
        """Return the codes Z (n, s') of Y (n, q), whose pairs of classes `fit` must have seen."""
        check_is_fitted(self)
        return self._encode(self._targets.encode(Y))

    def inverse_transform(self, Z: ArrayLike) -> Labels:
        """Return the labels (n, q) of exact or predicted codes Z (n, s'), in the form `fit` saw."""
        check_is_fitted(self)
        return self._targets.decode(self._decode(check_codes(Z, len(self.matrix_))), like=Z)

    def _fit_numbered(self, Y: Codes, targets: Targets) -> Self:
        check_options(self, ENCODER_RULES)
        groups = choose_groups(self.grouping, Y, targets.columns)
        tables = group_classes(Y, groups)
        rng = generator(self.random_state)
        A = choose_matrix(Y, groups, tables, self.encoding, self.n_components, self.decoding, rng)
        self._targets, self._tables = targets, tables
        self.groups_, self.group_sizes_, self.matrix_ = groups, [len(t) for t in tables], A
        return self

    def _encode(self, Y: Codes) -> Matrix:
        U = to_groups(Y, self.groups_, self._tables)
        return encode(one_hot(U, self.group_sizes_), self.matrix_)

    def _decode(self, Z: Matrix) -> Codes:
        return decode(Z, self.matrix_, self.groups_, self._tables, self.decoding)
