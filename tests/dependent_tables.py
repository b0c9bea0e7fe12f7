"""Tables whose rows depend on each other in known ways."""

import numpy as np
from scipy.signal import lfilter


def visits(n_people, n_visits, *, n_fresh=0, spread=0.1, seed=0):
    """Shuffle people's visits. Five features and the labels stay with a person; no others do."""
    rng = np.random.default_rng(seed)
    traits = rng.normal(size=(n_people, 5))
    Y = (traits[:, :2] + 1.5 * rng.normal(size=(n_people, 2)) > 0).astype(int)
    person = rng.permutation(np.arange(n_people).repeat(n_visits))
    lasting = traits[person] + spread * rng.normal(size=(len(person), 5))
    return np.hstack([lasting, rng.normal(size=(len(person), n_fresh))]), Y[person], person


def series(n_rows, *, n_noisy=0, seed=0):
    """Make slow features, and labels that mostly follow two slow series that are hidden."""
    rng = np.random.default_rng(seed)
    slow = lfilter([0.2], [1, -0.97], rng.normal(size=(n_rows, 8)), axis=0)
    X = np.hstack([slow[:, :6], rng.normal(size=(n_rows, n_noisy))])
    return X, (slow[:, :2] + 1.5 * slow[:, 6:] > 0).astype(int)
