"""Which marks may leave the course, and why the others may not."""

from dataclasses import dataclass, field

from autograder.intake.hand_in import read_hand_in, students_with_hand_in
from autograder.judge.job import Job
from autograder.lms.exchange import Exchange
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.master import Master
from autograder.model.names import login_id
from autograder.record.gradebook import Gradebook
from autograder.record.standing import Standing, Student


@dataclass
class Marks:
    assignment: str
    students: dict[str, Student]
    """The whole class."""
    standings: dict[str, Standing]
    stale: dict[str, str] = field(default_factory=dict)
    """Why `grade` has to run again, by student."""
    held: dict[str, str] = field(default_factory=dict)
    """Why a mark is left out, by student. The stale ones are among them."""

    @property
    def final(self) -> dict[str, Standing]:
        return {student: each for student, each in self.standings.items() if student not in self.held}

    @property
    def missing(self) -> list[Student]:
        return [each for each in self.students.values() if each.id not in self.standings and each.id not in self.held]

    def label(self, student: str) -> str:
        return self.students[student].label

    def out_of_date(self) -> UserError:
        reason = next(iter(self.stale.values()), "nothing is graded yet")
        return UserError(f"{self.assignment}: {reason}. Run `clusterlab grade {self.assignment}` first.")

    def remark(self, student: str) -> str:
        return self.held.get(student, "" if student in self.standings else "not handed in")


@dataclass
class Export:
    rows: list[list[str]]
    written: set[str] = field(default_factory=set)
    """The students whose marks are in the rows."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why a mark that is final is not."""
    notes: list[str] = field(default_factory=list)


def read_marks(course: Course, gradebook: Gradebook, assignment: str) -> Marks:
    marks = Marks(assignment, gradebook.students(), gradebook.standings(assignment))
    marks.stale = _stale(course, gradebook, assignment)
    for student, standing in marks.standings.items():
        if standing.status != "graded":
            marks.held[student] = f"needs attention: {standing.problem}"
        elif not standing.final:
            marks.held[student] = f"still to mark: {', '.join(standing.unmarked)}"
    marks.held |= marks.stale
    marks.students |= {student: Student(student) for student in marks.stale if student not in marks.students}
    return marks


def _stale(course: Course, gradebook: Gradebook, assignment: str) -> dict[str, str]:
    graded = gradebook.fingerprints(assignment)
    master = Master.load(course, assignment) if graded else None
    rules = Job.of(course, master, sandbox=True).rules if master else None
    stale = {}
    for student in students_with_hand_in(course, assignment):
        if student not in graded:
            stale[student] = "not graded yet"
        elif graded[student][0] != read_hand_in(course, assignment, student).digest:
            stale[student] = "the hand-in has changed since grading"
        elif graded[student][1] not in (rules, ""):
            stale[student] = "the checks or settings have changed since grading"
    times = gradebook.hand_in_times(assignment)
    collected = {each.student for each in gradebook.arrivals(assignment) if each.sender.route == "exchange"}
    for delivery in Exchange(course).deliveries(assignment)[0]:
        student = login_id(delivery.sender.key)
        known = times.get(student)
        if delivery.time > known if known and delivery.time else student not in collected:
            stale.setdefault(student, "a hand-in waits in the exchange")
    return stale
