"""The hand-ins that wait, each with its remedies."""

from msgspec.structs import replace

from autograder.desk import jobs
from autograder.desk.screens.students import chosen_attempt
from autograder.desk.visit import Reply, Visit, done
from autograder.desk.wording import would_change
from autograder.model.errors import UserError
from autograder.term import attention, decisions
from autograder.term.marking import Entry, answer_of, give, with_points


def screen(visit: Visit) -> Reply:
    """Grouped by cause."""
    standings, everyone = visit.standings(), visit.record.standings(visit.assignment)
    return visit.page(
        "attention.html",
        standings=everyone,
        groups=attention.waiting_by_cause(standings),
        strangers=attention.strangers(everyone),
        not_graded=[each for each in standings.held.values() if each.stale],
        job=visit.jobs.last(visit.assignment),
    )


def choose(visit: Visit) -> Reply:
    """Grades one of several notebooks."""
    attention.choose_notebook(visit.gradebook, visit.assignment, visit.student(), visit.text("of"), visit.text("file"))
    return _graded_again(visit)


def upload(visit: Visit) -> Reply:
    """Grades the teacher's files in place of an attempt's, or as a new attempt."""
    attention.put_files(visit.gradebook, visit.assignment, visit.student(), visit.text("of"), visit.files("files"))
    return _graded_again(visit)


def _graded_again(visit: Visit) -> Reply:
    try:
        visit.jobs.start(visit.assignment, jobs.Grade())
    except UserError:
        return done("The files are saved. Press Grade when the desk has finished its other work.")
    return done(go=visit.frame.url("assignments", visit.assignment, "attention", class_=visit.class_name()))


def reassign(visit: Visit) -> Reply:
    """Files a hand-in under the student whose it is."""
    sender, owner = visit.student(), visit.student("owner")
    fact = attention.reassignment(visit.gradebook, visit.assignment, sender, owner)
    changes = list(map(would_change, decisions.preview(visit.gradebook, visit.assignment, [fact])))
    note = f"All that {sender.label} has handed in for {visit.assignment} will belong to {owner.label}."
    if visit.gradebook.ledger(visit.assignment).dossier(owner.id).attempts:
        note += f" {owner.name} has handed in too. The attempts join, and cannot be separated again."
    if reply := visit.question("Assign this hand-in?", changes, note):
        return reply
    attention.reassign(visit.gradebook, replace(fact, by=visit.frame.name))
    here = visit.frame.url("assignments", visit.assignment, "attention")
    return done(f"The hand-in belongs to {owner.label}.", go=here)


def by_hand(visit: Visit) -> Reply:
    """Every part of one attempt, with a field for its points."""
    standing, attempt = chosen_attempt(visit)
    answers = [answer_of(standing, attempt, line) for line in attempt.lines if not line.dropped]
    return visit.page("by_hand.html", standing=standing, attempt=attempt, answers=answers)


def save_by_hand(visit: Visit) -> Reply:
    """Only the parts that were edited, so that a colleague's marks on the others stay."""
    standing, attempt = chosen_attempt(visit)
    answers = {answer.id: answer for answer in (answer_of(standing, attempt, line) for line in attempt.lines)}
    entries = []
    for edited in visit.fields.get("edited", []):
        if edited not in answers:
            raise UserError("This hand-in has changed meanwhile. Reload the page to see it.")
        line = answers[edited].line
        points, extra = visit.number(f"points-{edited}"), visit.number(f"extra-{edited}") or 0.0
        mark = with_points(line, points, visit.text(f"comment-{edited}").replace("\r\n", "\n"), extra)
        entries.append(Entry(line.part.key, edited, visit.text(f"seen-{edited}"), mark))
    give(visit.record, visit.assignment, entries, visit.frame.name)
    decisions.apply(visit.gradebook, visit.assignment)
    return done("The marks are saved." if entries else "Nothing was edited.")
