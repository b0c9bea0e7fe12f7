"""Unlike tables, each split once, for timing SLEMClassifierCV and for taking it apart."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from slem import make_preprocessor
from slem.datasets import load, load_adult, load_penguins, make_mdc

_GAP_SHARE = 0.3
PACKAGE_TARGETS = ["section", "architecture", "multi_arch"]


class Table(NamedTuple):
    """Numeric features and numbered classes. `Y` may have gaps, which `Y_whole` has not."""

    X: Any
    Y: Any
    Y_whole: Any
    X_test: Any
    Y_test: Any


def _split(X: Any, Y: Any, n_rows: int | None = None) -> Table:
    """Train on `n_rows` rows, or else on three quarters, and test on a quarter."""
    Y = pd.DataFrame(Y).apply(lambda y: pd.factorize(y, sort=True)[0]).to_numpy()
    X, X_test, Y, Y_test = train_test_split(X, Y, train_size=n_rows, test_size=0.25, random_state=0)
    prepare = make_preprocessor().fit(X)
    return Table(prepare.transform(X), Y, Y, prepare.transform(X_test), Y_test)


def _bundled(loader: Callable[..., Any]) -> Table:
    return _split(*loader(return_X_y=True))


def _ordinary(path: Path) -> Table:
    """The targets' names begin with y_. Males has a column that names each person."""
    table = load(path, [name for name in pd.read_csv(path, nrows=0) if name.startswith("y_")])
    return _split(table.data.drop(columns="nr", errors="ignore"), table.target)


def _file(path: Path, targets: Any = None, n_rows: int | None = None) -> Table:
    if isinstance(targets, slice):
        targets = list(pd.read_csv(path, nrows=0).columns[targets])
    table = load(path, targets, missing_targets="drop")
    return _split(table.data, table.target, n_rows)


def _many_features() -> Table:
    """Make six binary targets that depend on 12 hidden causes, seen through 300 noisy features."""
    causes, Y = make_mdc(2400, n_features=12, n_classes=(2,) * 6, noise=0.5, random_state=0)
    rng = np.random.default_rng(0)
    X = np.tanh(causes @ rng.normal(size=(12, 300)) / 2) + rng.normal(size=(2400, 300))
    return _split(X, Y)


def _many_gaps() -> Table:
    table = _split(*make_mdc(3000, n_features=20, n_classes=(3,) * 25, random_state=0))
    hidden = np.random.default_rng(0).random(table.Y.shape) < _GAP_SHARE
    return table._replace(Y=np.where(hidden, np.nan, table.Y))


# By name: the file under SLEM_DATA, its targets if it does not declare them, and the training rows.
_FILES: dict[str, tuple[Any, ...]] = {
    "Jura": ("Jura.mat",),
    "Oes10-rebuilt": ("Oes10-rebuilt.arff",),
    "Music": ("Music.arff",),
    "WaterQuality": ("WaterQuality.csv.gz", slice(-14, None)),
    "Packages": ("Packages.csv.gz", PACKAGE_TARGETS, 1200),
    "Drugs": ("Drugs.csv", slice(-19, None)),
    "Rf1": ("Rf1.mat",),
    "CoIL2000-rebuilt": ("CoIL2000-rebuilt.arff",),
    "Default": ("Default.csv.gz", slice(-4, None)),
}
# Of 1,000 to 8,000 rows and few features. Every learner tends to earn a weight on these.
ORDINARY = ("Attrition", "Credit", "Election", "Weather", "Males", "Storms")


def find_file(name: str) -> Path | None:
    """Look for a file under SLEM_DATA, and say so if it is not there."""
    folder = os.environ.get("SLEM_DATA")
    path = next(Path(folder).rglob(name), None) if folder else None
    if path is None:
        print(f"Leaving out {name}: it is not under SLEM_DATA.")
    return path


def makers() -> dict[str, Callable[[], Table]]:
    """Name each table that is at hand, and the call that makes it."""
    found: dict[str, Callable[[], Table]] = {
        "Penguins": partial(_bundled, load_penguins),
        "300 features": _many_features,
        "25 targets with gaps": _many_gaps,
        "Adult": partial(_bundled, load_adult),
    }
    for name, (file, *options) in _FILES.items():
        if path := find_file(file):
            found[name] = partial(_file, path, *options)
    for name in ORDINARY:
        if path := find_file(f"{name}.csv.gz"):
            found[name] = partial(_ordinary, path)
    return found
