"""Check estimators' options against rules that also describe themselves."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier

from slem._core.types import Groups, Seed


@dataclass(frozen=True)
class Rule:
    """What an option may be, in words and as a test. `a | b` accepts what either accepts."""

    words: str
    accepts: Callable[[Any], bool]

    def __or__(self, other: "Rule") -> "Rule":
        return Rule(f"{self.words} or {other.words}", lambda v: self.accepts(v) or other.accepts(v))

    def check(self, name: str, value: Any) -> None:
        """Raise a ValueError if the argument of this name breaks the rule."""
        if not self.accepts(value):
            raise ValueError(f"{name} must be {self.words}, not {value!r}.")


def one_of(*choices: str) -> Rule:
    """Accept one of some names."""
    return Rule(", ".join(map(repr, choices)), lambda v: isinstance(v, str) and v in choices)


def whole_number(least: int) -> Rule:
    """Accept a whole number of at least this size."""
    words = f"a whole number from {least} up"
    return Rule(words, lambda v: _number(v) and isinstance(v, Integral) and int(v) >= least)


def _number(value: Any) -> bool:
    return (
        isinstance(value, Real) and not isinstance(value, bool) and bool(np.isfinite(float(value)))
    )


def _sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray)


NONE = Rule("None", lambda v: v is None)
FLAG = Rule("True or False", lambda v: isinstance(v, bool | np.bool_))
POSITIVE = Rule("a number above 0", lambda v: _number(v) and v > 0)
NOT_NEGATIVE = Rule("a number from 0 up", lambda v: _number(v) and v >= 0)
FRACTION = Rule("a number from 0 to 1", lambda v: _number(v) and 0 <= v <= 1)
PROPER_FRACTION = Rule("a number above 0 and below 1", lambda v: _number(v) and 0 < v < 1)
COUNT = whole_number(1)
GROUPS = Rule("a list of lists of columns", lambda v: _sequence(v) and all(map(_sequence, v)))
SEED = NONE | Rule(
    "a whole number from 0 up or a NumPy random generator",
    lambda v: (
        isinstance(v, np.random.RandomState | np.random.Generator)
        or (isinstance(v, int | np.integer) and int(v) >= 0)
    ),
)
REGRESSOR = Rule(
    "a scikit-learn regressor",
    lambda v: not isinstance(v, type) and hasattr(v, "predict") and not is_classifier(v),
)
CLASSIFIER = Rule(
    "a scikit-learn classifier",
    lambda v: not isinstance(v, type) and hasattr(v, "__sklearn_tags__") and is_classifier(v),
)

ENCODER_RULES = {
    "grouping": one_of("size", "dependence", "none") | GROUPS,
    "encoding": one_of("gaussian", "bernoulli", "orthogonal"),
    "n_components": one_of("auto", "published") | COUNT,
    "decoding": one_of("lomp", "joint", "marginal"),
    "random_state": SEED,
}
TRAINING_RULES = {
    "kernel": one_of("linear", "linear+rbf", "rbf", "laplacian"),
    "bandwidth": NONE | POSITIVE,
    "n_landmarks": NONE | COUNT,
    "lam": POSITIVE,
    "gamma1": NOT_NEGATIVE,
    "gamma2": one_of("auto") | NOT_NEGATIVE,
    "max_iter": COUNT,
    "tol": NOT_NEGATIVE,
}
SLEM_RULES = {**ENCODER_RULES, **TRAINING_RULES, "regressor": NONE | REGRESSOR}
MEMBER_RULES = {"estimator": NONE | CLASSIFIER, "random_state": SEED}


def check_options(estimator: Any, rules: Mapping[str, Rule]) -> None:
    """Raise a ValueError that names the first option to break its rule."""
    for name, value in estimator.get_params(deep=False).items():
        if name in rules:
            rules[name].check(f"{type(estimator).__name__}: {name}", value)


def generator(seed: Seed) -> np.random.Generator:
    """Return a random generator for any kind of `random_state`."""
    if isinstance(seed, np.random.RandomState):
        seed = int(seed.randint(2**31 - 1))
    return np.random.default_rng(seed)


def unset_seeds(estimator: Any) -> list[str]:
    """Name each `random_state` in an estimator, nested ones too, that was left as None."""
    unset = (name for name, value in estimator.get_params().items() if value is None)
    return [name for name in unset if name.rpartition("__")[2] == "random_state"]


def seeded_clone(estimator: Any, rng: np.random.Generator) -> Any:
    """Copy an estimator unfitted, and seed each `random_state` in it that was left unset."""
    copy = clone(estimator)
    for name in unset_seeds(copy):
        copy.set_params(**{name: int(rng.integers(2**31 - 1))})
    return copy


def target_position(key: Any, names: list[Hashable], argument: str) -> int:
    """Find the target that an argument names, or gives by its position."""
    if key in names:
        return names.index(key)
    if isinstance(key, Integral) and 0 <= int(key) < len(names):
        return int(key)
    advice = " They have no names here, so use positions." if names == [*range(len(names))] else ""
    raise ValueError(f"{argument} names the target {key!r}, but the targets are {names}.{advice}")


def resolve_groups(groups: Sequence[Sequence[Any]], names: Sequence[Hashable]) -> Groups:
    """Turn groups of target names or positions into positions, each target in exactly one group."""
    names = list(names)
    resolved = [tuple(target_position(key, names, "grouping") for key in group) for group in groups]
    if () in resolved:
        raise ValueError("grouping has an empty group.")
    used = [column for group in resolved for column in group]
    for column, name in enumerate(names):
        if (count := used.count(column)) != 1:
            raise ValueError(
                f"grouping must hold each target once, but has {name!r} {count} times."
            )
    return resolved
