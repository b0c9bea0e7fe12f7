"""Benchmarks of `impute`, beside plain chained equations: intervals, and a real survey."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from slem import SLEMClassifierCV
from slem._core.threads import one_blas_thread
from slem.datasets import load
from slem.decisions import impute, pool
from tools.bench.measure import Figure
from tools.bench.tables import find_file

N_REPEATS = 200
N_ROWS = 300
N_TABLES = 10
N_SWEEPS = 5
PEER_SCALE = 10  # multiplying the columns by this leaves a hundredth of the usual ridge
N_ITEMS = 19  # the last columns of Drugs.csv
SHARE_HIDDEN = 0.3

# How the features act on the labels and on the chance of a gap, and the least coverage to accept.
EFFECTS: dict[str, tuple[Callable[[Any], Any], float]] = {
    "Line": (lambda X: 0.7 * X[:, 0], 0.92),
    "Curve": (lambda X: np.minimum(X[:, 0] ** 2, 4) - 1, 0.8),
    "Product": (lambda X: np.clip(X[:, 0] * X[:, 2], -2, 2), 0.8),
}


@one_blas_thread()  # as `impute` has; with more, these small fits take many times as long
def chained_equations(X: Any, Y: Any, n: int, random_state: int, scale: float) -> list[Any]:
    """The peer: logistic regressions on X and the other targets, fitted to bootstrap samples."""
    rng, gaps = np.random.default_rng(random_state), np.isnan(Y)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    one_hot = np.eye(int(np.nanmax(Y)) + 1)
    tables = []
    for _ in range(n):
        starts = [rng.choice(y[~np.isnan(y)], len(y)) for y in Y.T]
        table = np.where(gaps, np.transpose(starts), Y).astype(int)
        for target in [*range(Y.shape[1])] * N_SWEEPS:
            others = one_hot[np.delete(table, target, axis=1)].reshape(len(Y), -1)
            D, missing = scale * np.hstack([X, others]), gaps[:, target]
            rows = rng.choice(np.flatnonzero(~missing), np.sum(~missing))
            y = table[rows, target]
            model = LogisticRegression(max_iter=1000, tol=1e-3) if np.ptp(y) else DummyClassifier()
            model.fit(D[rows], y)
            log_p = model.predict_log_proba(D[missing])
            drawn = (log_p + rng.gumbel(size=log_p.shape)).argmax(axis=1)
            table[missing, target] = model.classes_[drawn]
        tables.append(table)
    return tables


def _population(n_rows: int, effect: Callable[[Any], Any], seed: int) -> tuple[Any, Any, Any]:
    """Return features, three linked targets, and those targets with gaps."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 3))
    first = rng.random(n_rows) < expit(1.3 * effect(X) - 0.3)
    second = rng.random(n_rows) < expit(0.8 * effect(X) - 0.4 * X[:, 1] + 0.9 * first - 0.6)
    third = np.digitize(0.5 * X[:, 2] + 0.6 * second + rng.logistic(size=n_rows), [-0.5, 1])
    Y = np.column_stack([first, second, third])
    hidden = rng.random(Y.shape) < expit(1.1 * effect(X) - 1.1)[:, None]
    return X, Y, np.where(hidden, np.nan, Y)


def _statistics(Y: Any) -> tuple[list[float], list[float]]:
    """Return a proportion and a log odds ratio, then their variances."""
    counts = np.histogram2d(Y[:, 0], Y[:, 1], bins=2)[0]
    share = Y[:, 0].mean()
    log_odds_ratio = np.sum(np.log(counts) * [[1, -1], [-1, 1]])
    return [share, log_odds_ratio], [share * (1 - share) / len(Y), np.sum(1 / counts)]


def _intervals(complete: Callable[..., list[Any]], effect: Callable[[Any], Any]) -> pd.DataFrame:
    """Return the coverage and the mean width of the 95% intervals, for each statistic."""
    truth, _ = _statistics(_population(10**6, effect, seed=N_REPEATS)[1])
    runs = []
    for seed in range(N_REPEATS):
        X, _, Y = _population(N_ROWS, effect, seed)
        tables = complete(X, Y, N_TABLES, random_state=seed)
        _, _, _, low, high = pool(*zip(*map(_statistics, tables), strict=True)).to_numpy().T
        runs.append([(low < truth) & (truth < high), high - low])
    return pd.DataFrame(np.mean(runs, axis=0), ["coverage", "width"], ["share", "log odds ratio"])


def intervals() -> Iterator[Figure]:
    """Count how often a 95% interval holds the truth, in three simulated populations."""
    for name, (effect, least) in EFFECTS.items():
        ours = _intervals(impute, effect)
        peer = _intervals(partial(chained_equations, scale=PEER_SCALE), effect)
        for statistic in ours:
            (coverage, width), (peers, peers_width) = ours[statistic], peer[statistic]
            what = f"{name}, {statistic}"
            yield Figure(f"{what}: coverage (peer {peers:.3g})", coverage, "", at_least=least)
            widest = 1.2 if name == "Line" else None
            yield Figure(f"{what}: width over the peer's", width / peers_width, "×", at_most=widest)


def survey() -> Iterator[Figure]:
    """Complete the drug survey twenty times, if SLEM_DATA has it."""
    if not (path := find_file("Drugs.csv")):
        return
    table = load(path, list(pd.read_csv(path, nrows=0).columns[-N_ITEMS:]))
    X = table.data.to_numpy(float)
    truth = np.searchsorted(np.unique(table.target), table.target)  # CL0 to CL6
    Y = np.where(np.random.default_rng(0).random(truth.shape) < SHARE_HIDDEN, np.nan, truth)

    start = time.process_time()
    ours = impute(X, Y, 20, random_state=0)
    middle = time.process_time()
    SLEMClassifierCV(missing_targets="keep", random_state=0).fit(X, Y)
    ratio = (middle - start) / (time.process_time() - middle)
    yield Figure(
        f"Drugs, twenty tables ({middle - start:.2g} s): over one fit", ratio, "×", None, 10
    )

    # With 126 one-hot predictors, the peer needs scikit-learn's usual ridge.
    peer = chained_equations(X, Y, 20, random_state=0, scale=1)
    shift, peers_shift = (_mean_shift(tables, truth) for tables in (ours, peer))
    yield Figure("Drugs, mean error of a correlation", shift, "", at_most=round(peers_shift, 4))
    alpha, peers_alpha = (np.mean([*map(_alpha, tables)]) for tables in (ours, peer))
    what = f"Drugs, error of Cronbach's α: {alpha:.3f}, true {_alpha(truth):.3f}"
    yield Figure(f"{what}, peer {peers_alpha:.3f}", abs(alpha - _alpha(truth)), "", at_most=0.01)


def _mean_shift(tables: list[Any], truth: Any) -> float:
    """Compare each two items' correlation, averaged over the tables, with the true one."""
    errors = np.mean([np.corrcoef(table.T) for table in tables], axis=0) - np.corrcoef(truth.T)
    return float(np.abs(errors[np.triu_indices(N_ITEMS, 1)]).mean())


def _alpha(Y: Any) -> float:
    """Return Cronbach's alpha: how well the items of a scale agree."""
    return float(N_ITEMS / (N_ITEMS - 1) * (1 - Y.var(axis=0).sum() / Y.sum(axis=1).var()))
