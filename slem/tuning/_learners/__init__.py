"""The learners, one a file, behind the interface in `base`.

To add one, write its file and name it in `BY_NAME`. `forest`, `kernel_ridge`, `kernel_setting`,
`screening` and `each_target` are parts that learners are built from.
"""

from collections.abc import Callable, Sequence
from functools import partial

from sklearn.base import BaseEstimator

from slem.tuning._learners.base import Learner, Task
from slem.tuning._learners.classifier import ListedClassifier
from slem.tuning._learners.linear import Linear
from slem.tuning._learners.own_forests import OwnForests
from slem.tuning._learners.own_kernels import OwnKernels
from slem.tuning._learners.shared_forest import SharedForest
from slem.tuning._learners.shared_kernel import SharedKernel

# The names that the option `learners` accepts. "auto" stands for all of them.
BY_NAME: dict[str, list[type[Learner]]] = {
    "linear": [Linear],
    "kernel": [SharedKernel, OwnKernels],
    "trees": [SharedForest, OwnForests],
}


def learner_makers(listed: str | Sequence[str | BaseEstimator]) -> list[Callable[[Task], Learner]]:
    """List what sets up each learner that the option `learners` asks for."""
    makers: list[Callable[[Task], Learner]] = []
    for entry in BY_NAME if isinstance(listed, str) else listed:
        if isinstance(entry, str):
            makers += BY_NAME[entry]
        else:
            makers.append(partial(ListedClassifier, estimator=entry))
    return makers
