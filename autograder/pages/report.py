"""The class report, with names or without."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.model.notes import Audience
from autograder.model.scheme import Kind
from autograder.model.verdict import ExerciseResult
from autograder.pages.states import hold_text, notes_of, remedies
from autograder.pages.templating import templates
from autograder.record.standing import Line, Standing, Standings

BINS = 10


@dataclass
class Difficulty:
    name: str
    share: float
    """The class's mean score, as a share of the points."""
    full: int
    blank: int


@dataclass
class CommonMistake:
    exercise: str
    name: str
    hint: str
    students: list[Standing] = field(default_factory=list)


@dataclass
class ClassFigures:
    graded: list[Standing]
    median: float
    histogram: list[int]
    difficulties: list[Difficulty]
    mistakes: list[CommonMistake]
    """Commonest first."""
    unmarked: dict[str, list[Standing]]


def report_page(standings: Standings, class_name: str, links: dict[str, str] | None) -> str:
    """`links` lead to each student's feedback. Without them, the page names nobody and suits a projector."""
    handed_in = list(standings.handed_in.values())
    return (
        templates()
        .get_template("report.html")
        .render(
            title=f"{standings.assignment} {class_name}".strip(),
            links=links,
            standings=standings,
            handed_in=handed_in,
            attention=[each for each in handed_in if each.problems],
            remedies=remedies(standings),
            figures=class_figures(handed_in),
            hold_text=hold_text,
            notes_of=lambda standing: notes_of(standing, Audience.TEACHER),
        )
    )


def class_figures(standings: list[Standing]) -> ClassFigures:
    graded = [each for each in standings if each.has_score]
    histogram = [0] * BINS
    for standing in graded:
        if standing.max_score:
            histogram[max(0, min(BINS - 1, int(standing.score_out_of(BINS) + 1e-9)))] += 1

    by_part: dict[str, list[Line]] = defaultdict(list)
    mistakes: dict[tuple[str, str], CommonMistake] = {}
    unmarked: dict[str, list[Standing]] = defaultdict(list)
    for standing in graded:
        for line in standing.lines:
            name, result = line.part.name, line.result
            if line.score is None:
                unmarked[name].append(standing)
            elif line.part.kind != Kind.WRITTEN and not line.dropped:
                by_part[name].append(line)
            if isinstance(result, ExerciseResult) and result.mistake:
                mistake = mistakes.setdefault((name, result.mistake), CommonMistake(name, result.mistake, result.hint))
                mistake.students.append(standing)
                # A hint that quotes one student's numbers or code is not the class's.
                if result.hint != mistake.hint:
                    mistake.hint = ""
    return ClassFigures(
        graded,
        statistics.median(each.score for each in graded) if graded else 0,
        histogram,
        [_difficulty(name, lines) for name, lines in by_part.items()],
        sorted(mistakes.values(), key=lambda each: -len(each.students)),
        unmarked,
    )


def _difficulty(name: str, lines: list[Line]) -> Difficulty:
    points = sum(line.points for line in lines)
    return Difficulty(
        name,
        share=sum(line.score or 0 for line in lines) / points if points else 1.0,
        full=sum((line.score or 0) >= line.points for line in lines),
        blank=sum(not line.result.attempted for line in lines if line.result),
    )
