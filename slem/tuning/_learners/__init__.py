"""The learners, one a file, behind the interface in `base`.

To add one, write its file and name it in `BY_NAME`, which also makes it part of the default.
`forest`, `kernel_ridge` and `each_target` are parts that learners are built from.
"""

from collections.abc import Sequence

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


def make_learners(listed: str | Sequence[str | BaseEstimator], task: Task) -> list[Learner]:
    """Set up the learners that the option `learners` asks for, in a fixed order."""
    entries = list(BY_NAME if isinstance(listed, str) else listed)
    built_in = [kind(task) for name, kinds in BY_NAME.items() if name in entries for kind in kinds]
    classifiers = sorted((entry for entry in entries if not isinstance(entry, str)), key=repr)
    return [*built_in, *(ListedClassifier(task, each) for each in classifiers)]
