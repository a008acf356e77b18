"""`solutions/NAME/rubric.toml`: the items that a marker ticks. A mark keeps its ticks, so it follows the items."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec

from autograder.model.course import Course
from autograder.model.errors import UserError


class RubricItem(msgspec.Struct, frozen=True):
    id: str
    text: str
    share: Annotated[float, msgspec.Meta(ge=-1, le=1)]
    """Of the question's points."""


type Rubrics = dict[str, list[RubricItem]]
"""By the question's name."""


def rubric_path(course: Course, assignment: str) -> Path:
    return course.solutions / assignment / "rubric.toml"


def read_rubrics(course: Course, assignment: str) -> Rubrics:
    path = rubric_path(course, assignment)
    if not path.exists():
        return {}
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=dict[str, list[RubricItem]])
    except ValueError as error:
        raise UserError(f"{path.relative_to(course.root)} cannot be read: {error}. No mark is lost.") from None


def share_of(ticked: Iterable[RubricItem]) -> float:
    return min(1.0, max(0.0, sum(item.share for item in ticked)))
