"""Gives each sender of a download a student, and corrects earlier choices when more becomes known."""

import os
from collections import Counter, defaultdict

from autograder.lms.layouts import attachment_id
from autograder.lms.roster import Roster, contradicts, person
from autograder.model.course import Course
from autograder.model.names import name_key
from autograder.record.arrivals import Arrival, Sender
from autograder.record.gradebook import Gradebook


def open_roster(course: Course, gradebook: Gradebook) -> Roster:
    """A folder in `submitted/` is a student even before it has been graded."""
    folders = [path.name for path in course.submitted.glob("[!.]*/")]
    return Roster(gradebook.students().values(), folders)


def same_sender(one: Sender, other: Sender) -> bool:
    """Moodle numbers groups and participants separately, so a number alone is not enough."""
    first, second = name_key(one.name), name_key(other.name)
    names_agree = one.anonymous or other.anonymous or first.endswith(second) or second.endswith(first)
    same_email = bool(one.email) and one.email.casefold() == other.email.casefold()
    return (one.route, one.key) == (other.route, other.key) and (one.route != "moodle" or names_agree or same_email)


def identify(
    course: Course, gradebook: Gradebook, assignment: str, senders: dict[Sender, str]
) -> tuple[dict[Sender, Arrival], list[str]]:
    """`senders` gives each sender's reply name. All come by one route, and all are different people."""
    roster, route = open_roster(course, gradebook), next(iter(senders)).route
    earlier = [each for each in gradebook.arrivals(assignment) if each.sender.route == route]
    before = _earlier_arrivals(senders, earlier)
    uses = Counter(student for name in course.assignments() for student in gradebook.hand_in_times(name))
    recognised = _recognise(roster, list(senders), before, earlier, uses)

    arrivals, moves, unsure = {}, {}, set()
    for sender, known in recognised.items():
        described = person(sender)
        if known is None and route != "canvas" and not sender.email and roster.namesakes(described):
            unsure.add(described.name)
        student = roster.learn(known, described, "" if route == "folder" else sender.key).id
        arrival = arrivals[sender] = before.get(sender) or Arrival(student, sender)
        if arrival.student != student:
            moves[arrival.student], arrival.student = student, student
        if not sender.anonymous and (sender.email or not arrival.sender.email):
            arrival.sender = sender

    gradebook.save_students(roster.students[each.student] for each in arrivals.values())
    refused = _move_all(course, gradebook, assignment, moves)
    stay = {new: old for old, new in refused.items()}
    for arrival in arrivals.values():
        arrival.student = stay.get(arrival.student, arrival.student)
    gradebook.save_arrivals(assignment, arrivals.values())
    notes = [f"Moved: {old}'s hand-in now belongs to {new}." for old, new in moves.items() if old not in refused]
    notes += [f"Kept apart: {old} seems to be {new}, but both have a hand-in." for old, new in refused.items()]
    advice = " `grade --worksheet FILE` tells them apart by e-mail." if route == "moodle" else ""
    return arrivals, notes + [f"Kept apart: several students are called {name}.{advice}" for name in sorted(unsure)]


def _recognise(
    roster: Roster, senders: list[Sender], before: dict[Sender, Arrival], earlier: list[Arrival], uses: Counter[str]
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
    for sender in senders:
        if sender.route == "folder" and sender.key in roster.students and sender.key not in taken:
            found.setdefault(sender, sender.key)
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


def _earlier_arrivals(senders: dict[Sender, str], earlier: list[Arrival]) -> dict[Sender, Arrival]:
    by_key = defaultdict(list)
    for arrival in earlier:
        by_key[arrival.sender.key].append(arrival)
    by_attachment = {attachment_id(each.reply_to): each for each in earlier if each.sender.route == "canvas"}
    found = {}
    for sender, reply_to in senders.items():
        options = [each for each in by_key[sender.key] if same_sender(each.sender, sender)]
        attached = by_attachment.get(attachment_id(reply_to)) if reply_to else None
        if attached and attached.sender.anonymous != sender.anonymous:
            options.append(attached)
        if options:
            found[sender] = options[0]
    return found


def _move_all(course: Course, gradebook: Gradebook, assignment: str, moves: dict[str, str]) -> dict[str, str]:
    """Returns the moves that would have replaced somebody's work, and were not made."""
    waiting, recorded = dict(moves), set(gradebook.hand_in_times(assignment))

    def is_free(old: str, new: str) -> bool:
        both = all((course.submitted / each / assignment).exists() for each in (old, new))
        return new not in recorded and new not in waiting and not both

    while ready := [(old, new) for old, new in waiting.items() if is_free(old, new)]:
        for old, new in ready:
            # Folders first: if the run dies in between, the next one finds the same move still to make.
            for folder in (course.history, course.autograded, course.feedback, course.submitted):
                if (folder / old / assignment).exists() and not (folder / new / assignment).exists():
                    os.renames(folder / old / assignment, folder / new / assignment)
            gradebook.reassign(assignment, old, waiting.pop(old))
            recorded.discard(old)
    return waiting
