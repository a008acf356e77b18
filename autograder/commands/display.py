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


def _remarks(standing: Standing) -> str:
    if standing.status != "graded":
        return f"NEEDS ATTENTION: {standing.problem}"
    lost = [
        line.mark.name
        for line in standing.lines
        if line.mark.kind != "written" and (line.score or 0) < line.mark.max_score
    ]
    parts = [f"lost marks in {', '.join(lost)}"] if lost else []
    parts += [f"late, -{standing.late_penalty:g}"] if standing.late_penalty else []
    parts += [note for note in standing.notes if note.startswith("set aside")]
    return "; ".join(parts + ([f"notes: {len(standing.notes)}"] if standing.notes else []))


def show_table(header: list[str], rows: Iterable[list[str]]) -> None:
    table = Table(*(Column(title, overflow="fold") for title in header), box=None, padding=(0, 1, 0, 0), pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain_text(cell)) for cell in row))
    # In a narrow terminal, the other columns give way.
    names = table.columns[0]
    names.no_wrap = all(len(str(name)) <= MAX_UNBROKEN_NAME for name in names.cells)
    _console().print(table)


def show_summary(course: Course, assignment: str, summary: Summary, stderr: bool = False) -> None:
    from autograder.pages.publish import report_path

    standings = list(summary.standings.values())
    attention = [each for each in standings if each.status != "graded"]
    names = Counter(each.student.name for each in standings)
    table = Table("Student", "Score", "To mark", "Remarks", box=None)
    table.columns[1].justify = table.columns[2].justify = "right"
    for each in standings if len(standings) <= MAX_ROWS else attention:
        graded = each.status == "graded"
        score, unmarked = (
            (f"{each.score:g} / {each.max_score:g}", str(len(each.unmarked) or "")) if graded else ("", "")
        )
        table.add_row(
            Text(plain_text(each.student.label if names[each.student.name] > 1 else each.student.name)),
            score,
            unmarked,
            Text(plain_text(_remarks(each))),
        )
    if table.rows and not stderr:
        _console().print(table)
    lines = [f"Changed: {student}: {', '.join(changes)}" for student, changes in sorted(summary.changes.items())]
    if summary.missing:
        lines.append(
            f"Not handed in: {', '.join(summary.missing[:MAX_ROWS])}{' ...' * (len(summary.missing) > MAX_ROWS)}"
        )
    waiting = sum(len(each.unmarked) for each in standings if each.status == "graded")
    lines += [
        f"{assignment}: {len(summary.graded)} graded now, {max(0, len(standings) - len(summary.graded))} unchanged; "
        f"{len(attention)} for your attention, {waiting} answers to mark.",
        f"Class report: {os.path.relpath(report_path(course, assignment))}",
        f"Feedback pages: {os.path.relpath(course.feedback / '<student>' / assignment)}",
    ]
    for line in lines:
        say(line, stderr)
