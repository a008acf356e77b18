"""`clusterlab marks` and `clusterlab similar`."""

import csv
import json

import pytest
from click.testing import CliRunner
from desk_class import ANSWERS, KMEANS, answer_by, entry, share

from autograder.cli import main
from autograder.record.facts import HandedIn
from autograder.term.attention import put_files
from autograder.term.marking import Mark, give


@pytest.fixture
def marks(room, monkeypatch):
    monkeypatch.chdir(room.root)
    return lambda *arguments: CliRunner().invoke(main, ["marks", KMEANS, *arguments], catch_exceptions=False)


def written(marks):
    assert marks("-o", "out.csv").exit_code == 0
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def saved(rows, name="back.csv", encoding="utf-8", delimiter=","):
    with open(name, "w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows["anna"]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows.values())
    return name


def test_a_sheet_goes_out_and_comes_back(room, record, marks):
    give(record, KMEANS, [entry(answer_by(room, "ben"), Mark(ticks=("mass",), comment="=fine"))], "kim")
    rows = written(marks)
    assert rows.keys() == ANSWERS.keys()
    assert (rows["eve"]["answer"][:2], rows["ben"]["comment"], rows["ben"]["marked_by"]) == ("'=", "'=fine", "kim")
    assert "0 marks saved" in marks("out.csv").output

    rows["eve"] |= {"points": "0,5", "comment": "Schön;\nweiter so."}
    rows["ben"] |= {"comment": "'=better"}
    result = marks(saved(rows, encoding="cp1252", delimiter=";"))
    assert result.exit_code == 0 and "2 marks saved" in result.output
    eve, ben = answer_by(room, "eve").line, answer_by(room, "ben").line
    assert (eve.score, eve.comment) == (0.5, "Schön;\nweiter so.")
    assert (ben.mark.ticks, ben.mark.share, ben.comment) == (("mass",), None, "=better")
    assert "weiter so." in room.page("eve", KMEANS).read_text()

    rows["eve"]["points"] = "1"
    assert marks(saved(rows)).exit_code == 0
    assert answer_by(room, "eve").line.score == 1


def test_rows_are_refused_one_by_one(room, record, marks):
    rows = written(marks)
    give(record, KMEANS, [entry(answer_by(room, each), Mark(ticks=("mass",))) for each in ("ben", "clara")], "kim")
    # Anna's new attempt is the stranger's file, which has its verdict already.
    files = answer_by(room, "stranger").attempt.attempt.files
    record.gradebook.record(
        KMEANS, [HandedIn(assignment=KMEANS, student="anna", receipt="2", files=files, route="folder")]
    )
    for student, points in {"anna": "1", "ben": "0", "eve": "99", "stranger": "0"}.items():
        rows[student]["points"] = points
    result = marks(saved(rows))
    assert result.exit_code == 1 and "1 marks saved, 1 rows unchanged, 3 refused" in result.output
    assert all(cause in result.output for cause in ("the answer has changed", "kim has changed", "not 99"))
    assert [share(room, each) for each in ANSWERS] == [None, 0.5, 0.5, None, 0]


def test_a_sheet_with_only_some_columns_sorted_gives_no_mark(room, marks):
    rows = written(marks)
    rows["anna"]["key"], rows["eve"]["key"] = rows["eve"]["key"], rows["anna"]["key"]
    rows["anna"]["points"] = "1"
    assert "Were only some columns sorted?" in marks(saved(rows)).output
    assert (share(room, "anna"), share(room, "eve")) == (None, None)


@pytest.mark.slow
def test_similar_names_the_students_who_share_something_rare(room, record, monkeypatch):
    monkeypatch.chdir(room.root)
    copied = room.solved(KMEANS)
    code = (
        "# my lucky walrus trick, never remove\ndef walrus(rows):\n    seen = {}\n    while rows and len(seen) < 17:\n"
    )
    code += "        seen[rows.pop() % 13] = sorted(seen, reverse=True)[1::3]\n    return [key ** 2 for key in seen]"
    copied["cells"].append({"cell_type": "code", "metadata": {}, "source": code, "outputs": []})
    for student in ("absent", "stranger"):
        digest = answer_by(room, student).attempt.attempt.files.digest if student == "stranger" else ""
        put_files(
            record.gradebook,
            KMEANS,
            record.gradebook.students()[student],
            digest,
            {"a.ipynb": json.dumps(copied).encode()},
        )
    pairs = json.loads(CliRunner().invoke(main, ["similar", KMEANS, "--json"]).stdout)["pairs"]
    assert pairs[0]["students"] == ["absent", "stranger"]
    assert any("walrus" in each["sides"][0]["text"] for each in pairs[0]["evidence"])
