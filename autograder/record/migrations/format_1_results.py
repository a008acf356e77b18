"""Format 1's results and its digest of the rules, in today's terms."""

import json
from typing import Any

from autograder.model.course import CONFIG_FILE, Course
from autograder.model.files import digest, digest_files, files_under
from autograder.model.notes import Cause, Note, NoteKind, Problem
from autograder.model.verdict import CheckResult, ExerciseResult, Result, TestResult, Verdict, WrittenAnswer

_VERSION = "0.1.0"
_LIMITS = (
    "exercise_seconds statement_seconds cell_seconds notebook_seconds memory_mb output_characters file_mb "
    "scratch_mb scratch_files notebook_mb notebook_cells hand_in_mb"
)
_DEFAULTS = (10, 4, 30, 12, 1024, 10_000, 16, 64, 500, 30, 2000, 100)


def rules_as_digested(course: Course, built: dict[str, Any]) -> str | None:
    """What format 1 would have stored for a hand-in graded now. None if it would have built again first."""
    name = built["name"]
    sources = [*files_under(course.source / name), *sorted(course.source.glob("*.ipynb"))]
    sources += [course.solutions / name / "reference.py", course.root / CONFIG_FILE]
    if built["built_from"] != digest_files(sources):
        return None
    release = course.release / name
    given = [path for path in files_under(release) if path.relative_to(release).parts[0] != "selfcheck"]
    checks = [*files_under(course.solutions / name), *files_under(course.datasets)]
    files = digest_files([*given, *(path for path in checks if path.suffix not in (".md", ".toml"))])
    values = zip(_LIMITS.split(), _DEFAULTS, strict=True)
    limits = ", ".join(f"{key}={course.config.Clusterlab.get(key, default)!r}" for key, default in values)
    return digest(json.dumps(built["notebooks"], sort_keys=True), files, course.seed, f"Limits({limits})", _VERSION)


def verdict_of(stored: dict[str, Any]) -> Verdict:
    if stored["grader_fault"]:
        return Verdict.of_fault(stored["problem"].partition(": ")[2])
    if stored["problem"]:
        return Verdict(problem=Problem(Cause.DAMAGED, stored["problem"]))
    return Verdict(list(map(_result, stored["marks"])), list(map(_note, stored["notes"])))


def _note(sentence: str) -> Note:
    label, _, details = sentence.partition(": ")
    if label in (NoteKind.REPAIRED, NoteKind.REFUSED, NoteKind.BLOCKED):
        return Note(NoteKind(label), details)
    return Note(NoteKind.OTHER, sentence)


def _result(mark: dict[str, Any]) -> Result:
    common = {key: mark[key] for key in ("notebook", "cell", "answer", "attempted")}
    score, points = mark["score"], mark["max_score"]
    if mark["kind"] == "written":
        return WrittenAnswer(**common, question=mark["question"])
    is_full = score == points and not mark["message"]
    if mark["kind"] == "test":
        return TestResult(
            **common, passed=is_full or score > 0, credit=None if is_full else score, message=mark["message"]
        )
    return ExerciseResult(
        **common,
        **{key: mark[key] for key in ("name", "blocked", "mistake", "message", "hint", "follow_on", "picture")},
        share=score / points if points else float(is_full),
        checks=[CheckResult(**check) for check in mark["checks"]],
    )
