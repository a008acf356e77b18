"""What grading shows in the terminal."""

import io
import os
import sys
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from autograder.model.course import Course
from autograder.model.dates import shown
from autograder.model.notes import Audience
from autograder.model.scheme import Kind
from autograder.pages.sentences import problem_text
from autograder.pages.states import change_text, choice_text, notes_of, points, remedies
from autograder.record.changes import Change
from autograder.record.standing import Standing

if TYPE_CHECKING:
    from autograder.term.grade import Summary

MAX_ROWS = 60
MAX_UNBROKEN_NAME = 30


def plain_text(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def _console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not end the command.
        stream.reconfigure(errors="replace")
    return Console(stderr=stderr, highlight=False, markup=False, emoji=False)


def say(line: str, stderr: bool = False) -> None:
    _console(stderr).print(plain_text(line), soft_wrap=True)


def progress_bar(results: Iterable[Any], total: int) -> Iterable[Any]:
    console = Console(stderr=True)
    return track(
        results, "Grading", total, console=console, transient=True, disable=not (total and console.is_terminal)
    )


def show_changes(changes: list[Change], stderr: bool = False) -> None:
    for change in changes:
        say(change_text(change), stderr)


def score_text(standing: Standing) -> str:
    if not standing.has_score:
        return ""
    grade = f" ({standing.grade})" if standing.grade else ""
    return f"{points(standing.score)} / {points(standing.max_score)}{grade}"


def _remarks(standing: Standing) -> str:
    if standing.problems:
        return f"NEEDS ATTENTION: {problem_text(standing.problems[0])}"
    automatic = [line for line in standing.lines if line.part.kind != Kind.WRITTEN]
    lost = [line.part.name for line in automatic if (line.score or 0) < line.points]
    notes = notes_of(standing, Audience.TEACHER)
    remarks = {
        f"lost marks in {', '.join(lost)}": lost,
        f"late, -{points(standing.late_penalty)}": standing.late_penalty,
        "a manual mark is set aside": standing.set_aside,
        f"notes: {len(notes)}": notes,
    }
    return "; ".join(remark for remark, applies in remarks.items() if applies)


def show_table(header: list[str], rows: Iterable[list[str]]) -> None:
    table = Table(*(Column(title, overflow="fold") for title in header), box=None, padding=(0, 1, 0, 0), pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain_text(cell)) for cell in row))
    # In a narrow terminal, the other columns give way.
    names = table.columns[0]
    names.no_wrap = all(len(str(name)) <= MAX_UNBROKEN_NAME for name in names.cells)
    _console().print(table)


def show_summary(course: Course, summary: Summary, stderr: bool = False) -> None:
    from autograder.term.publish import report_path

    assignment, standings = summary.standings.assignment, list(summary.standings.handed_in.values())
    attention = [each for each in standings if each.problems]
    unmarked = {each.student.id: sum(line.score is None for _, line in each.written_lines) for each in standings}
    names = Counter(each.student.name for each in standings)
    table = Table("Student", "Score", "To mark", "Remarks", box=None)
    table.columns[1].justify = table.columns[2].justify = "right"
    for each in standings if len(standings) <= MAX_ROWS else attention:
        name = each.student.label if names[each.student.name] > 1 else each.student.name
        cells = (name, score_text(each), str(unmarked[each.student.id] or ""), _remarks(each))
        table.add_row(*(Text(plain_text(cell)) for cell in cells))
    if table.rows and not stderr:
        _console().print(table)

    show_changes(summary.changes, stderr)
    lines = remedies(summary.standings)
    if missing := [student.name for student in summary.standings.missing]:
        lines.append(f"Not handed in: {', '.join(missing[:MAX_ROWS])}{' ...' * (len(missing) > MAX_ROWS)}")
    lines += [
        f"{assignment}: {len(summary.graded)} graded now, {len(standings) - len(summary.graded)} unchanged; "
        f"{len(attention)} for your attention, {sum(unmarked.values())} answers to mark.",
        f"Class report: {os.path.relpath(report_path(course, assignment))}",
        f"Feedback pages: {os.path.relpath(course.feedback / '<student>' / assignment)}",
    ]
    for line in lines:
        say(line, stderr)


def show_attempts(course: Course, standing: Standing) -> None:
    rows = []
    for marked in standing.attempts:
        attempt = marked.attempt
        remarks = {
            "counts": marked is standing.counted,
            f"late, -{points(marked.late_penalty)}": not marked.on_time,
            "repaired": attempt.repaired,
            "not graded": not marked.judged,
            "still to mark": marked.judged and marked.open_lines and not marked.problems,
        }
        state = [*(remark for remark, applies in remarks.items() if applies), *map(problem_text, marked.problems)]
        score = points(marked.score) if marked.judged and not marked.unreadable else ""
        when, files = shown(attempt.time, course.settings.zone), os.path.relpath(course.history / attempt.files.folder)
        rows.append([str(attempt.number), when, attempt.delivery.route, score, "; ".join(state), files])
    show_table(["Attempt", "Handed in", "From", "Score", "State", "Files"], rows)
    if choice := choice_text(standing):
        say(f"{choice.capitalize()}.")
