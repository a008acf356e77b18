"""A student, as the class list knows her and as a platform describes her."""

from enum import StrEnum, auto

from msgspec import Struct


class Student(Struct, frozen=True, omit_defaults=True):
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    class_name: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip() or self.id

    @property
    def label(self) -> str:
        """The name, with the ID that tells namesakes apart."""
        return self.id if self.name == self.id else f"{self.name} ({self.id})"


class Route(StrEnum):
    EXCHANGE = auto()
    MOODLE = auto()
    CANVAS = auto()
    GRADESCOPE = auto()
    FOLDER = auto()


class Sender(Struct, frozen=True, omit_defaults=True):
    """A student, as an LMS, the exchange or a file name describes her."""

    route: Route
    key: str
    """Moodle's participant number, Canvas's user or anonymous ID, a login, or a file's name."""
    name: str = ""
    email: str = ""
    anonymous: bool = False
