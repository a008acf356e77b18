"""Does one of the desk's jobs, and reports on its standard output, one JSON object a line."""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec

from autograder.desk.jobs import Compare, Grade, HandBack, Outcome, Progress, Release, Task
from autograder.desk.wording import counted
from autograder.model.course import Course
from autograder.model.errors import GraderFault, UserError
from autograder.pages.states import change_text, hold_text
from autograder.record.gradebook import Gradebook

type Tell = Callable[[Progress | Outcome], None]


def _release(course: Course, assignment: str, task: Release) -> Outcome:
    from autograder.term.release import release

    done = release(course, assignment, task.due, task.class_name)
    whom = f" to {task.class_name}" if task.class_name else ""
    return Outcome(f"Released {assignment}{whom}.", list(map(change_text, done.changes)), [done.archive.name])


def _grade(course: Course, assignment: str, task: Grade, tell: Tell) -> Outcome:
    from autograder.platforms.collect import collect_download
    from autograder.term.grade import Options, grade

    def progress[T](results: Iterable[T], total: int) -> Iterator[T]:
        for done, result in enumerate(results, 1):
            tell(Progress(done, total))
            yield result

    download, worksheet = (Path(path) if path else None for path in (task.download, task.worksheet))
    notes = collect_download(course, assignment, download, worksheet)
    with Gradebook(course) as gradebook:
        if not any(dossier.attempts for dossier in gradebook.ledger(assignment).dossiers.values()):
            raise UserError(f"Nobody has handed in {assignment} yet. Choose the zip from your LMS, or notebooks.")
    summary = grade(course, assignment, Options(), progress=progress)
    unchanged = len(summary.standings.handed_in) - len(summary.graded)
    details = [*notes, *map(change_text, summary.changes)]
    return Outcome(f"Graded {counted(len(summary.graded), 'hand-in')}; {unchanged} unchanged.", details)


def _hand_back(course: Course, assignment: str, task: HandBack) -> Outcome:
    from autograder.term.hand_back import hand_back

    done = hand_back(course, assignment, task.class_name)
    details = [
        f"{'Not handed back' if standing.stale else 'Not final'}: {standing.student.label}: {hold_text(standing)}"
        for standing in done.standings.held.values()
    ]
    summary = f"Feedback for {counted(len(done.students), 'student')}; {done.fetchable} can fetch it from the exchange."
    return Outcome(summary, details, [archive.name for archive in done.archives])


def _compare(course: Course, assignment: str) -> Outcome:
    from autograder.term.copies import find_copies

    pairs = find_copies(course, assignment)
    return Outcome(f"{counted(len(pairs), 'pair')} worth a look.", pairs=pairs)


def _do(assignment: str, task: Task, tell: Tell) -> Outcome:
    course = Course(Path.cwd())
    match task:
        case Release():
            return _release(course, assignment, task)
        case Grade():
            return _grade(course, assignment, task, tell)
        case HandBack():
            return _hand_back(course, assignment, task)
        case Compare():
            return _compare(course, assignment)


def main(assignment: str, task: str) -> None:
    """Whatever else is printed goes to the server's log."""
    with os.fdopen(os.dup(1), "wb") as events:
        os.dup2(2, 1)

        def tell(event: Progress | Outcome) -> None:
            events.write(msgspec.json.encode(event) + b"\n")
            events.flush()

        try:
            tell(_do(assignment, msgspec.json.decode(task, type=Task), tell))
        except (UserError, GraderFault, OSError, sqlite3.DatabaseError) as error:
            tell(Outcome(str(error), failed=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
