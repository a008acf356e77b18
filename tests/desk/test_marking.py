"""The verbs behind the marking screen."""

import pytest
from desk_class import KMEANS, answer_by, entry, share, written_parts

from autograder.model.errors import UserError
from autograder.model.people import Student
from autograder.model.rubric import read_rubrics, rubric_path
from autograder.model.verdict import Verdict
from autograder.record.facts import Excused
from autograder.record.gradebook import Gradebook
from autograder.term.live import LiveRecord
from autograder.term.marking import Conflict, Mark, give
from autograder.term.marking_guide import guide_to
from autograder.term.marking_queue import LEASE_SECONDS, Leases, Queue, differences
from autograder.term.marking_rubric import Draft, items_from, preview_rubric, rubric_version, save_rubric

MASS, BOTH = Mark(ticks=("mass",)), Mark(ticks=("mass", "units"), comment="Good.")


def queue_of(record):
    return Queue(record.standings(KMEANS), written_parts(record)[0])


def students(answers):
    return sorted(answer.standing.student.id for answer in answers)


def test_equal_and_near_equal_answers_stand_together(room, record):
    queue = queue_of(record)
    pile = queue.pile(queue.next_open(None))
    assert students([pile.lead, *pile.equal]) == ["anna", "ben"]
    ((near,),) = pile.near
    assert [run for run in differences(pile.lead, near) if run[0] != "equal"] == [("insert", "not")]

    give(record, KMEANS, [entry(each, MASS) for each in [pile.lead, *pile.equal]], "kim")
    assert [share(room, each) for each in ("anna", "ben", "clara")] == [0.5, 0.5, None]
    queue = queue_of(record)
    assert (queue.open, queue.next_open(answer_by(room, "anna")).id) == (3, near.id)

    # An equal answer with another mark is shown with that mark, and is not taken along unasked.
    give(record, KMEANS, [entry(answer_by(room, "ben"), BOTH)], "lou")
    pile = queue_of(record).pile(answer_by(room, "anna"))
    assert (pile.equal, students(pile.near[0])) == ([], ["ben"])


def test_markers_get_different_answers_until_a_lease_ends(record):
    now = [0.0]
    leases, queue = Leases(lambda: now[0]), queue_of(record)
    first = queue.pile(queue.next_open(None))
    leases.hold("one", "kim", [answer.id for answer in first.answers])
    assert students([queue.next_open(None, leases.taken("two"))]) in (["eve"], ["stranger"])
    leases.hold("two", "lou", [first.lead.id])
    assert (leases.taken("one"), set(leases.taken("two").values())) == ({}, {"kim"})
    now[0] += LEASE_SECONDS
    assert queue.next_open(None, leases.taken("two")) is first.lead


def test_a_late_request_of_a_closed_page_holds_nothing():
    leases = Leases()
    leases.hold("old", "kim", ["first"])
    leases.leave("old")
    leases.hold("old", "kim", ["second"])
    assert leases.taken("new") == {}


def test_nobody_overwrites_a_mark_unseen(room, record):
    anna, ben = answer_by(room, "anna"), answer_by(room, "ben")
    record.standings(KMEANS)
    with LiveRecord(room.root) as elsewhere:
        give(elsewhere, KMEANS, [entry(anna, BOTH)], "lou")
    with pytest.raises(Conflict, match="lou has changed"):
        give(record, KMEANS, [entry(ben, MASS), entry(anna, MASS)], "kim")
    assert (share(room, "anna"), share(room, "ben")) == (0.75, None)


def test_undo_brings_back_each_earlier_mark_with_its_marker(room, record):
    first = give(record, KMEANS, [entry(answer_by(room, "anna"), BOTH)], "lou")
    again = [entry(answer_by(room, "anna"), MASS)]
    second = give(record, KMEANS, again, "kim")
    assert give(record, KMEANS, again, "kim") == second, "a save may be sent twice"
    assert len(record.gradebook.ledger(KMEANS).dossier("anna").marks) == 2

    give(record, KMEANS, second, "kim")
    mark = answer_by(room, "anna").line.mark
    assert (share(room, "anna"), mark.by, mark.comment) == (0.75, "lou", "Good.")
    give(record, KMEANS, first, "lou")
    assert share(room, "anna") is None
    assert record.standings(KMEANS).everyone == record.gradebook.standings(KMEANS).everyone


def test_kept_standings_follow_every_change_that_concerns_them(room, record):
    anna, kept = answer_by(room, "anna"), record.standings(KMEANS)
    with Gradebook(room.course) as other:
        other.store.add([Excused(assignment="another", student="anna")])
        assert record.standings(KMEANS) is kept
        files = anna.attempt.attempt.files.digest
        for change in (
            lambda: other.save_students([Student("anna", "Annie")]),
            lambda: other.db.execute("UPDATE grade SET manual_score = 1"),
            lambda: other.record(KMEANS, [Excused(assignment=KMEANS, student="ben")]),
            lambda: other.store.save_verdict(KMEANS, files, kept.scheme.rules, Verdict.of_fault("a fault"), {}),
            lambda: (room.course.solutions / KMEANS / "helper.py").write_text("LIMIT = 1"),
        ):
            before = record.standings(KMEANS)
            change()
            assert record.standings(KMEANS).everyone != before.everyone


def test_a_bad_mark_is_refused(room, record):
    anna = answer_by(room, "anna")
    for mark in (Mark(-1), Mark(anna.line.points + 1), Mark(float("nan")), Mark(ticks=("gone",)), "never-given"):
        with pytest.raises(UserError):
            give(record, KMEANS, [entry(anna, mark)], "kim")
    assert answer_by(room, "anna").line.mark is None


def test_a_changed_item_changes_every_mark_that_has_it(room, record):
    question = written_parts(room)[0]
    give(record, KMEANS, [entry(answer_by(room, "anna"), BOTH), entry(answer_by(room, "ben"), MASS)], "kim")
    seen = rubric_version(read_rubrics(room.course, KMEANS)[question.name])

    # The new item's text would give it the ID of the one that goes.
    drafts = [Draft("mass", "You name the mass.", question.points / 4), Draft("", "Units", question.points)]
    items = items_from(record, KMEANS, question, drafts)
    assert [change.student.id for change in preview_rubric(record, KMEANS, question, items)] == ["anna", "ben"]
    assert share(room, "anna") == 0.75
    save_rubric(record, KMEANS, question, items, seen)
    assert (share(room, "anna"), share(room, "ben")) == (0.25, 0.25)
    assert "The teacher's own remark." in rubric_path(room.course, KMEANS).read_text()
    with pytest.raises(Conflict):
        save_rubric(record, KMEANS, question, [], seen)


def test_the_guide_is_the_questions_own_section(room):
    question = written_parts(room)[0]
    text = f"# Marking\n\n## {question.name}-too\nNot this.\n\n## {question.name} (2 points)\nThis.\n\n## other\nNo.\n"
    (room.course.solutions / KMEANS / "marking.md").write_text(text)
    assert guide_to(room.course, KMEANS, question) == "This."
