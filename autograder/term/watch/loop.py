"""The coordinator of `watch`. It looks at the folders often and cheaply, so it also works on a network's disk."""

import contextlib
import functools
import os
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.model.course import CONFIG_FILE, Course
from autograder.model.errors import GraderFault, UserError
from autograder.model.files import files_under
from autograder.record.gradebook import Gradebook
from autograder.sandbox.lockdown import require_sandbox
from autograder.sandbox.processes import core_count
from autograder.sandbox.scratch import workspace
from autograder.term.exchange import Exchange
from autograder.term.watch.assignment import WatchedAssignment
from autograder.term.watch.judges import Bench, Judges
from autograder.term.watch.mailbox import mailbox_folders

TICK_SECONDS = 0.03
REVIEW_SECONDS = 1.0
RETRY_SECONDS = 60
# Besides the assignment that is in use, so many recent ones keep a warm judge.
ALSO_WARM = 2
MOST_KEPT_WARM = 5


def watch(course: Course, tell: Callable[[str], None], jobs: int | None = None, sandbox: bool = True) -> None:
    """Runs until it is interrupted."""
    if sandbox:
        require_sandbox()
    lock = FileLock(course.private_folder() / "watching")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise UserError("Another `clusterlab watch`, or a hub, is already watching this course.") from None
    with (
        contextlib.ExitStack() as stack,
        Gradebook(course) as gradebook,
        workspace(course.private_folder() / "watch-workspace") as folder,
        contextlib.closing(Watch(gradebook, folder, tell, jobs or core_count(), sandbox)) as watcher,
    ):
        stack.callback(lock.release)
        watcher.review()
        while watcher.is_warming_up():
            watcher.step()
        tell(f"Watching {Exchange(course).inbound}. Ctrl-C stops it.")
        while True:
            watcher.step()


class Watch:
    def __init__(
        self, gradebook: Gradebook, folder: Path, tell: Callable[[str], None], cores: int, sandbox: bool
    ) -> None:
        self._gradebook, self._tell, self._cores, self._sandbox = gradebook, tell, cores, sandbox
        self._judges = Judges(cores, folder, self._on_fault)
        self._assignments: dict[str, WatchedAssignment] = {}
        self._told: set[str] = set()
        self._sources: dict[str, object] = {}
        self._retry: dict[str, float] = {}
        self._entries: dict[str, set[str]] = {}
        self._look_until: dict[str, float] = {}
        self._next_look: dict[str, float] = {}
        self._inbound_changed = 0.0
        self._reviewed = 0.0
        self._settings = _signature([gradebook.course.root / CONFIG_FILE, gradebook.course.private / "seed"])

    def close(self) -> None:
        self._judges.close()
        for assignment in self._assignments.values():
            assignment.save()

    def is_warming_up(self) -> bool:
        self._start_judges()
        return self._judges.warming_up

    def step(self) -> None:
        """One round, in order of who is waiting."""
        if time.monotonic() > self._reviewed + REVIEW_SECONDS:
            self.review()
        self._take_hand_ins()
        self._start_judges()
        worked = False
        if not self._judges.students_waiting:
            worked = any(self._safely(each, each.write_views) for each in self._assignments.values())
        self._judges.finish(0 if worked else TICK_SECONDS)

    def review(self) -> None:
        """Notices new releases, changed checks and settings, and what others have recorded."""
        self._reload_settings()
        course = self._gradebook.course
        exchange = Exchange(course)
        released = [name for name in course.assignments() if exchange.is_released(name)]
        for name in self._assignments.keys() - set(released):
            self._assignments.pop(name).retire()
            self._sources.pop(name, None)
        mailboxes = mailbox_folders(exchange)
        for name in released:
            if name not in self._assignments:
                self._assignments[name] = WatchedAssignment(self._gradebook, name, self._tell)
                self._look_until[name] = time.monotonic()
            assignment = self._assignments[name]
            if mailboxes != assignment.mailboxes:
                assignment.mailboxes = mailboxes
                self._sources.pop(name, None)
            self._bring_up_to_date(assignment)
        self._reviewed = time.monotonic()

    def _reload_settings(self) -> None:
        root = self._gradebook.course.root
        settings = _signature([root / CONFIG_FILE, self._gradebook.course.private / "seed"])
        if settings != self._settings:
            self._settings = settings
            try:
                self._gradebook.course = Course(Path.cwd())
            except UserError as error:
                self._tell(f"The earlier settings stay. {error}")
            self._sources.clear()

    def _bring_up_to_date(self, assignment: WatchedAssignment) -> None:
        course, name = self._gradebook.course, assignment.name
        folders = (course.source / name, course.solutions / name, course.datasets)
        sources = _signature([*course.source.glob("*.ipynb"), *(f for each in folders for f in files_under(each))])
        if sources != self._sources.get(name) or time.monotonic() > self._retry.get(name, float("inf")):
            self._sources[name] = sources
            self._retry.pop(name, None)
            self._safely(assignment, lambda: assignment.prepare(self._sandbox))
        self._safely(assignment, assignment.follow_record)
        self._safely(assignment, assignment.ring_alarms)

    def _take_hand_ins(self) -> None:
        now = time.monotonic()
        for name in self._arrivals():
            self._look_until[name], self._next_look[name] = now, 0
        for name, assignment in self._assignments.items():
            if name in self._look_until and now >= self._next_look.get(name, 0):
                self._bring_up_to_date(assignment)
                self._safely(assignment, functools.partial(self._take, assignment))

    def _take(self, assignment: WatchedAssignment) -> None:
        began, name = time.monotonic(), assignment.name
        for note in assignment.take_hand_ins():
            self._tell_once(note)
        if self._entries.get(name, set()) <= assignment.receipts():
            del self._look_until[name]
            return
        # An entry is still being copied, belongs to a flood, or will never be taken.
        waited = began - self._look_until[name]
        self._next_look[name] = time.monotonic() + min(max(waited / 2, TICK_SECONDS), 2)

    def _arrivals(self) -> set[str]:
        """The assignments that have a new entry in the exchange."""
        inbound = Exchange(self._gradebook.course).inbound
        try:
            changed = inbound.stat().st_mtime
        except FileNotFoundError:
            return set()
        # A coarse clock can give two changes the same time.
        if changed == self._inbound_changed and abs(time.time() - changed) > 2:
            return set()
        self._inbound_changed = changed
        entries: dict[str, set[str]] = {}
        for entry in os.listdir(inbound):
            if "+" in entry and not entry.startswith((".", "+")):
                entries.setdefault(entry.split("+")[1], set()).add(entry)
        before, self._entries = self._entries, entries
        return {name for name in entries if not entries[name] <= before.get(name, set())}

    def _start_judges(self) -> None:
        working = sorted(self._assignments.values(), key=lambda each: -each.last_used)
        benches: list[Bench] = []
        for rank, assignment in enumerate(each for each in working if each.practice):
            assert assignment.practice and assignment.deciding
            # One more than the cores, so that an endless loop never leaves the next student with a cold judge.
            assignment.practice.wanted = min(self._cores + 1, MOST_KEPT_WARM) if rank == 0 else int(rank <= ALSO_WARM)
            assignment.deciding.wanted = int(rank == 0)
            benches += [assignment.practice, assignment.deciding]
        self._judges.start([task for assignment in working for task in assignment.tasks()], benches)

    def _on_fault(self, bench: Bench, fault: GraderFault) -> None:
        self._suspend(self._assignments[bench.job.master.name], fault)

    def _safely[T](self, assignment: WatchedAssignment, action: Callable[[], T]) -> T | None:
        """One broken assignment stops no other."""
        try:
            return action()
        except (UserError, GraderFault) as error:
            self._suspend(assignment, error)
        except sqlite3.OperationalError as error:
            self._tell_once(f"The gradebook cannot be used just now: {error}.")
        return None

    def _suspend(self, assignment: WatchedAssignment, error: Exception) -> None:
        assignment.retire()
        self._retry.setdefault(assignment.name, time.monotonic() + RETRY_SECONDS)
        self._next_look[assignment.name] = time.monotonic() + REVIEW_SECONDS
        self._tell_once(f"{assignment.name} gets no feedback for now, and no hand-in is lost: {error}")

    def _tell_once(self, sentence: str) -> None:
        if sentence not in self._told:
            self._told.add(sentence)
            self._tell(sentence)


def _signature(files: list[Path]) -> list[tuple[Path, int, int]]:
    """Changes when one of the files does."""
    found = []
    for file in files:
        with contextlib.suppress(FileNotFoundError):
            status = file.stat()
            found.append((file, status.st_size, status.st_ctime_ns))
    return found
