"""Decides whether a gap is the student's own, and if not, what the teacher can do about it."""

from collections.abc import Iterable
from pathlib import Path

from autograder.model.notes import Cause, Problem
from autograder.model.verdict import ExerciseResult, TaskResult
from autograder.sandbox.gaps import Gap, GapKind

_BY_HAND = "give the mark by hand"
_SYSTEM_FOLDERS = [Path(name) for name in ("/proc", "/sys", "/dev", "/etc", "/root", "/run", "/var")]
_SETTINGS = ("statement_seconds", "notebook_seconds", "cell_seconds", "memory_mb", "file_mb", "scratch_mb")
_REFUSED = {
    GapKind.NETWORK: ("the network", "Put what it downloads into the assignment's folder"),
    GapKind.PROGRAM: ("a shell command or another program", "Do that step in Python"),
    GapKind.WORKERS: ("several processes", "Use threads"),
    GapKind.FILE: ("a file outside its folder", "Put the file into the assignment's folder"),
    GapKind.SYSTEM_CALL: ("a service of the operating system", "Do without it"),
}


class Waiting:
    def __init__(self, secrets: Iterable[Path], teachers_code: str) -> None:
        self._private = [*(path.resolve() for path in secrets), *_SYSTEM_FOLDERS]
        self._teachers_code = teachers_code

    def for_exercise(self, name: str, mark: ExerciseResult | TaskResult, gaps: Iterable[Gap]) -> Problem | None:
        """Why the mark of a function with hidden checks cannot be known."""
        if mark.share == 1:
            return None
        was_stopped = isinstance(mark, ExerciseResult) and mark.blocked
        for gap in gaps:
            is_own = _reaches_out(gap) or self._is_prying(gap)
            if not is_own and (gap.kind is not GapKind.DRAWING or was_stopped):
                return _problem(gap, f"`{name}`")
        return None

    def for_cell(self, gap: Gap | None, name: str) -> Problem | None:
        """Why a cell of an ordinary notebook may have done less than it would in a kernel."""
        return None if gap is None or self._is_prying(gap) else _problem(gap, name)

    def _is_prying(self, gap: Gap) -> bool:
        """Whether it asked for a private file that the assignment itself does not name."""
        if gap.kind is not GapKind.FILE:
            return False
        path = Path(gap.subject)
        return any(map(path.is_relative_to, self._private)) and str(path.parent) not in self._teachers_code


def _reaches_out(gap: Gap) -> bool:
    """Whether it is something that no function with hidden checks needs. One may well keep a log or a picture."""
    if gap.kind is GapKind.FILE:
        path = Path(gap.subject)
        return path.parent != Path("/tmp") and not path.is_relative_to("/content")
    return gap.kind in (GapKind.NETWORK, GapKind.PROGRAM, GapKind.SYSTEM_CALL)


def _problem(gap: Gap, who: str) -> Problem:
    """The subject comes from the student's process, and in a hidden test a path may be a secret."""
    subject = gap.subject
    if gap.kind is GapKind.LIBRARY:
        remedy = (
            f"If `{subject}` is a library that you trust and allow, install it beside clusterlab and grade again. "
            f"If it is the student's own file, ask for it. Or {_BY_HAND}."
        )
        return Problem(Cause.MISSING_LIBRARY, f"{who} needs `{subject}`, which the grader lacks", (subject,), remedy)
    if gap.kind is GapKind.VERSION:
        details = f"{who} uses {subject}, and that depends on the version of Python or a library"
        remedy = f"Try the notebook where it was written, such as on Colab, and {_BY_HAND}."
        return Problem(Cause.OTHER_VERSION, details, (subject,), remedy)
    if gap.kind is GapKind.DRAWING:
        details = f"{who} draws plots, which may have used up its time"
        return Problem(Cause.SANDBOX_REFUSAL, details, (), _raising("exercise_seconds"))
    setting = subject if subject in _SETTINGS else ""
    if gap.kind is GapKind.SKIPPED:
        details = f"{who} depends on a statement that the grader left out at a limit"
        return Problem(Cause.SKIPPED_CODE, details, (setting,) if setting else (), _raising(setting))
    if gap.kind is GapKind.LIMIT:
        details = f"{who} reached a limit on memory, files or threads"
        return Problem(Cause.SANDBOX_REFUSAL, details, (setting,) if setting else (), _raising(setting))
    what, instead = _REFUSED[gap.kind]
    remedy = f"The sandbox refuses {what}. If the assignment asks for it: {instead.lower()}. Otherwise {_BY_HAND}."
    return Problem(Cause.SANDBOX_REFUSAL, f"{who} needs {what}, which the grader does not allow", (), remedy)


def _raising(setting: str) -> str:
    if not setting:
        return f"Read the code, and {_BY_HAND}."
    return f"Raise Clusterlab.{setting} in nbgrader_config.py and grade again, or {_BY_HAND}."
