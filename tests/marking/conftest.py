"""The small course, and a desk to mark it at."""

import pytest

from tests.marking.classroom import Desk, small_course


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def desk(course, tmp_path):
    return Desk(course, tmp_path)
