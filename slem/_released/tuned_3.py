"""Let a SLEMClassifierCV of format 2 or 3 answer as it did.

Its kernels were in double precision, and all its learners saw every column of a sparse table.
"""

from collections.abc import Iterator
from typing import Any

from scipy import sparse

from slem import tuning
from slem._core.types import Features, Matrix
from slem._released import from_format_3
from slem._released.tuned_2 import Fields, converted_to
from slem.tuning._blend import Blend
from slem.tuning._chain import lookups
from slem.tuning._learners.base import Model
from slem.tuning._learners.each_target import EachTarget, OnColumns
from slem.tuning._learners.kernel_ridge import KernelSetting, KernelSum


def _lookup(doubt: float, say: float, **same: Any) -> Fields:
    return {**same, "pseudo_count": doubt, "pooling": say}


Lookup = converted_to(lookups.Lookup, _lookup)


class DoubleSetting(KernelSetting):
    """A kernel in double precision, of arrays or of sparse rows."""

    def weighted(self, X: Features) -> Features:
        if not sparse.issparse(X):
            return super().weighted(X)
        X = X.copy()
        X.data = (X.data * self.feature_weights[X.indices]).astype(X.dtype)
        return X

    def between(self, A: Features, B: Features) -> Matrix:
        return self.kernel(A, B)


def _kernel_sums(model: Model) -> Iterator[KernelSum]:
    if isinstance(model, KernelSum):
        yield model
    elif isinstance(model, OnColumns):
        yield from _kernel_sums(model.model)
    elif isinstance(model, EachTarget):
        for own in model.models.values():
            yield from _kernel_sums(own)


@from_format_3.register
def _keep_its_learners(model: tuning.SLEMClassifierCV) -> None:
    blend = getattr(getattr(model, "_model", None), "blend", None)
    if not isinstance(blend, Blend):  # unfitted, or of format 1
        return
    for place, term in enumerate(blend.terms):
        columns = getattr(term.scale, "columns", None)
        if columns is not None and columns.sparse:
            blend.terms[place] = term._replace(scale=columns)
        for kernel_sum in _kernel_sums(term.model):
            vars(kernel_sum)["setting"] = DoubleSetting(**vars(kernel_sum.setting))
