"""Release, grade, hand back and export."""

import shutil
import tempfile
from pathlib import Path

from autograder.desk import jobs
from autograder.desk.screens.decisions import moment
from autograder.desk.visit import Download, Reply, Visit, done
from autograder.desk.wording import counted, would_change
from autograder.model.errors import UserError
from autograder.platforms.export import Target, export_assignment, export_term
from autograder.term import decisions
from autograder.term.publish import for_class


def start(visit: Visit, task: jobs.Task, uploads: Path | None = None) -> Reply:
    """The page loads again, and follows the job."""
    visit.jobs.start(visit.assignment, task, uploads)
    return done()


def job(visit: Visit) -> Reply:
    """How far it has got."""
    last = visit.jobs.last(visit.assignment, comparing=bool(visit.text("comparing")))
    progress = last.progress if last and last.progress else jobs.Progress(0, 0)
    return {"running": bool(last and not last.outcome), "done": progress.done, "total": progress.total}


def release(visit: Visit) -> Reply:
    """Without a deadline in the form, the one on record stays."""
    task = jobs.Release(visit.class_name(), moment(visit, "due"))
    if task.due:
        fact = decisions.deadline(visit.gradebook, visit.assignment, task.due, task.class_name)
        changes = decisions.preview(visit.gradebook, visit.assignment, [fact])
        if question := visit.question("Release with this deadline?", list(map(would_change, changes))):
            return question
    return start(visit, task)


def grade(visit: Visit) -> Reply:
    """With an LMS's zip, loose files, or just what has arrived."""
    folder = Path(tempfile.mkdtemp(dir=visit.course.private_folder(), prefix="upload-"))
    try:
        files, worksheets = visit.save_in(folder / "upload", "files"), visit.save_in(folder / "table", "worksheet")
        task = jobs.Grade(worksheet=str(worksheets[0]) if worksheets else None)
        if len(files) == 1 and files[0].suffix.lower() == ".zip":
            task.download = str(files[0])
        elif files:
            task.download = str(folder / "upload")
        return start(visit, task, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise


def hand_back(visit: Visit) -> Reply:
    """To the chosen class."""
    return start(visit, jobs.HandBack(visit.class_name()))


def export(visit: Visit) -> Reply:
    """Writes the table into the outbox, from where the browser fetches it."""
    if visit.text("target") not in Target:
        raise UserError("Choose what to export for.")
    target, class_name = Target(visit.text("target")), visit.class_name()
    output = in_outbox(visit, f"{for_class(visit.assignment, class_name)}-marks-{target}.csv")
    with visit.saved("worksheet") as worksheet:
        if target == Target.MOODLE and not worksheet:
            raise UserError("Moodle takes marks in its grading worksheet. Download it there, and choose it here.")
        table = worksheet if target in (Target.MOODLE, Target.CANVAS) else None
        column = visit.text("column").strip() or None
        result = export_assignment(visit.course, visit.assignment, target, output, table, column, class_name)
    summary = f"Exported {counted(result.written, 'mark')}; {len(result.left_out)} left out."
    return exported(visit, output, summary, *result.notes, *(f"Left out: {each}" for each in result.left_out))


def export_all(visit: Visit) -> Reply:
    """One table of the term."""
    output = in_outbox(visit, f"{for_class('term', visit.class_name())}-marks.csv")
    result = export_term(visit.course, output, visit.class_name())
    summary = f"Exported {', '.join(result.assignments)}."
    return exported(visit, output, summary, *(f"Left out: {each}" for each in result.left_out))


def in_outbox(visit: Visit, name: str) -> Path:
    """Where a file for the browser is written."""
    return visit.course.closed_folder(visit.course.outbox) / name


def exported(visit: Visit, path: Path, *lines: str) -> Reply:
    """The browser fetches the file, and shows these lines."""
    return done(*lines, download=visit.frame.url("outbox", file=path.name))


def outbox(visit: Visit) -> Reply:
    """One of its files."""
    for path in visit.course.outbox.glob("*"):
        if path.name == visit.text("file") and path.is_file():
            return Download(path.name, path.read_bytes())
    raise UserError(f"The outbox holds no file {visit.text('file')!r}.")
