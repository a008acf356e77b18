"""What students must not get: an assignment's solutions, model answers, hidden tests and mark schemes."""

import ast
import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from autograder.authoring.likeness import Code, Prose, code_lines
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import files_under
from autograder.model.sources import Json, read_notebook

PUBLIC_TAG = "public"
# A single `assert f(3) == 9` gives a hidden test away.
_TEST_TOKENS = 7


class Kind(StrEnum):
    SOLUTION = "solution"
    HIDDEN_TEST = "hidden test"
    MARK_SCHEME = "mark scheme"
    KNOWN_ANSWER = "known answer"


type Delimiters = dict[Kind, tuple[str, str]]


@dataclass(frozen=True)
class Secret:
    kind: Kind
    name: str
    content: Code | Prose


def delimiters(course: Course) -> Delimiters:
    """The words that begin and end each kind of hidden region in this course."""
    solutions = ClearSolutions(config=course.config)
    tests = ClearHiddenTests(config=course.config)
    schemes = ClearMarkScheme(config=course.config)
    return {
        Kind.SOLUTION: (solutions.begin_solution_delimeter, solutions.end_solution_delimeter),
        Kind.HIDDEN_TEST: (tests.begin_test_delimeter, tests.end_test_delimeter),
        Kind.MARK_SCHEME: (schemes.begin_mark_scheme_delimeter, schemes.end_mark_scheme_delimeter),
    }


def secrets_of(course: Course, assignment: str, marks: Delimiters) -> list[Secret]:
    """From the masters and `solutions/`. A damaged file has none; its own build reports it."""
    found: list[Secret] = []
    for path in course.masters(assignment):
        with contextlib.suppress(UserError):
            found += _in_notebook(read_notebook(path)["cells"], marks)
    for path in files_under(course.solutions / assignment):
        with contextlib.suppress(SyntaxError, ValueError):
            found += _in_solutions_file(path)
    return found


def _in_notebook(cells: list[Json], marks: Delimiters) -> Iterator[Secret]:
    tests = [cell["source"] for cell in cells if _flags(cell).get("grade") and not _flags(cell).get("solution")]
    visible_tests = "\n".join(_split(source, marks[Kind.HIDDEN_TEST])[1] for source in tests)
    for cell in cells:
        if PUBLIC_TAG in cell["metadata"].get("tags", ()):
            continue
        for kind, pair in marks.items():
            hidden, shown = _split(cell["source"], pair)
            if kind is Kind.SOLUTION and _flags(cell).get("solution") and pair[0] not in cell["source"]:
                hidden, shown = cell["source"], ""
            if not hidden.strip():
                continue
            name = _flags(cell).get("grade_id", "a cell")
            if cell["cell_type"] != "code":
                yield Secret(kind, name, Prose(hidden))
            elif kind is Kind.HIDDEN_TEST:
                lines = _lines_only_in(hidden, visible_tests)
                yield Secret(kind, name, Code(lines, span=_span(cell["source"]), least_tokens=_TEST_TOKENS))
            else:
                yield from (Secret(kind, name, code) for code in _by_function(cell["source"], hidden, shown))


def _flags(cell: Json) -> Json:
    return cell["metadata"].get("nbgrader", {})


def _split(source: str, pair: tuple[str, str]) -> tuple[str, str]:
    """The lines inside the regions, and those outside."""
    hidden: list[str] = []
    shown: list[str] = []
    current = shown
    for line in source.splitlines():
        if pair[0] in line:
            current = hidden
        elif pair[1] in line:
            current = shown
        else:
            current.append(line)
    return "\n".join(hidden), "\n".join(shown)


def _lines_only_in(hidden: str, shown: str) -> tuple[str, ...]:
    public = set(code_lines(shown))
    lines = [line for line in code_lines(hidden) if not line.startswith(("import ", "from ", "def ", "@"))]
    return tuple(line for line in lines if line not in public)


def _span(source: str) -> int:
    """With room for a longer docstring and comments."""
    return len(source) + 200


def _by_function(source: str, hidden: str, shown: str) -> Iterator[Code]:
    """Each function at the top of a cell is a secret of its own, and so is the code before the first."""
    secret = set(_lines_only_in(hidden, shown))
    for part in re.split(r"^(?=def )", source, flags=re.MULTILINE):
        header = re.search(r"\bdef (\w+)", part)
        lines = tuple(line for line in code_lines(part) if line in secret)
        if lines:
            yield Code(lines, header[1] if header else "", _span(part))


def _in_solutions_file(path: Path) -> Iterator[Secret]:
    if path.name in ("marking.md", "rubric.toml"):
        yield Secret(Kind.MARK_SCHEME, path.name, Prose(path.read_text(encoding="utf-8")))
    is_tests = path.match("test_*.py")
    if not is_tests and path.name not in ("alternatives.py", "mistakes.py", "tasks.py"):
        return
    source = path.read_text(encoding="utf-8")
    lines = source.splitlines()
    for function in ast.parse(source).body:
        if not isinstance(function, ast.FunctionDef):
            continue
        body = "\n".join(lines[function.body[0].lineno - 1 : function.end_lineno])
        code = Code(_lines_only_in(body, ""), function.name, _span(body) + 200)
        if is_tests and function.name.startswith("test"):
            yield Secret(Kind.HIDDEN_TEST, function.name, code)
        elif not is_tests and function.decorator_list:
            yield Secret(Kind.KNOWN_ANSWER, function.name, code)
