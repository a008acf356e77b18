"""From a download to the marks and feedback that the LMS takes back."""

import json
import re
import stat
import zipfile

import nbformat
import pytest
from lms.simulated import (
    ENGLISH,
    GERMAN,
    KMEANS,
    command,
    exported,
    grade,
    mark_by_hand,
    moodle_zip,
    refusal,
    without_tasks,
    work,
    worksheet,
    zipped,
)

WRONG = {"inertia": "def inertia(X, labels, centroids):\n    return 0.0"}
SHEET = f"""{GERMAN}
Teilnehmer/in1;Anna Gruber;x@a.at;Abgegeben;;10,00;Ja;Montag, 1. März 2027, 10:37;-;"Gut; weiter ""so""\nBis bald"
Teilnehmer/in2;Anna Gruber;y@a.at;Abgegeben;3,50;10,00;Ja;Dienstag, 2. März 2027, 00:30;1. Jänner 2027, 09:05;- kurz
Teilnehmer/in3;Jörg Müller;j@a.at;Abgegeben;7,25;10,00;Ja;01.03.2027 10:37;-;
Teilnehmer/in4;Lia Link;l@a.at;Abgegeben;;10,00;Ja;01.03.2027 10:37;-;
Teilnehmer/in5;=Nora Nie;n@a.at;Keine Abgabe;;10,00;Ja;-;-;
"""


@pytest.fixture(scope="module")
def moodle(new_classroom):
    room = without_tasks(new_classroom(KMEANS))
    room.configure(timezone="Europe/Vienna", late_percent_per_day=10)
    command(room, "release", KMEANS, "--due", "2027-03-01")
    link = zipfile.ZipInfo("Lia Link_4_assignsubmission_file/hw.ipynb")
    link.external_attr = stat.S_IFLNK << 16
    entries = {
        "Anna Gruber_1_assignsubmission_file/hw.ipynb": work(room),
        "Anna Gruber_1_assignsubmission_file/../../escape.txt": b"",
        "Anna Gruber_2_assignsubmission_file/hw.ipynb": work(room, **WRONG),
        "Jörg Müller_3_assignsubmission_file/hw.ipynb": work(room, written=["why-scale"]),
        link: b"../../source",
    }
    (room.root / "de.csv").write_bytes(SHEET.encode("cp1252"))
    room.results = grade(room, zipped(room.root / "download.zip", entries), "--worksheet", "de.csv")
    return room


def test_moodle_marks_and_lateness(moodle):
    scores = {student: each["score"] for student, each in moodle.results.items()}
    assert scores == {"anna-gruber": 20, "anna-gruber-2": 16.2, "jörg-müller": 20, "lia-link": None}


def test_refused_entries_reach_the_result(moodle):
    assert moodle.results["lia-link"]["status"] == "needs_attention"
    assert moodle.results["lia-link"]["notes"] == ["hw.ipynb is a link"]
    assert any("points outside the zip" in note for note in moodle.results["anna-gruber"]["notes"])
    assert not list(moodle.root.parent.rglob("escape.txt"))


@pytest.mark.parametrize("extra", [[], ["--worksheet", "de.csv"]])
def test_the_same_download_regrades_nothing(moodle, extra):
    said = command(moodle, "grade", KMEANS, "download.zip", *extra).output
    assert "0 graded now, 4 unchanged" in said
    assert "Not handed in: =Nora Nie" in said


def test_german_worksheet_comes_out_as_moodle_takes_it(moodle):
    rows, said = exported(moodle, KMEANS, "--to", "moodle", "--worksheet", "de.csv")
    assert list(rows[0]) == GERMAN.split(";")
    assert [row["ID"] for row in rows] == [f"Teilnehmer/in{n}" for n in range(1, 6)]
    assert [row["Bewertung"] for row in rows] == ["8.33", "6.75", "7,25", "", ""]
    assert [row["Zuletzt geändert (Bewertung)"] for row in rows[:2]] == ["-", "2027-01-01 09:05"]
    assert [row["Feedback als Kommentar"] for row in rows[:2]] == ['Gut; weiter "so"\nBis bald', "- kurz"]
    assert [row["Vollständiger Name"] for row in rows[2:]] == ["Jörg Müller", "Lia Link", "'=Nora Nie"]
    assert "Jörg Müller (jörg-müller): still to mark: why-scale" in said
    assert "Lia Link (lia-link): needs attention" in said


@pytest.mark.parametrize(
    ("row", "reason"),
    [("No,-", "locked in Moodle"), ('Yes,"Friday, 5 March 2027, 1:00 PM"', "newer hand-in")],
)
def test_english_worksheet_leaves_out_what_would_be_wrong(moodle, row, reason):
    rows = [f"Participant 1,Anna Gruber,x@a.at,,,48.00,{row},-,", "Participant 2,Anna Gruber,y@a.at,,,48.00,Yes,-,-,"]
    (moodle.root / "en.csv").write_text("\n".join([ENGLISH, *rows]))
    rows, said = exported(moodle, KMEANS, "--to", "moodle", "--worksheet", "en.csv")
    assert [row["Grade"] for row in rows] == ["", "32.4"]
    assert reason in said


def test_wrong_worksheets_are_refused(moodle):
    export = ["export", KMEANS, "-o", "x.csv", "--to", "moodle"]
    assert "--worksheet" in refusal(moodle, *export)
    assert "own worksheet" in refusal(moodle, *export, "--worksheet", worksheet(moodle, (71, "Anna Gruber", "x@a.at")))
    assert "not a CSV file" in refusal(moodle, *export, "--worksheet", "download.zip")
    (moodle.root / "scale.csv").write_text(SHEET.replace("Bestwertung", "Skala"), "utf-8")
    assert "scale" in refusal(moodle, *export, "--worksheet", "scale.csv")
    assert "not a Canvas gradebook" in refusal(moodle, *export[:-1], "canvas", "--worksheet", "de.csv")
    assert "did not write it" in refusal(moodle, "export", KMEANS, "-o", "gradebook.db")
    assert not (moodle.root / "x.csv").exists()


def test_moodle_feedback_goes_to_each_participant_number(moodle):
    command(moodle, "feedback", KMEANS)
    path = moodle.root / "outbox" / f"{KMEANS}-feedback-moodle.zip"
    with zipfile.ZipFile(path) as archive:
        form = rf"[^_/.~]+_(\d+)_assignsubmission_file_{KMEANS}\.html"
        pages = {re.fullmatch(form, name)[1]: archive.read(name) for name in archive.namelist()}
    students = {"1": "anna-gruber", "2": "anna-gruber-2", "3": "jörg-müller", "4": "lia-link"}
    assert pages == {number: moodle.page(student, KMEANS).read_bytes() for number, student in students.items()}
    assert "feedback pages" in refusal(moodle, "grade", KMEANS, path)


@pytest.mark.slow
def test_groups_blind_marking_and_lateness_that_grading_did_not_see(moodle, tmp_path):
    room = moodle.copy(tmp_path / "course")
    grade(room, moodle_zip(room, {"Team A_52": "", "Participant_60": "", "Late Lee_70": ""}))
    rows = [
        "Identifier,Full name,Group,Grade,Maximum grade,Last modified (submission),Last modified (grade)",
        "Participant 50,Ida,Team A,,24,-,-",
        "Participant 51,Ole,Team A,,24,-,-",
        "Participant 52,Uma,Team B,,24,-,-",
        "Participant 60,,,,24,-,-",
        "Participant 70,Late Lee,,,24,2027-03-03 10:00,-",
    ]
    (room.root / "groups.csv").write_text("\n".join(rows))
    filled, said = exported(room, KMEANS, "--to", "moodle", "--worksheet", "groups.csv")
    assert [row["Grade"] for row in filled] == ["20", "20", "", "20", ""]
    assert "it was late" in said
    grade(room, "--worksheet", "groups.csv")
    filled, _ = exported(room, KMEANS, "--to", "moodle", "--worksheet", "groups.csv")
    assert [row["Grade"] for row in filled] == ["20", "20", "", "20", "16"]


GRADEBOOK = """\ufeffStudent;ID;SIS User ID;SIS Login ID;Section;Essay (7);K-means (8);Final Score
;;;;;Manual Posting;;
    Points Possible;;;;;5,00;12,00;(read only)
Rivera, Sam;11;007;sam1;A;4,00;;80
Rivera, Sam;12;008;sam2;A;3,00;;60
Müller, Jörg;13;009;joerg;A;;2,50;0
Ott, Eva;14;010;eva;A;;EX;0
Student, Test;99;;;A;;;0
"""


@pytest.fixture(scope="module")
def canvas(new_classroom):
    room = without_tasks(new_classroom(KMEANS))
    room.configure(late_percent_per_day=25)
    room.entries = {
        "riverasam_11_901_hw-1.ipynb": work(room),
        "riverasam_LATE_12_902_hw.ipynb": work(room),
        "müllerjörg_13_903_hw.ipynb": work(room, written=["why-scale"]),
        "otteva_14_904_hw.ipynb": work(room),
    }
    (room.root / "canvas.csv").write_text(GRADEBOOK, "utf-8")
    grade(room, zipped(room.root / "submissions.zip", room.entries))
    return room


def test_canvas_gradebook(canvas):
    rows, said = exported(canvas, KMEANS, "--to", "canvas", "--worksheet", "canvas.csv", "--column", "k-means")
    assert list(rows[0]) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "K-means (8)"]
    marks = {row["ID"]: row["K-means (8)"] for row in rows}
    assert marks == {"": "12", "11": "10", "12": "7.5", "13": "2,50", "14": "EX", "99": ""}
    assert rows[1]["SIS User ID"] == "007"
    assert "2 with a mark, 2 left out" in said


def test_canvas_column_is_never_guessed(canvas):
    line = refusal(canvas, "export", KMEANS, "--to", "canvas", "--worksheet", "canvas.csv", "-o", "x.csv")
    assert "--column" in line and "'Essay (7)', 'K-means (8)'" in line


def test_canvas_without_its_gradebook_and_with_an_extension(canvas, tmp_path):
    room = canvas.copy(tmp_path / "course")
    mark_by_hand(room, "müllerjörg", "why-scale", 1.5)
    command(room, "due", KMEANS, "2027-03-01")
    assert "15 -> 20" in command(room, "extend", KMEANS, "riverasam-12", "2027-03-05").output
    rows, _ = exported(room, KMEANS, "--to", "canvas")
    assert {row["ID"]: row[f"{KMEANS} out of 24"] for row in rows} == {
        "": "24",
        "11": "20",
        "12": "20",
        "13": "21.5",
        "14": "20",
    }


def test_canvas_feedback_opens_under_the_name_that_canvas_gives_it(canvas):
    command(canvas, "feedback", KMEANS)
    path = canvas.root / "outbox" / f"{KMEANS}-feedback-canvas.zip"
    with zipfile.ZipFile(path) as archive:
        assert set(archive.namelist()) == set(canvas.entries)
        notebook = json.loads(archive.read("riverasam_LATE_12_902_hw.ipynb"))
    nbformat.validate(notebook)
    assert notebook["cells"][0]["outputs"][0]["data"]["text/html"] == canvas.page("riverasam-12", KMEANS).read_text(
        "utf-8"
    )
    assert "feedback pages" in refusal(canvas, "grade", KMEANS, path)
