"""The failures that clusterlab expects, each with a one-line cause."""

from autograder.model.notes import Cause, Problem


class UserError(Exception):
    """The command cannot do its job. The text says why, and what to do."""


class Unreadable(Exception):
    """One hand-in cannot be graded, and needs the teacher's attention."""

    def __init__(self, cause: Cause, details: str, subjects: tuple[str, ...] = ()) -> None:
        super().__init__(details)
        self.problem = Problem(cause, details, subjects)


class GraderFault(Exception):
    """A check or the machine failed. No student loses marks for it."""
