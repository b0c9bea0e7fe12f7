"""The processor time of SLEMClassifierCV on unlike tables, over that of one random forest."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean

from sklearn.ensemble import RandomForestClassifier

from slem import SLEMClassifierCV
from tools.bench.measure import Figure, best_seconds, in_fresh_process
from tools.bench.tables import Table, makers


def _fit(table: Table) -> None:
    SLEMClassifierCV(missing_targets="keep", random_state=0).fit(table.X, table.Y)


def _make_and_fit(make: Callable[[], Table]) -> None:
    _fit(make())


def unlike() -> Iterator[Figure]:
    """Fit each table. The forest cannot take gaps, so it gets the whole labels."""
    ratios, peaks = [], []
    for name, make in makers().items():
        table = make()
        forest = partial(RandomForestClassifier(random_state=0).fit, table.X, table.Y_whole)
        ours, theirs = best_seconds(partial(_fit, table), forest, clock=time.process_time)
        ratios.append(ours / theirs)
        peaks.append(in_fresh_process(_make_and_fit, make)[1])
        what = "{}, {:,} × {:,}".format(name, *table.X.shape)
        yield Figure(f"{what} ({ours:.2g} s): over the forest's", ratios[-1], "×", at_most=10)
    yield Figure("Their geometric mean", geometric_mean(ratios), "×", at_most=4)
    yield Figure("The largest peak memory", max(peaks), "GB", at_most=1)
