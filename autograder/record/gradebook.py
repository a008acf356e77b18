"""The record of a course, with nbgrader's tables as a view of it.

It is plain SQL, because importing nbgrader's API takes longer than grading a class.
"""

import contextlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Self

import msgspec

from autograder.model.course import Course
from autograder.model.master import Master
from autograder.model.people import Student
from autograder.model.rubric import read_rubrics
from autograder.model.scheme import read_scheme
from autograder.record.changes import Change, Scores, change_of
from autograder.record.compute import Evidence, standing_of
from autograder.record.facts import Enrolled, Fact
from autograder.record.ledger import Ledger, fold
from autograder.record.schema import FORMAT, connect, stored_format, transaction
from autograder.record.standing import Hold, Standings
from autograder.record.store import Store, View
from autograder.record.view import rows
from autograder.record.view.cells import sync_source_cells
from autograder.record.view.edits import edited_students, edits_in
from autograder.record.view.shown import Shown, read_shown


class Gradebook:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.db = connect(course)
        self.store = Store(self.db)
        try:
            if stored_format(self.db, course) < FORMAT:
                from autograder.record.migrations import migrate

                migrate(self)
        except BaseException:
            self.db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def transaction(self) -> contextlib.AbstractContextManager[None]:
        return transaction(self.db)

    def students(self) -> dict[str, Student]:
        """The class list, by ID."""
        with transaction(self.db, writing=False):
            recorded = self.store.facts("")
            return _class_list([*recorded, *edited_students(self.db, _class_list(recorded))])

    def save_students(self, students: Iterable[Student]) -> None:
        """An empty field keeps what the class list knows."""
        with self.transaction():
            self.store.add(edited_students(self.db, _class_list(self.store.facts(""))))
            known = self.students()
            for student in students:
                given = {name: value for name, value in msgspec.structs.asdict(student).items() if value}
                details = msgspec.structs.replace(known.get(student.id, student), **given)
                if details != known.get(student.id):
                    self.store.add([Enrolled(student=student.id, details=details)])
                    rows.write_student(self.db, details)

    def unlist(self, student: str) -> None:
        with self.transaction():
            self.store.add([Enrolled(student=student, details=None)])
            self.db.execute("DELETE FROM student WHERE id = ?", [student])

    def ledger(self, assignment: str) -> Ledger:
        with transaction(self.db, writing=False):
            return self._read(assignment)[0]

    def standings(
        self,
        assignment: str,
        students: Collection[str] | None = None,
        unfiled: Mapping[str, Hold] | None = None,
        supposing: Sequence[Fact] = (),
    ) -> Standings:
        """Everyone's, or these students'. `supposing` tries facts out without recording them. Nothing is written."""
        with transaction(self.db, writing=False):
            return self._compute(assignment, self._read(assignment, supposing)[0], students, unfiled or {})

    def record(self, assignment: str, facts: Sequence[Fact] = (), students: Collection[str] | None = None) -> Standings:
        """Adds facts, and brings nbgrader's tables up to date in the same transaction.

        Naming the students whom the facts concern saves time. The result then holds at least those.
        """
        with self.transaction():
            ledger, edits, shown = self._read(assignment, facts)
            self.store.add([*edits, *facts])
            known = self.students()
            self.save_students(Student(student) for student in ledger.dossiers.keys() - known.keys())
            touched = {fact.student for fact in [*edits, *facts]}
            chosen = None if students is None or "" in touched else {*students, *touched}
            standings = self._compute(assignment, ledger, chosen, {})
            cells_changed = rows.write_assignment(self.db, self.course.id, standings)
            if cells_changed and chosen is not None:
                standings = self._compute(assignment, ledger, None, {})
            edited = {edit.student for edit in edits}
            for student, standing in standings.handed_in.items():
                assert standing.counted
                new = rows.as_shown(standing, standing.counted, ledger.deadline())
                # Rows appear with the first verdict, since Formgrader takes them to mean "autograded".
                is_due = standing.counted.judged or student in shown or student in edited
                if is_due and (new != shown.get(student) or cells_changed or student in touched):
                    rows.write_submission(self.db, standings.scheme, student, new, shown.get(student))
            for student in shown:
                if not ledger.dossier(student).attempts:
                    rows.delete_submission(self.db, assignment, student)
            return standings

    def sync_assignment(self, master: Master) -> str:
        """Records an edition that has been built, and returns its digest."""
        with self.transaction():
            self.record(master.name)
            sync_source_cells(self.db, master)
            return self.store.save_edition(master)

    def untold_changes(self, standings: Standings) -> list[Change]:
        """The marks that have changed since this was last asked."""
        told = self.store.memos(View.TERMINAL, standings.assignment, Scores)
        changes, news = [], {}
        for student, standing in standings.handed_in.items():
            scores = None if standing.stale else Scores.of(standing)
            if scores and scores != told.get(student):
                changes.append(change_of(standing.student, told.get(student), scores))
                news[student] = scores
        self.store.save_memos(View.TERMINAL, standings.assignment, news)
        return list(filter(None, changes))

    def _read(self, assignment: str, new: Sequence[Fact] = ()) -> tuple[Ledger, list[Fact], dict[str, Shown]]:
        """The ledger, with the edits that wait in nbgrader's tables and then the new facts. Also those edits."""
        recorded, shown = self.store.facts(assignment), read_shown(self.db, assignment)
        ledger = fold(recorded)
        edits = edits_in(self.db, assignment, ledger, shown)
        if edits or new:
            ledger = fold([*recorded, *edits, *new])
        return ledger, edits, shown

    def _compute(
        self, assignment: str, ledger: Ledger, chosen: Collection[str] | None, unfiled: Mapping[str, Hold]
    ) -> Standings:
        scheme, rubrics = read_scheme(self.course, assignment), read_rubrics(self.course, assignment)
        with_work = {student for student, dossier in ledger.dossiers.items() if dossier.attempts}
        students = {student: Student(student) for student in with_work | unfiled.keys()} | self.students()
        students = dict(sorted(students.items()))
        verdicts = self.store.verdicts(assignment, scheme.rules)
        evidence = Evidence(scheme, rubrics, self.course.settings, students, ledger, verdicts, dict(unfiled))
        everyone = {
            student: standing_of(details, evidence)
            for student, details in students.items()
            if chosen is None or student in chosen
        }
        return Standings(scheme, ledger, evidence.max_score, everyone)


def _class_list(facts: Iterable[Fact]) -> dict[str, Student]:
    latest = {fact.student: fact.details for fact in facts if isinstance(fact, Enrolled)}
    return {student: details for student, details in sorted(latest.items()) if details}
