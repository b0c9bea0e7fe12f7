"""The statistical tests that compare models."""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import stats

from slem.evaluation import rank_tests, t_tests, wilcoxon_tests
from tools.exam.draws import Numbers, all_differ, clear_best, require, short

METRIC, LEVEL = "exact_match", 0.05


def as_results(percentages: NDArray[np.int_]) -> pd.DataFrame:
    """Lay out scores (models, data sets, folds) as `compare` does, for models A, B, ..."""
    rows = [
        ("ABCD"[model], f"set {dataset}", fold, score / 100)
        for (model, dataset, fold), score in np.ndenumerate(percentages)
    ]
    return pd.DataFrame(rows, columns=["model", "dataset", "fold", METRIC])


def judge_a_comparison(rng: Generator) -> Numbers:
    differences = rng.choice([-1, 1]) * (rng.integers(1, 7) + rng.integers(-3, 4, size=5))
    mean, variance = differences.mean(), differences.var(ddof=1)
    require(short(mean, 0), mean != 0, variance > 1)
    B = rng.integers(55, 80, size=5)
    A = B + differences
    results = as_results(np.array([[A], [B]])).assign(n_train=400, n_test=100)
    plain, corrected = (
        t_tests(results, "A", corrected=choice, metrics=[METRIC]).iloc[0]
        for choice in (False, True)
    )
    t_plain, t_corrected = np.sign(mean) * stats.t.isf([plain.p / 2, corrected.p / 2], df=4)
    critical = stats.t.isf(LEVEL / 2, df=4)
    require(all_differ([abs(t_plain), abs(t_corrected), critical], 0.1))
    return locals()


def signed_ranks(rng: Generator) -> Numbers:
    sizes = rng.choice(np.arange(1, 13), 7, replace=False)
    differences = sizes * rng.choice([-1, 1], 7)
    ranks = stats.rankdata(sizes)
    ahead, behind = ranks[differences > 0].sum(), ranks[differences < 0].sum()
    smaller = min(ahead, behind)
    require(1 <= smaller <= 5)
    B = rng.integers(40, 85, size=7)
    A = B + differences
    test = wilcoxon_tests(as_results(np.array([A, B])[..., None]), "A", metrics=[METRIC]).iloc[0]
    subsets = [c for n in (1, 2) for c in combinations(range(1, 8), n) if sum(c) <= smaller]
    return locals()


def mean_ranks(rng: Generator) -> Numbers:
    skill = rng.permutation([0, 4, 8])[:, None]
    scores = skill + rng.integers(40, 80, size=5) + rng.integers(-4, 5, size=(3, 5))
    ranks = stats.rankdata(-scores, axis=0)
    totals = (ranks - 2).sum(axis=1)
    require(*map(all_differ, scores.T), clear_best(-totals))
    tests = rank_tests(as_results(scores[..., None]), METRIC)
    statistic, critical = stats.chi2.isf([tests["friedman_p"].iloc[0], LEVEL], df=2)
    return locals()


def holm_correction(rng: Generator) -> Numbers:
    skill = rng.permutation([0, 5, 10, 15])[:, None]
    scores = 60 + skill + rng.normal(scale=6, size=(4, 12))
    tests = rank_tests(as_results(scores[..., None]), METRIC).sort_values("p")
    p, adjusted = tests["p"].to_numpy().round(4), tests["holm_p"].to_numpy()
    products = p * np.arange(len(p), 0, -1)
    require(all_differ(p), p[0] < LEVEL / len(p), p[-1] > LEVEL)
    require(abs(np.concatenate([p, products, p * len(p)]) - LEVEL).min() > 0.002)
    pairs = np.array(["–".join(sorted(pair)) for pair in tests[["model", "rival"]].to_numpy()])
    shown = pairs.argsort()
    by_holm, uncorrected, by_bonferroni = (pairs[q < LEVEL] for q in (adjusted, p, p * len(p)))
    return locals()
