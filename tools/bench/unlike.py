"""The processor time of SLEMClassifierCV on unlike tables, over that of one random forest."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean

from sklearn.ensemble import RandomForestClassifier

from slem import SLEMClassifierCV
from tools.bench.measure import Figure, best_seconds, in_fresh_process
from tools.bench.tables import ORDINARY, Table, makers
from tools.common import peak_gigabytes


def _measure(make: Callable[[], Table]) -> tuple[tuple[int, int], float, float, float]:
    """Return the table's shape, our seconds, the forest's, and our peak memory."""
    table = make()
    ours = partial(SLEMClassifierCV(missing_targets="keep", random_state=0).fit, table.X, table.Y)
    forest = partial(RandomForestClassifier(random_state=0).fit, table.X, table.Y_whole)
    seconds = partial(best_seconds, repeats=1, clock=time.process_time)
    (first,) = seconds(ours)
    peak = peak_gigabytes()  # before the forest, which may need more
    forest_first, second, forest_second = seconds(forest, ours, forest)
    return table.X.shape, min(first, second), min(forest_first, forest_second), peak


def unlike() -> Iterator[Figure]:
    """Fit each table. The forest cannot take gaps, so it gets the whole labels."""
    ratios, peaks = {}, []
    for name, make in makers().items():
        (shape, ours, theirs, peak), _ = in_fresh_process(_measure, make)
        ratios[name] = ours / theirs
        peaks.append(peak)
        what = "{}, {:,} × {:,}".format(name, *shape)
        yield Figure(f"{what} ({ours:.2g} s): over the forest's", ratios[name], "×", at_most=10)
    yield Figure("Their geometric mean", geometric_mean(ratios.values()), "×", at_most=4)
    if ordinary := [ratios[name] for name in ORDINARY if name in ratios]:
        yield Figure("That of the ordinary tables", geometric_mean(ordinary), "×", at_most=4.5)
    yield Figure("The largest peak memory", max(peaks), "GB", at_most=1)
