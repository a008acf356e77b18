"""Verdicts straight from a judge, for tests of marks that need neither a record nor pages."""

import contextlib

from autograder.authoring.current import ensure_built
from autograder.intake.hand_in import read_hand_in
from autograder.judge.job import Job
from autograder.judge.worker import JudgeProcess


def verdicts(room, assignment, students, workspace):
    course = room.course
    job = Job.of(course, ensure_built(course, assignment), sandbox=True)
    with contextlib.closing(JudgeProcess(job, workspace)) as judge:
        return {student: judge.grade(read_hand_in(course, assignment, student)).verdict for student in students}
