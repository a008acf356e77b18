"""Every layout of a download reaches `submitted/`, under the right student."""

import os
import re
import unicodedata
import zipfile

import pytest
from lms.simulated import (
    DBSCAN,
    KMEANS,
    NOTEBOOK,
    command,
    imported,
    moodle_zip,
    refusal,
    snapshot,
    work,
    worksheet,
    zipped,
)

from autograder.intake.hand_in import read_hand_in
from autograder.platforms.collect import collect_download
from autograder.record.gradebook import Gradebook


@pytest.fixture
def room(new_classroom):
    return new_classroom(KMEANS, DBSCAN)


def as_folder(path, entries):
    for name, content in entries.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


LAYOUTS = {
    "moodle 3": ("{name}_{n}_assignsubmission_file_/hw.ipynb", "anna-gruber", "jörg-müller"),
    "moodle 4": ("{name}_{n}_assignsubmission_file/sub/hw.ipynb", "anna-gruber", "jörg-müller"),
    "moodle flat": ("{name}_{n}_assignsubmission_file_hw_1_2_a.ipynb", "anna-gruber", "jörg-müller"),
    "moodle wrapped": ("Course-Task/{name}_{n}_assignsubmission_file/hw.ipynb", "anna-gruber", "jörg-müller"),
    "moodle blind": ("Participant_{n}_assignsubmission_file/hw.ipynb", "participant-11", "participant-12"),
    "moodle blind, German": ("Teilnehmerin_{n}_assignsubmission_file_hw.ipynb", "teilnehmerin-11", "teilnehmerin-12"),
    "canvas": ("{short}_{n}_9{n}_hw_1_2-1.ipynb", "anna", "jörg"),
    "canvas late": ("{short}_LATE_{n}_9{n}_hw.ipynb", "anna", "jörg"),
    "canvas anonymous": ("LATE_anon_x{n}_9{n}_hw.ipynb", "anon-x11", "anon-x12"),
    "files": ("{short}.ipynb", "anna", "jörg"),
    "files with the title": ("class/03-kmeans_{name}.ipynb", "Anna Gruber", "Jörg Müller"),
    "files with a date": ("{short}_2027_{n}_hw.ipynb", "anna_2027_11_hw", "jörg_2027_12_hw"),
    "subfolders": ("{name}/" + NOTEBOOK, "Anna Gruber", "Jörg Müller"),
    "subfolders, wrapped": ("a/03-kmeans/{short}/" + NOTEBOOK, "anna", "jörg"),
    "nbgrader": ("submitted/{short}/03-kmeans/" + NOTEBOOK, "anna", "jörg"),
}


@pytest.mark.parametrize("pack", [zipped, as_folder])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(room, tmp_path, layout, pack):
    pattern, first, second = LAYOUTS[layout]
    people = [("Anna Gruber", "anna", 11), (unicodedata.normalize("NFD", "Jörg Müller"), "jörg", 12)]
    entries = {pattern.format(name=name, short=short, n=n): work(room, n) for name, short, n in people}
    download = pack(tmp_path / "download", entries | {"__MACOSX/._x.ipynb": b"", ".DS_Store": b""})
    assert imported(room, download) == {first: 11, second: 12}
    before = snapshot(room)
    imported(room, download)
    assert snapshot(room) == before


@pytest.mark.parametrize(
    "path", ["anna.ipynb", "anna/my work.ipynb", f"anna/{NOTEBOOK}", f"x/anna/{KMEANS}/{NOTEBOOK}"]
)
def test_a_single_student(room, tmp_path, path):
    assert imported(room, zipped(tmp_path / "d.zip", {path: work(room, "a")})) == {"anna": "a"}


def test_nbgrader_layout_keeps_times_and_leaves_other_assignments(room, tmp_path):
    entries = {
        f"anna/{KMEANS}/{NOTEBOOK}": work(room, "a"),
        f"anna/{KMEANS}/timestamp.txt": b"2027-03-01 10:00:00 UTC",
        f"anna/{DBSCAN}/x.ipynb": work(room, "other", DBSCAN),
        f"ben/{DBSCAN}/x.ipynb": work(room, "other", DBSCAN),
    }
    assert imported(room, as_folder(tmp_path / "d", entries)) == {"anna": "a"}
    assert os.listdir(room.course.submitted) == ["anna"]
    assert read_hand_in(room.course, KMEANS, "anna").time.hour == 10


def test_moodle_3_group_members_keep_their_own_names(room):
    download = moodle_zip(
        room, {"Team A-1-Anna Gruber_1": "a", "Team A-1-Ben Meier-Roth_2": "a", "Eva-Maria Ott_3": "e"}
    )
    assert imported(room, download) == {"anna-gruber": "a", "ben-meier-roth": "a", "eva-maria-ott": "e"}


def test_a_student_cannot_send_the_graders_own_files(room, tmp_path):
    names = ("timestamp.txt", "submission_secret.txt", "refused.txt")
    entries = {f"Anna_1_assignsubmission_file/{name}": b"2001-01-01" for name in names}
    imported(room, zipped(tmp_path / "d.zip", entries | {"Anna_1_assignsubmission_file/a.ipynb": work(room)}))
    assert os.listdir(room.course.submitted / "anna" / KMEANS) == ["a.ipynb"]


def test_links_in_a_folder_are_refused_and_nobody_vanishes(room, tmp_path):
    folder = as_folder(tmp_path / "d", {"anna.ipynb": work(room), "notes.txt": b"", "dora.pdf": b"%PDF"})
    (folder / "ben.ipynb").symlink_to(room.course.masters(KMEANS)[0])
    (folder / "cleo").mkdir()
    assert collect_download(room.course, KMEANS, folder) == ["Not imported, because they name no student: notes.txt"]
    assert sorted(os.listdir(room.course.submitted)) == ["anna", "ben", "cleo", "dora"]
    ben = read_hand_in(room.course, KMEANS, "ben")
    assert (ben.files, list(map(str, ben.refused))) == ({}, ["ben.ipynb is a link"])


def test_ids_and_names_are_harmless(room):
    names = ['<img src=x onerror="a()">', "=1+1", "O'Neil & Co", "CON", "a" * 200, "李 明", "*?", "#%"]
    students = imported(room, moodle_zip(room, {f"{name}_{n}": n for n, name in enumerate(names)}))
    assert sorted(students.values()) == list(range(len(names)))
    assert all(re.fullmatch(r"\w[\w()-]{0,110}", student) and student != "con" for student in students)
    with Gradebook(room.course) as gradebook:
        assert not any("<" in each.name for each in gradebook.students().values())


def test_resubmission_keeps_the_old_version_and_an_old_download_does_not_undo_it(room):
    imported(room, moodle_zip(room, {"Anna_1": "first"}))
    assert imported(room, moodle_zip(room, {"Anna_1": "second"}, day=2)) == {"anna": "second"}
    assert {path.read_bytes() for path in room.course.history.rglob("*.ipynb")} == {
        work(room, "first"),
        work(room, "second"),
    }
    assert imported(room, moodle_zip(room, {"Anna_1": "first"})) == {"anna": "second"}
    assert imported(room, moodle_zip(room, {"Anna_1": "first"}, day=3)) == {"anna": "first"}


def test_a_teachers_repair_survives_a_fresh_download(room):
    imported(room, moodle_zip(room, {"Anna_1": "broken"}))
    room.hand_in("anna", KMEANS, work(room, "repaired"), "work.ipynb")
    assert imported(room, moodle_zip(room, {"Anna_1": "broken"}, day=2)) == {"anna": "repaired"}


def test_a_student_stays_one_student_although_the_number_changes(room):
    imported(room, moodle_zip(room, {"Jörg Müller_1": "ü", "Jorg Muller_2": "u", "Tom Martin_3": "t"}))
    later = moodle_zip(room, {"Jorg Muller_8": "u", "Jörg Müller_9": "ü", "Martin Tom_7": "m"}, DBSCAN)
    assert imported(room, later, assignment=DBSCAN) == {"jörg-müller": "ü", "jorg-muller": "u", "martin-tom": "m"}


def test_namesakes_in_two_parts_of_a_download_are_not_merged(room):
    imported(room, moodle_zip(room, {"Anna Gruber_1": "x"}))
    assert imported(room, moodle_zip(room, {"Anna Gruber_2": "y"})) == {"anna-gruber": "x", "anna-gruber-2": "y"}


def test_namesakes_are_kept_apart_until_worksheets_tell_who_is_who(room):
    first = imported(room, moodle_zip(room, {"Anna Gruber_1": "x", "Anna Gruber_2": "y"}))
    notes = collect_download(room.course, DBSCAN, moodle_zip(room, {"Anna Gruber_8": "y"}, DBSCAN))
    assert "several students are called Anna Gruber" in notes[0]
    assert imported(room, assignment=DBSCAN) == {"anna-gruber-8": "y"}
    assert imported(room, sheet=worksheet(room, (1, "Anna Gruber", "x@a.at"), (2, "Anna Gruber", "y@a.at"))) == first
    sheet = worksheet(room, (9, "Anna Gruber", "x@a.at"), (8, "Anna Gruber", "Y@a.at"))
    assert imported(room, sheet=sheet, assignment=DBSCAN) == {"anna-gruber-2": "y"}
    with Gradebook(room.course) as gradebook:
        assert gradebook.students().keys() == first.keys()


def test_a_wrong_match_by_name_is_undone_by_the_worksheet(room):
    imported(room, moodle_zip(room, {"Anna Gruber_1": "x"}), worksheet(room, (1, "Anna Gruber", "x@a.at")))
    for part in ({"Anna Gruber_8": "y"}, {"Anna Gruber_9": "x"}):
        imported(room, moodle_zip(room, part, DBSCAN), assignment=DBSCAN)
    sheet = worksheet(room, (9, "Anna Gruber", "x@a.at"), (8, "Anna Gruber", "y@a.at"))
    assert imported(room, sheet=sheet, assignment=DBSCAN) == {"anna-gruber": "x", "anna-gruber-8": "y"}


def test_anonymous_work_moves_to_its_author_once_revealed(room, tmp_path):
    imported(room, moodle_zip(room, {"Participant_1": "a"}))
    assert imported(room, moodle_zip(room, {"Anna Gruber_1": "a"})) == {"anna-gruber": "a"}
    imported(room, zipped(tmp_path / "c.zip", {"anon_Xy1_77_hw.ipynb": work(room, "s")}))
    revealed = zipped(tmp_path / "c.zip", {"riverasam_5_77_hw.ipynb": work(room, "s")})
    assert imported(room, revealed) == {"anna-gruber": "a", "riverasam": "s"}


def test_downloads_find_the_students_of_the_class_list(room, tmp_path):
    (room.root / "class.csv").write_text(
        "id,first name,last name\ns1,Seán,O'Neil\ns2,Sam,Rivera\ns3,Eva,Ott\n", "utf-8"
    )
    command(room, "students", "class.csv")
    imported(room, moodle_zip(room, {"Seán ONeil_1": "moodle"}))
    imported(room, zipped(tmp_path / "c.zip", {"riverasam_5_77_hw.ipynb": work(room, "canvas")}))
    files = zipped(tmp_path / "f.zip", {"Eva Ott.ipynb": work(room, "file")})
    assert imported(room, files) == {"s1": "moodle", "s2": "canvas", "s3": "file"}


def test_wrong_downloads_get_one_line_and_change_nothing(room, tmp_path):
    command(room, "release", KMEANS)
    imported(room, moodle_zip(room, {"Anna_1": "a", "Ben_2": "b"}))
    other = moodle_zip(room, {"Anna_8": "a", "Ben_9": "b"}, DBSCAN)
    cut = tmp_path / "cut.zip"
    cut.write_bytes(other.read_bytes()[:500])
    zipfile.ZipFile(tmp_path / "empty.zip", "w").close()
    essays = zipped(tmp_path / "e.zip", {f"P_{n}_assignsubmission_file/essay.pdf": b"%PDF" for n in range(4)})
    for download, cause in [
        (other, f"holds notebooks of {DBSCAN}"),
        (f"outbox/{KMEANS}.zip", "is the release"),
        (f"release/{KMEANS}", "the course's own files"),
        (".", "the course's own files"),
        (cut, "not a whole zip"),
        (tmp_path / "empty.zip", "no student's notebook"),
        (essays, "no student's notebook"),
        ("nowhere.zip", "no zip or folder"),
    ]:
        assert cause in refusal(room, "grade", KMEANS, download)
    right, sheet = moodle_zip(room, {"Anna_1": "new"}, day=2), worksheet(room, (8, "Anna", "a@a.at"))
    assert "own worksheet" in refusal(room, "grade", KMEANS, right, "--worksheet", sheet)
    assert f"Did you mean {KMEANS}?" in refusal(room, "grade", "kmeans", right)
