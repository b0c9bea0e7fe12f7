"""Store models, results and their answers. test_release.py runs this under formats 2 and up."""

import pickle
import warnings

import numpy as np
import pandas as pd
import sklearn
from packaging.version import Version
from recording import FORMAT, store, write
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OrdinalEncoder
from sklearn.utils import shuffle

import slem
from slem import baselines, evaluation
from slem.datasets import load, load_penguins, make_mdc

# With later versions format 2 fails to fit its trees, which its kernels need too. So nobody
# holds such a model, and only those of its other learners are stored.
GROWS_TREES = FORMAT >= 3 or Version(sklearn.__version__).release < (1, 10)
N_TEST = 40


def split(X, Y):
    test = np.arange(len(Y)) % (len(Y) // N_TEST) == 0
    return (X[~test], Y[~test]), (X[test], Y[test])


def field_notes():
    """Return the penguins with every kind of column that the preprocessor knows."""
    X, Y = load_penguins(return_X_y=True)
    rng = np.random.default_rng(0)
    seen = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(20_000, size=len(X)), "h")
    words = rng.choice(["thin", "ice", "nest", "stone", "calm", "wind", "egg", "snow"], (len(X), 4))
    X = X.assign(
        ring=np.resize(["red", "blue", None], len(X)),
        size=pd.Categorical(np.resize(["small", "large"], len(X))),
        moulting=np.resize([True, False, False], len(X)),
        seen=seen,
        day=seen.strftime("%d %b %Y"),
        entered=seen.strftime("%m/%d/%y %I:%M %p"),
        hour=seen.strftime("%H:%M"),
        away=seen - seen.min(),
        note=[" ".join(row) for row in words],
        blank=np.nan,
    )
    X.iloc[::7, 0] = np.nan
    return X, Y


def orders():
    """Return a file's columns with units, a far value, an identifier and many forms of date."""
    rng = np.random.default_rng(0)
    n = 120
    sent = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(10**6, size=n), "min")
    columns = {
        "order_id": np.arange(n),
        "width": [f"{width} mm" for width in rng.integers(10, 99, size=n)],
        "price": [f"${price:,.2f}" for price in rng.uniform(500, 3000, size=n)],
        "discount": [f"{share}%" for share in rng.integers(30, size=n)],
        "age": [*rng.integers(18, 70, size=n - 3), 999, 999, ""],
        "sent": sent.strftime("%d.%m.%Y"),
        "paid": sent.strftime("%Y-%m-%dT%H:%M+03:00"),
        "read": sent.strftime("%d %B %Y %H:%M EST"),
        "month": sent.strftime("%b-%y"),
        "plan": np.resize(["basic", "Basic", "1.10", ""], n),
        "item": [f"{kind} pipe no {i}" for i, kind in enumerate(rng.choice(["Gas", "C++"], n))],
        "late": rng.choice(["yes", "no"], n),
    }
    pd.DataFrame(columns).to_csv("orders.csv", index=False)
    table = load("orders.csv", "late")
    return table.data, table.target


def rules():
    """Return targets that are sharp thresholds on a few of many features."""
    X = np.random.default_rng(0).random((300, 12))
    return X, np.column_stack([X[:, 0] > 0.5, (X[:, 1] > 0.3) & (X[:, 2] > 0.3), X[:, 3] > 0.7])


def waves():
    """Return targets that are smooth, and each in features of its own."""
    X = np.random.default_rng(0).normal(size=(200, 4))
    return X, np.column_stack([np.hypot(X[:, 0], X[:, 1]) > 1.1, X[:, 2] * X[:, 3] > 0])


def nested():
    """Return a fine target, a coarse one that follows from it, and two that depend on it."""
    X, Y = make_mdc(400, n_features=4, n_classes=(6, 3, 2), dependence=0.95, random_state=0)
    return X, np.column_stack([Y[:, 0] // 2, Y])


def words():
    """Return a matrix wide and thin enough to be kept sparse."""
    rng = np.random.default_rng(0)
    Y = rng.integers(2, size=(200, 2))
    telling = sparse.csr_matrix(Y * (rng.random(Y.shape) < 0.9))
    idle = sparse.random(len(Y), 1500, density=0.01, random_state=rng)
    return sparse.hstack([telling, idle], format="csr"), Y


def other_models():
    """Yield a name and a stored pipeline for every public estimator but the tuned one."""
    train, test = split(*field_notes())
    models = {name: getattr(baselines, name)() for name in baselines.__all__} | {
        "BinaryRelevance with probabilities": baselines.BinaryRelevance(LogisticRegression()),
        "SLEMClassifier": slem.SLEMClassifier(),
        "SLEMClassifier linear": slem.SLEMClassifier(kernel="linear"),
        "SLEMClassifier landmarks": slem.SLEMClassifier(n_landmarks=50),
        "SLEMClassifier regressor": slem.SLEMClassifier(regressor=RandomForestRegressor(5)),
        "KernelFeatures": evaluation.KernelFeatures(),
    }
    for name, model in models.items():
        yield name, store(make_pipeline(slem.make_preprocessor(), model), train, test)
    for name, columns in {"text": [], "no text": ["note"]}.items():
        parts = [(X.drop(columns=columns), Y) for X, Y in (train, test)]
        pipeline = make_pipeline(FunctionTransformer(), slem.make_preprocessor())
        yield f"preprocessor, {name}", store(pipeline, *parts)
    prepare = slem.make_preprocessor().set_output(transform="pandas")
    yield "preprocessor, pandas", store(make_pipeline(FunctionTransformer(), prepare), train, test)
    birds = load("data/penguins_messy.csv", "species")
    pipeline = make_pipeline(FunctionTransformer(), slem.make_preprocessor())
    yield "preprocessor, from a file", store(pipeline, *split(birds.data, birds.target))
    if FORMAT < 4:
        return
    X, Y = orders()
    chosen = {"item": CountVectorizer(), "age": "category", "width": "ignore", "sent": "date"}
    for name, options in {"units": {}, "kinds": {"kinds": chosen, "dayfirst": True}}.items():
        pipeline = make_pipeline(FunctionTransformer(), slem.make_preprocessor(**options))
        yield f"preprocessor, {name}", store(pipeline, *split(X, Y))


def tuned(data, fit_options=None, first=None, **options):
    """Store a tuned model, with its answer to each kind of question."""
    train, test = split(*data)
    questions = [("predict_top", {"k": 3}), ("log_likelihood", {"y": test[1]})]
    if np.ndim(test[1]) == 2:
        given = pd.DataFrame(test[1]).astype(object)
        given = given.mask(np.random.default_rng(0).random(given.shape) < 0.6)
        given = given if isinstance(test[1], pd.DataFrame) else given.to_numpy()
        questions += [(m, {"given": given}) for m in ("predict", "predict_proba", "predict_top")]
    if FORMAT >= 3:
        questions += [("sample", {"n": 2, "random_state": 0})]
    model = slem.SLEMClassifierCV(n_jobs=1, **options)
    pipeline = make_pipeline(first or FunctionTransformer(), model)
    per_row = {key: np.resize(value, len(train[1])) for key, value in (fit_options or {}).items()}
    return store(pipeline, train, test, questions, **per_row)


def tuned_models():
    """Yield a name and a stored pipeline for each learner and each kind of link."""
    X, Y = load_penguins(return_X_y=True)
    gaps = Y.mask(np.random.default_rng(0).random(Y.shape) < 0.2)
    tied = make_mdc(400, n_features=3, n_classes=(3, 3, 3), dependence=1, random_state=0)
    linear = {"learners": ["linear"]}
    yield "tuned, nested", tuned(nested(), **linear)
    yield "tuned, tied", tuned(tied, scoring="hamming_score", **linear)
    yield "tuned, one target", tuned((X, Y["species"]), **linear)
    yield "tuned, balanced", tuned((X, Y), class_weight="balanced", **linear)
    yield "tuned, sparse and linear", tuned(words(), **linear)
    yield "tuned, user's classifier", tuned((X, Y), learners=[GaussianNB()])
    yield "tuned, field notes", tuned(field_notes(), first=slem.make_preprocessor(), **linear)
    if not GROWS_TREES:
        return
    per_row = {"sample_weight": [1, 2, 5], "groups": np.arange(100)}
    yield "tuned, gaps and weights", tuned((X, gaps), per_row, missing_targets="keep")
    yield "tuned, trees", tuned(rules(), learners=["trees"])
    yield "tuned, kernels", tuned(waves(), learners=["kernel"])
    yield "tuned, sparse trees", tuned(words(), learners=["trees"])
    yield "tuned, sparse kernel", tuned(words(), learners=["kernel"])
    if FORMAT < 4:  # then, only a large table's landmarks were in single precision
        large = make_mdc(3100, n_features=2, n_classes=(2, 2), random_state=0)
        yield "tuned, landmarks", tuned(large, learners=["kernel"])
    else:
        yield "tuned, text", tuned(field_notes(), first=slem.make_preprocessor())


def stored_triages():
    """Yield a pickled Triage of each sort, with new rows and its answers for them."""
    X, Y = shuffle(*field_notes(), random_state=0)
    ours = make_pipeline(slem.make_preprocessor(), slem.SLEMClassifierCV(learners=["linear"]))
    forest = make_pipeline(slem.make_preprocessor(), RandomForestClassifier(20))
    new = X[2::3].copy()
    new.iloc[::5, 1] *= 10  # since format 4, rows unlike the checked ones go to a person
    new.loc[new.index[::7], "ring"] = "green"
    for model in (ours, forest):
        model.fit(X[::3], Y[::3])
    sorts = [(ours, {}), (ours, {"per": "row"}), (forest, {})]
    if FORMAT >= 4:
        sorts += [(ours, {"cv": 2})]
    for model, options in sorts:
        triage = slem.decisions.Triage(model, error=0.4, **options).fit(X[1::3], Y[1::3])
        yield {"pickle": pickle.dumps(triage), "X": new, "answers": triage.predict(new)}
    if FORMAT >= 4:  # without slem's preprocessor, it keeps the checked rows' own categories
        numbers = make_column_transformer((SimpleImputer(), [0, 1]), (OrdinalEncoder(), ["size"]))
        model = make_pipeline(numbers, RandomForestClassifier(20))
        triage = slem.decisions.Triage(model, error=0.4, cv=2).fit(X[1::3], Y[1::3])
        yield {"pickle": pickle.dumps(triage), "X": new, "answers": triage.predict(new)}
        # Its range of these amounts came from those without a thousands mark.
        amounts = X.assign(fee=[f"{900 + 15 * (row % 50):,}.50" for row in range(len(X))])
        triage = slem.decisions.Triage(ours, error=0.4, cv=2).fit(amounts[1::3], Y[1::3])
        new = amounts[2::3]
        yield {"pickle": pickle.dumps(triage), "X": new, "answers": triage.predict(new)}


def stored_results():
    """Keep a table from `compare`, as CSV and as a pickle, with what was concluded from it."""
    models = {
        "BR": baselines.BinaryRelevance(),
        "CP": baselines.ClassPowerset(),
        "SLEM": slem.SLEMClassifier(),
    }
    sets = {f"set {seed}": make_mdc(90, random_state=seed) for seed in range(6)}
    table = evaluation.compare(models, sets, n_folds=2, progress=False)
    questions = [
        ("t_tests", {"model": "SLEM", "corrected": True}),
        ("win_tie_loss", {"model": "SLEM", "corrected": False}),
        ("wilcoxon_tests", {"model": "SLEM"}),
        ("rank_tests", {"metric": "hamming_score"}),
        ("summary", {"metric": "hamming_score"}),
    ]
    answers = [
        (name, options, getattr(evaluation, name)(table, **options).to_csv())
        for name, options in questions
    ]
    return {
        "csv": table.to_csv(index=False),
        "pickle": pickle.dumps(table),
        "summary": pickle.dumps(evaluation.summary(table, "hamming_score")),
        "latex": evaluation.summary(table, "hamming_score").to_latex(),
        "answers": answers,
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    models = dict([*other_models(), *tuned_models()])
    triages = list(stored_triages()) if FORMAT >= 3 else []
    write(models, results=stored_results(), grows_trees=GROWS_TREES, triages=triages)
