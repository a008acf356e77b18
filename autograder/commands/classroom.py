"""Commands about the class, and where it stands."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.commands.common import class_option, open_course

if TYPE_CHECKING:
    from autograder.record.gradebook import Gradebook


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
def students(file: Path | None) -> None:
    """Read a class list from a CSV file, or show the class."""
    from autograder.commands.display import say, show_table
    from autograder.record.gradebook import Gradebook
    from autograder.term.students import import_class_list

    course = open_course()
    if file:
        listed, new = import_class_list(course, file)
    else:
        with Gradebook(course) as gradebook:
            listed = list(gradebook.students().values())
    rows = ([each.id, each.first_name, each.last_name, each.email, each.class_name] for each in listed)
    show_table(["ID", "First name", "Last name", "E-mail", "Class"], rows)
    say(f"{len(listed)} listed" + (f", {new} of them new." if file else "."))


@click.command()
@click.argument("student")
@click.option("--yes", is_flag=True, help="Do not ask.")
def remove(student: str, yes: bool) -> None:
    """Remove a student with all her work and marks, for good."""
    from autograder.commands.display import plain_text, say
    from autograder.record.gradebook import Gradebook
    from autograder.term.forget import forget_student
    from autograder.term.students import find_student

    course = open_course()
    with Gradebook(course) as gradebook:
        chosen = find_student(gradebook, student)
    if not yes:
        click.confirm(
            plain_text(f"Delete all hand-ins and marks of {chosen.label}? This cannot be undone."), abort=True
        )
    forget_student(course, chosen.id)
    say(f"Removed {chosen.label}. Tables that you exported, downloads and your own backups still name her.")


@click.command()
@click.argument("assignment", required=False)
@class_option
def status(assignment: str | None, class_name: str) -> None:
    """Show what is handed in, graded and still to do."""
    from autograder.record.gradebook import Gradebook
    from autograder.term.students import find_class

    course = open_course()
    with Gradebook(course) as gradebook:
        class_name = find_class(gradebook, class_name)
        if assignment is None:
            _show_term(gradebook, class_name)
        else:
            _show_assignment(gradebook, course.assignment(assignment), class_name)


def _show_term(gradebook: Gradebook, class_name: str) -> None:
    from autograder.commands.display import show_table
    from autograder.model.dates import shown
    from autograder.term.overview import progress_of
    from autograder.term.standings import read_standings

    rows = []
    for name in gradebook.course.assignments():
        each = progress_of(read_standings(gradebook, name, class_name), class_name)
        counts = (each.final, each.to_grade, each.to_mark, each.attention, each.missing)
        deadline = shown(each.due, gradebook.course.settings.zone)
        rows.append([name, "yes" if each.released else "", deadline, *(str(count or "") for count in counts)])
    show_table(["Assignment", "Out", "Due", "Final", "To grade", "To mark", "Attention", "Missing"], rows)


def _show_assignment(gradebook: Gradebook, assignment: str, class_name: str) -> None:
    from autograder.commands.display import say, score_text, show_table
    from autograder.model.dates import shown
    from autograder.pages.states import choice_text, hold_text, points, remedies
    from autograder.term.standings import read_standings

    standings, zone = read_standings(gradebook, assignment, class_name), gradebook.course.settings.zone
    rows = []
    for each in standings.everyone.values():
        if each.counted or each.stale or each.excused:
            late = "late" if each.counted and not each.counted.on_time else ""
            late += f", -{points(each.late_penalty)}" if each.late_penalty else ""
            state = "; ".join(filter(None, [hold_text(each), late, choice_text(each)]))
            rows.append([each.student.label, shown(each.handed_in, zone), score_text(each), state])
    if rows:
        show_table(["Student", "Handed in", "Score", "State"], rows)

    ledger = standings.ledger
    due = ledger.deadline(class_name)
    say(f"{assignment} is due {shown(due, zone)}." if due else f"{assignment} has no deadline.")
    for name, moment in sorted(ledger.releases.items()):
        if name and class_name in ("", name):
            say(f"Class {name}: released {shown(moment, zone)}")
    for name, own in sorted(ledger.deadlines.items()):
        if name and not class_name:
            say(f"Class {name}: " + (f"due {shown(own, zone)}" if own else "no deadline"))
    for student, each in standings.everyone.items():
        if each.due != ledger.deadline(each.student.class_name):
            say(f"Extension: {student}, until {shown(each.due, zone)}")
    if dropped := [part.name for part in standings.scheme.parts if part.key in ledger.dropped]:
        say(f"Dropped: {', '.join(dropped)}")
    for line in [*remedies(standings), *(f"Not handed in: {each.label} {each.email}" for each in standings.missing)]:
        say(line.strip())
