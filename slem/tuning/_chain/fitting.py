"""Fit a chain to the blend's out-of-fold probabilities.

The links learn from the validation rows, where the residuals are as large as on new rows. So that
the links can be validated in turn, each third of those rows is set aside once.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from slem._core.types import Codes, Mask, Matrix
from slem.tuning._chain.chain import Chain
from slem.tuning._chain.common_vectors import VectorVote, commonest
from slem.tuning._chain.links.base import Link
from slem.tuning._chain.links.lookup import Lookup
from slem.tuning._chain.links.regression import Regression
from slem.tuning._chain.parents import choose_parents
from slem.tuning._chain.regressions import Regressions, cross_validate
from slem.tuning._equal_rows import find_rows, number_rows
from slem.tuning._folds import Fold, validation_rows
from slem.tuning._rows import Rows

_PARTS = 3
_LEAST_Z = 0.5  # standard errors by which a link must lower the loss of the rows aside
_LEAST_GAIN = 1e-3  # so that rounding alone keeps no link
_FEWEST_TESTS = 5  # rows that could have broken a hierarchy, and did not
_SAYS = (0, 0.25, 0.5, 0.75, 1)


class Trial(NamedTuple):
    """Some of the validation rows, and a chain that has not seen them."""

    aside: Mask
    chain: Chain
    log_p: Matrix


def fit_chain(
    rows: Rows, folds: Sequence[Fold], log_p: Matrix, vectors: Codes
) -> tuple[Chain, list[Trial]]:
    """Fit a chain to the out-of-fold log_p, which also has a column for each listed vector."""
    log_p = _without_unlisted_vectors(rows, folds, log_p, vectors)
    positions = validation_rows(folds)
    validation = rows[positions]
    part = np.unique(validation.subjects, return_inverse=True)[1] % _PARTS
    asides = [part == number for number in range(_PARTS + 1)]  # the last sets no row aside

    chains, problems, votes = [], [], []
    for aside in asides:
        seen = np.delete(np.arange(len(rows)), positions[aside])
        chains.append(_with_hierarchies(rows[seen], log_p[~aside], validation[~aside]))
        votes.append(_votes(chains[-1], vectors))
        problems.append(_regressions(chains[-1], votes[-1], log_p, validation, aside))

    gain, error = validation.total_and_error(cross_validate(problems[:-1], problems[-1]))
    gains_clearly = gain > _LEAST_Z * error + _LEAST_GAIN
    for chain, problem, vote_of in zip(chains, problems, votes, strict=True):
        for target in _regressed(chain).tolist():
            if gains_clearly[target]:
                chain.links[target] = problem.link(target, vote_of.get(target))
    pairs = zip(asides, chains, strict=True)
    return chains[-1], [Trial(aside, chain, log_p[aside]) for aside, chain in pairs if aside.any()]


def _without_unlisted_vectors(
    rows: Rows, folds: Sequence[Fold], log_p: Matrix, vectors: Codes
) -> Matrix:
    """Rule out, in each fold, the vectors that only its validation rows made common."""
    log_p = log_p.copy()
    if len(vectors) == 0:
        return log_p
    which = find_rows(rows.Y, vectors)
    _, _, bar = commonest(rows.Y, len(vectors))
    for fold in folds:
        counts = np.bincount(which[fold.train], minlength=len(vectors))[: len(vectors)]
        in_fold = np.isin(validation_rows(folds), fold.validation)
        log_p[np.ix_(in_fold, rows.layout.width + np.flatnonzero(counts <= bar))] = -np.inf
    return log_p


def _with_hierarchies(seen: Rows, log_p: Matrix, validation: Rows) -> Chain:
    """Order the targets, most classes first. Look up each that follows from an earlier one."""
    layout = seen.layout
    distinct = number_rows(np.column_stack([seen.subjects, seen.Y]))
    V = seen[np.unique(distinct, return_index=True)[1]].V
    together = (V.T @ V).tocsr()
    links: dict[int, Link] = {}
    for target in np.argsort(-layout.sizes, kind="stable").tolist():
        columns = layout.block(target)
        counts = together[columns].toarray().astype(float)
        has_no_exception = layout.sums(counts.sum(axis=0) - counts.max(axis=0)) == 0
        repeats = layout.sums((counts - 1).clip(min=0))
        was_tested = repeats.sum(axis=0) - repeats.max(axis=0) >= _FEWEST_TESTS
        classes_met = (layout.sums(counts) > 0).sum(axis=0)
        hides_no_class = classes_met == classes_met[target]
        fine = [a for a in links if has_no_exception[a] and was_tested[a] and hides_no_class[a]]
        if fine:
            theirs = layout.block(fine[-1])
            links[target] = Lookup(columns, fine[-1], theirs, counts[:, theirs].T)
        else:
            links[target] = Regression(columns)
    for target, link in reversed(links.items()):
        if isinstance(link, Lookup):
            links[target] = _with_best_say(link, log_p, validation)
            log_p = links[target].inform_parents(log_p)
    return Chain(links, layout)


def _with_best_say(link: Lookup, log_p: Matrix, validation: Rows) -> Lookup:
    tries = [replace(link, say=say) for say in _SAYS]
    return min(tries, key=lambda tried: validation.losses(tried.inform_parents(log_p)).sum())


def _regressed(chain: Chain) -> Codes:
    return np.array([j for j, link in chain.links.items() if isinstance(link, Regression)])


def _votes(chain: Chain, vectors: Codes) -> dict[int, VectorVote]:
    if len(vectors) == 0:
        return {}
    order = _regressed(chain)
    return {j: VectorVote(vectors, order[:at], j, chain.layout) for at, j in enumerate(order)}


def _regressions(
    chain: Chain, vote_of: dict[int, VectorVote], log_p: Matrix, validation: Rows, aside: Mask
) -> Regressions:
    layout = chain.layout
    log_p = chain.informed(log_p)
    votes = np.zeros((len(log_p), layout.width))
    for target, vote in vote_of.items():
        votes[:, layout.block(target)] = vote(log_p, validation.Y[:, None])[:, 0]
    log_p = log_p[:, : layout.width]
    R = validation.residuals(np.exp(log_p))
    weighted = R * np.sqrt(validation.weights)[:, None]
    is_parent = choose_parents(weighted[~aside], layout, _regressed(chain), len(R))
    return Regressions(validation, aside, log_p, votes, R, is_parent)
