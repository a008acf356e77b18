"""The one gate before every way out to students: nothing stale, nothing secret, and full marks within reach."""

import contextlib
from importlib.metadata import version

from autograder.authoring.build import build
from autograder.authoring.leaks import refuse_leaks
from autograder.authoring.solution import worked_notebooks
from autograder.intake.hand_in import HandIn
from autograder.judge.job import Job
from autograder.judge.pool import grade_locally
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import digest, digest_files, files_under, write_atomically
from autograder.model.master import Master
from autograder.model.verdict import ExerciseResult, Result, TaskResult, TestResult, Verdict
from autograder.sandbox.lockdown import require_sandbox
from autograder.sandbox.scratch import workspace


def gated_release(course: Course, assignment: str, allow_failing: bool = False, sandbox: bool = True) -> Master:
    """Builds the release afresh, and raises UserError unless it may go out. Hold the course's lock until it has."""
    with course.locked():
        master = build(course, assignment)
        refuse_leaks(course, master, course.release / assignment)
        if not allow_failing:
            try:
                require_full_marks(course, master, sandbox)
            except UserError as error:
                advice = "Mend the solution or the check, or release it with --allow-failing."
                raise UserError(f"{assignment} cannot go out, because {error} {advice}") from None
        return master


def _has_sandbox() -> bool:
    """Only the teacher's own code runs here, so a machine that cannot grade can still release."""
    try:
        require_sandbox()
    except UserError:
        return False
    return True


def require_full_marks(course: Course, master: Master, sandbox: bool = True) -> None:
    """Raises UserError unless the judge gives the built master's own solution every point. A pass is remembered."""
    sandbox = sandbox and _has_sandbox()
    job = Job.of(course, master, sandbox)
    checks = digest_files([*files_under(job.solutions), *course.solutions.glob("*.py")])
    versions = [version(package) for package in ("clusterlab", "numpy", "scipy", "scikit-learn", "pandas")]
    tried = digest(master.built_from, checks, course.seed, repr(job.limits), str(sandbox), *versions)
    passed = course.private_folder() / "built" / master.name / "passed"
    if passed.exists() and passed.read_text() == tried:
        return
    faults = _faults(master, _judge_solution(course, job))
    if faults:
        more = f" The same goes for {len(faults) - 1} more." if len(faults) > 1 else ""
        raise UserError(f"its own solution does not earn full marks: {faults[0].rstrip('.: ')}.{more}")
    write_atomically(passed, tried)


def _judge_solution(course: Course, job: Job) -> Verdict:
    hand_in = HandIn("solution", worked_notebooks(course, job.master.name, signed_as="Model Student"))
    with (
        workspace(course.private_folder() / "gate-workspace") as folder,
        contextlib.closing(grade_locally(job, [hand_in], 1, folder)) as results,
    ):
        return next(results)[1].verdict


def _faults(master: Master, verdict: Verdict) -> list[str]:
    if verdict.problem:
        return [" ".join(verdict.problem.details.split())]
    points = {(each.name, cell.grade_id): cell.points for each in master.notebooks for cell in each.cells}
    faults = []
    for result in verdict.results:
        worth = points[result.notebook, result.cell]
        if worth and (reason := _shortfall(result, worth)):
            faults.append(f"{result.cell}: {' '.join(reason.split())}")
    return faults


def _shortfall(result: Result, points: float) -> str:
    """Why this result is below full marks; nothing if it is not, or if a person marks it."""
    match result:
        case ExerciseResult() | TaskResult() | TestResult() if result.waits:
            return result.waits.details
        case ExerciseResult() if result.share < 1:
            failed = [f"it fails “{check.title}”" for check in result.checks if not check.passed]
            return failed[0] if failed else result.message or "it loses points"
        case TaskResult() if result.share < 1:
            return result.message or "it loses points"
        case TestResult() if not result.passed:
            return result.message or "it fails"
        case TestResult() if result.credit is not None and result.credit < points:
            return f"it gives {result.credit:g} of {points:g} points"
    return ""
