"""The coordinator: has each attempt judged that lacks a verdict, and brings the views up to date."""

import contextlib
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.current import ensure_built
from autograder.intake.hand_in import HandIn
from autograder.judge.job import Graded, Job
from autograder.judge.pool import GradedHandIns, grade_locally
from autograder.model.course import Course
from autograder.model.notes import Cause
from autograder.model.scheme import read_scheme
from autograder.record.changes import Change
from autograder.record.facts import Files
from autograder.record.gradebook import Gradebook
from autograder.record.history import read_kept
from autograder.record.standing import MarkedAttempt, Standings
from autograder.sandbox.lockdown import require_sandbox
from autograder.sandbox.processes import core_count
from autograder.sandbox.scratch import workspace
from autograder.term import submitted
from autograder.term.publish import publish, publish_students

type Progress = Callable[[GradedHandIns, int], Iterable[tuple[HandIn, Graded]]]
type Judges = Callable[[Job, Iterable[HandIn]], GradedHandIns]

# Each batch reads the whole class's facts, so their number does not grow with the class.
BATCHES = 8


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    force: bool = False
    sandbox: bool = True
    judges: Judges | None = None
    """In place of judges on this machine."""


@dataclass
class Summary:
    standings: Standings
    graded: list[str]
    """The students who had an attempt judged in this run."""
    changes: list[Change]


def grade(
    course: Course,
    assignment: str,
    options: Options,
    students: Collection[str] | None = None,
    progress: Progress = lambda results, total: results,
) -> Summary:
    """Marking and other commands can go on meanwhile."""
    with course.locked("grading"), Gradebook(course) as gradebook:
        with course.locked():
            job, rules = prepare(gradebook, assignment, options.sandbox)
            submitted.take_in(gradebook, assignment)
        waiting = unjudged(gradebook.standings(assignment, students), options.force)
        hand_ins = (read_kept(course, files) for files, _ in waiting.values())
        with (
            workspace(course.private_folder() / "workspace") as folder,
            contextlib.closing(_judged(job, hand_ins, len(waiting), options, folder)) as results,
        ):
            saved = _saved(gradebook, assignment, rules, progress(results, len(waiting)))
            for batch in itertools.batched(saved, max(BATCHES, len(waiting) // BATCHES), strict=False):
                owners = {student for digest in batch for student in waiting[digest][1]}
                with course.locked():
                    publish_students(gradebook, gradebook.record(assignment, students=owners))
        with course.locked():
            standings = gradebook.record(assignment)
            publish(gradebook, standings)
        graded = sorted({student for _, owners in waiting.values() for student in owners})
        return Summary(standings, graded, gradebook.untold_changes(standings))


def prepare(gradebook: Gradebook, assignment: str, sandbox: bool = True) -> tuple[Job, str]:
    """Builds the assignment if need be. Returns what a judge needs, and the rules that its verdicts hold under."""
    course = gradebook.course
    master = ensure_built(course, assignment)
    job = Job.of(course, master, sandbox)
    job.editions.extend(each for each in gradebook.store.editions(assignment) if each.notebooks != master.notebooks)
    return job, read_scheme(course, assignment).rules


def unjudged(standings: Standings, force: bool = False) -> dict[str, tuple[Files, list[str]]]:
    """By digest, the files that need a verdict and the students who handed them in."""
    waiting: dict[str, tuple[Files, list[str]]] = {}
    for student, standing in standings.handed_in.items():
        for marked in standing.attempts:
            matters = marked.attempt.delivery.competes or marked is standing.counted
            if matters and (force or _needs_a_verdict(marked)):
                files = marked.attempt.files
                waiting.setdefault(files.digest, (files, []))[1].append(student)
    return waiting


def _needs_a_verdict(marked: MarkedAttempt) -> bool:
    """One that waits on a gap of the grader's is tried again, since the teacher may have closed the gap."""
    if marked.judged is None or not marked.judged.current:
        return True
    verdict = marked.judged.verdict
    if verdict.problem:
        return verdict.problem.cause == Cause.GRADER_FAULT
    return any(line.waits and line.waits.cause != Cause.UNKNOWN_NAME for line in marked.open_lines)


def _judged(job: Job, hand_ins: Iterable[HandIn], count: int, options: Options, folder: Path) -> GradedHandIns:
    if count and options.judges:
        yield from options.judges(job, hand_ins)
    elif count:
        if options.sandbox:
            require_sandbox()
        yield from grade_locally(job, hand_ins, min(options.jobs or core_count(), count), folder)


def _saved(
    gradebook: Gradebook, assignment: str, rules: str, results: Iterable[tuple[HandIn, Graded]]
) -> Iterator[str]:
    """Stores each verdict as it comes, so that a run that is killed loses none. Yields the files' digests."""
    for hand_in, graded in results:
        gradebook.store.save_verdict(assignment, hand_in.student, rules, graded.verdict, graded.files)
        yield hand_in.student
