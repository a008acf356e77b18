"""What Moodle, Canvas, Gradescope and nbgrader say about a hand-in reaches the mark."""

import csv

import pytest
from lms.simulated import zipped
from nbgrader.utils import make_unique_key, notebook_hash
from term.small_course import LAB, work

ENGLISH = (
    "Identifier,Full name,Email address,Status,Group,Due date,"
    "Grade,Maximum Grade,Last modified (submission),Last modified (grade)"
)
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Fälligkeitsdatum,"
    "Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)"
)
LATE = "Wednesday, 3 March 2027, 9:00 AM"


def row(number, name, status="Submitted for grading", group="", due="", time=LATE, maximum="12.00"):
    return [f"Participant {number}", name, f"{number}@school.example", status, group, due, "", maximum, time, "-"]


def worksheet(lab, rows, header=ENGLISH):
    with (lab.root.parent / "sheet.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return lab.root.parent / "sheet.csv"


def moodle(lab, *senders):
    return zipped(lab.root.parent / "m.zip", {f"{who}_assignsubmission_file/a.ipynb": work(4) for who in senders})


def filled(lab, platform, sheet, *options):
    said = lab.do("export", LAB, "--to", platform, "--worksheet", sheet, *options, "-o", "filled.csv")
    with (lab.root / "filled.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:], said


@pytest.fixture
def lab(lab):
    lab.do("due", LAB, "2027-03-01")
    return lab


@pytest.mark.parametrize(
    ("header", "more_time"),
    [
        (ENGLISH, {"status": "Submitted for grading - Extension granted until: Friday, 5 March 2027, 12:00 AM"}),
        (
            ENGLISH,
            {"status": "Submitted for grading - Graded - Extension granted until: Friday, 5 March 2027, 1:00 PM - "},
        ),
        (GERMAN, {"status": "Zur Bewertung abgegeben - Verlängertes Abgabeende bis: Freitag, 5. März 2027, 00:00"}),
        (ENGLISH, {"due": "Friday, 5 March 2027, 12:00 AM"}),
        (GERMAN, {"due": "Freitag, 5. März 2027, 00:00"}),
    ],
)
def test_moodles_extensions_and_overrides(lab, header, more_time):
    rows = [row(1, "Anna Gruber", **more_time), row(2, "Ben Meier", due="Monday, 1 March 2027, 11:59 PM")]
    lab.do("grade", LAB, moodle(lab, "Anna Gruber_1", "Ben Meier_2"), "--worksheet", worksheet(lab, rows, header))
    assert lab.scores() == {"anna": "4", "ben": "2"}


def test_an_extension_that_grading_has_not_seen_holds_the_mark_back(lab):
    lab.do("grade", LAB, moodle(lab, "Anna Gruber_1"), "--worksheet", worksheet(lab, [row(1, "Anna Gruber")]))
    sheet = worksheet(lab, [row(1, "Anna Gruber", due="Friday, 5 March 2027, 12:00 AM")])
    rows, said = filled(lab, "moodle", sheet)
    assert rows[0][6] == "" and "has given more time" in said
    lab.do("grade", LAB, "--worksheet", sheet)
    assert filled(lab, "moodle", sheet)[0][0][6] == "8"


@pytest.mark.parametrize("status", ["Draft (not submitted)", "Entwurf (nicht abgegeben)"])
def test_a_draft_waits_until_it_is_submitted_or_picked(lab, status):
    download, early = moodle(lab, "Anna Gruber_1", "Ben Meier_2"), "Monday, 1 March 2027, 9:00 AM"
    sheet = worksheet(lab, [row(1, "Anna Gruber", status, time=early), row(2, "Ben Meier", status, time=early)])
    assert "only a draft" in lab.do("grade", LAB, download, "--worksheet", sheet)
    assert lab.scores() == {}
    lab.do("attempts", LAB, "ben", "--pick", 1)
    lab.do(
        "grade", LAB, "--worksheet", worksheet(lab, [row(1, "Anna Gruber"), row(2, "Ben Meier", status, time=early)])
    )
    assert lab.scores() == {"anna": "2", "ben": "4"}


def test_each_member_of_a_group_has_its_mark(lab):
    early = "Monday, 1 March 2027, 9:00 AM"
    rows = [row(1, "Anna Gruber", group="Team A", time=early), row(2, "Ben Meier", group="Team A", time=early)]
    sheet = worksheet(lab, rows)
    assert "Not handed in: Cleo Ott\n" in lab.do("grade", LAB, moodle(lab, "Team A_1"), "--worksheet", sheet)
    assert lab.scores() == {"anna": "4", "ben": "4"}
    assert {name: each["total"] for name, each in lab.table("--all").items()} == {"anna": "4", "ben": "4", "cleo": "0"}
    rows, said = filled(lab, "moodle", sheet)
    assert [each[6] for each in rows] == ["8", "8"] and "0 left out" in said


@pytest.mark.parametrize(
    ("name", "in_zip"),
    [
        (
            '<span class="usersuspended">Anna Gruber <i class="icon fa" title="Enrolment suspended"></i></span>',
            "Anna Gruber",
        ),
        ('<span class="usersuspended">Anna Gruber <img src="a.svg" alt="a > b" /></span>', "Anna Gruber"),
        ("Participant 1 (Anna Gruber)", "Participant"),
    ],
)
def test_suspended_and_blind_names_and_a_maximum_with_three_decimals(lab, name, in_zip):
    sheet = worksheet(lab, [row(1, name, time="-", maximum="100.000")])
    assert lab.results(moodle(lab, f"{in_zip}_1"), "--worksheet", sheet).keys() == {"anna"}
    assert filled(lab, "moodle", sheet)[0][0][6] == "66.67"


def test_canvas_fills_no_column_but_the_assignments_own(lab):
    lab.do("grade", LAB, zipped(lab.root.parent / "c.zip", {"gruberanna_5_90_a.ipynb": work(3)}))
    sheet = lab.root.parent / "canvas.csv"
    sheet.write_text('Student,ID,Section,Essay (7)\nPoints Possible,,,10\n"Gruber, Anna",5,A,9\n')
    assert "--column" in lab.do("export", LAB, "--to", "canvas", "--worksheet", sheet, "-o", "x.csv", ok=False)
    assert filled(lab, "canvas", sheet, "--column", "Essay")[0][1][3] == "5"
    assert "--worksheet" in lab.do("export", LAB, "--to", "canvas", "--column", "Essay", "-o", "x.csv", ok=False)
    lab.do("export", LAB, "--to", "canvas", "-o", "x.csv")
    assert (lab.root / "x.csv").read_text("utf-8-sig").startswith("Student,ID,Section,lab out of 6\n")


METADATA = """---
submission_11:
  :submitters:
  - :name: Anna Gruber
    :sid: '007'
    :email: anna@school.example
  :created_at: 2027-03-01 15:00:00.000000000 -08:00
  :results: {output: !binary aGk=}
submission_12:
  :submitters:
  - {':name': Ben Meier, ':sid': '', ':email': ben@school.example}
  - {':name': Dora Lang, ':sid': '', ':email': dora@school.example}
  :created_at: 2027-03-02 00:30:00.000000000 Z
"""


def test_gradescopes_export_gives_names_and_times(lab):
    entries = {f"assignment_1_export/submission_{number}/lab.ipynb": work(4) for number in (11, 12)}
    entries["assignment_1_export/submission_metadata.yml"] = METADATA
    assert "Not imported" not in lab.do("grade", LAB, zipped(lab.root.parent / "g.zip", entries))
    assert lab.scores() == {"anna": "4", "ben": "3", "dora-lang": "3"}
    entries["assignment_1_export/submission_metadata.yml"] = METADATA[:60]
    assert "submission_metadata.yml" in lab.do("grade", LAB, zipped(lab.root.parent / "g.zip", entries), ok=False)


def test_zip_collects_names_are_attempts_of_one_student(lab):
    entries = {
        "lab_anna_attempt_2027-03-01-15-30-10_lab.ipynb": work(2),
        "lab_anna_attempt_2027-03-01-15-30-10_jupyter.png": b"png",
        "lab_anna_attempt_2027-03-01-20-30-10_mine.ipynb": work(3),
        "lab_x_y_attempt_2027-03-02-20-30-10_lab.ipynb": work(4),
    }
    results = lab.results(zipped(lab.root.parent / "z.zip", entries))
    assert {name: (each["score"], each["attempts"]) for name, each in results.items()} == {
        "anna": (3, 2),
        "x_y": (3, 1),
    }


@pytest.mark.parametrize("list_first", [True, False])
def test_a_login_is_the_same_in_any_letter_case(lab, list_first):
    (lab.root / "more.csv").write_text("id,name\nAB12CD,Ada Berg\n")
    lab.submit("ab12cd", "2027-03-01 10:00:00", work(4))
    for step in [("students", "more.csv"), ("grade", LAB)][:: 1 if list_first else -1]:
        lab.do(*step)
    assert [(each["last_name"], each["score"]) for name, each in lab.table().items() if name.lower() == "ab12cd"] == [
        ("Berg", "4")
    ]


def test_an_nbgrader_without_secrets_finds_its_feedback(lab):
    entry = lab.submit("anna", "2027-03-01 10:00:00.000000", work(4), secret=False)
    lab.do("grade", LAB)
    assert "1 can fetch" in lab.do("feedback", LAB)
    key = make_unique_key("default_course", LAB, LAB, "anna", "2027-03-01 10:00:00.000000 UTC")
    page = entry.parents[1] / "feedback" / f"{notebook_hash(entry / 'lab.ipynb', key)}.html"
    assert page.read_bytes() == lab.page("anna", LAB).read_bytes()
