"""`SLEMClassifierCV`, and everything that only it uses.

A fit goes one way, and `_estimator` wires its stages together:

1. check    `_rows` holds the labels, and `_repeats` finds rows that must be held out together.
2. folds    `_folds` deals the rows into training rows and validation rows.
3. learners Each file of `_learners` scores the validation rows, on a scale from `_scales`.
4. blend    `_calibration` turns those scores into evidence, and `_blend` stacks it.
5. chain    `_chain` links the targets' probabilities into one distribution over class vectors.
6. answers  `_model` puts questions to the blend and the chain.

`_layout`, `_descent` and `_threads` serve every stage. In shapes, m counts training rows, n other
rows, d features, q targets, K one target's classes, and s the classes of all the targets.
"""

from slem._released import old_tuning_name as __getattr__  # noqa: F401
from slem.tuning._estimator import SLEMClassifierCV

__all__ = ["SLEMClassifierCV"]
