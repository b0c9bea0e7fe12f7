"""The two tables that come with the package."""

from pathlib import Path
from typing import Literal

import pandas as pd
from sklearn.utils import Bunch

from slem._core.options import one_of


def _load_bundled(
    name: str, targets: list[str], return_X_y: bool
) -> Bunch | tuple[pd.DataFrame, pd.DataFrame]:
    package = Path(__file__).resolve().parent
    # A wheel carries the files in bundled/. A checkout keeps its only copy in data/.
    folder = package / "bundled" if (package / "bundled").is_dir() else package.parents[1] / "data"
    table = pd.read_csv(folder / name)
    X, Y = table.drop(columns=targets), table[targets].copy()
    X = X.astype(dict.fromkeys(X.select_dtypes("number"), float))
    return (X, Y) if return_X_y else Bunch(data=X, target=Y, folds=None)


def load_penguins(
    return_X_y: bool = False, *, missing_targets: Literal["drop", "keep"] = "drop"
) -> Bunch | tuple[pd.DataFrame, pd.DataFrame]:
    """Load the Palmer penguins: 333 birds, four measurements, three targets.

    Parameters
    ----------
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a Bunch.
    missing_targets : {"drop", "keep"}, default="drop"
        With "keep" there are 344 birds. Eleven have NaN for their sex, and two of those for
        their measurements too.

    Returns
    -------
    Bunch or tuple
        ``data`` is a DataFrame of shape (333, 4): bill length, bill depth, flipper length and
        body mass. ``target`` is a DataFrame of text of shape (333, 3): species, island and sex.
        ``folds`` is None.

    Notes
    -----
    The data are by Gorman, Williams and Fraser (2014), under CC0. The rows are ordered by
    species, so shuffle them when you split.

    Examples
    --------
    >>> X, Y = load_penguins(return_X_y=True)
    >>> X.shape, list(Y.columns)
    ((333, 4), ['species', 'island', 'sex'])
    >>> load_penguins(missing_targets="keep").target.count().tolist()
    [344, 344, 333]
    """
    one_of("drop", "keep").check("missing_targets", missing_targets)
    name = "penguins.csv" if missing_targets == "drop" else "penguins_all.csv"
    return _load_bundled(name, ["species", "island", "sex"], return_X_y)


def load_adult(return_X_y: bool = False) -> Bunch | tuple[pd.DataFrame, pd.DataFrame]:
    """Load the paper's version of the Adult census table: 18,419 people, four targets.

    Parameters
    ----------
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a Bunch.

    Returns
    -------
    Bunch or tuple
        ``data`` is a DataFrame of shape (18419, 10), with five columns of unscaled numbers and
        five of text: put ``make_preprocessor()`` before the model. ``target`` is a DataFrame of
        text of shape (18419, 4): workclass, marital-status, race and sex. ``folds`` is None.

    Notes
    -----
    A filtered copy of the table by Becker and Kohavi (1996), doi:10.24432/C5XW20, under
    CC BY 4.0. Predicting race and sex is this benchmark's task, not a use that we recommend.

    Examples
    --------
    >>> load_adult().target.nunique().tolist()
    [7, 7, 5, 2]
    """
    return _load_bundled("adult.csv.gz", ["workclass", "marital-status", "race", "sex"], return_X_y)
