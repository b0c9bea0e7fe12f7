"""Find every public classifier, so that a new one is held to the same rules."""

from sklearn.base import ClassifierMixin

import slem
import slem.baselines

_PUBLIC = [getattr(module, name) for module in (slem, slem.baselines) for name in module.__all__]
CLASSIFIERS = [c for c in _PUBLIC if isinstance(c, type) and issubclass(c, ClassifierMixin)]


def seeded(kind):
    """Make a classifier with its defaults, and a fixed seed if it takes one."""
    model = kind()
    return model.set_params(random_state=0) if "random_state" in model.get_params() else model
