"""Dates and class lists as people write them."""

from zoneinfo import ZoneInfo

import pytest

from autograder.model.course import Course
from autograder.model.dates import read_deadline
from autograder.model.errors import UserError
from autograder.model.people import Student
from autograder.term.class_list import enrol, read_class_list
from autograder.term.roster import Roster
from autograder.term.tables import write_table

VIENNA = ZoneInfo("Europe/Vienna")


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2027-03-04", "03-04 22:59:59"),
        ("2027-07-04 00:00", "07-03 22:00:00"),
        ("2027-03-04T18:00Z", "03-04 18:00:00"),
        ("2027-03-04 18:00 -05:00", "03-04 23:00:00"),
        ("2027-03-04 18:00 CET", "03-04 17:00:00"),
        ("4.3.2027 18:00", "03-04 17:00:00"),
        ("25/03/2027 6pm", "03-25 17:00:00"),
        ("Thursday, 4 March 2027, 12:05 AM", "03-03 23:05:00"),
        ("Donnerstag, 4. März 2027, 18:00", "03-04 17:00:00"),
    ],
)
def test_deadline(text, utc):
    assert f"{read_deadline(text, VIENNA):%Y-%m-%d %H:%M:%S}" == f"2027-{utc}"


@pytest.mark.parametrize(
    "text",
    [
        "03/04/2027",
        "27-03-04",
        "4 March",
        "Friday",
        "18:00",
        "",
        "soon",
        "2027-02-30",
        "2027-13-01",
        "2027-03-04 18:00 XYZ",
        "2027-03-28 02:30",
        "2027-10-31 02:30",
    ],
)
def test_unclear_deadline_is_refused(text):
    with pytest.raises(UserError):
        read_deadline(text, VIENNA)


def class_list(tmp_path, text, encoding="utf-8"):
    (tmp_path / "class.csv").write_bytes(text.encode(encoding))
    return read_class_list(tmp_path / "class.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,first_name,last_name,email\n007,Jörg,Weiß,j@a.at\n", "utf-8"),
        ("Klasse 7b\r\n\r\nID;Name;Vorname;E-Mail\r\n007;Weiß;Jörg;j@a.at\r\n;;;\r\n", "cp1252"),
        ("EMAIL\tFull Name\tUsername\nj@a.at\t Jörg  Weiß \t007\n", "utf-16"),
        ('sep=,\nStudent ID,Name,Mail,\n007,"Weiß, Jörg",j@a.at,\n', "utf-8-sig"),
        ('```\nid, name, email\n007, "Weiß, Jo\u0308rg", j@a.at\n```\n', "utf-8"),
    ],
)
def test_class_list_as_it_is_saved(tmp_path, text, encoding):
    assert class_list(tmp_path, text, encoding) == [(Student("007", "Jörg", "Weiß", "j@a.at"), True)]


def test_canvas_gradebook_as_class_list(tmp_path):
    text = 'Student,ID,SIS Login ID,Section\n    Points Possible,,,\n"Rivera, Sam",11,sam,A\n"Student, Test",9,,A\n'
    assert class_list(tmp_path, text) == [(Student("sam", "Sam", "Rivera", "", "11", "A"), True)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y\n1,2\n", "not a class list"),
        ("id,name\n", "lists nobody"),
        ("id,name\na,Ann\nA,Al\n", "row 3"),
        ("name\nAnna Gruber\nAnna Gruber\n", "listed twice"),
        ("id,name,email\na,Ann,a@a.at\nb,Roth,Ben,b@a.at\n", "more cells"),
        ('id,name\na,Ann\nb,"Ben\nc,Cleo\n', "cut off"),
    ],
)
def test_unclear_class_list_is_refused(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        class_list(tmp_path, text)


def test_a_class_list_finds_known_students_and_keeps_namesakes_apart(tmp_path):
    entries = class_list(tmp_path, "name,email\nAnna Gruber,x@a.at\nAnna Gruber,y@a.at\nBen Roth,b@a.at\n")
    roster = Roster([Student("b1", "Ben", "Roth")])
    for _ in range(2):
        assert [each.id for each in enrol(roster, entries)] == ["anna-gruber", "anna-gruber-2", "b1"]


def test_a_second_list_with_another_id_is_another_person(tmp_path):
    roster = Roster([Student("a1", "Anna", "Gruber"), Student("ben-roth", "Ben", "Roth")])
    entries = class_list(tmp_path, "id,name\na2,Anna Gruber\nb1,Ben Roth\n")
    assert [each.id for each in enrol(roster, entries)] == ["a2", "ben-roth"]


def test_a_name_that_is_not_valid_text_does_not_stop_an_export(tmp_path):
    (tmp_path / "source").mkdir()
    write_table(Course(tmp_path), tmp_path / "marks.csv", [["J\udcf6rg", "Zoë"]])
    assert (tmp_path / "marks.csv").read_bytes() == "\ufeffJ?rg,Zoë\r\n".encode()
