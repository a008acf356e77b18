"""What grading shows in the terminal."""

import os
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from autograder.course import Course
from autograder.record.standing import Standing

if TYPE_CHECKING:
    from autograder.grading import Summary

MAX_ROWS = 60


def plain_text(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def say(line: str, stderr: bool = False) -> None:
    click.echo(plain_text(line), err=stderr)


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
    table = Table(*header, box=None)
    for row in rows:
        table.add_row(*(Text(plain_text(cell)) for cell in row))
    Console(highlight=False).print(table)


def show_summary(course: Course, assignment: str, summary: "Summary", stderr: bool = False) -> None:
    from autograder.pages.publish import report_path

    console = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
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
        console.print(table)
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
        console.print(plain_text(line), soft_wrap=True)
