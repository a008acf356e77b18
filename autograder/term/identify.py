"""Gives each sender of a download a student, and corrects earlier choices when more becomes known."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from autograder.model.course import Course
from autograder.model.names import name_key
from autograder.model.people import Route, Sender
from autograder.record.facts import Reassigned, Recognised
from autograder.record.gradebook import Gradebook
from autograder.record.ledger import Ledger
from autograder.term.roster import Roster, contradicts, person


@dataclass
class Acquaintance:
    """A sender whom this assignment has met before."""

    student: str
    sender: Sender
    uploads: set[float]
    """The `sequence` of each of her attempts."""


def acquaintances(ledger: Ledger, route: Route) -> list[Acquaintance]:
    known = []
    for student, dossier in ledger.dossiers.items():
        if route in dossier.senders:
            deliveries = [attempt.delivery for attempt in dossier.attempts if attempt.delivery.route == route]
            known.append(Acquaintance(student, dossier.senders[route], {each.sequence or 0 for each in deliveries}))
    return known


def open_roster(course: Course, gradebook: Gradebook) -> Roster:
    """A folder in `submitted/` is a student even before it has been graded."""
    folders = [path.name for path in course.submitted.glob("[!.]*/")]
    return Roster(gradebook.students().values(), folders)


def same_sender(one: Sender, other: Sender) -> bool:
    """Moodle numbers groups and participants separately, so a number alone is not enough."""
    first, second = name_key(one.name), name_key(other.name)
    names_agree = one.anonymous or other.anonymous or first.endswith(second) or second.endswith(first)
    same_email = bool(one.email) and one.email.casefold() == other.email.casefold()
    return (one.route, one.key) == (other.route, other.key) and (one.route != Route.MOODLE or names_agree or same_email)


def identify(
    gradebook: Gradebook, assignment: str, senders: dict[Sender, float | None]
) -> tuple[dict[Sender, str], list[str]]:
    """Each sender's student, and what the teacher should know. All come by one route, and all are different people.

    `senders` gives each one's upload number, if she has uploaded anything.
    """
    roster, route = open_roster(gradebook.course, gradebook), next(iter(senders)).route
    ledgers = {name: gradebook.ledger(name) for name in {assignment, *gradebook.store.assignments()}}
    earlier = acquaintances(ledgers[assignment], route)
    before = _met_before(senders, earlier)
    uses = Counter(
        student for each in ledgers.values() for student, dossier in each.dossiers.items() if dossier.attempts
    )

    students, moves, unsure = {}, {}, set()
    for sender, known in _recognise(roster, list(senders), before, earlier, uses).items():
        described = person(sender)
        if known is None and route != Route.CANVAS and not sender.email and roster.namesakes(described):
            unsure.add(described.name)
        students[sender] = roster.learn(known, described, "" if route == Route.FOLDER else sender.key).id
        if sender in before and before[sender].student != students[sender]:
            moves[before[sender].student] = students[sender]

    made, refused = _possible_moves(ledgers[assignment], moves)
    stay = {new: old for old, new in refused.items()}
    students = {sender: stay.get(student, student) for sender, student in students.items()}
    facts: list[Reassigned | Recognised] = [Reassigned(assignment=assignment, student=old, to=new) for old, new in made]
    facts += [
        Recognised(assignment=assignment, student=student, sender=sender)
        for sender, student in students.items()
        if sender not in before or _says_more(sender, before[sender].sender)
    ]
    with gradebook.transaction():
        gradebook.save_students(roster.students[student] for student in students.values())
        gradebook.record(assignment, facts, ())
        for old, _ in made:
            unlist_if_idle(gradebook, old)

    notes = [f"Moved: {old}'s hand-in now belongs to {new}." for old, new in made]
    notes += [f"Kept apart: {old} seems to be {new}, but both have a hand-in." for old, new in refused.items()]
    advice = " `grade --worksheet FILE` tells them apart by e-mail." if route == Route.MOODLE else ""
    return students, notes + [f"Kept apart: several students are called {name}.{advice}" for name in sorted(unsure)]


def unlist_if_idle(gradebook: Gradebook, student: str) -> None:
    """An ID that was only made up for an unknown sender goes when nothing is filed under it."""
    details = gradebook.students().get(student)
    is_made_up = details and not (details.email or details.lms_user_id or details.class_name)
    if is_made_up and all(student not in gradebook.ledger(name).dossiers for name in gradebook.store.assignments()):
        gradebook.unlist(student)


def _says_more(sender: Sender, known: Sender) -> bool:
    return sender != known and not sender.anonymous and bool(sender.email or not known.email)


def _recognise(
    roster: Roster,
    senders: list[Sender],
    before: dict[Sender, Acquaintance],
    earlier: list[Acquaintance],
    uses: Counter[str],
) -> dict[Sender, str | None]:
    """Each sender's student, or None for a new one. `uses` counts each student's graded assignments."""
    # An address or a name that has come to light since may point to somebody else.
    reopened = {
        sender: old
        for sender, old in before.items()
        if not sender.anonymous and (old.sender.anonymous or (sender.email and not old.sender.email))
    }
    found: dict[Sender, str | None] = {each: old.student for each, old in before.items() if each not in reopened}
    taken = {each.student for each in earlier} - {old.student for old in reopened.values()}
    keys = {sender.key for sender in senders}
    for sender in senders:
        student = roster.with_id(sender.key) if sender.route == Route.FOLDER else None
        is_free = student not in taken and (student == sender.key or student not in keys)
        if student and is_free:
            found.setdefault(sender, student)
    taken.update(filter(None, found.values()))

    named = [sender for sender in senders if not sender.anonymous]
    for sender, student in zip(named, roster.match([person(each) for each in named], taken), strict=True):
        found.setdefault(sender, None if student in taken else student)

    claimed = set(found.values())
    for sender, old in reopened.items():
        # A name that turns out to be shared may have joined two people's assignments, so only a lone one keeps its ID.
        is_free = not old.sender.anonymous and old.student not in claimed and uses[old.student] <= 1
        known = roster.students.get(old.student)
        if found[sender] is None and is_free and known and not contradicts(known, person(sender)):
            found[sender] = old.student
    return {sender: found.get(sender) for sender in senders}


def _met_before(senders: dict[Sender, float | None], earlier: list[Acquaintance]) -> dict[Sender, Acquaintance]:
    by_key = defaultdict(list)
    for known in earlier:
        by_key[known.sender.key].append(known)
    # Canvas's number for an upload stays the same when it reveals who an anonymous student is.
    by_upload = {upload: known for known in earlier if known.sender.route == Route.CANVAS for upload in known.uploads}
    found = {}
    for sender, upload in senders.items():
        options = [each for each in by_key[sender.key] if same_sender(each.sender, sender)]
        uploader = by_upload.get(upload) if upload else None
        if uploader and uploader.sender.anonymous != sender.anonymous:
            options.append(uploader)
        if options:
            found[sender] = options[0]
    return found


def _possible_moves(ledger: Ledger, moves: dict[str, str]) -> tuple[list[tuple[str, str]], dict[str, str]]:
    """The moves in an order in which none lands on somebody's work, and those for which there is no such order."""
    waiting, made = dict(moves), []
    occupied = {student for student, dossier in ledger.dossiers.items() if dossier.attempts}
    while ready := [(old, new) for old, new in waiting.items() if new not in occupied and new not in waiting]:
        for old, new in ready:
            made.append((old, new))
            del waiting[old]
            occupied.discard(old)
    return made, waiting
