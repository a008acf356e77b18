"""What a marker needs beside an answer: the question's guide, the master's answer, and the student's code."""

import re

from autograder.model.course import Course
from autograder.model.master import MasterCell
from autograder.model.scheme import Kind, Part, Scheme
from autograder.model.verdict import WrittenAnswer
from autograder.record.standing import Line
from autograder.term.marking import Answer


def guide_to(course: Course, assignment: str, question: Part) -> str:
    """The section of `marking.md` whose heading starts with the question's name, as Markdown."""
    path = course.solutions / assignment / "marking.md"
    if not path.is_file():
        return ""
    for section in re.split(r"^## +", path.read_text("utf-8-sig", "replace"), flags=re.MULTILINE)[1:]:
        heading, _, text = section.partition("\n")
        if re.match(rf"`?{re.escape(question.name)}(?![\w-])", heading):
            return text.strip()
    return ""


def question_text(answers: list[Answer]) -> str:
    """The question, as the judge has read it above these answers. Empty without any."""
    results = (answer.line.result for answer in answers)
    return next((result.question for result in results if isinstance(result, WrittenAnswer)), "")


def master_cell(scheme: Scheme, question: Part) -> MasterCell:
    """With the teacher's own answer still in it."""
    notebook = next(each for each in scheme.notebooks if each.name == question.notebook)
    return next(cell for cell in notebook.cells if cell.grade_id == question.cell)


def relevant_code(answer: Answer) -> list[Line]:
    """Her work on the exercises that the question or her answer names, or else on the last one before it."""
    lines, result = answer.attempt.lines, answer.line.result
    question = result.question if isinstance(result, WrittenAnswer) else ""
    before = lines[: [line.part for line in lines].index(answer.line.part)]
    words = set(re.findall(r"\w+", f"{question} {answer.text}"))
    named = [line for line in lines if _holds_code(line) and line.part.name in words]
    return named or [line for line in before if _holds_code(line)][-1:]


def _holds_code(line: Line) -> bool:
    return line.part.kind != Kind.WRITTEN and line.result is not None and bool(line.result.answer)
