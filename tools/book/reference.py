"""Write the API reference's page from the public modules' `__all__`."""

import importlib
import inspect

from slem._core.base import MultiTargetClassifier

PUBLIC_MODULES = ["slem", "slem.datasets", "slem.baselines", "slem.evaluation", "slem.decisions"]

# The methods that a user calls. scikit-learn's base classes add many that are documented there.
METHODS = [
    "fit",
    "fit_transform",
    "transform",
    "inverse_transform",
    "predict",
    "predict_proba",
    "predict_top",
    "sample",
    "log_likelihood",
    "decision_function",
    "score",
]
SHARED_ATTRIBUTES = {
    "classes_": "The sorted classes of each target: a list of q arrays, or one array for a 1-D y.",
    "n_features_in_": "The number of features that `fit` saw.",
    "feature_names_in_": "Their names, if X was a table whose column names are all strings.",
}


def shared_attributes(cls: type) -> str:
    """Document the attributes that a classifier has from its base class, unless it does so."""
    if not issubclass(cls, MultiTargetClassifier):
        return ""
    return "".join(
        f"\n   .. attribute:: {name}\n      :no-contents-entry:\n\n      {meaning}\n"
        for name, meaning in SHARED_ATTRIBUTES.items()
        if f"{name} :" not in (cls.__doc__ or "")
    )


def entry(name: str, value: object) -> str:
    """Return the reStructuredText that documents one public name."""
    if inspect.isclass(value):
        methods = "".join(f"\n   .. automethod:: {m}\n" for m in METHODS if hasattr(value, m))
        return f".. autoclass:: {name}\n{shared_attributes(value)}{methods}"
    if callable(value):
        return f".. autofunction:: {name}\n"
    keys = (
        f"\n   A dict with the keys {', '.join(f'`{key}`' for key in value)}.\n"
        if isinstance(value, dict)
        else ""
    )
    return f".. data:: {name}\n{keys}"


def reference_page() -> str:
    """Return the whole page."""
    parts = ["API reference\n=============\n", "Every public name, from its docstring.\n"]
    for title in PUBLIC_MODULES:
        module = importlib.import_module(title)
        parts.append(f"{title}\n{'-' * len(title)}\n\n.. module:: {title}\n")
        values = {name: getattr(module, name) for name in module.__all__}
        parts += [entry(name, v) for name, v in values.items() if not inspect.ismodule(v)]
    return "\n".join(parts)
