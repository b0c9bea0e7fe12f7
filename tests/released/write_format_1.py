"""Store models and their answers. test_release.py runs this under the code of format 1."""

import warnings

import numpy as np
from recording import store, write
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

import slem
from slem import baselines, evaluation


def pipelines():
    """Yield a name, an unfitted pipeline and its data, for every public estimator."""
    X, Y = slem.datasets.load_penguins(return_X_y=True)
    X = X.assign(ring=np.resize(["red", "blue", None], len(X)), tag=[f"a b {i}" for i in X.index])
    X.iloc[::7, 0] = np.nan
    models = {name: getattr(baselines, name)() for name in baselines.__all__} | {
        "SLEMClassifier": slem.SLEMClassifier(),
        "SLEMClassifier linear": slem.SLEMClassifier(kernel="linear"),
        "SLEMClassifier landmarks": slem.SLEMClassifier(n_landmarks=50),
        "SLEMClassifier regressor": slem.SLEMClassifier(regressor=RandomForestRegressor(5)),
        "SLEMClassifierCV": slem.SLEMClassifierCV(),
        "SLEMClassifierCV Hamming": slem.SLEMClassifierCV(scoring="hamming_score"),
    }
    for name, model in models.items():
        yield name, make_pipeline(slem.make_preprocessor(), model), X, Y
    steps = slem.make_preprocessor(), evaluation.KernelFeatures(), baselines.ClassPowerset()
    yield "KernelFeatures", make_pipeline(*steps), X, Y
    one = make_pipeline(slem.make_preprocessor(), slem.SLEMClassifierCV())
    yield "SLEMClassifierCV one target", one, X, Y["species"]
    slem._scaling._DENSE_ENTRIES = 0  # or only a table of 2**25 entries would be kept sparse
    wide = sparse.random(200, 300, density=0.01, format="csr", random_state=0)
    labels = np.column_stack([wide.getnnz(axis=1) % 2, wide.getnnz(axis=1) % 3])
    yield (
        "SLEMClassifierCV sparse",
        make_pipeline(MaxAbsScaler(), slem.SLEMClassifierCV()),
        wide,
        labels,
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    write({n: store(p, (X[::2], Y[::2]), (X[1::2], Y[1::2])) for n, p, X, Y in pipelines()})
