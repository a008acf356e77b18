"""Who is who. An e-mail address or a Canvas ID settles it; a name does only if nobody shares it."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from autograder.model.names import first_and_last, name_key, safe_id, unused_id
from autograder.model.people import Route, Sender, Student


def person(sender: Sender) -> Student:
    """What a sender says about a student. The ID is the one that they would get if they are new."""
    if sender.anonymous:
        return Student(safe_id(f"{sender.name}-{sender.key}".lower()))
    if sender.route == Route.FOLDER:
        return Student(safe_id(sender.name), *(first_and_last(sender.name) if " " in sender.name else ()))
    wanted = safe_id("-".join(sender.name.lower().split()))
    if sender.route == Route.CANVAS:
        return Student(wanted, lms_user_id=sender.key)
    return Student(wanted, *first_and_last(sender.name), sender.email)


def name_keys(student: Student) -> set[str]:
    """Canvas writes the last name first."""
    return {name_key(student.name), name_key(student.last_name + student.first_name)} - {""}


def contradicts(known: Student, described: Student) -> bool:
    pairs = ((known.email.casefold(), described.email.casefold()), (known.lms_user_id, described.lms_user_id))
    return any(ours and theirs and ours != theirs for ours, theirs in pairs)


class Roster:
    def __init__(self, students: Iterable[Student], folders: Iterable[str] = ()) -> None:
        self.students: dict[str, Student] = {}
        self._used: dict[str, str] = {}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for student in [*map(Student, folders), *students]:
            self.add(student)

    def _keys(self, student: Student) -> list[tuple[str, str]]:
        keys = [("email", student.email.casefold()), ("lms", student.lms_user_id)]
        return [key for key in [*keys, *(("name", each) for each in name_keys(student))] if key[1]]

    def add(self, student: Student) -> None:
        for key in self._keys(self.students[student.id]) if student.id in self.students else ():
            self._index[key].discard(student.id)
        self.students[student.id] = student
        self._used[student.id.casefold()] = student.id
        for key in self._keys(student):
            self._index[key].add(student.id)

    def with_id(self, typed: str) -> str | None:
        """A login is the same in any letter case."""
        return typed if typed in self.students else self._used.get(typed.casefold())

    def certain(self, described: Student) -> str | None:
        for key in (("lms", described.lms_user_id), ("email", described.email.casefold())):
            if len(self._index[key]) == 1:
                return next(iter(self._index[key]))
        return None

    def namesakes(self, described: Student) -> list[str]:
        """Those with this name who could be this person."""
        found = {self.students[each] for key in name_keys(described) for each in self._index["name", key]}
        # "Thomas Martin" is not "Martin Thomas"; the order is open only where one side gives a single word.
        if described.first_name:
            found = {each for each in found if not each.first_name or name_key(each.name) == name_key(described.name)}
        return sorted(each.id for each in found if not contradicts(each, described))

    def match(self, people: list[Student], taken: Iterable[str] = ()) -> list[str | None]:
        """The student whom each of these different people is, where that is beyond doubt."""
        emails = Counter(each.email.casefold() for each in people)
        names = Counter(name_key(each.name) for each in people)
        found = [
            self.certain(each if emails[each.email.casefold()] == 1 else replace(each, email="")) for each in people
        ]
        claimed = {*taken, *found}
        for position, each in enumerate(people):
            if found[position] is None and names[name_key(each.name)] == 1:
                options = self.namesakes(each)
                found[position] = options[0] if len(options) == 1 and options[0] not in claimed else None
        counts = Counter(found)
        return [each if counts[each] == 1 else None for each in found]

    def learn(self, student: str | None, described: Student, number: str = "") -> Student:
        """Adds a new student, or fills in what was not known about one."""
        if student is None:
            learnt = replace(described, id=unused_id(described.id, number, self._used))
        else:
            known = self.students.get(student, Student(student))
            named = known if known.first_name or known.last_name else described
            email, user = described.email or known.email, known.lms_user_id or described.lms_user_id
            learnt = Student(
                student, named.first_name, named.last_name, email, user, described.class_name or known.class_name
            )
        self.add(learnt)
        return learnt
