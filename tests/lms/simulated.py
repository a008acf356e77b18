"""Simulated downloads and tables, and a quick way to run commands on them."""

import contextlib
import csv
import io
import json
import zipfile
from unittest import mock

from click.testing import CliRunner

from autograder.cli import main
from autograder.intake.hand_in import parse_timestamp
from autograder.model.scheme import Kind, read_scheme
from autograder.platforms.collect import collect_download
from autograder.record.facts import Dropped
from autograder.record.gradebook import Gradebook
from autograder.term.inbound import claimed_time

KMEANS, DBSCAN = "03-kmeans", "05-dbscan"
NOTEBOOK = f"{KMEANS}.ipynb"
WRITTEN = ("why-scale", "why-it-fails")
ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
GERMAN = (
    "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;"
    "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar"
)


def command(room, *arguments, ok=True):
    """In this process, which saves a start-up for each command."""
    with contextlib.chdir(room.root):
        done = CliRunner().invoke(
            main, [str(each) for each in arguments], env={"COLUMNS": "200"}, catch_exceptions=False
        )
    assert (done.exit_code == 0) == ok, done.output
    return done


def without_tasks(room):
    """03-kmeans then has 20 automatic points and 4 written ones, whoever signs the notebook."""
    tasks = [part for part in read_scheme(room.course, KMEANS).parts if part.kind == Kind.TASK]
    with Gradebook(room.course) as gradebook:
        gradebook.record(KMEANS, [Dropped(assignment=KMEANS, part=part.key) for part in tasks])
    return room


def grade(room, *arguments):
    return json.loads(command(room, "grade", KMEANS, *arguments, "--json").stdout)["students"]


def refusal(room, *arguments):
    """The one line with which a command refuses, having changed nothing."""
    before = snapshot(room)
    (line,) = command(room, *arguments, ok=False).output.splitlines()
    assert snapshot(room) == before
    return line


def snapshot(room):
    folders = [room.root / name for name in ("submitted", "history", "release", "exchange", "outbox", "feedback")]
    files = {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}
    with Gradebook(room.course) as gradebook:
        return files, gradebook.students(), gradebook.store.facts(KMEANS)


def work(room, tag="", assignment=KMEANS, written=(), **answers):
    """Right code. The written answers that are not named stay blank, so that they need no marking."""
    cells = room.blank(assignment)["cells"]
    blank = {cell["metadata"].get("nbgrader", {}).get("grade_id"): cell["source"] for cell in cells}
    notebook = room.solved(
        assignment, **{name: blank[name] for name in WRITTEN if name in blank and name not in written} | answers
    )
    notebook["metadata"]["tag"] = tag
    return json.dumps(notebook).encode()


def zipped(path, entries, day=1):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in entries.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 3, day, 0, 0, 0)) if isinstance(name, str) else name, content)
    return path


def moodle_zip(room, people, assignment=KMEANS, day=1):
    """`people` maps `Name_number` to the tag that their notebook carries."""
    entries = {f"{who}_assignsubmission_file/work.ipynb": work(room, tag, assignment) for who, tag in people.items()}
    return zipped(room.root / "moodle.zip", entries, day)


def worksheet(room, *people):
    rows = [f"Participant {number},{name},{email},Submitted,,100.00,Yes,-,-," for number, name, email in people]
    path = room.root / "worksheet.csv"
    path.write_text("\n".join([ENGLISH, *rows]), "utf-8-sig")
    return path


def imported(room, download=None, sheet=None, assignment=KMEANS):
    """Imports without grading. Returns the tag of each student's notebook."""
    collect_download(room.course, assignment, download, sheet)
    notebooks = room.course.submitted.glob(f"*/{assignment}/**/*.ipynb")
    return {
        path.relative_to(room.course.submitted).parts[0]: json.loads(path.read_bytes())["metadata"]["tag"]
        for path in notebooks
    }


def exported(room, *arguments):
    """The rows that `export` writes, and what it says."""
    said = command(room, "export", *arguments, "-o", "out.csv").output
    return list(csv.DictReader(io.StringIO((room.root / "out.csv").read_bytes().decode("utf-8-sig"), newline=""))), said


def submit(room, login, time, content, name=NOTEBOOK):
    """Puts a hand-in into the exchange, as nbgrader does. With `clock_in_names`, it arrives at that time."""
    entry = room.root / "exchange" / room.course.id / "inbound" / f"{login}+{KMEANS}+{time} UTC+random"
    entry.mkdir(parents=True)
    (entry / name).write_bytes(content)
    (entry / "timestamp.txt").write_text(f"{time} UTC")
    (entry / "submission_secret.txt").write_text(f"secret of {login} at {time}")
    return entry


@contextlib.contextmanager
def clock_in_names():
    """Nobody can set the exchange's clock, so a test that needs other times has to replace it."""
    with mock.patch("autograder.term.inbound.last_change", lambda entry: parse_timestamp(claimed_time(entry.name))):
        yield


def nbgrader_book(room):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{room.course.gradebook}", room.course.id)


def mark_by_hand(room, student, cell, score, comment=None):
    with nbgrader_book(room) as book:
        found = book.find_grade(cell, KMEANS, KMEANS, student)
        found.manual_score, found.needs_manual_grade = score, False
        if comment:
            book.find_comment(cell, KMEANS, KMEANS, student).manual_comment = comment
        book.db.commit()
