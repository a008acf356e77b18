"""One released assignment under watch: what has come in, what is to be judged, and what each student is shown."""

import functools
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from autograder.intake.hand_in import HandIn
from autograder.judge.job import Graded
from autograder.model.dates import shown
from autograder.model.files import digest
from autograder.model.people import Route
from autograder.model.scheme import Scheme
from autograder.model.settings import MEGABYTE
from autograder.model.verdict import Verdict
from autograder.pages.early import PracticeRun, closed_text, mark_text, state_text
from autograder.pages.feedback import feedback_page
from autograder.record.attempts import Attempt
from autograder.record.facts import EarlyFeedback, Fact, Files
from autograder.record.gradebook import Gradebook
from autograder.record.history import read_kept
from autograder.record.ledger import Ledger
from autograder.record.standing import Standing, Standings
from autograder.record.store import View
from autograder.term import submitted
from autograder.term.collect import tidy_folders
from autograder.term.exchange import Exchange
from autograder.term.grade import prepare, unjudged
from autograder.term.hand_back import feedback_keys
from autograder.term.inbound import receive_entry, waiting_entries
from autograder.term.publish import publish, publish_students
from autograder.term.watch import policy
from autograder.term.watch.judges import Bench, Task
from autograder.term.watch.mailbox import Mailbox, News

# Of a flood, so many entries are taken each second. The rest keep their place and their time in the exchange.
ENTRIES_AT_ONCE = 10
# Views are written for so many students at a time, so that a new hand-in never waits long.
VIEWS_AT_ONCE = 10
REPORT_SECONDS = 20


class Answers(Struct):
    """The early feedback that a student has been given."""

    stamps: dict[str, str] = {}
    """By receipt, what the page depended on."""
    summary: str = ""


class WatchedAssignment:
    def __init__(self, gradebook: Gradebook, name: str, tell: Callable[[str], None]) -> None:
        self.name, self._gradebook, self._tell = name, gradebook, tell
        self.practice: Bench | None = None
        self.deciding: Bench | None = None
        self.last_used = 0.0
        """When it was last released or handed in."""
        self.mailboxes: dict[str, Path] = {}
        self._rules = ""
        self._version: object = None
        self._ledger = Ledger()
        self._scheme = Scheme(name, [], [], "")
        self._standings: dict[str, Standing] = {}
        self._answers = gradebook.store.memos(View.EARLY, name, Answers)
        self._unsaved: set[str] = set()
        self._early: dict[str, Task] = {}
        self._marks: dict[str, Task] = {}
        self._tried: set[str] = set()
        self._alarms: dict[str, datetime] = {}
        self._flooding: dict[str, float] = {}
        self._views_due: set[str] = set()
        self._report_due: float | None = None

    def prepare(self, sandbox: bool) -> None:
        """Builds the assignment if need be. The judges are replaced only if the rules have changed."""
        with self._gradebook.course.locked():
            job, rules = prepare(self._gradebook, self.name, sandbox)
        if self.deciding is None or (rules, job.master) != (self._rules, self.deciding.job.master):
            self.retire()
            self.practice, self.deciding = Bench(policy.practice_job(job), self._blank), Bench(job, self._blank)
            self._rules, self._tried = rules, set()
        self._version = None

    def retire(self) -> None:
        """Hand-ins are still taken, and wait for the next `prepare`."""
        for bench in filter(None, (self.practice, self.deciding)):
            bench.retired = True
        self.practice = self.deciding = self._version = None
        self._early.clear()
        self._marks.clear()

    def _blank(self) -> HandIn:
        notebooks = (self._gradebook.course.release / self.name).glob("*.ipynb")
        return HandIn("", {path.name: path.read_bytes() for path in notebooks})

    def tasks(self) -> Iterator[Task]:
        yield from self._early.values()
        yield from self._marks.values()

    def follow_record(self) -> None:
        """Takes in what others have recorded: deadlines, settings, marks, a hand back."""
        version = self._gradebook.store.version(self.name)
        if version != self._version:
            standings = self._gradebook.standings(self.name)
            self._version, self._standings = version, {}
            self._early.clear()
            self._marks.clear()
            self._follow(standings)

    def ring_alarms(self) -> None:
        """For pauses that have ended, and deadlines that have passed."""
        now = datetime.now(UTC)
        for student in [student for student, moment in self._alarms.items() if moment <= now]:
            self._plan(student)

    def take_hand_ins(self) -> list[str]:
        """Records what waits in the exchange, each student's newest first. Returns what was passed over, and why."""
        gradebook, now = self._gradebook, time.monotonic()
        with gradebook.course.locked():
            entries, notes = waiting_entries(gradebook, self.name, gradebook.ledger(self.name))
            by_student = defaultdict(list)
            for entry in entries:
                by_student[entry.student].append(entry)
            facts: list[Fact] = []
            for student, hers in by_student.items():
                if self._flooding.get(student, 0) <= now:
                    facts += [receive_entry(gradebook.course, self.name, entry) for entry in hers[-ENTRIES_AT_ONCE:]]
                    self._flooding[student] = now + (len(hers) > 1)
            if facts:
                self._follow(self._record(facts, ()))
                self._views_due.update(fact.student for fact in facts)
        return notes

    def receipts(self) -> set[str]:
        """Of the hand-ins on record."""
        attempts = (attempt for dossier in self._ledger.dossiers.values() for attempt in dossier.attempts)
        return {receipt for attempt in attempts for receipt in attempt.receipts}

    def write_views(self) -> bool:
        """Brings some of `submitted/`, nbgrader's tables and the teacher's pages up to date. False if all are."""
        gradebook = self._gradebook
        self.save()
        unjudged_students = {task.student for task in self._marks.values()}
        students = set(sorted(self._views_due - unjudged_students)[:VIEWS_AT_ONCE])
        if students:
            with gradebook.course.locked():
                submitted.take_in(gradebook, self.name)
                tidy_folders(gradebook, self.name, students)
                standings = self._record([], students)
                publish_students(gradebook, standings)
            self._views_due -= students
            self._report_due = self._report_due or time.monotonic() + REPORT_SECONDS
            self._follow(standings)
        elif self._report_due and self._report_due <= time.monotonic():
            self._report_due = None
            with gradebook.course.locked():
                publish(gradebook, gradebook.standings(self.name))
        return bool(students)

    def save(self) -> None:
        """An answer that is not saved is only given again after a restart."""
        if self._unsaved:
            memos = {student: self._answers[student] for student in self._unsaved}
            self._gradebook.store.save_memos(View.EARLY, self.name, memos)
            self._unsaved.clear()

    def _record(self, facts: list[Fact], students: Collection[str]) -> Standings:
        return self._own_write(lambda: self._gradebook.record(self.name, facts, students))

    def _own_write[T](self, write: Callable[[], T]) -> T:
        """It is no reason to read the whole class again."""
        store = self._gradebook.store
        with self._gradebook.transaction():
            was_current = store.version(self.name) == self._version
            result = write()
            if was_current:
                self._version = store.version(self.name)
            return result

    def _follow(self, standings: Standings) -> None:
        self._ledger, self._scheme = standings.ledger, standings.scheme
        self._standings |= standings.everyone
        attempts = [attempt for dossier in self._ledger.dossiers.values() for attempt in dossier.attempts]
        moments = [*self._ledger.releases.values(), *(attempt.delivery.at for attempt in attempts)]
        self.last_used = max((moment.timestamp() for moment in moments), default=0.0)
        for student in standings.everyone:
            self._plan(student)
        for key, (files, students) in unjudged(standings).items():
            routes = {each.delivery.route for each in self._ledger.dossier(students[0]).attempts if each.files == files}
            if self.deciding and key not in self._tried and Route.EXCHANGE in routes:
                finish = functools.partial(self._save_verdict, key, students)
                self._marks[key] = Task(self.deciding, students[0], self._reader(files), finish)

    def _reader(self, files: Files) -> Callable[[], HandIn]:
        return functools.partial(read_kept, self._gradebook.course, files)

    def _save_verdict(self, key: str, students: list[str], graded: Graded) -> None:
        store = self._gradebook.store
        self._own_write(lambda: store.save_verdict(self.name, key, self._rules, graded.verdict, graded.files))
        self._tried.add(key)
        self._marks.pop(key, None)
        self._views_due.update(students)

    def _stamp(self, standing: Standing, attempt: Attempt, now: datetime) -> str:
        detail = policy.shown_to(standing, self._ledger.practice, now)
        parts = (f"{part.key} {part.points}" for part in self._scheme.parts if part.key not in self._ledger.dropped)
        return digest(self._rules, detail, attempt.files.digest, *parts)

    def _plan(self, student: str) -> None:
        """Finds her next attempt that needs an answer, sets her alarm, and brings her list up to date."""
        standing, now = self._standings[student], datetime.now(UTC)
        planned = policy.schedule(self._ledger.dossier(student), self._ledger.practice)
        ripe = [attempt for attempt, moment in planned if moment <= now]
        pause_ends = [moment for _, moment in planned if moment > now]
        stamps = self._answers.get(student, Answers()).stamps
        # Only her newest page follows a change of the rules or the settings.
        unanswered = [attempt for attempt in ripe[:-1] if attempt.delivery.receipt not in stamps]
        is_waiting = bool(ripe) and stamps.get(ripe[-1].delivery.receipt) != self._stamp(standing, ripe[-1], now)
        if is_waiting:
            unanswered.append(ripe[-1])

        self._early.pop(student, None)
        if unanswered and self.practice:
            attempt = unanswered[-1]
            finish = functools.partial(self._answer, student, attempt)
            is_news = is_waiting and attempt.delivery.receipt not in stamps
            self._early[student] = Task(self.practice, student, self._reader(attempt.files), finish, urgent=is_news)
        self._alarms.pop(student, None)
        if alarms := [moment for moment in (*pause_ends, standing.due) if moment and moment > now]:
            self._alarms[student] = min(alarms)
        if student in self.mailboxes and not (is_waiting and self.practice and ripe[-1].delivery.receipt not in stamps):
            self._write_mailbox(standing, ripe, min(pause_ends, default=None))

    def _answer(self, student: str, attempt: Attempt, graded: Graded) -> None:
        standing, now, course = self._standings.get(student), datetime.now(UTC), self._gradebook.course
        planned = policy.schedule(self._ledger.dossier(student), self._ledger.practice)
        ripe = [each.delivery.receipt for each, moment in planned if moment <= now]
        if standing is None or attempt.delivery.receipt not in ripe:
            return
        detail = policy.shown_to(standing, self._ledger.practice, now)
        parts = [part for part in self._scheme.parts if part.key not in self._ledger.dropped]
        names = [notebook.name for notebook in self._scheme.notebooks]
        run = PracticeRun(standing, attempt, parts, graded.verdict)
        try:
            pages = self._render(run, names, detail)
        except Exception as error:
            # Otherwise one hand-in would stop the whole class's feedback, again at each start.
            self._tell(f"{self.name}: the page for {standing.student.label} could not be made: {error!r}")
            run = PracticeRun(standing, attempt, parts, Verdict.of_fault(error))
            pages = self._render(run, names, detail)
        for key, name in feedback_keys(course, self.name, attempt, names).items():
            Exchange(course).publish_feedback(key, pages[name])

        answers = self._answers.setdefault(student, Answers())
        answers.stamps[attempt.delivery.receipt] = self._stamp(standing, attempt, now)
        if attempt.delivery.receipt == ripe[-1]:
            answers.summary = run.summary(detail)
            for name, page in pages.items() if student in self.mailboxes else ():
                Mailbox(self.mailboxes[student], self.name).put_page(name, page)
        self._unsaved.add(student)
        self._plan(student)
        self._tell(f"{self.name}: answered attempt {attempt.number} of {standing.student.label}.")

    def _render(self, run: PracticeRun, notebooks: list[str], detail: EarlyFeedback) -> dict[str, bytes]:
        zone = self._gradebook.course.settings.zone
        return {name: run.page(self.name, name, detail, zone).encode(errors="replace") for name in notebooks}

    def _write_mailbox(self, standing: Standing, ripe: list[Attempt], pause_ends: datetime | None) -> None:
        student, practice = standing.student.id, self._ledger.practice
        mailbox, settings = Mailbox(self.mailboxes[student], self.name), self._gradebook.course.settings
        if not standing.expected:
            return mailbox.put_news(None)
        dossier, answers = self._ledger.dossier(student), self._answers.get(student, Answers())
        counting, names = policy.counting(dossier, practice), [notebook.name for notebook in self._scheme.notebooks]
        entries = [each.delivery.receipt for each in dossier.attempts if each.delivery.route == Route.EXCHANGE]
        newest = max(entries, default="")
        mark = answers.summary if ripe else ""
        if policy.is_handed_back(dossier, counting) and not standing.stale:
            mark = mark_text(standing)
            for name in names:
                mailbox.put_page(name, feedback_page(self.name, name, standing, settings.zone).encode(errors="replace"))
        news = News(
            assignment=self.name,
            due=shown(standing.due, settings.zone),
            state=state_text(standing, practice, pause_ends, settings.zone),
            mark=mark,
            closed=closed_text(practice) if len(counting) == practice.attempts else "",
            limit=settings.limits.hand_in_mb * MEGABYTE,
            answered=newest,
            fresh=newest in answers.stamps,
            pages=[name for name in names if mailbox.has_page(name)],
        )
        mailbox.put_news(news)
