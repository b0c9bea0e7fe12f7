"""The real course, a small one, and a desk to mark the small one at."""

import pytest

from tests.marking.classroom import MISTAKES, SEED, Desk, small_course
from tools.assignments import build


@pytest.fixture(scope="session")
def today(tmp_path_factory):
    """Build today's course. This also puts `alembic` on PATH, which the first release needs."""
    course = tmp_path_factory.mktemp("today")
    assert build(course, SEED) == list(MISTAKES)
    return course


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def desk(course, tmp_path):
    return Desk(course, tmp_path)
