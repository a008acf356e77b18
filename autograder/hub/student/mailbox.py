"""What `clusterlab watch` has left for this student. term/watch/mailbox.py writes it."""

import json
from pathlib import Path
from typing import Any


class Mailbox:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def account(self) -> str:
        return self.folder.name

    def news(self, assignment: str) -> dict[str, Any] | None:
        """None if the assignment has not been released to her."""
        return next((each for each in self.assignments() if each["assignment"] == assignment), None)

    def assignments(self) -> list[dict[str, Any]]:
        return [json.loads(file.read_bytes()) for file in sorted(self.folder.glob("[!.]*.json"))]

    def page(self, assignment: str, notebook: str) -> Path:
        return self.folder / f"{assignment}+{notebook}.html"
