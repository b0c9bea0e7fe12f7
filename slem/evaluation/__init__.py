"""Compare models: cross-validate them, test the differences, and make a paper's tables.

`compare` runs the folds and returns a table of scores, which the tests and `summary` read.
`report` and `plot_confusion` show how each class of each target fares. Chapters 12 to 14 derive
the tests.
"""

# ruff: noqa: F401
from slem.evaluation._compare import compare
from slem.evaluation._kernel_features import KernelFeatures
from slem.evaluation._rank_tests import rank_tests, signed_rank_test, signed_ranks, wilcoxon_tests
from slem.evaluation._report import plot_confusion, report
from slem.evaluation._results import outcome
from slem.evaluation._summary import summary
from slem.evaluation._t_tests import paired_t_test, t_tests, win_tie_loss

# The other names above are steps of these, and the control of chapter 13.
__all__ = [
    "compare",
    "plot_confusion",
    "rank_tests",
    "report",
    "summary",
    "t_tests",
    "wilcoxon_tests",
    "win_tie_loss",
]
