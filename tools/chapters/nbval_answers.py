"""A pytest plugin: after nbval has run a chapter, run its answers and checks in the same kernel."""

from collections import defaultdict
from collections.abc import Generator

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from tools.chapters import tags
from tools.chapters.answers import answer_cells


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        for number, cell in enumerate(answer_cells(collector.nb), start=len(report.result)):
            options = defaultdict(bool, check="nbval-ignore-output" not in tags(cell))
            report.result.append(
                IPyNbCell.from_parent(
                    collector, name=f"Answer {number}", cell_num=number, cell=cell, options=options
                )
            )
    return report
