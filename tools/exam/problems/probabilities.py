"""Log loss, temperature scaling, stacking and classifier chains.

The package does these inside `SLEMClassifierCV`, so the answers come from the functions of SciPy
and scikit-learn that the chapters use.
"""

import numpy as np
from numpy.random import Generator
from scipy.special import softmax
from sklearn.metrics import log_loss

from tools.exam.draws import Numbers, all_differ, clear_best, require, split

CLASSES = [0, 1, 2]


def two_log_losses(rng: Generator) -> Numbers:
    n_yes = rng.integers(6, 10)
    claims = rng.choice([0.55, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99], 2, replace=False)
    share, y = n_yes / 10, np.arange(10) < n_yes
    losses = np.array([log_loss(y, np.full(10, claim)) for claim in (*claims, share)])
    require(all_differ(losses, 0.01))
    return locals()


def temperature(rng: Generator) -> Numbers:
    p, counts = split(rng, 10, 3) / 10, split(rng, 6, 3)
    require(all_differ(p), counts[p.argmax()] == counts.max())
    temperatures = [0.5, 1, 2]
    scaled = [softmax(np.log(p) / T) for T in temperatures]
    y = np.repeat(CLASSES, counts)
    losses = np.array([log_loss(y, [q] * len(y)) for q in scaled])
    require(all_differ(losses, 0.01))
    return locals()


def blend(rng: Generator) -> Numbers:
    P = np.array([split(rng, 10, 3), split(rng, 10, 3)]) / 10
    require(*map(clear_best, P), P[0].argmax() != P[1].argmax())
    weights, truth = rng.permutation([rng.choice([0.5, 2]), 1]), rng.choice(CLASSES)
    product, weighted = (softmax(w @ np.log(P)) for w in (np.ones(2), weights))
    powers = (P ** weights[:, None]).prod(axis=0)
    losses = np.array([log_loss([truth], [p], labels=CLASSES) for p in (product, weighted)])
    require(all_differ(losses, 0.02))
    return locals()


def chain_rule(rng: Generator) -> Numbers:
    first, second = split(rng, 10, 2) / 10, np.array([split(rng, 10, 3), split(rng, 10, 3)]) / 10
    joint = first[:, None] * second
    marginal, known = joint.sum(axis=0), rng.choice(CLASSES)
    posterior = joint[:, known] / marginal[known]
    require(clear_best(joint), clear_best(first), second[0, known] != second[1, known])
    best = np.unravel_index(joint.argmax(), joint.shape)
    return locals()


def beam_search(rng: Generator) -> Numbers:
    prefixes = ["", "0", "1", "00", "01", "10", "11"]
    ones = rng.choice([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], len(prefixes))
    chance = {"": 1.0}
    for prefix, one in zip(prefixes, ones, strict=True):
        chance |= {prefix + "0": chance[prefix] * (1 - one), prefix + "1": chance[prefix] * one}

    def search(width: int) -> list[list[str]]:
        beams = [[""]]
        for _ in range(3):
            longer = [prefix + c for prefix in beams[-1] for c in "01"]
            require(all_differ([chance[prefix] for prefix in longer]))
            beams.append(sorted(longer, key=lambda prefix: -chance[prefix])[:width])
        return beams

    greedy, beams = search(1)[-1][0], search(2)
    require(beams[-1][0] != greedy)
    dropped = max(chance[prefix] for prefix in prefixes[3:] if prefix not in beams[2])
    require(all_differ([dropped, chance[beams[-1][0]]]))
    return locals()
