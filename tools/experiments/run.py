"""Run the paper's experiments, merge the scores into data/results, and refresh the tables.

The data are the bundled sets and every .mat and .arff file under SLEM_DATA. Finished folds are
kept in .cache/experiments, so a run that was interrupted carries on where it stopped.
"""

import argparse
import hashlib
import os
import platform
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from slem import __version__, datasets
from slem._core.labels import Targets
from slem.evaluation._cache import package_fingerprint
from tools.common import ROOT
from tools.experiments import results, tables
from tools.experiments.models import BLOCKS, DRAW_ROWS, DRAWS, MODELS, SERIES
from tools.experiments.protocol import cross_validate, in_blocks, tuned_scores

CACHE = ROOT / ".cache" / "experiments"
STUDIES = ("draws", "blocks")  # each has a file of its own
SUFFIXES = (".mat", ".arff", ".arff.gz")


def find_datasets(folder: str | None) -> dict[str, Callable[[], Any]]:
    """Name each data set and its loader. A file called Adult takes the bundled Adult's place."""
    files: dict[str, Path] = {}
    if folder and not Path(folder).is_dir():
        raise ValueError(f"SLEM_DATA must name a folder, and {folder} is none.")
    for path in sorted(Path(folder).rglob("*")) if folder else []:
        if path.name.lower().endswith(SUFFIXES):
            name = Path(path.name.removesuffix(".gz")).stem
            name = name[0].upper() + name[1:]
            if name in files:
                raise ValueError(f"{files[name]} and {path} would both be {name}. Rename one.")
            files[name] = path
        elif path.name.lower().endswith((".csv", ".tsv")):
            print(f"Leaving out {path.name}: only .mat and .arff files declare their targets.")
    found = {name: partial(datasets.load, p, missing_targets="drop") for name, p in files.items()}
    return {"Penguins": datasets.load_penguins, "Adult": datasets.load_adult, **found}


def numbered(dataset: Bunch) -> Bunch:
    """Number the classes, since scikit-learn's models refuse targets of mixed types."""
    Y = Targets(dataset.target).encode(dataset.target)
    return Bunch(data=dataset.data, target=Y, folds=dataset.folds)


def describe(name: str, dataset: Bunch) -> dict[str, Any]:
    """Return the row of datasets.csv for a numbered data set."""
    X, Y = dataset.data, dataset.target
    folds = [(train.tolist(), test.tolist()) for train, test in dataset.folds or []]
    content = X.to_csv(index=False, lineterminator="\n") + repr((Y.tolist(), folds))
    return {
        "dataset": name,
        "rows": len(Y),
        "features": X.shape[1],
        "targets": Y.shape[1],
        "classes": " ".join(str(len(np.unique(column))) for column in Y.T),
        "class_vectors": len(np.unique(Y, axis=0)),
        "folds": "file" if folds else "shuffled",
        "digest": hashlib.sha256(content.encode()).hexdigest()[:12],
    }


def register(row: dict[str, Any], every_model: bool, folder: Path) -> None:
    """Record a data set. Scores on other rows or folds under its name must not stay beside it."""
    name, known = row["dataset"], results.read("datasets", folder)
    known = known[known["dataset"] == name]
    if len(known) and known["digest"].item() != row["digest"]:
        if not every_model:
            raise ValueError(
                f"The recorded scores on {name} are for other rows or folds. Set SLEM_DATA as it "
                f"was, or rerun every model on it with --sets {name} and no --models."
            )
        print(f"{name} has other rows or folds than on record, so its old scores are replaced.")
        for file in ("folds", "runs", *STUDIES):
            old = results.read(file, folder)
            results.write(file, old[old["dataset"] != name], folder)
    results.merge("datasets", pd.DataFrame([row]), ["dataset"], folder)


def environment() -> dict[str, str]:
    """Name the versions and the processor behind a run."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return {
        "python": platform.python_version(),
        **{name: version(name) for name in ("numpy", "scipy", "pandas", "scikit-learn")},
        "slem": __version__,
        "code": package_fingerprint()[:12],
        "processor": names[0] if names else platform.processor(),
    }


def score(model: str, name: str, dataset: Bunch, **options: Any) -> pd.DataFrame | None:
    """Run a model or a study on one data set. None means that the study is not for this set."""
    if model == "draws":
        is_small = len(dataset.target) <= DRAW_ROWS
        return cross_validate(DRAWS, name, dataset, **options) if is_small else None
    if model == "blocks":
        is_series = name.removesuffix("-rebuilt") in SERIES
        return cross_validate(BLOCKS, name, in_blocks(dataset), **options) if is_series else None
    if model.startswith("SLEM-CV"):
        return tuned_scores(name, dataset, **options).query("model == @model")
    return cross_validate({model: MODELS[model]}, name, dataset, **options)


def run(
    sets: dict[str, Bunch], models: list[str], folder: Path, cache: Path, n_jobs: int = 1
) -> None:
    """Score the named models on numbered data sets, merging each result as it is finished."""
    for name, dataset in sets.items():
        register(describe(name, dataset), set(models) >= set(MODELS), folder)
    for model in models:
        file = model if model in STUDIES else "folds"
        for name, dataset in sets.items():
            print(f"{model} on {name}", flush=True)
            scores = score(model, name, dataset, cache=cache, n_jobs=n_jobs)
            if scores is None:
                continue
            scores = scores.round(8).round({"seconds": 3, "cpu_seconds": 3})
            results.merge(file, scores, ["dataset", "model"], folder)
            record = pd.DataFrame([{"dataset": name, "model": model, **environment()}])
            results.merge("runs", record, ["dataset", "model"], folder)


def pick(asked: list[str] | None, known: Iterable[str], kind: str) -> list[str]:
    """Return the names asked for, or all if none were."""
    known = list(known)
    if unknown := [name for name in asked or [] if name not in known]:
        raise ValueError(f"There is no {kind} {unknown[0]!r}. Choose from {known}.")
    return asked or known


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--models", nargs="+", help="names from tools/experiments/models.py, draws or blocks"
    )
    parser.add_argument("--sets", nargs="+", help="data sets by name, such as Jura Penguins")
    parser.add_argument("--jobs", type=int, default=2, help="folds at a time (default: 2)")
    parser.add_argument("--into", type=Path, help="write there, and leave the docs as they are")
    options = parser.parse_args()
    models = pick(options.models, [*MODELS, *STUDIES], "model")
    loaders = find_datasets(os.environ.get("SLEM_DATA"))
    sets = {name: numbered(loaders[name]()) for name in pick(options.sets, loaders, "data set")}
    sets = dict(sorted(sets.items(), key=lambda item: len(item[1].target)))
    run(sets, models, options.into or results.RESULTS, CACHE, options.jobs)
    if not options.into:
        tables.main()
        print("To bring the lessons in line, run: make chapters ONLY='08 13 14 18'")
