"""The ordinary changes of a term, each tried as a teacher would."""

import json
import shutil
import stat

import pytest
from lms.simulated import zipped
from term.small_course import LAB, work

ON_TIME, LATE = "2027-03-01 10:00:00", "2027-03-02 10:00:00"


@pytest.fixture
def marked(lab):
    """anna has 4 + 2, and ben 3 with a blank answer."""
    lab.do("due", LAB, "2027-03-01")
    lab.submit("anna", ON_TIME, work(4, "They are far apart."))
    lab.submit("ben", ON_TIME, work(3))
    lab.do("grade", LAB)
    lab.mark("anna", 2)
    return lab


def moodle(lab, content, day):
    return zipped(lab.root.parent / f"{day}.zip", {"Anna Gruber_1_assignsubmission_file/a.ipynb": content}, day)


def test_a_new_sentence_changes_nothing(marked):
    before = marked.results()
    marked.write_master(wording=1)
    assert marked.scores() == {"anna": "6", "ben": "3"}
    assert "0 graded now" in marked.do("grade", LAB)
    assert marked.results("--force") == before


@pytest.mark.parametrize(("given", "points", "score"), [(2, 4, 4), (1.5, 1, 0.75), (2, 0, 0)])
def test_a_manual_mark_keeps_its_share_of_new_points(marked, given, points, score):
    marked.mark("anna", given)
    marked.write_master(points=points)
    assert marked.scores()["anna"] == f"{4 + score:g}"
    anna = marked.results("--force")["anna"]
    assert (anna["written"]["why"], anna["notes"]) == ({"score": score, "max_score": points}, [])
    assert marked.in_tables()["anna"] == (4 + score, 4 + points)
    marked.write_master()
    assert marked.scores()["anna"] == f"{4 + given:g}"


def test_new_points_are_listed_and_run_no_code(marked):
    marked.do("grade", LAB)
    marked.write_master(points=4)
    said = marked.do("grade", LAB)
    assert "Changed: Anna Gruber (anna): why 2 -> 4, total 6 -> 8" in said and "0 graded now" in said


def test_marks_come_back_with_a_cells_id(marked):
    marked.write_master(question_id="wh")
    assert marked.results()["anna"]["written"] == {"wh": {"score": None, "max_score": 2}}
    marked.write_master()
    assert marked.scores() == {"anna": "6", "ben": "3"}
    assert "0 graded now" in marked.do("grade", LAB)
    assert marked.in_tables()["anna"] == (6, 6)


def test_opening_running_and_saving_a_master_changes_nothing(marked):
    path = marked.course.masters(LAB)[0]
    notebook = json.loads(path.read_bytes())
    notebook["metadata"]["language_info"] = {"name": "python"}
    notebook["cells"][1] |= {"execution_count": 1, "outputs": [{"output_type": "stream", "name": "stdout", "text": ""}]}
    notebook["cells"].append({"id": "new", "cell_type": "code", "metadata": {}, "source": [], "outputs": []})
    path.write_text(json.dumps(notebook, indent=1))
    assert marked.scores() == {"anna": "6", "ben": "3"}


def test_a_duplicated_master_is_refused_by_name(marked):
    copy = shutil.copy(marked.course.masters(LAB)[0], marked.course.source / LAB / "lab-Copy1.ipynb")
    assert "lab-Copy1.ipynb" in marked.do("grade", LAB, ok=False)
    assert marked.in_tables()["anna"] == (6, 6)
    copy.unlink()
    assert marked.scores() == {"anna": "6", "ben": "3"}


@pytest.mark.parametrize("order", [(2, 1), (1, 2, 1)])
@pytest.mark.parametrize("platform", ["moodle", "canvas", "folder"])
def test_last_weeks_zip_does_not_replace_this_weeks(lab, platform, order):
    name = {"moodle": "Anna Gruber_1_assignsubmission_file/a", "canvas": "gruberanna_5_90{}_a", "folder": "anna"}
    zips = {
        week: zipped(
            lab.root.parent / f"{week}.zip", {f"{name[platform].format(week)}.ipynb": work(2 * week)}, 7 * week
        )
        for week in order
    }
    for week in order:
        lab.do("grade", LAB, zips[week])
    assert lab.scores() == {"anna": "4"}
    assert lab.results()["anna"]["attempts"] == 2


def test_marks_given_beside_a_stray_notebook_stay_when_it_is_removed(lab):
    lab.hand_in("anna", LAB, work(4, "Mine."), "one.ipynb")
    stray = lab.hand_in("anna", LAB, work(2, "Something else."), "two.ipynb")
    assert lab.results()["anna"]["score"] is None
    lab.mark("anna", 1.5)
    stray.unlink()
    assert lab.results()["anna"]["score"] == 5.5


def test_a_mark_on_a_pdf_does_not_stick_to_the_notebook_that_replaces_it(lab):
    pdf = lab.hand_in("anna", LAB, b"%PDF", "work.pdf")
    lab.do("grade", LAB)
    lab.mark("anna", 0, "big")
    pdf.unlink()
    lab.hand_in("anna", LAB, work(4))
    assert lab.results()["anna"]["score"] == 4


def test_a_mark_follows_its_answer_there_and_back(marked):
    marked.submit("anna", "2027-03-01 11:00:00", work(4, "I am not sure."))
    anna = marked.results()["anna"]
    assert anna["written"]["why"]["score"] is None and any(note.startswith("set aside") for note in anna["notes"])
    marked.submit("anna", "2027-03-01 12:00:00", work(3, "They are  far\napart."))
    assert marked.results()["anna"]["score"] == 5


@pytest.mark.parametrize(
    ("counting", "late_work", "score"),
    [("on-time", work(2), 3), ("on-time", b"%PDF", 3), ("last", work(2), 1.5), ("best", work(2), 3)],
    ids=["worse", "damaged", "last", "best"],
)
def test_a_late_attempt_takes_nothing_away(marked, counting, late_work, score):
    marked.write_settings(counting_attempt=counting)
    marked.submit("ben", LATE, late_work)
    ben = marked.results()["ben"]
    assert (ben["score"], ben["final"]) == (score, True)


def test_a_late_attempt_that_could_be_better_is_marked_first(marked):
    marked.submit("ben", LATE, work(3, "Now with an answer."))
    assert marked.results()["ben"]["score"] == 3
    assert marked.table()["ben"]["remark"] == "still to mark: why of attempt 2"
    assert "Changed: Ben Meier (ben)" in marked.do("attempts", LAB, "ben", "--pick", 2)
    marked.mark("ben", 2)
    assert "Attempt 2 of 2 counts: the best after" in marked.do("attempts", LAB, "ben", "--pick", "none")
    assert marked.scores()["ben"] == "3.75"
    assert "attempt 2 of 2 counts" in marked.page("ben", LAB).read_text()


def test_canvas_late_costs_nothing_once_the_deadline_is_removed(lab):
    lab.do("due", LAB, "2027-03-01")
    assert lab.results(zipped(lab.root.parent / "c.zip", {"meierben_LATE_5_90_a.ipynb": work(4)}))["ben"]["score"] == 3
    assert "3 -> 4" in lab.do("due", LAB, "none")


def test_extensions_stay_put_when_the_deadline_moves_in_nbgraders_tables(marked):
    marked.submit("cleo", "2027-03-04 10:00:00", work(4))
    marked.do("extend", LAB, "cleo", "2027-03-04")
    marked.do("grade", LAB)
    marked.sql("UPDATE assignment SET duedate = '2027-02-28 23:59:59.000000'")
    assert marked.scores() == {"anna": "4.5", "ben": "2.25", "cleo": "4"}
    marked.do("grade", LAB)
    assert "Extension: cleo, until 2027-03-04 23:59" in marked.do("status", LAB)
    assert marked.sql("SELECT extension FROM submitted_assignment WHERE student_id = 'cleo'")[0][0].startswith(
        "1970-01-05"
    )


def test_release_lists_the_marks_that_its_deadline_changes(marked):
    assert "Changed: Ben Meier (ben): 3 -> 2.25" in marked.do("release", LAB, "--due", "2027-02-28")


def test_each_class_has_its_own_deadline_report_and_export(marked):
    marked.submit("cleo", LATE, work(4))
    assert marked.results()["cleo"]["score"] == 3
    assert "3 -> 4" in marked.do("release", LAB, "--class", "4b", "--due", "2027-03-02")
    assert marked.scores(LAB, "--class", "4B") == {"cleo": "4"}
    assert "Anna" not in marked.do("status", LAB, "--class", "4B")
    assert "feedback for 2 students" in marked.do("feedback", LAB, "--class", "4A")
    report = (marked.root / "reports" / "lab-4A.html").read_text()
    assert "Anna Gruber" in report and "Cleo" not in report
    assert "The class list has: 4A, 4B" in marked.do("status", "--class", "5C", ok=False)


def test_the_report_for_the_projector_names_nobody(marked):
    marked.hand_in("dora", LAB, b"%PDF", "dora-lang.pdf")
    marked.do("grade", LAB)
    page = (marked.root / "reports" / "lab-projector.html").read_text().lower()
    assert "difficulty by exercise" in page
    assert [name for name in ("anna", "gruber", "meier", "cleo", "dora") if name in page] == []


def test_weights_excuses_dropping_and_the_grade_key(marked):
    marked.write_master("other", test_points=8)
    marked.do("release", "other")
    marked.submit("anna", ON_TIME, work(1, test_points=8), "other")
    marked.do("grade", "other")
    marked.write_settings(grade_key="austria", weights={LAB: 3})

    def term():
        return {
            name: (row["total"], row["max_total"], row["percent"], row["grade"])
            for name, row in marked.table("--all").items()
        }

    assert term() == {"anna": ("7", "16", "77.5", "2"), "ben": ("3", "16", "37.5", "5"), "cleo": ("0", "16", "0", "5")}
    marked.do("excuse", "other", "ben")
    assert term()["ben"] == ("3", "6", "50", "4")
    marked.do("drop", LAB, "why")
    assert term()["ben"] == ("3", "4", "75", "2")
    row = marked.table(LAB, "--to", "exercises")["anna"]
    assert (row["big"], row["why"], row["grade"]) == ("4", "", "1")
    assert "dropped this part" in marked.page("anna", LAB).read_text()
    marked.write_settings(weights={"labs": 3})
    assert "'labs'" in marked.do("export", "--all", "-o", "x.csv", ok=False)


def test_an_assignment_for_another_class_is_not_missed(lab):
    lab.write_master("other")
    lab.do("release", "other", "--class", "4A")
    lab.submit("anna", ON_TIME, work(4), "other")
    lab.do("grade", "other")
    rows = lab.table("--all")
    assert (rows["ben"]["max_total"], rows["cleo"]["max_total"]) == ("6", "0")


def test_a_changed_rubric_item_changes_every_mark_that_has_it(marked):
    from autograder.record.facts import HumanMark
    from autograder.record.gradebook import Gradebook

    rubric = marked.root / "solutions" / LAB / "rubric.toml"
    rubric.parent.mkdir(parents=True)
    rubric.write_text('[[why]]\nid = "far"\ntext = "Names the distance"\nshare = 0.5\n')
    with Gradebook(marked.course) as gradebook:
        ((attempt, line),) = gradebook.standings(LAB).everyone["anna"].written_lines
        seen = {"part": line.part.key, "answer": line.answer, "files": attempt.attempt.files.digest}
        gradebook.record(LAB, [HumanMark(assignment=LAB, student="anna", ticks=("far",), **seen)])
    marked.sql(
        "UPDATE comment SET manual_comment = 'Fine' WHERE cell_id IN (SELECT id FROM base_cell WHERE name = 'why')"
    )
    assert marked.scores()["anna"] == "5"
    rubric.write_text(rubric.read_text().replace("0.5", "0.25"))
    marked.do("feedback", LAB)
    assert marked.scores()["anna"] == "4.5"
    assert all(text in marked.page("anna", LAB).read_text() for text in ("Names the distance", "Fine"))


def test_removing_a_student_leaves_nothing_of_her(marked):
    marked.do("grade", LAB, moodle(marked, work(2, "From Moodle."), 1))
    marked.do("feedback", LAB)
    (marked.root / "class.csv").unlink()
    assert "Aborted" in marked.do("remove", "anna", ok=False)
    assert "anna" in marked.table()
    (marked.root / "out.csv").unlink()
    marked.do("remove", "Anna Gruber", "--yes")
    for path in marked.root.rglob("*"):
        content = path.read_bytes() if path.is_file() else b""
        found = [
            word for word in (b"anna", b"Gruber", b"far apart", b"From Moodle") if word in content + path.name.encode()
        ]
        assert found == [], path
    assert marked.results().keys() == {"ben"}
    assert marked.scores() == {"ben": "3"}


def test_an_export_is_private_ignored_by_git_and_replaces_only_our_own(marked):
    marked.table()
    marked.table()
    assert stat.S_IMODE((marked.root / "out.csv").stat().st_mode) == 0o600
    assert "/out.csv" in (marked.root / ".gitignore").read_text().splitlines()
    assert "did not write it" in marked.do("export", LAB, "-o", "class.csv", ok=False)
    assert (marked.root / "class.csv").read_text().startswith("id,name")
    assert "Students would get" in marked.do("export", LAB, "-o", "source/lab/marks.csv", ok=False)


def test_a_settings_file_may_import_a_module_beside_it(marked):
    (marked.root / "school_rules.py").write_text("KEY = 'letters'\n")
    with (marked.root / "nbgrader_config.py").open("a") as file:
        file.write("import school_rules\nc.Clusterlab.grade_key = school_rules.KEY\n")
    assert marked.table()["anna"]["grade"] == "A"


def test_an_old_nbgrader_gradebook_names_its_remedy(lab):
    lab.course.gradebook.unlink()
    lab.sql("CREATE TABLE student (id TEXT)")
    assert "nbgrader db upgrade" in lab.do("status", ok=False)
