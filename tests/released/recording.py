"""Record what a release stores and exports. This runs under that release's own code."""

import ast
import importlib
import inspect
import pickle
import sys
from functools import cached_property
from pathlib import Path

import slem

PLAIN_METHODS = ("predict", "predict_proba", "decision_function", "transform")


def store(pipeline, train, test, questions=(), **fit_options):
    """Fit a pipeline to `train`, and keep its pickle with its answers about `test`.

    A question is a method of the last step, and its arguments after X.
    """
    seeds = {key: 0 for key in pipeline.get_params() if key.endswith("__random_state")}
    last_name, model = pipeline.steps[-1]
    pipeline.set_params(**seeds)
    pipeline.fit(*train, **{f"{last_name}__{key}": value for key, value in fit_options.items()})
    stored = pickle.dumps(pipeline)
    X, Y = test
    features = pipeline[:-1].transform(X)
    plain = [(method, {}) for method in PLAIN_METHODS if hasattr(model, method)]
    answers = [
        (method, options, getattr(model, method)(features, **options))
        for method, options in [*plain, *questions]
    ]
    fitted = [key for key in vars(model) if key.endswith("_")]
    return {"pickle": stored, "X": X, "Y": Y, "answers": answers, "fitted": fitted}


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


def defined_in(path):
    """Yield the names without an underscore that a module defines, as opposed to imports."""
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        targets = [node.target] if isinstance(node, ast.AnnAssign) else getattr(node, "targets", [])
        assigned = [getattr(part, "id", "_") for target in targets for part in ast.walk(target)]
        for name in [*assigned, getattr(node, "name", "_")]:
            if not name.startswith("_"):
                yield name


def members_of(kind):
    """Yield the public methods and properties that slem gives a class, and their arguments."""
    for name, member in inspect.getmembers(kind):
        if name.startswith("_"):
            continue
        if isinstance(member, property | cached_property):
            owner = next(base for base in kind.__mro__ if name in vars(base))
            if owner.__module__.startswith("slem"):
                yield name, None
        elif (inspect.isfunction(member) or inspect.ismethod(member)) and str(
            member.__module__
        ).startswith("slem"):
            yield name, arguments(member)


def public_names():
    """Map each public name of the exported modules and of the package to its arguments."""
    things = {}
    for path in Path(slem.__file__).parent.glob("[a-z]*.py"):
        module = importlib.import_module(f"slem.{path.stem}")
        things |= {f"{module.__name__}:{n}": getattr(module, n) for n in defined_in(path)}
    for module in (slem, slem.datasets):
        things |= {f"{module.__name__}:{n}": getattr(module, n) for n in module.__all__}
    names = {name: arguments(thing) for name, thing in things.items()}
    for name, thing in things.items():
        if inspect.isclass(thing):
            names |= {f"{name}.{member}": taken for member, taken in members_of(thing)}
    return names


def write(models, **more):
    """Write the record to the file that the command line names."""
    record = {"models": models, "names": public_names(), "source": slem.__file__}
    Path(sys.argv[1]).write_bytes(pickle.dumps(record | stored_others() | more))
