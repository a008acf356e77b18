"""A student's mailbox on the hub: a folder that the grader writes and she alone reads. hub/student/ shows it."""

from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.model.files import write_atomically
from autograder.term.exchange import Exchange


class News(Struct):
    """One line of her list."""

    assignment: str
    due: str
    state: str
    mark: str
    closed: str
    """Why she should not hand in again, if there is a reason."""
    limit: float
    """The bytes that a hand-in may hold."""
    answered: str
    """The newest entry of hers for which nothing more is about to come."""
    fresh: bool
    """Whether the pages are about that entry."""
    pages: list[str] = []


class Mailbox:
    def __init__(self, folder: Path, assignment: str) -> None:
        self._folder, self._assignment = folder, assignment

    def put_page(self, notebook: str, page: bytes) -> None:
        self._put(self._page(notebook), page)

    def has_page(self, notebook: str) -> bool:
        return self._page(notebook).exists()

    def put_news(self, news: News | None) -> None:
        """None takes the assignment off her list."""
        file = self._folder / f"{self._assignment}.json"
        if news is None:
            file.unlink(missing_ok=True)
        else:
            self._put(file, msgspec.json.encode(news))

    def _page(self, notebook: str) -> Path:
        return self._folder / f"{self._assignment}+{notebook}.html"

    def _put(self, file: Path, content: bytes) -> None:
        if not file.exists() or file.read_bytes() != content:
            write_atomically(file, content, 0o640)


def mailbox_folders(exchange: Exchange) -> dict[str, Path]:
    """By student. There are none without a hub."""
    top = exchange.inbound.with_name("mailboxes")
    return {student: top / account for account, student in exchange.accounts().items() if (top / account).is_dir()}
