import pytest
from term.small_course import SmallCourse, quick_grading


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    with quick_grading():
        return SmallCourse.made_in(tmp_path_factory.mktemp("small"))


@pytest.fixture
def lab(small_course, tmp_path):
    """A copy of the small course, released to a class list of three."""
    with quick_grading():
        yield small_course.copy(tmp_path / "course")
