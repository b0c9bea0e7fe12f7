"""`SLEMClassifierCV`, and everything that only it uses.

A fit goes one way, and `_estimator` wires its stages together:

1. check    `_rows` holds the labels, and the subjects: the rows that `slem._core.dependence` says
            must be held out together. `_ranges` warns of new rows that the folds cannot speak for.
2. folds    `_folds` deals the rows into training rows and validation rows.
3. learners Each learner in `_learners` scores the validation rows, on a scale from `_scales`.
            `_race` takes them through the folds, and drops those that have lost.
4. blend    `_calibration` turns those scores into evidence, and `_blend` stacks it.
5. chain    `_chain` links the targets' probabilities into one distribution over class vectors.
6. answers  `_model` puts questions to the blend and the chain. `_decoding` chooses how `predict`
            answers, and `_legal` keeps a hierarchy when that is target by target.

`_layout` and `_descent` serve every stage. In shapes, m counts training rows, n other rows, d
features, q targets, K one target's classes, and s all the targets' classes.
"""

from slem.tuning._estimator import SLEMClassifierCV

__all__ = ["SLEMClassifierCV"]
