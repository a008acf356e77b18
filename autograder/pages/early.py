"""Early feedback, and what a student's list says about an assignment. All of it comes from a practice run."""

from datetime import datetime, tzinfo

from autograder.model.dates import shown
from autograder.model.notes import Audience
from autograder.model.scheme import Kind, Part, part_key
from autograder.model.scoring import automatic_score
from autograder.model.verdict import Verdict
from autograder.pages.feedback import feedback_page
from autograder.pages.sentences import problem_text
from autograder.pages.states import points
from autograder.pages.templating import templates
from autograder.record.attempts import Attempt
from autograder.record.facts import EarlyFeedback, Practice
from autograder.record.standing import Judged, Line, MarkedAttempt, Standing


class PracticeRun:
    """Personal tasks are left out: their data is the same in every run, so a result would be the mark itself."""

    def __init__(self, standing: Standing, attempt: Attempt, parts: list[Part], verdict: Verdict) -> None:
        results = {part_key(each.notebook, each.cell): each for each in verdict.results}
        lines = []
        self._unanswered: list[str] = []
        self._later: list[str] = []
        for part in parts:
            result = results.get(part.key)
            if part.kind in (Kind.EXERCISE, Kind.TEST) and (result or verdict.problem):
                score = automatic_score(result, part.points) if result else None
                waits = result.waits if result else None
                lines.append(Line(part, result, part.points, automatic=score, waits=waits))
            elif result and not result.attempted:
                self._unanswered.append(part.name)
            else:
                self._later.append(part.name)
        self._problem = verdict.problem
        self._attempt = attempt
        marked = MarkedAttempt(attempt, Judged(0, verdict, True), lines)
        marked.raw_score = round(sum(line.score or 0.0 for line in lines), 6)
        maximum = sum(line.points for line in lines)
        self._standing = Standing(standing.student, maximum, standing.due, attempts=[marked], counted=marked)

    def summary(self, detail: EarlyFeedback) -> str:
        """For her list."""
        if self._problem:
            return "could not be tried; see the feedback"
        if detail == EarlyFeedback.NOTHING or not self._standing.has_score or not self._standing.lines:
            return ""
        return f"practice: {points(self._standing.score)} / {points(self._standing.max_score)}"

    def page(self, assignment: str, notebook: str, detail: EarlyFeedback, zone: tzinfo) -> str:
        """A hand-in that cannot be read is reported whatever is shown, so that she can mend it in time."""
        received = f"Attempt {self._attempt.number} was handed in at {shown(self._attempt.time, zone)}."
        notice = f"{received} This is a practice run: other inputs, and a few more cases, decide your mark."
        if self._later:
            notice += f" Marked later: {', '.join(self._later)}."
        if self._unanswered:
            notice += f" Not answered yet: {', '.join(self._unanswered)}."
        if detail == EarlyFeedback.EVERYTHING and not self._problem:
            return feedback_page(assignment, notebook, self._standing, zone, notice)
        with_scores = detail == EarlyFeedback.SCORES and not self._problem
        template = templates().get_template("early.html")
        return template.render(
            notebook=notebook,
            student=self._standing.student,
            notice=notice if with_scores else received,
            problem=problem_text(self._problem, Audience.EVERYONE) if self._problem else "",
            lines=[line for line in self._standing.lines if with_scores and line.part.notebook == notebook],
        )


def state_text(standing: Standing, practice: Practice, answer_at: datetime | None, zone: tzinfo) -> str:
    """`answer_at` is the end of a pause that her newest attempt waits for."""
    if standing.excused:
        return "You are excused."
    if not standing.attempts:
        return "Not handed in." + (f" Attempts that count: {practice.attempts}." if practice.attempts else "")
    newest = standing.attempts[-1]
    sentences = [f"Handed in{'' if newest.on_time else ' late'} {shown(newest.attempt.time, zone)}".strip() + "."]
    if practice.attempts and newest.attempt.number > practice.attempts:
        sentences.append(f"It does not count: the limit is {practice.attempts}.")
    elif practice.attempts:
        sentences.append(f"Attempt {newest.attempt.number} of {practice.attempts}.")
    if answer_at:
        sentences.append(f"The next feedback comes at {answer_at.astimezone(zone):%H:%M}.")
    return " ".join(sentences)


def mark_text(standing: Standing) -> str:
    """Of a mark that the teacher has handed back."""
    if not standing.has_score:
        return "waits for your teacher"
    score = f"{points(standing.score)} / {points(standing.max_score)}"
    if not standing.final:
        return f"{score} so far"
    return f"{score}, grade {standing.grade}" if standing.grade else score


def closed_text(practice: Practice) -> str:
    """Why another hand-in is pointless."""
    return f"Not handed in: you have used every attempt that counts ({practice.attempts}). Ask your teacher."
