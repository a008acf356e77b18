"""The files that a student's code finds beside its notebook."""

import json
from pathlib import PurePosixPath
from typing import Any

from autograder.intake.repair import GradedCell
from autograder.judge.job import Job
from autograder.judge.tasks import sandbox_files
from autograder.model.files import files_under


class Folder:
    def __init__(self, job: Job) -> None:
        release = job.release / job.master.name
        self._teachers = dict(job.unreleased_files)
        for path in files_under(release):
            name = path.relative_to(release).as_posix()
            if path.suffix != ".ipynb" and not name.startswith("selfcheck/"):
                self._teachers[name] = path.read_bytes()
        self._teachers |= sandbox_files(job.solutions)
        self._editable = {PurePosixPath(name).as_posix() for name in job.editable_files}

    @property
    def modules(self) -> set[str]:
        """The names under which the teacher's files can be imported."""
        return {PurePosixPath(name).parts[0].removesuffix(".py") for name in self._teachers if name.endswith(".py")}

    def with_own(self, own: dict[str, bytes]) -> dict[str, bytes]:
        """The teacher's files are written first, and win unless students are meant to edit them."""
        files = self._teachers | own | self._teachers
        return files | {name: own[name] for name in self._editable if name in own}


def as_notebook(cells: list[GradedCell]) -> bytes:
    """A notebook's code for `%run` from another one, without hidden tests."""
    written: list[dict[str, Any]] = []
    for position, cell in enumerate(cells):
        if cell.cell_type == "code":
            source = cell.master.released if cell.master and not cell.by_student else cell.source
            entry: dict[str, Any] = {"id": f"cell-{position}", "cell_type": "code", "metadata": {}, "source": source}
            written.append(entry | {"execution_count": None, "outputs": []})
    return json.dumps({"cells": written, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}).encode()
