"""A student's feedback page. It accounts for every point that is missing."""

from datetime import tzinfo

from autograder.model.dates import shown
from autograder.model.notes import Audience
from autograder.model.verdict import ExerciseResult, TestResult, WrittenAnswer
from autograder.pages.sentences import problem_text
from autograder.pages.states import notes_of, points
from autograder.pages.templating import templates
from autograder.record.standing import Line, Standing


def feedback_page(assignment: str, notebook: str, standing: Standing, zone: tzinfo, notice: str = "") -> str:
    counted = standing.counted
    assert counted
    blocking = counted.problems[0] if counted.unreadable or counted.is_draft else None
    return (
        templates()
        .get_template("feedback.html")
        .render(
            assignment=assignment,
            notebook=notebook,
            notice=notice,
            standing=standing,
            counted=counted,
            lines=[line for line in standing.lines if line.part.notebook == notebook],
            problem=problem_text(blocking, Audience.EVERYONE) if blocking else "",
            notes=notes_of(standing, Audience.EVERYONE),
            due=shown(standing.due, zone),
            handed_in=shown(standing.handed_in, zone),
            message_of=message_of,
            reckoning_of=reckoning_of,
        )
    )


def message_of(line: Line, audience: Audience = Audience.EVERYONE) -> str:
    """What the grader found in an automatic part."""
    result = line.result
    if line.waits:
        return f"This mark waits for the teacher: {problem_text(line.waits, audience)}."
    if result is None or isinstance(result, WrittenAnswer):
        return ""
    if line.borrowed_name:
        return "This task was solved for a name that is not yours. Enter your own name, and solve it for your data."
    if isinstance(result, TestResult) and result.passed and (line.automatic or 0) < line.points:
        return result.message or "The test gave partial credit."
    return result.message


def reckoning_of(line: Line) -> str:
    """How an exercise's checks came to its points. Empty where none are missing."""
    result = line.result
    if not isinstance(result, ExerciseResult) or not result.checks or line.automatic is None or result.share == 1:
        return ""
    passed, total = sum(check.passed for check in result.checks), len(result.checks)
    earned = line.points * passed / total
    text = f"{passed} of {total} checks passed"
    if passed and not result.share:
        return f"{text}, but they earn nothing here; the hint says why."
    if passed and result.halved:
        halving = f"The function changes an argument, which halves that to {points(line.automatic)}."
        return f"{text}, worth {points(earned)}. {halving}"
    return f"{text}, and each is worth {points(line.points / total)}."
