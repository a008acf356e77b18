"""A student's term, from her standings in its assignments."""

from dataclasses import dataclass

from autograder.model.people import Student
from autograder.model.settings import Settings
from autograder.record.standing import Hold, Standing, Standings


@dataclass
class TermStanding:
    student: Student
    assignments: dict[str, Standing]
    total: float | None
    """None while any of her marks is held back."""
    max_total: float
    percent: float | None
    """Weighted, if the course has weights."""
    grade: str


def term_standings(term: list[Standings], settings: Settings) -> list[TermStanding]:
    """`term` holds the assignments that count. One that was not handed in adds nothing to the total."""
    groups = {student for each in term for student in each.everyone.keys() - each.people.keys()}
    students = {student: standing.student for each in term for student, standing in each.everyone.items()}
    totals = []
    for student in students.values():
        own = {each.assignment: each.everyone[student.id] for each in term if student.id in each.everyone}
        if student.id not in groups:
            totals.append(_term_standing(student, own, settings))
    return totals


def _term_standing(student: Student, assignments: dict[str, Standing], settings: Settings) -> TermStanding:
    counted = {name: each for name, each in assignments.items() if each.expected and not each.excused}
    max_total = round(sum(each.max_score for each in counted.values()), 6)
    if any(each.hold not in (None, Hold.MISSING) for each in counted.values()):
        return TermStanding(student, assignments, None, max_total, None, "")

    weights = {name: each.max_score for name, each in counted.items() if each.max_score}
    if settings.weights:
        weights = {name: settings.weights.get(name, 1) for name in weights}
    total = round(sum(each.score for each in counted.values()), 6)
    if not any(weights.values()):
        return TermStanding(student, assignments, total, max_total, None, "")
    percent = sum(weight * counted[name].score_out_of(100) for name, weight in weights.items()) / sum(weights.values())
    return TermStanding(student, assignments, total, max_total, percent, settings.grade_for(percent))
