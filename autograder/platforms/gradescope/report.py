"""A student's marks in the form of Gradescope's `results.json`.

A submission sees the hidden inputs, and can put them into any result or error. So what students see at once holds
only scores and the teacher's own words; the rest waits in one entry with a later visibility.
"""

from typing import Any

from autograder.record.standing import Standing
from autograder.results import Mark

GRADER_FAULT = "the grader had a fault; it is not your doing. Please tell your teacher"
_WHEN = {"after_due_date": "after the deadline", "after_published": "when marks are published"}
_PLAIN_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


def not_graded(cause: str) -> dict[str, Any]:
    """Gradescope has no result without a score."""
    output = f"Not graded: {cause}. This is not your mark."
    return {"score": 0, "output": output, "extra_data": {"status": "needs_attention"}, **_PLAIN_TEXT}


def report(standing: Standing, details: str) -> dict[str, Any]:
    if standing.status != "graded":
        return not_graded(GRADER_FAULT if standing.grader_fault else f"{standing.problem}. Please hand in again")
    marks = [line.mark for line in standing.lines if line.mark.kind != "written"]
    tests = [_test(mark) for mark in marks]
    # Intake writes these before any of the student's code runs.
    lines = [note for note in standing.notes if note.startswith(("repaired:", "refused:"))]
    explanations = [_explanation(mark) for mark in marks if mark.attempted and (mark.score or 0) < mark.max_score]
    if later := [*explanations, *(note for note in standing.notes if note not in lines)]:
        tests.append({"name": "Details", "output": "\n\n".join(later), "visibility": details})
        lines += [f"The details of the failed checks appear {_WHEN[details]}."] if details in _WHEN else []
    score, possible = round(sum(mark.score or 0 for mark in marks), 6), sum(mark.max_score for mark in marks)
    lines.insert(0, f"{score:g} of {possible:g} automatic points.")
    if written := round(standing.max_score - possible, 6):
        lines.append(f"Your teacher marks the written answers, which carry {written:g} more points.")
    return {
        "score": score,
        "output": "\n".join(lines),
        "tests": tests,
        "stdout_visibility": "hidden",
        "extra_data": {"status": "graded"},
        **_PLAIN_TEXT,
    }


def _test(mark: Mark) -> dict[str, Any]:
    checks = [f"{'✓' if check.passed else '✗'} {check.title}" for check in mark.checks]
    return {
        "name": mark.name,
        "score": mark.score or 0,
        "max_score": mark.max_score,
        "status": "passed" if (mark.score or 0) >= mark.max_score else "failed",
        "output": "\n".join(checks) if mark.attempted else "Not attempted.",
        "visibility": "visible",
    }


def _explanation(mark: Mark) -> str:
    lines = [f"{mark.name}: {mark.message}"]
    for check in mark.checks:
        if not check.passed:
            parts = {"Called with": check.arguments, "Your result": check.got, "Expected": check.expected}
            lines += [f"✗ {check.title}", check.reason, *(f"{label}: {text}" for label, text in parts.items() if text)]
    return "\n".join(filter(None, lines))
