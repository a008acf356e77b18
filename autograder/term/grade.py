"""The coordinator: intake -> run -> judge -> record -> pages. It alone writes the gradebook."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.current import ensure_built
from autograder.intake.hand_in import HandIn, read_hand_in, students_with_hand_in
from autograder.intake.history import keep_version
from autograder.judge.job import Graded, Job
from autograder.judge.pool import GradedHandIns, grade_locally
from autograder.model.course import Course
from autograder.pages.publish import Pages
from autograder.record.autograded import write_autograded
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Standing
from autograder.results import Result
from autograder.sandbox.lockdown import require_sandbox
from autograder.sandbox.processes import core_count
from autograder.sandbox.scratch import workspace

type Progress = Callable[[GradedHandIns, int], Iterable[tuple[HandIn, Graded]]]


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    force: bool = False
    sandbox: bool = True
    scheduler: str | None = None


@dataclass
class Summary:
    standings: dict[str, Standing] = field(default_factory=dict)
    graded: list[str] = field(default_factory=list)
    """The students who were graded in this run."""
    changes: dict[str, list[str]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    """The names of the students in the gradebook who have not handed in."""


def grade(
    course: Course,
    assignment: str,
    options: Options,
    students: list[str] | None = None,
    progress: Progress = lambda results, total: results,
) -> Summary:
    """Grades the hand-ins that are new or changed, or whose checks have changed."""
    summary = Summary()
    with course.locked(), Gradebook(course) as gradebook, workspace(course.private_folder() / "workspace") as folder:
        master = ensure_built(course, assignment)
        gradebook.sync_assignment(master)
        job = Job.of(course, master, options.sandbox)
        rules, known = job.rules, gradebook.fingerprints(assignment)

        def is_current(student: str) -> bool:
            written = all(
                (course.autograded / student / assignment / f"{nb.name}.ipynb").exists() for nb in master.notebooks
            )
            recorded = known.get(student, ("", ""))
            return written and recorded[1] == rules and recorded[0] == read_hand_in(course, assignment, student).digest

        students = students_with_hand_in(course, assignment) if students is None else students
        summary.graded = [student for student in students if options.force or not is_current(student)]
        hand_ins = (read_hand_in(course, assignment, student) for student in summary.graded)
        pages = Pages(course, master, gradebook)
        with contextlib.closing(_judged(job, hand_ins, len(summary.graded), options, folder)) as results:
            for hand_in, graded in progress(results, len(summary.graded)):
                if changes := _record(course, assignment, gradebook, hand_in, graded, rules):
                    summary.changes[hand_in.student] = changes
                pages.write_feedback(gradebook.standings(assignment, hand_in.student)[hand_in.student], hand_in.stamps)
        summary.standings, summary.missing = pages.refresh()
    return summary


def _judged(job: Job, hand_ins: Iterable[HandIn], count: int, options: Options, folder: Path) -> GradedHandIns:
    if count and options.scheduler:
        from autograder.platforms.dask import grade_on_cluster

        yield from grade_on_cluster(job, hand_ins, options.scheduler)
    elif count:
        if options.sandbox:
            require_sandbox()
        yield from grade_locally(job, hand_ins, min(options.jobs or core_count(), count), folder)


def _record(
    course: Course, assignment: str, gradebook: Gradebook, hand_in: HandIn, graded: Graded, rules: str
) -> list[str]:
    result = Result.of_verdict(hand_in.student, graded.verdict, ensure_built(course, assignment))
    try:
        handed_in = hand_in.time
    except ValueError:
        handed_in = None
        result.notes.append("timestamp.txt cannot be read, so the hand-in counts as on time")
    # Files first: if the run dies in between, the gradebook still says that this student is to be graded.
    keep_version(course, assignment, hand_in)
    folder = course.autograded / hand_in.student / assignment
    write_autograded(folder, graded.files | hand_in.stamps, course.release / assignment)
    return gradebook.record(assignment, result, handed_in, hand_in.digest, rules)
