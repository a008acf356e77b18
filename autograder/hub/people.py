"""Who may log in: names, roles, accounts and passwords. Only root can read the file."""

import contextlib
import hashlib
import itertools
import re
import secrets
import unicodedata
from collections.abc import Container, Iterable, Iterator
from enum import StrEnum, auto

import msgspec
from filelock import FileLock
from msgspec import Struct

from autograder.hub.folder import HubFolder, Options
from autograder.model.errors import UserError
from autograder.model.files import write_atomically
from autograder.model.people import Student

MAX_ACCOUNT_LENGTH = 32
LOGIN = re.compile(r"[a-z0-9][a-z0-9._@-]*")
# Nothing that looks like something else on paper.
_PASSWORD_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class Role(StrEnum):
    STUDENT = auto()
    ASSISTANT = auto()
    TEACHER = auto()


class Person(Struct, omit_defaults=True):
    login: str
    role: Role
    name: str = ""
    class_name: str = ""
    student: str = ""
    """Her ID in the class list."""
    account: str = ""
    """Students alone have a system account."""
    active: bool = True
    """Someone who has left keeps her login and her files, and cannot log in."""
    salt: bytes = b""
    hashed: bytes = b""
    slip: str = ""
    """The password that the hub chose, until she has used it."""
    resets: int = 0

    def set_password(self, password: str) -> None:
        self.salt, self.slip = secrets.token_bytes(16), ""
        self.hashed = _hash(password, self.salt)

    def has_password(self, password: str) -> bool:
        return secrets.compare_digest(_hash(password, self.salt), self.hashed)

    def reset(self) -> None:
        """Gives her a new slip. A running hub then logs her out."""
        password = "-".join("".join(secrets.choice(_PASSWORD_LETTERS) for _ in range(4)) for _ in range(3))
        self.set_password(password)
        self.slip = password
        self.resets += 1


def _hash(password: str, salt: bytes) -> bytes:
    return hashlib.scrypt(password.encode(errors="replace"), salt=salt, n=2**14, r=8, p=1)


class Register(Struct):
    course: str = ""
    url: str = ""
    people: dict[str, Person] = {}
    """By login."""

    @classmethod
    def read(cls, folder: HubFolder) -> Register:
        """An empty register if the hub was never set up."""
        file = folder.private / "people.json"
        try:
            return msgspec.json.decode(file.read_bytes(), type=cls) if file.exists() else cls()
        except msgspec.DecodeError as error:
            raise UserError(f"{file} is damaged ({error}). Restore it from your backup.") from None

    @classmethod
    @contextlib.contextmanager
    def changing(cls, folder: HubFolder) -> Iterator[Register]:
        """The register, saved when the block ends without an error."""
        with FileLock(folder.private / "people.lock"):
            register = cls.read(folder)
            yield register
            write_atomically(folder.private / "people.json", msgspec.json.encode(register))

    def active(self, login: str) -> Person | None:
        person = self.people.get(login)
        return person if person and person.active else None

    @property
    def students(self) -> list[Person]:
        """Also those who have left."""
        return [person for person in self.people.values() if person.role == Role.STUDENT]

    def find(self, typed: str) -> Person:
        """By login, by ID, or by a name that only one person has."""
        if person := self.active(typed.lower()):
            return person
        everyone = [person for person in self.people.values() if person.active]
        found = [
            each for each in everyone if typed.casefold() in {each.student.casefold(), each.name.casefold()} - {""}
        ]
        if len(found) > 1:
            raise UserError(f"Several people are called {typed!r}. Name one: {', '.join(p.login for p in found)}.")
        if not found:
            raise UserError(f"Nobody on the hub is called {typed!r}. Name a login, as it stands on the slip.")
        return found[0]

    def enrol(self, students: Iterable[Student], options: Options, prefix: str) -> None:
        """Follows the class list and the staff's options. A login or an account never passes to someone else."""
        for person in self.people.values():
            person.active = False
        for role, logins in ((Role.ASSISTANT, options.assistants), (Role.TEACHER, options.teachers)):
            for login in logins:
                person = self.people.setdefault(login, Person(login, role, name=login))
                if person.role == Role.STUDENT:
                    raise UserError(f"{login} is a student's login. Give the {role} another.")
                person.role, person.active = role, True
        known = {person.student: person for person in self.students}
        # Those whose ID is a login already come first, so that nobody else is given it.
        for student in sorted(students, key=lambda each: (not LOGIN.fullmatch(each.id), each.id)):
            person = known.get(student.id) or self._add(student.id, prefix)
            person.name, person.class_name, person.active = student.name, student.class_name, True

    def _add(self, student: str, prefix: str) -> Person:
        plain = unicodedata.normalize("NFKD", student.casefold()).encode("ascii", "ignore").decode()
        wish = re.sub(r"[^a-z0-9._@-]+", "-", plain).lstrip("._@-")[:64] or "student"
        login = _unused(wish, self.people)
        accounts = {person.account for person in self.students}
        stem = f"{prefix}-{re.sub('[.@]', '-', login)}"[: MAX_ACCOUNT_LENGTH - 4]
        self.people[login] = Person(login, Role.STUDENT, student=student, account=_unused(stem, accounts))
        return self.people[login]


def _unused(wish: str, taken: Container[str]) -> str:
    candidates = itertools.chain([wish], (f"{wish}{number}" for number in itertools.count(2)))
    return next(name for name in candidates if name not in taken)
