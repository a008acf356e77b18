"""Brings the installed version's lessons into a course, and takes them out again.

Each upgrade has a numbered backup with the files `before` and `after` it. Nothing in the course is written until the
merged assignments have been built in a scratch course.
"""

import copy
import json
import shutil
from collections.abc import Collection
from datetime import date
from pathlib import Path

from autograder.authoring.build import build, write_release
from autograder.authoring.bundled import BASE_FILE, encode_base
from autograder.authoring.gate import require_full_marks
from autograder.authoring.new_course import copy_lessons
from autograder.authoring.recordings import recordings_folder
from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import write_atomically
from autograder.sandbox.scratch import workspace
from autograder.term.upgrade_plan import SHARED, Change, Plan, assignment_of, content_of, is_in_use, place_of

_UNFINISHED = "unfinished"


def upgrade(course: Course, plan: Plan) -> Path:
    """Carries out a plan that was made under the course's lock, and returns the backup's folder."""
    _try_out(course, plan)
    changes = [*plan.changes, Change(BASE_FILE, content_of(course.root / BASE_FILE), encode_base(plan.base))]
    backup = _back_up(course, changes, plan)
    try:
        for change in changes:
            _write(place_of(course, change.path), change.after)
        _rebuild(course, plan.assignments)
    except BaseException:
        _restore(course, backup)
        raise
    (backup / _UNFINISHED).unlink()
    return backup


def recover(course: Course) -> bool:
    """Takes back an upgrade that was killed half-way, if there is one: a merge with half of it would go wrong."""
    unfinished = [backup for backup in _backups(course) if (backup / _UNFINISHED).exists()]
    for backup in unfinished:
        _restore(course, backup)
    return bool(unfinished)


def undo(course: Course, released: Collection[str] = ()) -> tuple[list[str], Path | None]:
    """Takes back the last upgrade. Returns its assignments, and the folder of any edits that were made since."""
    if not _backups(course):
        raise UserError("There is no upgrade to undo.")
    backup = _backups(course)[-1]
    record = json.loads((backup / "upgrade.json").read_text())
    names = sorted({assignment_of(path) for path in record["paths"]} - {SHARED})
    in_use = [name for name in names if name not in released and is_in_use(course, name)]
    if in_use:
        options = " ".join(f"--released {name}" for name in in_use)
        raise UserError(f"Students have {', '.join(in_use)}, so undoing can change marks. To go ahead, add {options}.")
    (backup / _UNFINISHED).touch()
    edits = _restore(course, backup) / "edited-since"
    _rebuild(course, names)
    return names, edits if edits.exists() else None


def _try_out(course: Course, plan: Plan) -> None:
    """Where the teacher's edits meet the new version, the solution must also earn full marks."""
    with workspace(course.private_folder() / "upgrade-workspace") as folder:
        trial = _scratch_course(course, folder)
        for change in plan.changes:
            _write(place_of(trial, change.path), change.after)
        for name in [name for name in plan.assignments if trial.masters(name)]:
            try:
                master = write_release(trial, name, trial.release / name)
                if plan.edited & {name, SHARED}:
                    require_full_marks(trial, master)
            except UserError as error:
                raise UserError(
                    f"Nothing was changed, because {name} would not work once merged: {str(error).rstrip('.')}. "
                    f"To upgrade the rest, add --skip {name}."
                ) from None
            if recordings_folder(trial, name).exists():
                shutil.copytree(recordings_folder(trial, name), recordings_folder(course, name), dirs_exist_ok=True)


def _scratch_course(course: Course, folder: Path) -> Course:
    """With the course's lessons and settings, and no way back to its gradebook."""
    copy_lessons(course, folder / "source", folder)
    config = copy.deepcopy(course.config)
    for key in list(config.CourseDirectory):
        if key in ("root", "db_url") or key.endswith("_directory"):
            del config.CourseDirectory[key]
    config.Exchange.root = str(folder / "exchange")
    for key in ("header", "footer"):
        if config.IncludeHeaderFooter.get(key):
            config.IncludeHeaderFooter[key] = str(course.root / config.IncludeHeaderFooter[key])
    return Course(folder, config)


def _backups(course: Course) -> list[Path]:
    return sorted((course.private / "upgrades").glob("[0-9]*"))


def _back_up(course: Course, changes: list[Change], plan: Plan) -> Path:
    folder = course.private_folder() / "upgrades"
    draft = folder / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    for change in changes:
        _write(draft / "before" / change.path, change.before)
        _write(draft / "after" / change.path, change.after)
    for path, content in plan.offered.items():
        write_atomically(draft / "new-version" / path, content)
    if plan.conflicts:
        write_atomically(draft / "conflicts.txt", "".join(f"{path}: {text}\n" for path, text in plan.conflicts))
    write_atomically(draft / "upgrade.json", json.dumps({"paths": [change.path for change in changes]}))
    (draft / _UNFINISHED).touch()
    numbers = [int(each.name.removeprefix("undone-")[:3]) for each in folder.glob("*[0-9][0-9][0-9]-*")]
    return draft.rename(folder / f"{max(numbers, default=0) + 1:03}-{date.today()}")


def _restore(course: Course, backup: Path) -> Path:
    """Puts the files back, keeping any later edits in the backup. Returns the backup's new place."""
    paths = json.loads((backup / "upgrade.json").read_text())["paths"]
    for path in paths:
        before, now = content_of(backup / "before" / path), content_of(place_of(course, path))
        if now not in (before, content_of(backup / "after" / path)):
            _write(backup / "edited-since" / path, now)
        _write(place_of(course, path), before)
    return backup.rename(backup.with_name(f"undone-{backup.name}"))


def _write(file: Path, content: bytes | None) -> None:
    if content is None:
        file.unlink(missing_ok=True)
    else:
        write_atomically(file, content)


def _rebuild(course: Course, names: list[str]) -> None:
    for name in names:
        if course.masters(name):
            build(course, name)
        else:
            _remove_what_was_built(course, name)


def _remove_what_was_built(course: Course, name: str) -> None:
    shutil.rmtree(course.release / name, ignore_errors=True)
    (course.solutions / name / "reference.py").unlink(missing_ok=True)
    for link in (course.source / name / "selfcheck", course.source / name / "data"):
        if link.is_symlink():
            link.unlink()
    for top in (course.source / name, course.solutions / name):
        for folder, _, _ in top.walk(top_down=False):
            if not any(folder.iterdir()):
                folder.rmdir()
