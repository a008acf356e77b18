"""Whose files are which, in a plain folder: a file or a subfolder for each student, or nbgrader's layout."""

import re

from autograder.intake.hand_in import TIMESTAMP
from autograder.lms.download import Entry
from autograder.lms.layouts import Bundle
from autograder.model.course import Course
from autograder.model.names import name_key
from autograder.record.arrivals import Sender

_WORK = re.compile(r"(.*?)\.(ipynb(\.\w+)?|zip|pdf|py|docx?|odt|rar|7z)", re.IGNORECASE | re.DOTALL)


def folder_bundles(entries: list[Entry], course: Course, assignment: str) -> list[Bundle]:
    notebooks = [master.stem for master in course.masters(assignment)]
    assignments = set(course.assignments())
    others = assignments - {assignment}
    depth = _wrapping(entries, assignment, notebooks)
    nested = {entry.parts[depth] for entry in entries if assignments & set(entry.parts[depth + 1 : -1][:1])}
    titles = re.compile("|".join(map(re.escape, sorted([assignment, *notebooks], key=len, reverse=True))), re.I)
    bundles: dict[str, Bundle] = {}
    for entry in entries:
        top, *inside = entry.parts[depth:] or ("",)
        file = None if inside else _WORK.fullmatch(top)
        label = titles.sub("", file[1] if file else top).strip(" _-")
        if not name_key(label) or not (inside or file) or top in assignments:
            continue
        if top in nested and (inside == [""] or others.intersection(inside[:1])):
            continue
        bundle = bundles.setdefault(label, Bundle(Sender("folder", label, label)))
        if inside == [assignment, TIMESTAMP]:
            bundle.stamp = entry
        bundle.files.append(("/".join(inside[1:] if inside[:1] == [assignment] else inside) or top, entry))
    return list(bundles.values())


def _wrapping(entries: list[Entry], assignment: str, notebooks: list[str]) -> int:
    """How many folders lie around the students' own."""
    paths = [entry.parts for entry in entries if entry.parts[-1]]
    work = [parts for parts in paths if _WORK.fullmatch(parts[-1])] or paths
    found = [parts for parts in paths if ".ipynb" in parts[-1].lower()]
    named = [parts for parts in found if parts[-1].removesuffix(".ipynb") in notebooks]
    depth = 0
    while work and len({parts[depth] for parts in work}) == 1 and all(len(parts) > depth + 1 for parts in work):
        # A notebook that is alone, or has the assignment's name, is named after no student, so its folder is.
        inside = [parts[depth + 1 : -1] for parts in (found if len(found) == 1 else named)]
        is_one_students = any(folders in ((), (assignment,)) for folders in inside)
        has_own_names = len(found) - len(named) > 1 and all(len(parts) == len(found[0]) for parts in found)
        if is_one_students and not has_own_names and work[0][depth] != assignment:
            break
        depth += 1
    return depth
