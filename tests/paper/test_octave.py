"""The published settings predict what a copy of the authors' program did under GNU Octave.

octave_predictions.csv holds that program's answer for every test row of Jura and Edm. In fold f it
was given the matrix A that `random_state=f` draws here.
"""

import numpy as np
import pandas as pd
import pytest

from slem import SLEMClassifier
from slem.datasets import load


@pytest.mark.filterwarnings("ignore:With a code of length")
@pytest.mark.parametrize(("name", "n_rows"), [("Jura", 359), ("Edm", 154)])
def test_every_prediction_equals_the_authors_programs(benchmark_file, name, n_rows):
    recorded = pd.read_csv(benchmark_file("octave_predictions.csv"), index_col=["dataset", "row"])
    recorded = recorded.loc[name]
    assert sorted(recorded.index) == list(range(n_rows))
    table = load(benchmark_file(f"{name}.mat"))
    X, Y = table.data, table.target
    for fold, (train, test) in enumerate(table.folds):
        model = SLEMClassifier(n_components="published", n_landmarks=None, random_state=fold)
        predicted = model.fit(X.iloc[train], Y.iloc[train]).predict(X.iloc[test])
        assert (recorded.loc[test, "fold"] == fold).all()
        np.testing.assert_array_equal(predicted, recorded.loc[test, list(Y)])
