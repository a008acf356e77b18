"""The standing function: facts and policy go in, and a student's marks come out. It reads and writes nothing."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from autograder.model.notes import Cause, Problem
from autograder.model.people import Student
from autograder.model.rubric import Rubrics, share_of
from autograder.model.scheme import Part, Scheme, part_key
from autograder.model.scoring import automatic_score
from autograder.model.settings import Counting, Settings
from autograder.model.signatures import Signatures
from autograder.model.verdict import Result, TaskResult
from autograder.record.attempts import Attempt
from autograder.record.facts import HumanMark
from autograder.record.ledger import Dossier, Ledger
from autograder.record.standing import Choice, Hold, Judged, Line, MarkedAttempt, Standing

_NAME_REMEDY = "Say whose name it is with `clusterlab name ASSIGNMENT STUDENT --accept` or `--reject`."


@dataclass
class Evidence:
    """All that one assignment's standings depend on."""

    scheme: Scheme
    rubrics: Rubrics
    settings: Settings
    students: dict[str, Student]
    ledger: Ledger
    verdict_on: Callable[[str], Judged | None]
    """Takes the digest of the files."""
    unfiled: dict[str, Hold] = field(default_factory=dict)
    """Students with work that `grade` has not collected yet."""

    @functools.cached_property
    def signatures(self) -> Signatures:
        return Signatures(self.students.values())

    @functools.cached_property
    def max_score(self) -> float:
        return round(sum(part.points for part in self.scheme.parts if part.key not in self.ledger.dropped), 6)


def standing_of(student: Student, evidence: Evidence) -> Standing:
    ledger = evidence.ledger
    own = ledger.dossier(student.id)
    standing = Standing(student, evidence.max_score, ledger.due(student), excused=own.excused)
    standing.expected = not ledger.releases or bool(ledger.released_to(student.class_name) or own.attempts)
    if own.group and not own.attempts:
        standing.group = evidence.students[own.group]
        standing.due = max(filter(None, [standing.due, ledger.due(standing.group)]), default=None)
    author = standing.group or student
    work = ledger.dossier(author.id)

    standing.attempts = [_marked(attempt, author, standing.due, evidence) for attempt in work.attempts]
    contenders: list[MarkedAttempt] = []
    if standing.attempts:
        contenders = _contenders(standing.attempts, work, evidence)
        standing.counted = _best(contenders)
        standing.choice = _choice(standing.counted, standing.attempts, work, evidence.settings)
        standing.rivals = [each for each in contenders if _could_overtake(each, standing.counted)]
        standing.set_aside = _set_aside(work.marks, standing.counted)
    standing.hold = evidence.unfiled.get(author.id) or _hold(standing, contenders)
    if standing.excused:
        standing.hold = Hold.EXCUSED
    if standing.final and standing.max_score:
        standing.grade = evidence.settings.grade_for(standing.score_out_of(100))
    return standing


def _marked(attempt: Attempt, author: Student, due: datetime | None, evidence: Evidence) -> MarkedAttempt:
    judged = evidence.verdict_on(attempt.files.digest)
    results = {part_key(each.notebook, each.cell): each for each in judged.verdict.results} if judged else {}
    lines = [_line(part, results.get(part.key), attempt, author, evidence) for part in evidence.scheme.parts]
    marked = MarkedAttempt(attempt, judged, lines, raw_score=round(sum(line.score or 0.0 for line in lines), 6))
    marked.is_draft = attempt.draft and evidence.ledger.dossier(author.id).picked not in attempt.receipts
    settings = evidence.settings
    if due and attempt.time:
        # Whole seconds, so that all of 23:59:59 is in time for a deadline at the end of the day.
        marked.seconds_late = max(0, (attempt.time - due).total_seconds() // 1)
        marked.on_time = marked.seconds_late <= settings.late_grace_minutes * 60
        marked.late_share = settings.late_share(marked.seconds_late)
    elif attempt.delivery.late and _lms_lateness_holds(author, due, evidence.ledger):
        marked.late_by_lms, marked.on_time = True, False
        marked.late_share = min(1.0, settings.late_percent_per_day / 100)
    return marked


def _lms_lateness_holds(student: Student, due: datetime | None, ledger: Ledger) -> bool:
    """The LMS's word counts as one day, unless the teacher has given an extension or removed the deadline."""
    extension = ledger.dossier(student.id).extension
    if due is None:
        return not ledger.deadline_was_set
    return not (extension and extension.until)


def _line(part: Part, result: Result | None, attempt: Attempt, author: Student, evidence: Evidence) -> Line:
    dossier = evidence.ledger.dossier(author.id)
    dropped = part.key in evidence.ledger.dropped
    line = Line(part, result, 0.0 if dropped else part.points, dropped)
    if dropped:
        line.automatic = 0.0
    elif result:
        line.automatic, line.waits = automatic_score(result, line.points), result.waits
        if isinstance(result, TaskResult) and line.automatic:
            _check_name(line, result.signed_as, author, evidence)

    for mark in reversed(dossier.marks):
        if mark.part == part.key and _applies(mark, line, attempt):
            line.mark = mark
            line.ticked = [item for item in evidence.rubrics.get(part.name, []) if item.id in (mark.ticks or ())]
            line.manual = _manual_score(mark, line)
            break
    return line


def _check_name(line: Line, signed_as: str, author: Student, evidence: Evidence) -> None:
    """Her own name counts, also with a slip. A classmate's does not, and any other waits for the teacher."""
    accepted = evidence.ledger.dossier(author.id).names.get(signed_as)
    if accepted is None:
        owners = evidence.signatures.likely_owners(signed_as)
        if any(author.id in (owner, evidence.ledger.dossier(owner).group) for owner in owners):
            accepted = True
        elif len(owners) == 1 and _signs_that_way(owners.pop(), signed_as, evidence):
            accepted = False
    if accepted is None:
        details = f"the personal tasks were solved for {signed_as!r}, which is not clearly this student's name"
        line.automatic, line.waits = None, Problem(Cause.UNKNOWN_NAME, details, (signed_as,), _NAME_REMEDY)
    elif not accepted:
        line.automatic, line.borrowed_name = 0.0, True


def _signs_that_way(classmate: str, signed_as: str, evidence: Evidence) -> bool:
    """Logins can differ by one digit, so a classmate's name is taken for borrowed only if she used it too."""
    for attempt in evidence.ledger.dossier(classmate).attempts:
        judged = evidence.verdict_on(attempt.files.digest)
        for result in judged.verdict.results if judged else []:
            if isinstance(result, TaskResult) and evidence.signatures.are_alike(result.signed_as, signed_as):
                return True
    return False


def _applies(mark: HumanMark, line: Line, attempt: Attempt) -> bool:
    """A human mark applies whenever its answer does."""
    if mark.files == attempt.files.digest or (mark.answer and mark.answer == line.answer):
        return True
    if not mark.files:
        return attempt.number == 1
    # It was given on a hand-in that could not be read, and the repair only took files away.
    return not mark.answer and mark.files in attempt.cut_from


def _manual_score(mark: HumanMark, line: Line) -> float | None:
    if mark.share is not None:
        return round(mark.share * line.points, 6)
    # An answer whose items have all been deleted from the rubric is open again.
    if mark.ticks is None or (mark.ticks and not line.ticked):
        return None
    return round(share_of(line.ticked) * line.points, 6)


def _contenders(attempts: list[MarkedAttempt], work: Dossier, evidence: Evidence) -> list[MarkedAttempt]:
    """The attempts of which the best counts, with the one that wins a tie first."""
    if picked := [each for each in attempts if work.picked in each.attempt.receipts]:
        return picked
    competing = [each for each in attempts if each.attempt.delivery.competes and not each.is_draft] or attempts[-1:]
    newest_first = competing[: evidence.ledger.practice.attempts][::-1]
    on_time = [each for each in newest_first if each.on_time]
    late = [each for each in newest_first if not each.on_time]
    match evidence.settings.counting_attempt:
        case Counting.LAST:
            return newest_first[:1]
        case Counting.BEST:
            return on_time + late
        case Counting.ON_TIME:
            return on_time[:1] + late


def _best(contenders: list[MarkedAttempt]) -> MarkedAttempt:
    """One that cannot be read counts only if no other can."""
    return max(contenders, key=lambda each: (bool(each.judged) and not each.unreadable, each.score))


def _choice(counted: MarkedAttempt, attempts: list[MarkedAttempt], work: Dossier, settings: Settings) -> Choice:
    if work.picked in counted.attempt.receipts:
        return Choice.PICKED
    if settings.counting_attempt == Counting.LAST or (counted is attempts[-1] and counted.on_time):
        return Choice.NEWEST
    if settings.counting_attempt == Counting.ON_TIME and counted.on_time:
        return Choice.NEWEST_ON_TIME
    return Choice.BEST


def _could_overtake(other: MarkedAttempt, counted: MarkedAttempt) -> bool:
    if other is counted or other.judged is None:
        return False
    # A damaged late upload takes nothing from work that was on time. Any other could be the better one.
    if other.unreadable and other.unreadable.cause != Cause.GRADER_FAULT and not other.on_time:
        return False
    return other.highest_possible > counted.score


def _set_aside(marks: list[HumanMark], counted: MarkedAttempt) -> list[HumanMark]:
    """For each part that has no human mark now, the last one that it had."""
    if not counted.judged or counted.judged.verdict.problem:
        return []
    last = {mark.part: mark for mark in marks}
    for line in counted.lines:
        if line.mark:
            del last[line.part.key]
    return [mark for mark in last.values() if mark.share is not None or mark.ticks or mark.comment or mark.extra]


def _hold(standing: Standing, contenders: list[MarkedAttempt]) -> Hold | None:
    if standing.counted is None:
        return Hold.MISSING
    verdicts = [each.judged for each in contenders if each.judged]
    if len(verdicts) < len(contenders):
        return Hold.NOT_GRADED
    if not all(judged.current for judged in verdicts):
        return Hold.RULES_CHANGED
    if standing.problems:
        return Hold.ATTENTION
    if standing.counted.open_lines or standing.rivals:
        return Hold.UNMARKED
    return None
