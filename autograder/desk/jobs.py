"""Long work runs in a process of its own, which loads the course's checks afresh and holds no marker up."""

import shutil
import subprocess
import sys
import threading
import uuid
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.model.errors import UserError
from autograder.similar.evidence import Pair


class Release(Struct, tag=True):
    class_name: str
    due: datetime | None


class Grade(Struct, tag=True):
    download: str | None = None
    worksheet: str | None = None


class HandBack(Struct, tag=True):
    class_name: str


class Compare(Struct, tag=True):
    pass


type Task = Release | Grade | HandBack | Compare


class Progress(Struct, tag=True):
    done: int
    total: int


class Outcome(Struct, tag=True):
    summary: str
    details: list[str] = []
    files: list[str] = []
    """In the outbox."""
    pairs: list[Pair] = []
    failed: bool = False


_EVENT: msgspec.json.Decoder[Progress | Outcome] = msgspec.json.Decoder(Progress | Outcome)
_DIED = "It stopped before it had finished; the server's log says why. Nothing is lost, so you can start it again."


@dataclass
class Job:
    task: Task
    started: datetime = field(default_factory=lambda: datetime.now().astimezone())
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    progress: Progress | None = None
    outcome: Outcome | None = None

    @property
    def kind(self) -> str:
        return type(self.task).__name__


class Jobs:
    """For each assignment, its last step and its last search for copies."""

    def __init__(self, course_folder: Path) -> None:
        self._folder = course_folder
        self._lock = threading.Lock()
        self._jobs: dict[tuple[str, bool], Job] = {}

    def last(self, assignment: str, comparing: bool = False) -> Job | None:
        """Running or finished."""
        return self._jobs.get((assignment, comparing))

    def start(self, assignment: str, task: Task, uploads: Path | None = None) -> None:
        """The folder of uploads is removed when the job ends."""
        key = assignment, isinstance(task, Compare)
        with self._lock:
            if key in self._jobs and self._jobs[key].outcome is None:
                raise UserError(f"The desk is still working on {assignment}. Try again when it has finished.")
            job = self._jobs[key] = Job(task)
        threading.Thread(target=self._run, args=(assignment, job, uploads), daemon=True).start()

    def _run(self, assignment: str, job: Job, uploads: Path | None) -> None:
        task = msgspec.json.encode(job.task).decode()
        command = [sys.executable, "-P", "-m", "autograder.desk.worker", assignment, task]
        outcome = Outcome(_DIED, failed=True)
        try:
            with subprocess.Popen(command, cwd=self._folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as child:
                for event in map(_EVENT.decode, child.stdout or ()):
                    if isinstance(event, Progress):
                        job.progress = event
                    else:
                        outcome = event
        finally:
            if uploads:
                shutil.rmtree(uploads, ignore_errors=True)
            job.outcome = outcome
