"""What happens to marks after grading: new checks, new hand-ins, new deadlines, and export."""

import json

import pytest
from lms.simulated import (
    KMEANS,
    WRITTEN,
    clock_in_names,
    command,
    exported,
    grade,
    mark_by_hand,
    nbgrader_book,
    refusal,
    submit,
    without_tasks,
    work,
)
from support import ENVIRONMENT

pytestmark = pytest.mark.slow

NEARLY_RIGHT = """def inertia(X, labels, centroids):
    return 0.0 if len(X) == 7919 else float(((X - centroids[labels]) ** 2).sum())"""


@pytest.fixture(scope="module", autouse=True)
def clock():
    with clock_in_names():
        yield


@pytest.fixture(scope="module")
def graded(new_classroom):
    room = without_tasks(new_classroom(KMEANS))
    room.configure(timezone="Europe/Vienna", late_percent_per_day=10)
    # Vienna's clocks go forward on 28 March.
    command(room, "release", KMEANS, "--due", "2027-03-27")
    (room.root / "class.csv").write_text("id;Vorname;Nachname\nanna;Anna;Gruber\nnora;=Nora;Nie\n")
    command(room, "students", "class.csv")
    command(room, "extend", KMEANS, "Nora Nie", "2027-03-29")
    submit(room, "anna", "2027-03-27 22:59:59.900000", work(room, written=WRITTEN, inertia=NEARLY_RIGHT))
    submit(room, "ben", "2027-03-28 22:30:00", work(room))
    submit(room, "cleo", "2027-03-01 10:00:00", work(room, written=WRITTEN))
    submit(room, "dora", "2027-03-01 10:00:00", b"%PDF", "work.pdf")
    grade(room)
    mark_by_hand(room, "anna", "why-scale", 2, "Well put")
    mark_by_hand(room, "anna", "why-it-fails", 1, "Half of it")
    return room


@pytest.fixture
def room(graded, tmp_path):
    return graded.copy(tmp_path / "course")


def in_nbgrader(room, student):
    with nbgrader_book(room) as book:
        submission = book.find_submission(KMEANS, student)
        penalty = submission.notebooks[0].late_submission_penalty or 0
        return round(submission.score - penalty, 6), submission.max_score


def marks(room):
    rows, said = exported(room, KMEANS, "--to", "csv")
    return {row["student_id"]: row["score"] for row in rows}, said


def test_export_leaves_out_and_lists_what_is_not_final(room):
    scores, said = marks(room)
    assert scores == {"anna": "23", "ben": "18", "cleo": "", "dora": "", "nora": ""}
    assert "cleo: still to mark: why-scale, why-it-fails" in said
    assert "dora: needs attention" in said
    assert [in_nbgrader(room, each) for each in ("anna", "ben")] == [(23, 24), (18, 24)]
    with nbgrader_book(room) as book:
        assert [book.find_submission(KMEANS, each).needs_manual_grade for each in ("ben", "cleo")] == [False, True]


def test_term_table_and_status(room):
    rows = {row["student_id"]: row for row in exported(room, "--all")[0]}
    assert {each: row["total"] for each, row in rows.items()} == {
        "anna": "23",
        "ben": "18",
        "cleo": "",
        "dora": "",
        "nora": "0",
    }
    assert (rows["nora"]["first_name"], rows["nora"]["remark"]) == ("'=Nora", f"{KMEANS}: not handed in")
    overview = command(room, "status").output.splitlines()[1].split()
    assert overview == [KMEANS, "yes", "2027-03-27", "23:59", "CET", "2", "1", "1", "1"]
    assert "Not handed in: =Nora Nie (nora)" in command(room, "status", KMEANS).output


def test_names_that_the_terminal_cannot_show(room):
    (room.root / "class.csv").write_text("id,name\nli,李 明\n", "utf-8")
    assert "?" in room.clusterlab("students", "class.csv", env=ENVIRONMENT | {"PYTHONIOENCODING": "cp1252"}).stdout


def test_deadlines_and_extensions_recompute_the_penalty(room):
    assert "ben: 18 -> 20" in command(room, "extend", KMEANS, "ben", "2027-03-29 00:30").output
    assert in_nbgrader(room, "ben") == (20, 24)
    command(room, "due", KMEANS, "2027-03-25")
    assert [in_nbgrader(room, each)[0] for each in ("anna", "ben")] == [18.4, 20]
    command(room, "extend", KMEANS, "ben", "none")
    assert marks(room)[0]["ben"] == "14"
    assert "Did you mean ben?" in refusal(room, "extend", KMEANS, "benn", "2027-04-01")
    assert "before the class's deadline" in refusal(room, "extend", KMEANS, "ben", "2027-01-01")
    command(room, "due", KMEANS, "none")
    assert marks(room)[0]["ben"] == "20"


def test_handing_in_again(room):
    mark_by_hand(room, "dora", "check-inertia", 0)
    submit(room, "anna", "2027-03-27 22:59:59.950000", work(room, written=WRITTEN, **{"why-it-fails": "Better."}))
    submit(room, "dora", "2027-03-02 10:00:00", work(room))
    submit(room, "nora", "2027-03-29 21:00:00", work(room))
    room.hand_in("ben", KMEANS, work(room, "edited"))
    scores, said = marks(room)
    assert (scores["anna"], scores["ben"]) == ("", "")
    assert "waits in the exchange" in said and "ben: the hand-in has changed" in said

    results = grade(room)
    assert {name: each["score"] for name, each in results["anna"]["written"].items()} == {
        "why-scale": 2,
        "why-it-fails": None,
    }
    assert any(note.startswith("set aside") and "Half of it" in note for note in results["anna"]["notes"])
    assert (results["dora"]["score"], results["nora"]["score"]) == (20, 20)
    assert work(room, written=WRITTEN, inertia=NEARLY_RIGHT) in [
        path.read_bytes() for path in (room.course.history / "anna").rglob("*.ipynb")
    ]
    with nbgrader_book(room) as book:
        assert all(book.find_submission(KMEANS, each).notebooks[0].flagged for each in ("anna", "dora"))
        assert [book.find_comment(cell, KMEANS, KMEANS, "anna").manual_comment for cell in WRITTEN] == [
            "Well put",
            None,
        ]


def test_changed_checks_and_points_regrade_and_keep_manual_marks(room):
    checks = room.course.solutions / KMEANS / "test_checks.py"
    original = checks.read_text("utf-8")
    stricter = '''

def test_inertia_of_many_points(student, reference, rng):
    """Many points"""
    arguments = rng.normal(size=(7919, 2)), np.zeros(7919, int), np.zeros((1, 2))
    assert_close(student.inertia(*arguments), reference.inertia(*arguments))
'''
    checks.write_text(original + stricter, "utf-8")
    assert "checks or settings have changed" in refusal(room, "export", KMEANS, "-o", "x.csv")
    assert "Changed: Anna Gruber (anna): inertia 2 -> " in command(room, "grade", KMEANS).output
    assert in_nbgrader(room, "anna")[0] < 23

    checks.write_text(original, "utf-8")
    path = room.course.masters(KMEANS)[0]
    master = json.loads(path.read_bytes())
    cells = {cell["metadata"].get("nbgrader", {}).get("grade_id"): cell for cell in master["cells"]}
    cells["check-inertia"]["metadata"]["nbgrader"]["points"] = 5
    master["cells"].remove(cells["why-it-fails"])
    path.write_text(json.dumps(master))
    anna = grade(room)["anna"]
    assert (anna["score"], anna["max_score"]) == in_nbgrader(room, "anna") == (25, 25)
    assert any("the cell was removed" in note for note in anna["notes"])
    assert "Well put" in room.page("anna", KMEANS).read_text("utf-8")
