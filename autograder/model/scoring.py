"""Turns what the judge found into points."""

import math

from autograder.model.verdict import Result, TestResult, WrittenAnswer


def automatic_score(result: Result, points: float) -> float | None:
    """The points that a result earns without a person, or None if it needs one."""
    if result.waits:
        return None
    if isinstance(result, WrittenAnswer):
        return None if result.attempted else 0.0
    if isinstance(result, TestResult):
        if not result.passed:
            return 0.0
        return points if result.credit is None else min(result.credit, points)
    if result.share == 1:
        return points
    # Down to a hundredth, so that a failed check never looks like full marks.
    return math.floor(round(points * result.share * 100, 6)) / 100
