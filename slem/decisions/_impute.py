"""`impute`: multiple imputation of missing labels, by chained equations."""

from itertools import combinations

import numpy as np
from sklearn.base import BaseEstimator

from slem._core.features import check_features
from slem._core.labels import GAP, Targets, as_table, refuse_identifiers
from slem._core.options import COUNT, SEED, generator
from slem._core.rows import refuse_other_order
from slem._core.threads import one_blas_thread
from slem._core.types import Codes, Features, Labels, Mask, Matrix, Seed
from slem.decisions._posterior import PosteriorDraw, feature_columns, target_columns

_SWEEPS = 5  # through all the targets, for each table
_RULE_BY_CHANCE = 1e-6  # the greatest chance that unrelated targets would seem to follow a rule


@one_blas_thread()
def impute(X: Features, Y: Labels, n: int = 20, *, random_state: Seed = None) -> list[Labels]:
    """Return n copies of Y with its gaps filled by random draws, for statistics.

    Analyse each copy as if it had never had a gap, and join the results with `pool`. The draws hold
    the doubt about the model as well as about each label, so that confidence intervals are honest.
    That assumes that labels are missing at random: a gap may depend on X and on the known labels,
    but not on the label that it hides.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame of shape (m, d), or None
        Numbers, none of them missing. Include whatever the analysis will relate the labels to.
    Y : array, list, Series or DataFrame of shape (m, q) or (m,)
        One column a target, with None, NaN or NA for a gap.
    n : int, default=20
        The number of completed tables.
    random_state : int, random generator or None, default=None

    Returns
    -------
    list of n tables
        Each has the types, order and index of Y. Only classes that occur in Y are drawn.

    References
    ----------
    S. van Buuren, *Flexible Imputation of Missing Data*, second edition, CRC Press, 2018.
    """
    if hasattr(Y, "name") and hasattr(Y, "to_frame"):  # a Series, of pandas or polars
        tables = impute(X, Y.to_frame(), n, random_state=random_state)
        return [table[table.columns[0]].rename(Y.name) for table in tables]
    COUNT.check("n", n)
    SEED.check("random_state", random_state)
    refuse_other_order(X=X, Y=Y)
    m = len(as_table(Y, "Y")[0])
    targets = Targets(Y, gaps=True)
    refuse_identifiers(targets, m)
    rng = generator(random_state)
    features = feature_columns(_checked_features(X, m), rng)
    equations = _ChainedEquations(features, targets.encode_partial(Y, m, what="Y"))
    return [targets.decode(equations.complete(rng), like=Y) for _ in range(n)]


def _checked_features(X: Features, m: int) -> Features:
    if X is None or np.shape(X) == (m, 0):
        return np.zeros((m, 0))
    X = check_features(BaseEstimator(), X, reset=True)
    if X.shape[0] != m:
        raise ValueError(f"X has {X.shape[0]} rows but Y has {m}.")
    return X


class _ChainedEquations:
    """Draw each target's missing labels in turn, from a regression on X and the other targets.

    Where a fine target determines a coarse one, the two would hold each other at their first draws.
    So the coarse one is not a predictor of the fine one: its known labels only rule classes out.
    """

    def __init__(self, features: Matrix, Y: Codes) -> None:
        self.features = features
        self.Y = Y
        self.class_counts = Y.max(axis=0) + 1
        self.order = np.argsort(-self.class_counts, kind="stable").tolist()  # the finest first
        self.rules = {
            (fine, coarse): pairs
            for fine, coarse in combinations(self.order, 2)
            if (pairs := _rule(Y[:, fine], Y[:, coarse])) is not None
        }

    def complete(self, rng: np.random.Generator) -> Codes:
        """Return one completed table, which is independent of the others."""
        Y = self.Y.copy()
        regressions = {}
        for target in self.order:
            gaps = Y[:, target] == GAP
            if gaps.any():
                Y[gaps, target] = rng.choice(Y[~gaps, target], gaps.sum())
                width = self.features.shape[1] + self.class_counts[self._others(target)].sum()
                regressions[target] = PosteriorDraw(Y[~gaps, target], width, rng)
        for _ in range(_SWEEPS):
            for target, regression in regressions.items():
                self._redraw(Y, target, regression, rng)
        return Y

    def _others(self, target: int) -> list[int]:
        return [j for j in self.order if j != target and (target, j) not in self.rules]

    def _redraw(
        self, Y: Codes, target: int, regression: PosteriorDraw, rng: np.random.Generator
    ) -> None:
        gaps, others = self.Y[:, target] == GAP, self._others(target)
        D = np.hstack([self.features, target_columns(Y[:, others], self.class_counts[others])])
        scores = D[gaps] @ regression.fit(D[~gaps]).T
        scores += rng.gumbel(size=scores.shape)  # the highest is then a draw from the softmax
        allowed = self._allowed(Y[gaps], self.Y[gaps], target)
        Y[gaps, target] = np.where(allowed, scores, -np.inf).argmax(axis=1)

    def _allowed(self, drawn: Codes, known: Codes, target: int) -> Mask:
        """Mark the classes (n, K) that break the fewest rules, which is normally none."""
        broken = np.zeros((len(drawn), self.class_counts[target]))
        for (fine, coarse), pairs in self.rules.items():
            if coarse == target:
                broken += ~pairs[drawn[:, fine]]
            if fine == target:
                broken += ~pairs.T[known[:, coarse]] & (known[:, [coarse]] != GAP)
        return np.asarray(broken == broken.min(axis=1, keepdims=True))


def _rule(fine: Codes, coarse: Codes) -> Mask | None:
    """If `fine` clearly determines `coarse`, mark the pairs of classes that may go together."""
    both = (fine != GAP) & (coarse != GAP)
    counts = np.zeros((fine.max() + 1, coarse.max() + 1))
    np.add.at(counts, (fine[both], coarse[both]), 1)
    partners = np.count_nonzero(counts, axis=1)
    if partners.max() != 1:
        return None
    shares = counts.sum(axis=0) / counts.sum()
    chance_of_one_partner = np.sum(shares ** counts[partners > 0].sum(axis=1)[:, None], axis=1)
    if chance_of_one_partner.prod() > _RULE_BY_CHANCE:
        return None
    return np.asarray((counts > 0) | (partners == 0)[:, None])
