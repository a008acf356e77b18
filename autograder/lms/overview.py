"""Where the term stands, as rows of text."""

from autograder.lms.dates import shown
from autograder.lms.exchange import Exchange
from autograder.lms.marks import read_marks
from autograder.model.course import Course
from autograder.record.gradebook import Gradebook


def of_term(course: Course, gradebook: Gradebook) -> tuple[list[str], list[list[str]]]:
    rows = []
    for name in course.assignments():
        marks, released = read_marks(course, gradebook, name), Exchange(course).is_released(name)
        waiting = [marks.standings[student] for student in marks.held.keys() - marks.stale.keys()]
        attention = sum(each.status != "graded" for each in waiting)
        missing = len(marks.missing) if released or marks.standings or marks.stale else 0
        counts = (len(marks.final), len(marks.stale), len(waiting) - attention, attention, missing)
        deadline = shown(gradebook.due(name), course.settings.zone)
        rows.append([name, "yes" if released else "", deadline, *(str(count or "") for count in counts)])
    return ["Assignment", "Out", "Due", "Final", "To grade", "To mark", "Attention", "Missing"], rows


def of_assignment(course: Course, gradebook: Gradebook, name: str) -> tuple[list[str], list[list[str]], list[str]]:
    """A header, a row for each hand-in, and the lines below them."""
    marks, zone, due = read_marks(course, gradebook, name), course.settings.zone, gradebook.due(name)
    rows = []
    for student in sorted(marks.standings.keys() | marks.held.keys()):
        each = marks.standings.get(student)
        score = f"{each.score:g} / {each.max_score:g}" if each and each.status == "graded" else ""
        late = f"late, -{each.late_penalty:g}" if each and (each.seconds_late or each.late_penalty) else ""
        state = "; ".join(filter(None, [marks.held.get(student, "final"), late.removesuffix(", -0")]))
        rows.append([marks.label(student), shown(each.handed_in if each else None, zone), score, state])
    lines = [f"{name} is due {shown(due, zone)}." if due else f"{name} has no deadline."]
    for student, extension in gradebook.extensions(name).items():
        lines += [f"Extension: {student}, until {shown(due + extension, zone)}"] if due else []
    lines += [f"Not handed in: {each.label} {each.email}".strip() for each in marks.missing]
    return ["Student", "Handed in", "Score", "State"], rows, lines
