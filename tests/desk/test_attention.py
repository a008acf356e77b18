"""The remedies, the next step, and who is falling behind."""

import copy
import io
import json
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from desk_class import KMEANS, answer_by, entry, notebook

from autograder.model.errors import UserError
from autograder.model.notes import Cause
from autograder.record.facts import Deadline
from autograder.record.standing import Hold
from autograder.term import attention, submitted
from autograder.term.behind import Sign, falling_behind
from autograder.term.grade import Options, grade
from autograder.term.live import LiveRecord
from autograder.term.marking import Mark, answer_of, give
from autograder.term.overview import progress_of
from autograder.term.previews import preview_class_list
from autograder.term.steps import Step, next_step, uncollected

NOW = datetime(2031, 3, 10, tzinfo=UTC)


def waiting(record):
    groups = attention.waiting_by_cause(record.gradebook.standings(KMEANS))
    return {each.standing.student.id: each for group in groups.values() for each in group}


def files_of(each):
    return each.standing.student, each.attempt.attempt.files.digest


def step(record):
    standings = record.gradebook.standings(KMEANS)
    return next_step(standings, progress_of(standings), uncollected(record.gradebook, standings))


@pytest.mark.slow
def test_choosing_and_uploading_settle_hand_ins(room, record):
    two, cut = waiting(record)["two"], waiting(record)["cut"]
    assert (two.problem.cause, cut.problem.cause, step(record)) == (Cause.SEVERAL_NOTEBOOKS, Cause.DAMAGED, Step.ATTEND)
    attention.choose_notebook(record.gradebook, KMEANS, *files_of(two), "second.ipynb")
    with pytest.raises(UserError, match="changed meanwhile"):
        attention.choose_notebook(record.gradebook, KMEANS, *files_of(two), "first.ipynb")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        for name in ("red", "blue"):
            file.writestr(f"{name}.ipynb", json.dumps(notebook(room, f"I like {name} birds best.")))
    attention.put_files(record.gradebook, KMEANS, *files_of(cut), {"work.zip": archive.getvalue()})
    assert step(record) == Step.GRADE
    grade(room.course, KMEANS, Options(jobs=1))
    assert answer_by(room, "two").text == "My second idea is in this file."

    attention.choose_notebook(record.gradebook, KMEANS, *files_of(waiting(record)["cut"]), "work.zip/red.ipynb")
    grade(room.course, KMEANS, Options(jobs=1))
    assert (answer_by(room, "cut").text, step(record)) == ("I like red birds best.", Step.MARK)
    assert list(room.course.history.glob("two/*/*/first.ipynb")), "what she handed in is kept"


def test_an_upload_has_the_limit_of_a_hand_in(room):
    room.configure(hand_in_mb=1)
    with LiveRecord(room.root) as record, pytest.raises(UserError, match="may hold 1 MB"):
        attention.put_files(record.gradebook, KMEANS, *files_of(waiting(record)["cut"]), {"a.ipynb": bytes(2**20 + 1)})


def test_marking_every_part_by_hand_settles_a_hand_in(record):
    cut = waiting(record)["cut"]
    answers = [answer_of(cut.standing, cut.attempt, line) for line in cut.attempt.lines]
    give(record, KMEANS, [entry(answer, Mark(answer.line.points / 2)) for answer in answers], "kim")
    standing = record.gradebook.standings(KMEANS).everyone["cut"]
    assert (standing.final, standing.score) == (True, standing.max_score / 2)


def test_a_strangers_hand_in_goes_to_its_student_with_its_mark(room, record):
    give(record, KMEANS, [entry(answer_by(room, "stranger"), Mark(1))], "kim")
    (stranger,) = attention.strangers(record.standings(KMEANS))
    absent = record.gradebook.students()["absent"]
    attention.reassign(record.gradebook, attention.reassignment(record.gradebook, KMEANS, stranger.student, absent))
    assert answer_by(room, "absent").line.score == 1
    assert "stranger" not in record.gradebook.students() and not (room.course.submitted / "stranger").exists()
    assert room.page("absent", KMEANS).exists()


def test_a_class_list_is_previewed_without_being_taken(room):
    room.configure(late_percent_per_day=50)
    room.hand_in("anna", KMEANS, f"{NOW + timedelta(hours=1):%Y-%m-%d %H:%M:%S} UTC".encode(), "timestamp.txt")
    (room.root / "list.csv").write_text("id,name,class\nanna,Anna,7B\n")
    with LiveRecord(room.root) as record:
        submitted.take_in(record.gradebook, KMEANS)
        record.gradebook.record(KMEANS, [Deadline(assignment=KMEANS, due=NOW, class_name="7B")])
        give(record, KMEANS, [entry(answer_by(room, "anna"), Mark(1))], "kim")
        (change,) = preview_class_list(room.course, room.root / "list.csv")[KMEANS]
        assert (change.student.id, change.before, change.after) == ("anna", 1, 0.5)
        assert record.gradebook.students()["anna"].class_name == "7A"


def test_who_is_falling_behind(graded):
    with LiveRecord(graded.root) as record:
        pattern = record.standings(KMEANS)

    def assignment(number, shares, due):
        everyone = {}
        for student, share in shares.items():
            standing = copy.replace(pattern.everyone["anna"], student=pattern.everyone[student].student, due=due)
            # Written answers stay unmarked, and must count for nothing.
            lines = [
                copy.replace(line, automatic=None if line.part.kind == "written" else line.points * (share or 0))
                for line in standing.lines
            ]
            standing.counted = copy.replace(standing.counted, lines=lines)
            everyone[student] = copy.replace(standing, counted=None, hold=Hold.MISSING) if share is None else standing
        return copy.replace(pattern, scheme=copy.replace(pattern.scheme, assignment=str(number)), everyone=everyone)

    # The fourth is hard for everyone, and the fifth is not due yet.
    shares = {
        "anna": [0.9, 0.9, 0.9, 0.6, None],
        "ben": [0.9, 0.9, 0.9, 0.6, 0.1],
        "two": [0.9, 0.9, 0.9, 0.6, 0.1],
        "clara": [1.0, 1.0, 0.7, 0.4, None],
        "eve": [0.4, 0.4, 0.5, 0.3, None],
        "absent": [0.9, 0.9, 0.9, None, None],
    }
    term = [
        assignment(number, {student: own[number] for student, own in shares.items()}, NOW + timedelta(number - 3.5))
        for number in range(5)
    ]
    found = {each.student.id: each.signs for each in falling_behind(term, NOW)}
    assert found == {"absent": [Sign.MISSING], "clara": [Sign.DROPPING], "eve": [Sign.LOW]}
