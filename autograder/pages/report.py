"""The figures in the class report."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from autograder.record.standing import Line, Standing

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


def _automatic(standing: Standing) -> list[Line]:
    return [line for line in standing.lines if line.mark.kind != "written"]


def class_figures(standings: list[Standing]) -> dict[str, Any]:
    graded = [each for each in standings if each.status == "graded"]
    shares = [each.score / each.max_score for each in graded if each.max_score]
    histogram = [0] * BINS
    for share in shares:
        histogram[max(0, min(BINS - 1, int(share * BINS + 1e-9)))] += 1

    by_exercise: dict[tuple[str, str], list[Line]] = defaultdict(list)
    mistakes: dict[tuple[str, str], CommonMistake] = {}
    waiting: dict[str, list[Standing]] = defaultdict(list)
    for standing in graded:
        for line in _automatic(standing):
            mark = line.mark
            by_exercise[mark.notebook, mark.name].append(line)
            if mark.mistake:
                entry = mistakes.setdefault(
                    (mark.name, mark.mistake), CommonMistake(mark.name, mark.mistake, mark.hint)
                )
                entry.students.append(standing)
        for name in standing.unmarked:
            waiting[name].append(standing)
    return {
        "graded": graded,
        "attention": [each for each in standings if each.status != "graded"],
        "median": statistics.median(each.score for each in graded) if graded else 0,
        "histogram": histogram,
        "difficulties": [_difficulty(name, lines) for (_, name), lines in by_exercise.items()],
        "mistakes": sorted(mistakes.values(), key=lambda each: -len(each.students)),
        "waiting": waiting,
    }


def _difficulty(name: str, lines: list[Line]) -> Difficulty:
    points = sum(line.mark.max_score for line in lines)
    return Difficulty(
        name,
        share=sum(line.score or 0 for line in lines) / points if points else 1.0,
        full=sum((line.score or 0) >= line.mark.max_score for line in lines),
        blank=sum(not line.mark.attempted for line in lines),
    )
