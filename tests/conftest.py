"""Fixtures that every test file may use."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def benchmark_file():
    """Return a function that finds a benchmark file by name under SLEM_DATA, or skips."""

    def find(name):
        folder = os.environ.get("SLEM_DATA")
        if not folder:
            pytest.skip("SLEM_DATA does not name a folder of benchmark files")
        for path in Path(folder).rglob(name):
            return path
        pytest.skip(f"{name} is not under SLEM_DATA")

    return find
