"""Store models, their answers, and every public name's arguments, with the slem on PYTHONPATH.

tests/released/test_release.py runs this script under the code of the release that wrote format 1.
"""

import ast
import importlib
import inspect
import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

import slem
from slem import baselines, evaluation

METHODS = ("predict", "predict_proba", "decision_function")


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
    wide = sparse.random(
        600, 2**17, density=2e-5, format="csr", random_state=np.random.default_rng(0)
    )
    labels = np.column_stack([wide.getnnz(axis=1) % 2, wide.getnnz(axis=1) % 3])
    yield (
        "SLEMClassifierCV sparse",
        make_pipeline(MaxAbsScaler(), slem.SLEMClassifierCV()),
        wide,
        labels,
    )


def stored_models():
    stored = {}
    for name, pipeline, X, Y in pipelines():
        seeds = {key: 0 for key in pipeline.get_params() if key.endswith("__random_state")}
        pipeline.set_params(**seeds).fit(X[::2], Y[::2])
        answers = {m: getattr(pipeline, m)(X[1::2]) for m in METHODS if hasattr(pipeline, m)}
        fitted = [key for key in vars(pipeline[-1]) if key.endswith("_")]
        stored[name] = pickle.dumps(pipeline), X[1::2], Y[1::2], answers, fitted
    return stored


def stored_others():
    Y = slem.datasets.load_penguins().target
    encoder = slem.SparseLabelEncoder(random_state=0).fit(Y)
    return {
        "encoder": (pickle.dumps(encoder), Y, encoder.transform(Y)),
        "unfitted": pickle.dumps(slem.SLEMClassifierCV(scoring="hamming_score", random_state=0)),
        "scorer": pickle.dumps(slem.SCORERS["hamming_score"]),
    }


def arguments(thing):
    """List each argument's name, its kind, and whether it may be left out."""
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return [(p.name, p.kind, p.default is not p.empty) for p in parameters]


def public_names():
    """Map each name without an underscore that an exported module defines to its arguments."""
    names = {}
    for path in Path(slem.__file__).parent.glob("[a-z]*.py"):
        module = importlib.import_module(f"slem.{path.stem}")
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            targets = [n for t in getattr(node, "targets", []) for n in ast.walk(t)]
            defined = [getattr(n, "id", "_") for n in targets] + [getattr(node, "name", "_")]
            for name in (name for name in defined if not name.startswith("_")):
                thing = getattr(module, name)
                names[f"{module.__name__}:{name}"] = arguments(thing)
                if not inspect.isclass(thing):
                    continue
                for member, function in inspect.getmembers(thing, inspect.isfunction):
                    if member[0] != "_" and function.__module__.startswith("slem"):
                        names[f"{module.__name__}:{name}.{member}"] = arguments(function)
    for module in (slem, slem.datasets):
        names |= {f"{module.__name__}:{n}": arguments(getattr(module, n)) for n in module.__all__}
    return names


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    record = {"models": stored_models(), "names": public_names(), **stored_others()}
    Path(sys.argv[1]).write_bytes(pickle.dumps({**record, "source": slem.__file__}))
