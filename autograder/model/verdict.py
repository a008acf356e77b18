"""What the judge finds in a hand-in. It holds shares and no points, so new points need no new verdict.

Verdicts are stored. A new field needs a default, and any other change a migration.
"""

from msgspec import Struct

from autograder.model.notes import Cause, Note, Problem


class CheckResult(Struct, omit_defaults=True):
    title: str
    passed: bool
    arguments: str = ""
    got: str = ""
    expected: str = ""
    reason: str = ""


class _Result(Struct, kw_only=True, omit_defaults=True, tag_field="kind"):
    notebook: str = ""
    cell: str = ""
    """The `grade_id` that holds the points."""
    answer: str = ""
    """The student's code or text."""
    attempted: bool = True
    waits: Problem | None = None
    """Why the grader cannot know this mark."""


class ExerciseResult(_Result, kw_only=True, tag="exercise"):
    """A function with hidden checks."""

    name: str
    share: float = 0.0
    halved: bool = False
    """It changes an argument, so `share` is half of what its checks earned."""
    blocked: bool = False
    """It crashed, reached a limit, or tried what the sandbox forbids."""
    mistake: str | None = None
    message: str = ""
    hint: str = ""
    advice: str = ""
    """A failed check's general advice. It says nothing about this function."""
    follow_on: list[str] = []
    """Earlier exercises whose mistakes were not charged again."""
    checks: list[CheckResult] = []
    picture: str = ""


class TestResult(_Result, kw_only=True, tag="test"):
    """An ordinary nbgrader test cell."""

    passed: bool = False
    credit: float | None = None
    """The points that a test which passed gave as its last value."""
    message: str = ""
    printed: str = ""
    """What the student may see of the test's output."""


class TaskResult(_Result, kw_only=True, tag="task"):
    """A personal task, marked on the data that `signed_as` gives. The standing decides whose name that is."""

    signed_as: str = ""
    share: float = 0.0
    message: str = ""
    hint: str = ""


class WrittenAnswer(_Result, kw_only=True, tag="written"):
    """An answer that a person marks. One that was not attempted is 0 without them."""

    question: str = ""
    pictures: list[str] = []
    """Pasted pictures and plots, as `data:` addresses of PNG, JPEG or GIF images."""


type Result = ExerciseResult | TestResult | TaskResult | WrittenAnswer


class Verdict(Struct, omit_defaults=True):
    results: list[Result] = []
    notes: list[Note] = []
    problem: Problem | None = None
    """Why nothing could be marked."""

    @classmethod
    def of_fault(cls, cause: object) -> Verdict:
        return cls(problem=Problem(Cause.GRADER_FAULT, str(cause)))
