"""The small simulated class that the desk's tests mark."""

from autograder.authoring.simulate import answered
from autograder.model.scheme import Kind, read_scheme
from autograder.record.gradebook import Gradebook
from autograder.term.marking import Entry, answers_to

KMEANS = "03-kmeans"
MARKUP = "<img src=x class=injected onerror=window.injected=1>"
USUAL = "The mass decides, because its numbers are so much larger than those of the other three columns."
ANSWERS = {
    "anna": USUAL,
    "ben": USUAL,
    "clara": USUAL.replace("are so", "are not so"),
    "eve": f'=1+1; "größer", {MARKUP}\n\n[a link](javascript:window.injected=1) and $x^2$',
    "stranger": "I would look at the flippers first, and then at nothing else.",
}
RUBRIC = """# The teacher's own remark.

[[QUESTION]]
id = "mass"
text = "You name the mass."
share = 0.5

[[QUESTION]]
id = "units"
text = "You name the units."
share = 0.25
"""


def written_parts(room):
    return [part for part in read_scheme(room.course, KMEANS).parts if part.kind == Kind.WRITTEN]


def notebook(room, answer):
    """Blank but for the first question."""
    return answered(room.course, KMEANS, {written_parts(room)[0].cell: answer})


def answer_by(room, student):
    """To the first question, as a new connection reads it."""
    with Gradebook(room.course) as gradebook:
        standings = gradebook.standings(KMEANS, [student])
    question = next(part for part in standings.scheme.parts if part.kind == Kind.WRITTEN)
    return next(iter(answers_to(standings, question).values()))


def entry(answer, mark):
    return Entry(answer.line.part.key, answer.id, answer.version, mark)


def share(room, student):
    line = answer_by(room, student).line
    return None if line.score is None else line.score / line.points
