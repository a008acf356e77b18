"""Decides by content, not by name, which handed-in file is which of the assignment's notebooks."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.intake.archives import unzipped
from autograder.intake.hand_in import HandIn
from autograder.intake.parse import Cell, parse_notebook
from autograder.model.errors import Unreadable
from autograder.model.master import Master, MasterNotebook
from autograder.model.notes import Cause, Note, NoteKind, Problem
from autograder.model.settings import Limits

MAX_CANDIDATES = 20
MIN_SHARED_TEXT = 0.3

type Signature = frozenset[tuple[str, str]]


@dataclass
class Found:
    notebooks: dict[str, list[Cell]] = field(default_factory=dict)
    extras: dict[str, bytes] = field(default_factory=dict)
    """The student's other files, named as the notebook sees them."""
    notes: list[Note] = field(default_factory=list)


def signature(cells: list[Cell]) -> Signature:
    marks = {("text", text) for text in _texts(cells)}
    marks |= {("id", cell.grade_id) for cell in cells if cell.grade_id}
    return frozenset(marks | {("def", name) for cell in cells for name in cell.functions})


def other_assignments(release: Path, assignment: str, limits: Limits) -> list[tuple[str, Signature]]:
    others = []
    for path in sorted(release.glob("[!.]*/*.ipynb")):
        # A damaged release of another assignment must not stop this one.
        with contextlib.suppress(Unreadable):
            if path.parent.name != assignment:
                others.append((path.parent.name, signature(parse_notebook(path.name, path.read_bytes(), limits))))
    return others


class Finder:
    def __init__(self, master: Master, others: list[tuple[str, Signature]], limits: Limits) -> None:
        self._master, self._others, self._limits = master, others, limits
        self._blank = {notebook.name: _as_released(notebook) for notebook in master.notebooks}
        self._signatures = {name: signature(cells) for name, cells in self._blank.items()}

    def find(self, hand_in: HandIn) -> Found:
        originals, hand_in = hand_in.files, unzipped(hand_in, self._limits)
        names = [name for name, content in hand_in.files.items() if _may_be_notebook(name, content)]
        if len(names) > MAX_CANDIDATES:
            raise Unreadable(Cause.TOO_LARGE, f"the hand-in holds more than {MAX_CANDIDATES} notebooks")
        candidates: dict[str, dict[str, list[Cell]]] = {name: {} for name in self._blank}
        problems = [Problem(Cause.DAMAGED, refusal) for refusal in hand_in.refused]
        for file in names:
            try:
                cells = parse_notebook(file, hand_in.files[file], self._limits)
                candidates[self._which(file, cells)][file] = cells
            except Unreadable as unreadable:
                problems.append(unreadable.problem)

        found, folder = Found(notes=[Note(NoteKind.REFUSED, each.details) for each in problems]), PurePosixPath()
        for notebook, files in candidates.items():
            name = self._choose(notebook, files)
            if name is None and (problems or not any(candidates.values())):
                first = problems[0] if problems else Problem(Cause.NO_NOTEBOOK, _nothing_usable(list(hand_in.files)))
                details = "; ".join([first.details, *(each.details for each in problems[1:3])])
                raise Unreadable(first.cause, details, first.subjects)
            if name is None:
                found.notes.append(Note(NoteKind.OTHER, f"{notebook}.ipynb was not handed in, so it earns nothing"))
                continue
            # The work may well be in the file that could not be read.
            if (lost := [each.details for each in problems if ".ipynb" in each.details]) and self._is_untouched(
                notebook, files[name]
            ):
                raise Unreadable(Cause.DAMAGED, f"{name} holds no answers, and {lost[0]}")
            proper = f"{notebook}.ipynb"
            if PurePosixPath(name).name != proper and (lost := [each for each in lost if f"{proper} " in each]):
                raise Unreadable(Cause.DAMAGED, f"{lost[0]}, and {name} may be an older copy; remove one")
            found.notebooks[notebook], folder = files[name], PurePosixPath(name).parent
            if name != proper:
                found.notes.append(Note(NoteKind.REPAIRED, f"graded {name} as {proper}"))
        found.extras = _beside(folder, {k: v for k, v in (originals | hand_in.files).items() if k not in names})
        return found

    def _which(self, name: str, cells: list[Cell]) -> str:
        marks = signature(cells)
        stem = PurePosixPath(name).stem
        best = max(self._master.notebooks, key=lambda nb: (len(marks & self._signatures[nb.name]), nb.name == stem))
        own = self._signatures[best.name]
        # What two assignments share, such as cell IDs and placeholders, tells nothing.
        leads = ((len(marks & theirs - own) - 2 * len(marks & own - theirs), other) for other, theirs in self._others)
        lead, other = max(leads, default=(0, ""))
        if lead > 1:
            raise Unreadable(Cause.OTHER_ASSIGNMENT, f"{name} is the notebook of another assignment, {other}", (other,))
        answers = {("id", cell.grade_id) for cell in best.cells if cell.role in ("answer", "written", "test")}
        answers |= {mark for mark in own if mark[0] == "def"}
        texts = {mark for mark in own if mark[0] == "text"}
        if not marks & answers and len(marks & texts) < MIN_SHARED_TEXT * len(texts):
            raise Unreadable(Cause.OTHER_COURSE, f"{name} holds none of the exercises of {self._master.name}")
        return best.name

    def _is_untouched(self, notebook: str, cells: list[Cell]) -> bool:
        return set(_texts(cells)) <= set(_texts(self._blank[notebook]))

    def _choose(self, notebook: str, files: dict[str, list[Cell]]) -> str | None:
        names = sorted(files, key=lambda name: (name != f"{notebook}.ipynb", name))
        worked = [name for name in names if not self._is_untouched(notebook, files[name])]
        if different := [name for name in worked[1:] if _texts(files[name]) != _texts(files[worked[0]])]:
            details = f"two different notebooks were handed in: {worked[0]} and {different[0]}; remove one"
            raise Unreadable(Cause.SEVERAL_NOTEBOOKS, details, tuple(worked))
        return next(iter(worked or names), None)


def _beside(folder: PurePosixPath, files: dict[str, bytes]) -> dict[str, bytes]:
    """The files under this folder. A name that is a file, such as a zip of data, is not also a folder."""
    paths = {PurePosixPath(name): content for name, content in files.items()}
    inside = {path.relative_to(folder): content for path, content in paths.items() if folder in path.parents}
    return {str(path): content for path, content in inside.items() if inside.keys().isdisjoint(path.parents)}


def _as_released(notebook: MasterNotebook) -> list[Cell]:
    return [Cell(cell.cell_type, cell.released, cell.id, cell.grade_id) for cell in notebook.cells]


def _texts(cells: list[Cell]) -> list[str]:
    return [cell.text for cell in cells if cell.text]


def _may_be_notebook(name: str, content: bytes) -> bool:
    looks_like_one = b"{" in content[:8] and b'"cell_type"' in content and b'"cells"' in content
    return ".ipynb" in PurePosixPath(name).name.lower() or looks_like_one


def _nothing_usable(names: list[str]) -> str:
    if not names:
        return "no notebook was handed in: the folder is empty, or holds only checkpoint copies"
    described = [f"{name} (a PDF)" if name.lower().endswith(".pdf") else name for name in names[:4]]
    return f"no notebook was handed in, only {', '.join(described)}"
