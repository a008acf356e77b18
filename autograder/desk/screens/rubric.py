"""Writing a question's rubric."""

from autograder.desk.screens.marking import chosen_question
from autograder.desk.visit import Reply, Visit, as_number, done
from autograder.desk.wording import would_change
from autograder.model.rubric import read_rubrics
from autograder.term.marking_guide import guide_to
from autograder.term.marking_rubric import Draft, items_from, preview_rubric, rubric_version, save_rubric


def screen(visit: Visit) -> Reply:
    """Its items, and room for more."""
    question = chosen_question(visit, visit.standings())
    items = read_rubrics(visit.course, visit.assignment).get(question.name, [])
    guide = guide_to(visit.course, visit.assignment, question)
    version, answer = rubric_version(items), visit.text("answer")
    return visit.page("rubric.html", question=question, items=items, version=version, guide=guide, answer=answer)


def save(visit: Visit) -> Reply:
    """An item without a text is removed."""
    question = chosen_question(visit, visit.standings())
    rows = zip(*(visit.fields.get(name, []) for name in ("id", "text", "points")), strict=False)
    drafts = [Draft(item, text, as_number(points) or 0.0) for item, text, points in rows if text.strip()]
    items = items_from(visit.record, visit.assignment, question, drafts)
    changes = preview_rubric(visit.record, visit.assignment, question, items)
    if reply := visit.question("Change the rubric?", list(map(would_change, changes))):
        return reply
    save_rubric(visit.record, visit.assignment, question, items, visit.text("version"))
    query = {"question": question.name, "answer": visit.text("answer"), "class": visit.class_name()}
    return done("The rubric is saved.", go=visit.frame.url("assignments", visit.assignment, "marking", **query))
