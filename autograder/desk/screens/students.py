"""The class list, and one student's term."""

import io
import json
import zipfile
from datetime import UTC, datetime
from typing import Any

from autograder.desk.visit import Download, Reply, Visit, done
from autograder.desk.wording import counted, would_change
from autograder.model.errors import UserError
from autograder.model.names import safe_id
from autograder.model.people import Student
from autograder.pages.feedback import feedback_page
from autograder.record.history import read_kept
from autograder.record.standing import MarkedAttempt, Standing
from autograder.record.totals import term_standings
from autograder.term.previews import preview_class_list
from autograder.term.students import import_class_list


def class_list(visit: Visit) -> Reply:
    """Everyone, with the term so far."""
    class_name = visit.class_name()
    students = [each for each in visit.gradebook.students().values() if class_name in ("", each.class_name)]
    totals = {each.student.id: each for each in term_standings(visit.record.term(), visit.course.settings)}
    return visit.page("students.html", students=students, totals=totals)


def import_list(visit: Visit) -> Reply:
    """Adds to the class list, and corrects it."""
    with visit.saved("list") as path:
        if path is None:
            raise UserError("Choose the class list, saved as CSV.")
        changes = preview_class_list(visit.course, path)
        lines = [f"{name}: {would_change(change)}" for name, own in changes.items() for change in own]
        if reply := visit.question("Take this class list?", lines):
            return reply
        listed, new = import_class_list(visit.course, path)
    return done(f"{counted(len(listed), 'student')} listed, {new} of them new.")


def _term_of(visit: Visit, student: Student) -> dict[str, Any]:
    on_record = visit.gradebook.store.assignments()
    begun = [visit.record.standings(name) for name in visit.course.assignments() if name in on_record]
    begun = [each for each in begun if student.id in each.everyone and (each.handed_in or each.ledger.releases)]
    totals = term_standings([each for each in begun if each.handed_in], visit.course.settings)
    total = next((each for each in totals if each.student.id == student.id), None)
    return {"student": student, "term": begun, "total": total}


def student(visit: Visit) -> Reply:
    """Her attempts, pages and overrides."""
    return visit.page("student.html", everyone=visit.gradebook.students().values(), **_term_of(visit, visit.student()))


def parents_sheet(visit: Visit) -> Reply:
    """One page to print. It names no other student."""
    return visit.page("parents.html", today=datetime.now(UTC), **_term_of(visit, visit.student()))


def chosen_attempt(visit: Visit) -> tuple[Standing, MarkedAttempt]:
    """The one that the address numbers, or else the one that counts."""
    student = visit.student()
    standing = visit.record.standings(visit.assignment).everyone.get(student.id)
    if standing is None or standing.counted is None:
        raise UserError(f"{student.label} has no hand-in of {visit.assignment}.")
    if standing.group:
        standing = visit.record.standings(visit.assignment).everyone[standing.group.id]
    number = visit.number("attempt")
    for attempt in standing.attempts:
        if attempt.attempt.number == number or (number is None and attempt is standing.counted):
            return standing, attempt
    raise UserError(f"{student.label} has no attempt {visit.text('attempt')} at {visit.assignment}.")


def feedback(visit: Visit) -> Reply:
    """Her page as it would be handed back now."""
    standing, attempt = chosen_attempt(visit)
    if attempt.judged is None:
        raise UserError(f"The hand-in of {standing.student.label} is not graded yet.")
    notebook = visit.text("notebook") or visit.standings().scheme.notebooks[0].name
    return feedback_page(visit.assignment, notebook, standing, visit.course.settings.zone)


def notebook(visit: Visit) -> Reply:
    """An attempt's notebooks as they ran."""
    standing, attempt = chosen_attempt(visit)
    ran = visit.gradebook.store.notebooks_as_run(attempt.judged) if attempt.judged else {}
    notebooks = {name: json.loads(content)["cells"] for name, content in ran.items() if name.endswith(".ipynb")}
    return visit.page("notebook.html", standing=standing, attempt=attempt, notebooks=notebooks)


def files(visit: Visit) -> Reply:
    """An attempt's files, as a zip."""
    standing, attempt = chosen_attempt(visit)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in read_kept(visit.course, attempt.attempt.files).files.items():
            archive.writestr(name, content)
    name = f"{visit.assignment}-{safe_id(standing.student.id)}-{attempt.attempt.number}.zip"
    return Download(name, buffer.getvalue())
