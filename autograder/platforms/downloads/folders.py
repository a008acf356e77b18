"""Whose files are which, in a plain folder: a file or a subfolder for each student, or nbgrader's layout."""

import re
from collections import defaultdict
from datetime import datetime

from autograder.intake.hand_in import TIMESTAMP
from autograder.model.course import Course
from autograder.model.names import name_key
from autograder.model.people import Route, Sender
from autograder.platforms.downloads.bundles import Bundle
from autograder.platforms.downloads.entries import Entry

_WORK = re.compile(r"(.*?)\.(ipynb(\.\w+)?|zip|pdf|py|docx?|odt|rar|7z)", re.IGNORECASE | re.DOTALL)
_ATTEMPT = re.compile(r"(?P<title>.+?)_(?P<student>[^_]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})_(?P<file>.+)", re.DOTALL)


def attempt_bundles(entries: list[Entry], course: Course, assignment: str) -> list[Bundle]:
    """Names like those in the guide to nbgrader's `zip_collect`: `ps1_anna_attempt_2027-01-30-15-30-10_a.ipynb`.

    As there, an attempt holds the newest version of each file that the student has sent so far.
    """
    sent: dict[tuple[str, datetime], dict[str, Entry]] = defaultdict(dict)
    for entry in entries:
        match = _ATTEMPT.fullmatch(entry.parts[-1])
        if match is None:
            continue
        # A login may hold underscores too.
        label = f"{match['title']}_{match['student']}"
        student = label.removeprefix(f"{assignment}_") if label.startswith(f"{assignment}_") else match["student"]
        try:
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S").replace(tzinfo=course.settings.zone)
        except ValueError:
            continue
        sent[student, time][match["file"]] = entry

    so_far: dict[str, dict[str, Entry]] = defaultdict(dict)
    has_one_notebook = len(course.masters(assignment)) == 1
    bundles = []
    for student, time in sorted(sent):
        # With one notebook to hand in, a new name is a new version and not a second notebook.
        if has_one_notebook and any(name.endswith(".ipynb") for name in sent[student, time]):
            so_far[student] = {name: entry for name, entry in so_far[student].items() if not name.endswith(".ipynb")}
        so_far[student] |= sent[student, time]
        bundles.append(Bundle(Sender(Route.FOLDER, student, student), list(so_far[student].items()), time=time))
    return bundles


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
        bundle = bundles.setdefault(label, Bundle(Sender(Route.FOLDER, label, label)))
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
