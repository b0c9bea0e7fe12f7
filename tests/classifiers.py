"""Every public classifier, so that a new one is held to the same rules, and a peer for them."""

from sklearn.base import ClassifierMixin
from sklearn.linear_model import LogisticRegression

import slem
import slem.baselines

_PUBLIC = [getattr(module, name) for module in (slem, slem.baselines) for name in module.__all__]
CLASSIFIERS = [c for c in _PUBLIC if isinstance(c, type) and issubclass(c, ClassifierMixin)]


def seeded(kind):
    """Make a classifier with its defaults, and a fixed seed if it takes one."""
    model = kind()
    return model.set_params(random_state=0) if "random_state" in model.get_params() else model


def logistic(alpha, **options):
    """Make a logistic regression with a ridge weight. Before scikit-learn 1.10 that was 1 / C."""
    takes_alpha = "alpha" in LogisticRegression().get_params()
    return LogisticRegression(**{"alpha": alpha} if takes_alpha else {"C": 1 / alpha}, **options)
