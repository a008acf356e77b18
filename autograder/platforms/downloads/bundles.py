"""One sender's part of a download."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from autograder.model.people import Sender
from autograder.platforms.downloads.entries import Entry


@dataclass
class Bundle:
    sender: Sender
    files: list[tuple[str, Entry]] = field(default_factory=list)
    """Each with its name inside the hand-in."""
    reply_to: str = ""
    late: bool = False
    time: datetime | None = None
    stamp: Entry | None = None
    """The file with the time at which nbgrader collected it."""
    upload: int | None = None
    """The platform's own number for the upload. Later ones have higher numbers."""

    @property
    def version(self) -> str:
        """Tells a fresh hand-in from an old one with the same content."""
        return "" if self.upload is not None else str(self._newest_date)

    @property
    def sequence(self) -> float | None:
        """Puts last week's download before this week's, in whichever order they are imported."""
        if self.upload is not None:
            return self.upload
        try:
            return datetime(*self._newest_date, tzinfo=UTC).timestamp()
        except ValueError:
            return None

    @property
    def _newest_date(self) -> tuple[int, int, int, int, int, int]:
        return max(entry.info.date_time for _, entry in self.files)
