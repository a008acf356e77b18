"""The teacher's decisions. One that would change marks lists them, and is applied when she agrees."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from autograder.desk.visit import Reply, Visit, done
from autograder.desk.wording import counted, would_change
from autograder.model.dates import read_deadline
from autograder.model.errors import UserError
from autograder.record.facts import EarlyFeedback, Excused, Fact, Practice
from autograder.term import decisions


def moment(visit: Visit, name: str) -> datetime | None:
    """None if the field is empty."""
    typed = visit.text(name).strip()
    return read_deadline(typed, visit.course.settings.zone) if typed else None


def _decide(visit: Visit, facts: Sequence[Fact], question: str, result: str) -> Reply:
    facts = [replace(fact, by=visit.frame.name) for fact in facts]
    changes = decisions.preview(visit.gradebook, visit.assignment, facts)
    if reply := visit.question(question, list(map(would_change, changes))):
        return reply
    decisions.apply(visit.gradebook, visit.assignment, facts)
    return done(f"{result} {counted(len(changes), 'mark')} changed." if changes else result)


def deadline(visit: Visit) -> Reply:
    """An empty field removes it."""
    fact = decisions.deadline(visit.gradebook, visit.assignment, moment(visit, "due"), visit.class_name())
    return _decide(visit, [fact], "Move the deadline?", "The deadline is set." if fact.due else "There is no deadline.")


def extension(visit: Visit) -> Reply:
    """An empty field takes it back."""
    student = visit.student()
    fact = decisions.extension(visit.gradebook, visit.assignment, student, moment(visit, "until"))
    result = f"{student.name} has an extension." if fact.until else f"{student.name} has no extension."
    return _decide(visit, [fact], f"Change the deadline of {student.name}?", result)


def practice(visit: Visit) -> Reply:
    """How students may try again before the deadline."""
    attempts, pause = visit.number("attempts"), visit.number("pause") or 0
    if visit.text("shown") not in EarlyFeedback:
        raise UserError("Choose what students see before the deadline.")
    if attempts is not None and (not 1 <= attempts <= 1000 or not attempts.is_integer()):
        raise UserError("Attempts are a whole number from 1 to 1000. Leave the field empty for any number.")
    if not 0 <= pause <= 10_000:
        raise UserError("The pause is from 0 to 10,000 minutes.")
    fact = Practice(
        assignment=visit.assignment,
        shown=EarlyFeedback(visit.text("shown")),
        attempts=None if attempts is None else int(attempts),
        pause_minutes=pause,
    )
    return _decide(visit, [fact], "Change the rules for practice?", "The rules for practice are saved.")


def drop(visit: Visit) -> Reply:
    """Lets a part count for nobody, or again."""
    name = visit.text("part")
    fact = decisions.drop(visit.gradebook, visit.assignment, name, not visit.text("undo"))
    if fact.dropped:
        return _decide(visit, [fact], f"Drop {name}, also from the maximum?", f"{name} counts for nobody.")
    return _decide(visit, [fact], f"Count {name} again?", f"{name} counts again.")


def excuse(visit: Visit) -> Reply:
    """Leaves the assignment out of one student's term, or takes it in again."""
    student = visit.student()
    fact = Excused(assignment=visit.assignment, student=student.id, excused=not visit.text("undo"))
    result = f"{visit.assignment} {'does not count' if fact.excused else 'counts again'} for {student.name}."
    return _decide(visit, [fact], f"Excuse {student.name}?", result)


def pick(visit: Visit) -> Reply:
    """Without an attempt, the policy chooses again."""
    student, number = visit.student(), visit.number("attempt")
    fact = decisions.pick(visit.gradebook, visit.assignment, student, None if number is None else int(number))
    result = "The policy chooses the attempt." if number is None else f"Attempt {number:g} counts."
    return _decide(visit, [fact], f"Count another attempt of {student.name}?", result)


def signed_name(visit: Visit) -> Reply:
    """Whether the name that her personal tasks were solved for is hers."""
    student, accepted = visit.student(), bool(visit.text("accept"))
    facts = decisions.judge_names(visit.gradebook, visit.assignment, student, accepted)
    meant = [fact for fact in facts if fact.signed_as == visit.text("signed_as")]
    if not meant:
        raise UserError(f"{student.label} has not entered that name.")
    result = f"The personal tasks of {student.name} {'count' if accepted else 'earn nothing'}."
    return _decide(visit, meant, "Settle the name?", result)
