"""Record what a release stores. This runs under that release's own code."""

import pickle
import sys
from pathlib import Path

import slem

FORMAT = slem.SLEMClassifier().__getstate__().get("_slem_format", 1)
PLAIN_METHODS = ("predict", "predict_proba", "decision_function", "transform")
UNDOCUMENTED = ("scaler_", "one_hot_", "numeric_")  # the preprocessor's, up to format 3


def store(pipeline, train, test, questions=(), **fit_options):
    """Fit a pipeline to `train`, and keep its pickle with its answers about `test`.

    A question is a method of the last step, and its arguments after X.
    """
    seeds = {key: 0 for key in pipeline.get_params() if key.endswith("__random_state")}
    last_name, model = pipeline.steps[-1]
    pipeline.set_params(**seeds)
    pipeline.fit(*train, **{f"{last_name}__{key}": value for key, value in fit_options.items()})
    stored = {"pickle": pickle.dumps(pipeline), "last step": pickle.dumps(model)}
    X, Y = test
    features = pipeline[:-1].transform(X)
    plain = [(method, {}) for method in PLAIN_METHODS if hasattr(model, method)]
    answers = [
        (method, options, getattr(model, method)(features, **options))
        for method, options in [*plain, *questions]
    ]
    fitted = [key for key in vars(model) if key.endswith("_") and key not in UNDOCUMENTED]
    return stored | {"X": X, "Y": Y, "answers": answers, "fitted": fitted}


def stored_others():
    Y = slem.datasets.load_penguins().target
    encoder = slem.SparseLabelEncoder(random_state=0).fit(Y)
    return {
        "encoder": (pickle.dumps(encoder), Y, encoder.transform(Y)),
        "unfitted": pickle.dumps(slem.SLEMClassifierCV(scoring="hamming_score", random_state=0)),
        "scorer": pickle.dumps(slem.SCORERS["hamming_score"]),
    }


def write(models, **more):
    """Write the record to the file that the command line names."""
    record = {"models": models, "source": slem.__file__}
    Path(sys.argv[1]).write_bytes(pickle.dumps(record | stored_others() | more))
