"""Searches a built release for anything that students must not get."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder import selfcheck
from autograder.authoring.likeness import Code, Prose, Text
from autograder.authoring.readings import Reading, Sealed, readings
from autograder.authoring.secrets import PUBLIC_TAG, Kind, Secret, delimiters, secrets_of
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import digest, digest_files, files_under, write_atomically
from autograder.model.master import Master
from autograder.model.sources import read_notebook

_MOVE_IT = "Move it out of the assignment's folder."
_EDIT_IT = f"Take it out; or, if students are meant to see it, tag the cell that it comes from `{PUBLIC_TAG}`."


@dataclass(frozen=True)
class Leak:
    place: str
    finding: str
    remedy: str


def refuse_leaks(course: Course, master: Master, release: Path) -> None:
    """Raises UserError, naming each file of this built release that gives something away."""
    leaks = _Search(course, master).leaks_in(release)
    if leaks:
        found = "; ".join(f"{leak.place} {leak.finding}" for leak in leaks[:5])
        more = f"; and {len(leaks) - 5} more" if len(leaks) > 5 else ""
        raise UserError(f"{master.name} cannot go out: {found}{more}. {leaks[0].remedy}")


class _Search:
    def __init__(self, course: Course, master: Master) -> None:
        self._course, self._master = course, master
        marks = delimiters(course)
        self._regions = {kind: _region_pattern(*pair) for kind, pair in marks.items()}
        self._others = {name: secrets_of(course, name, marks) for name in course.assignments()}
        self._own = self._others.pop(master.name)
        self._exercises = self._secret_exercises()
        engine = digest_files(sorted(Path(__file__).parent.glob("*.py")))
        self._sought = digest(repr([self._own, self._others, marks, self._exercises]), course.seed, engine)

    def _secret_exercises(self) -> dict[str, int]:
        """Each with the number of its parameters."""
        if not any(notebook.exercises for notebook in self._master.notebooks):
            return {}
        reference = (self._course.solutions / self._master.name / "reference.py").read_bytes()
        functions = [each for each in ast.parse(reference).body if isinstance(each, ast.FunctionDef)]
        checked = {name for notebook in self._master.notebooks for name in notebook.exercises}
        secret = {each.name for each in self._own if each.kind is Kind.SOLUTION}
        return {each.name: len(each.args.args) for each in functions if each.name in checked & secret}

    def leaks_in(self, release: Path) -> list[Leak]:
        """The first leak of each file. Files that were clean last time, such as large data sets, are not read again."""
        record = self._course.private_folder() / "built" / self._master.name / "searched"
        was_clean = record.read_text().split() if record.exists() else []
        notebooks = {f"{notebook.name}.ipynb" for notebook in self._master.notebooks}
        leaks, clean = [], []
        for file in files_under(release):
            name = file.relative_to(release).as_posix()
            searched = digest(self._sought, name, file.read_bytes())
            leak = None
            if searched not in was_clean and not _is_engines(name, file):
                search = self._in_notebook if name in notebooks else self._in_file
                leak = next(search(name, file), None)
            if leak:
                leaks.append(leak)
            else:
                clean.append(searched)
        write_atomically(record, "\n".join(clean))
        return leaks

    def _in_file(self, name: str, file: Path) -> Iterator[Leak]:
        if self._is_private(self._course.source / self._master.name / name):
            yield Leak(name, "is a link to one of the course's private files", _MOVE_IT)
        remedy = _EDIT_IT if name.startswith("selfcheck/") else _MOVE_IT
        try:
            for reading in readings(name, file.read_bytes()):
                findings = self._in_bytecode(reading) if reading.is_bytecode else self._in_text(Text(reading.text))
                yield from (Leak(reading.place, f"holds {finding}", remedy) for finding in findings)
        except Sealed as sealed:
            yield Leak(str(sealed), "and cannot be searched for solutions", "Unpack it, or pack it as a plain zip.")

    def _in_notebook(self, name: str, file: Path) -> Iterator[Leak]:
        notebook = read_notebook(file)
        parts = []
        for number, cell in enumerate(notebook.pop("cells"), 1):
            parts.append((f"cell {number} of {name}", cell.pop("source")))
            parts.append((f"the output or metadata of cell {number} of {name}", json.dumps(cell)))
        parts.append((f"the metadata of {name}", json.dumps(notebook)))
        for place, content in parts:
            for reading in readings(place, content.encode(errors="replace")):
                findings = self._in_text(Text(reading.text), is_lesson=True)
                yield from (Leak(place, f"holds {finding}", _EDIT_IT) for finding in findings)

    def _is_private(self, source: Path) -> bool:
        course = self._course
        private = (course.private, course.submitted, course.autograded, course.feedback, course.history, course.reports)
        return any(source.resolve().is_relative_to(path.resolve()) for path in (*private, course.gradebook))

    def _in_text(self, text: Text, is_lesson: bool = False) -> Iterator[str]:
        yield from (f"the {each.kind} `{each.name}`" for each in self._own if _holds(text, each, is_lesson))
        yield from (f"a marked {kind}" for kind, region in self._regions.items() if region.search(text.raw))
        yield from (f"an answer to `{name}`" for name in _finished_functions(text.raw, self._exercises))
        if self._course.seed in text.raw:
            yield "the course's secret seed"
        if not is_lesson:
            yield from self._of_other_assignments(text)

    def _of_other_assignments(self, text: Text) -> Iterator[str]:
        """A lesson may build on a function from another. A file with most of its solutions is a copy, though."""
        for assignment, secrets in self._others.items():
            reusable = [each for each in secrets if _is_reusable(each)]
            copied = [each for each in secrets if _is_copied(text, each)]
            yield from (f"the {each.kind} `{each.name}` of {assignment}" for each in copied if each not in reusable)
            for kind in (Kind.SOLUTION, Kind.KNOWN_ANSWER):
                found, total = (sum(each.kind is kind for each in group) for group in (copied, reusable))
                if found > max(1, total / 2):
                    yield f"the {kind}s of {assignment}"

    def _in_bytecode(self, reading: Reading) -> Iterator[str]:
        """Compiled code keeps its functions' names, each after its length."""
        for assignment, secrets in {self._master.name: self._own, **self._others}.items():
            for secret in secrets:
                name = secret.content.function if isinstance(secret.content, Code) else ""
                if name and chr(len(name)) + name in reading.text:
                    yield f"compiled code of the {secret.kind} `{secret.name}` of {assignment}"


def _holds(text: Text, secret: Secret, is_lesson: bool) -> bool:
    code = secret.content
    if isinstance(code, Prose):
        return code.is_quoted(text)
    if code.is_under_its_name(text):
        return True
    if secret.kind is Kind.KNOWN_ANSWER:
        return False
    if is_lesson:
        # A lesson often shows an example, and then asks for nearly the same.
        return code.is_quoted(text, share=1)
    return code.is_quoted(text, share=0.6) or (secret.kind is Kind.SOLUTION and code.is_renamed(text))


def _is_reusable(secret: Secret) -> bool:
    return isinstance(secret.content, Code) and secret.kind in (Kind.SOLUTION, Kind.KNOWN_ANSWER)


def _is_copied(text: Text, secret: Secret) -> bool:
    code = secret.content
    if isinstance(code, Prose):
        return code.is_quoted(text)
    return code.is_under_its_name(text) if code.function else code.is_quoted(text, share=1)


def _region_pattern(begin: str, end: str) -> re.Pattern[str]:
    """Two delimiters that end their lines, with text between them. A sentence that mentions them is no region."""
    begin, end = (r"[ _]*".join(map(re.escape, words.split())) for words in (begin, end))
    return re.compile(rf"{begin}[^\w\n]*\n\W*(?!{end})\w.*?{end}[^\w\n]*$", re.IGNORECASE | re.DOTALL | re.MULTILINE)


def _finished_functions(source: str, exercises: dict[str, int]) -> list[str]:
    """Exercises that this code defines with a body that is no stub: someone's own try, in whatever words."""
    if not any(f"def {name}" in source for name in exercises):
        return []
    try:
        statements = ast.parse(source).body
    except SyntaxError, ValueError:
        return []
    functions = [each for each in statements if isinstance(each, ast.FunctionDef)]
    tries = [each for each in functions if exercises.get(each.name) == len(each.args.args)]
    return [each.name for each in tries if _is_finished(each, source)]


def _is_finished(function: ast.FunctionDef, source: str) -> bool:
    text = "\n".join(source.splitlines()[function.lineno - 1 : function.end_lineno])
    if "NotImplementedError" in text or "YOUR CODE HERE" in text:
        return False
    results = [node.value for node in ast.walk(function) if isinstance(node, ast.Return) and node.value]
    return any(not isinstance(result, ast.Constant) for result in results)


def _is_engines(name: str, file: Path) -> bool:
    """The self-check's own code is the same for every assignment, and public."""
    original = Path(selfcheck.__file__).parents[1] / name
    return name.startswith("selfcheck/") and original.is_file() and original.read_bytes() == file.read_bytes()
