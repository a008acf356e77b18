"""Grades a set of answers that were written without sight of the checks, and counts the outcomes.

python benchmarks/blind.py benchmarks/blind/set-1 [--hints]
"""

import tempfile
import tomllib
from pathlib import Path
from typing import Any

import click

from autograder.authoring.new_course import make_course
from autograder.authoring.simulate import hand_in, model_answers
from autograder.model.course import Course
from autograder.term import grade as grading


def grade_answers(course: Course, file: Path) -> list[dict[str, Any]]:
    """Each answer goes into a notebook of its own, beside the model answers to the other exercises."""
    assignment, answers = file.stem, tomllib.loads(file.read_text(encoding="utf-8"))["answer"]
    model = model_answers(course, assignment)
    students = {f"{file.parent.name}-{number}": answer for number, answer in enumerate(answers, 1)}
    for student, answer in students.items():
        hand_in(course, assignment, student, model | {answer["exercise"]: answer["code"]})
    standings = grading.grade(course, assignment, grading.Options()).standings.everyone
    for student, answer in students.items():
        line = next(line for line in standings[student].lines if line.part.name == answer["exercise"])
        status = "graded" if standings[student].has_score else "needs attention"
        answer.update(id=f"{assignment}/{student}", status=status, full=line.score == line.points, mark=line.result)
    return list(students.values())


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--hints", is_flag=True, help="Print each wrong answer's fault beside the hint that it got.")
@click.option("--seed", default="blind", show_default=True, help="Draws other hidden inputs.")
def main(folder: Path, hints: bool, seed: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        course = make_course(Path(scratch, "course"))
        course.seed = seed
        answers = [answer for file in sorted(folder.glob("*.toml")) for answer in grade_answers(course, file)]
    for each in answers:
        # The first labels stay; `allowed` and `mislabelled` say why one of them does not hold.
        is_right = each["right"] != ("allowed" in each or "mislabelled" in each)
        if is_right != each["full"] or each["status"] != "graded":
            verdict = "right, but marked down" if is_right else f"wrong ({each.get('fault')}), but full marks"
            click.echo(f"!! {each['id']} {each['exercise']}, {each['status']}: {verdict}. {each['mark'].message}")
        elif hints and not each["right"]:
            click.echo(f"{each['id']} {each['fault']} => [{each['mark'].mistake}] {each['mark'].hint}")
    right, wrong = ([each for each in answers if each["right"] == wanted] for wanted in (True, False))
    click.echo(f"right answers with full marks: {sum(each['full'] for each in right)} of {len(right)}")
    click.echo(f"wrong answers below full marks: {sum(not each['full'] for each in wrong)} of {len(wrong)}")
    click.echo(f"wrong answers with a named mistake: {sum(bool(each['mark'].mistake) for each in wrong)}")


if __name__ == "__main__":
    main()
