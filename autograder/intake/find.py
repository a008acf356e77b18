"""Decides by content, not by name, which handed-in file is which of the assignment's notebooks."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path, PurePosixPath

from autograder.intake.archives import unzipped
from autograder.intake.choose import MIN_SHARE_OF_LESSON, choose, own_texts
from autograder.intake.editions import Edition, editions_of
from autograder.intake.hand_in import HandIn
from autograder.intake.parse import Cell, parse_notebook
from autograder.model.errors import Unreadable
from autograder.model.master import Master
from autograder.model.notes import Cause, Note, NoteKind, Problem
from autograder.model.settings import Limits

MAX_SPARE_NOTEBOOKS = 19


class Trait(Enum):
    TEXT = auto()
    GRADE_ID = auto()
    FUNCTION = auto()


type Signature = frozenset[tuple[Trait, str]]
"""What a notebook is recognised by."""

type Unusable = list[tuple[str, Problem]]
"""The names of the files that cannot be graded, each with the reason."""


@dataclass
class Found:
    notebooks: dict[str, list[Cell]] = field(default_factory=dict)
    extras: dict[str, bytes] = field(default_factory=dict)
    """The student's other files, named as the notebook sees them."""
    notes: list[Note] = field(default_factory=list)


def signature(cells: list[Cell]) -> Signature:
    """The cells' texts, IDs and functions."""
    traits = {(Trait.TEXT, cell.text) for cell in cells if cell.text}
    traits |= {(Trait.GRADE_ID, cell.grade_id) for cell in cells if cell.grade_id}
    traits |= {(Trait.FUNCTION, name) for cell in cells for name in cell.functions}
    return frozenset(traits)


def other_assignments(release: Path, assignment: str, limits: Limits) -> list[tuple[str, Signature]]:
    """The name and signature of each released notebook of the course's other assignments."""
    others = []
    for path in sorted(release.glob("[!.]*/*.ipynb")):
        # A damaged release of another assignment must not stop this one.
        with contextlib.suppress(Unreadable):
            if path.parent.name != assignment:
                others.append((path.parent.name, signature(parse_notebook(path.name, path.read_bytes(), limits))))
    return others


class Finder:
    """Finds one assignment's notebooks in hand-ins. `editions` are the earlier masters, oldest first."""

    def __init__(
        self, master: Master, others: list[tuple[str, Signature]], limits: Limits, editions: Sequence[Master] = ()
    ) -> None:
        self._assignment = master.name
        self._others = others
        self._limits = limits
        self._editions = {notebook.name: editions_of(notebook, editions) for notebook in master.notebooks}
        self._signatures = [
            (notebook, edition, signature(edition.blank))
            for notebook, known in self._editions.items()
            for edition in known
        ]

    def find(self, hand_in: HandIn) -> Found:
        """Raises Unreadable if the mark must wait for the teacher."""
        unpacked = unzipped(hand_in, self._limits)
        names = [name for name, content in unpacked.files.items() if _may_be_notebook(name, content)]
        candidates, unusable = self._sorted_by_notebook(unpacked, names)
        if not any(candidates.values()) and not unusable:
            raise Unreadable(Cause.NO_NOTEBOOK, _nothing_usable(list(unpacked.files)), tuple(unpacked.files))

        found = Found(notes=[Note(NoteKind.REFUSED, problem.details) for _, problem in unusable])
        folder = PurePosixPath()
        for notebook, files in candidates.items():
            proper_name = f"{notebook}.ipynb"
            if not files and unusable:
                raise _summed_up(unusable)
            if not files:
                found.notes.append(Note(NoteKind.OTHER, f"{proper_name} was not handed in, so it earns nothing"))
                continue
            name, passed_over = choose(files, self._editions[notebook], proper_name)
            self._hold_if_work_may_be_lost(notebook, name, files[name], unusable)
            found.notebooks[notebook] = files[name]
            folder = PurePosixPath(name).parent
            if name != proper_name:
                found.notes.append(Note(NoteKind.REPAIRED, f"graded {name} as {proper_name}"))
            if passed_over:
                details = f"several notebooks were handed in; {name} counts, and not {', '.join(passed_over)}"
                found.notes.append(Note(NoteKind.REPAIRED, details))
        extras = {name: content for name, content in (hand_in.files | unpacked.files).items() if name not in names}
        found.extras = _beside(folder, extras)
        return found

    def _sorted_by_notebook(
        self, hand_in: HandIn, names: list[str]
    ) -> tuple[dict[str, dict[str, list[Cell]]], Unusable]:
        """For each of the assignment's notebooks, the files that are it; and the files that are none."""
        limit = len(self._editions) + MAX_SPARE_NOTEBOOKS
        if len(names) > limit:
            raise Unreadable(Cause.TOO_LARGE, f"the hand-in holds more than {limit} notebooks", tuple(names))
        candidates: dict[str, dict[str, list[Cell]]] = {notebook: {} for notebook in self._editions}
        unusable = [(each.name, Problem(each.cause, str(each), (each.name,))) for each in hand_in.refused]
        for name in names:
            try:
                cells = parse_notebook(name, hand_in.files[name], self._limits)
                candidates[self._which_notebook(name, cells)][name] = cells
            except Unreadable as error:
                problem = error.problem
                unusable.append((name, Problem(problem.cause, problem.details, problem.subjects or (name,))))
        return candidates, unusable

    def _which_notebook(self, name: str, cells: list[Cell]) -> str:
        traits = signature(cells)
        stem = PurePosixPath(name).stem
        notebook, edition, own = max(self._signatures, key=lambda each: (len(traits & each[2]), each[0] == stem))
        # What two assignments share, such as cell IDs and placeholders, tells nothing.
        leads = [(len(traits & theirs - own) - 2 * len(traits & own - theirs), other) for other, theirs in self._others]
        lead, other = max(leads, default=(0, ""))
        if lead > 1:
            raise Unreadable(Cause.OTHER_ASSIGNMENT, f"{name} is the notebook of another assignment, {other}", (other,))
        if not _has_exercise(traits, edition) and not _has_lesson(traits, edition):
            raise Unreadable(Cause.OTHER_COURSE, f"{name} holds none of the exercises of {self._assignment}")
        return notebook

    def _hold_if_work_may_be_lost(self, notebook: str, chosen: str, cells: list[Cell], unusable: Unusable) -> None:
        """The file that can be graded may be a poor second to one that cannot."""
        proper_name = f"{notebook}.ipynb"
        for name, problem in unusable:
            if not _is_named_like_a_notebook(name) and not name.lower().endswith(".zip"):
                continue
            if not own_texts(cells, self._editions[notebook]):
                raise Unreadable(problem.cause, f"{chosen} holds no answers, and {problem.details}", problem.subjects)
            was_read = problem.cause in (Cause.OTHER_ASSIGNMENT, Cause.OTHER_COURSE)
            if not was_read and PurePosixPath(name).name == proper_name != PurePosixPath(chosen).name:
                details = f"{problem.details}, and {chosen} may be an older copy"
                raise Unreadable(problem.cause, details, problem.subjects)


def _has_exercise(traits: Signature, edition: Edition) -> bool:
    exercises = {(Trait.FUNCTION, name) for cell in edition.blank for name in cell.functions}
    for cell in edition.released:
        if cell.role in ("answer", "written", "test"):
            exercises.add((Trait.GRADE_ID, cell.grade_id))
    return not traits.isdisjoint(exercises)


def _has_lesson(traits: Signature, edition: Edition) -> bool:
    shared = sum((Trait.TEXT, text) in traits for text in edition.indices_of_text)
    return shared >= MIN_SHARE_OF_LESSON * len(edition.indices_of_text)


def _summed_up(unusable: Unusable) -> Unreadable:
    """The first few reasons. A notebook's comes before any other file's, and gives the cause."""
    problems = [problem for _, problem in sorted(unusable, key=lambda each: not _is_named_like_a_notebook(each[0]))]
    return Unreadable(problems[0].cause, "; ".join(each.details for each in problems[:3]), problems[0].subjects)


def _beside(folder: PurePosixPath, files: dict[str, bytes]) -> dict[str, bytes]:
    """The files under this folder. A name that is a file, such as a zip of data, is not also a folder."""
    paths = {PurePosixPath(name): content for name, content in files.items()}
    inside = {path.relative_to(folder): content for path, content in paths.items() if folder in path.parents}
    return {str(path): content for path, content in inside.items() if inside.keys().isdisjoint(path.parents)}


def _is_named_like_a_notebook(name: str) -> bool:
    return ".ipynb" in PurePosixPath(name).name.lower()


def _may_be_notebook(name: str, content: bytes) -> bool:
    return _is_named_like_a_notebook(name) or (
        b"{" in content[:8] and b'"cell_type"' in content and b'"cells"' in content
    )


def _nothing_usable(names: list[str]) -> str:
    if not names:
        return "no notebook was handed in: the folder is empty, or holds only checkpoint copies"
    described = [f"{name} (a PDF)" if name.lower().endswith(".pdf") else name for name in names[:4]]
    return f"no notebook was handed in, only {', '.join(described)}"
