"""Makes a course folder, from the course that comes with clusterlab or from last term's."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from autograder.authoring.build import build
from autograder.authoring.bundled import BASE_FILE, COURSE_FOLDERS, base_of, bundled_files, encode_base
from autograder.authoring.recordings import cached_recording
from autograder.model.course import CONFIG_FILE, Course
from autograder.model.errors import UserError
from autograder.model.files import write_atomically

_GITIGNORE = """\
# The secret seed, and students' work
.clusterlab/
gradebook.db*
/submitted/
/history/
/autograded/
/feedback/
/reports/
/outbox/
/exchange/

# Class lists, downloads and exported marks
/*.csv
/*.xlsx
/*.zip

# Backups and caches
*.bak
*.orig
*~
__pycache__/
.ipynb_checkpoints/
"""
_PRIVATE_FOLDERS = (*COURSE_FOLDERS, "release")
_SETTINGS = ("nbgrader_config.json", "autotests.yml", "*.py", BASE_FILE)
_COURSE_ID = re.compile(r"^c\.CourseDirectory\.course_id *=.*$", re.MULTILINE)


def make_course(folder: Path) -> Course:
    """The lessons that come with clusterlab, built, with a seed of their own."""
    with _new_folder(folder):
        files = bundled_files()
        for path, content in {**files, BASE_FILE: encode_base(base_of(files))}.items():
            write_atomically(folder / path, content)
        _set_course_id(folder, _id_for(folder))
        course = _opened(folder)
        for name in course.assignments():
            with cached_recording(course, name):
                build(course, name)
    return course


def make_next_term(folder: Path, old_folder: Path) -> tuple[Course, list[UserError]]:
    """The old course's lessons, rubrics and settings. Also returns why any of its assignments does not build."""
    old = Course(old_folder)
    if folder.resolve().is_relative_to(old.root):
        raise UserError(f"{folder} would lie inside {old_folder}. Choose a folder beside it.")
    if not old.source.is_relative_to(old.root):
        raise UserError(f"{old_folder} keeps its lessons outside the course, in {old.source}. Move them into it first.")
    with _new_folder(folder):
        copy_lessons(old, folder / old.source.relative_to(old.root), folder)
        for file in _settings_files(old):
            write_atomically(folder / file.relative_to(old.root), file.read_bytes())
        # In a shared exchange, the same ID would collect last term's hand-ins.
        names = (_id_for(folder), f"{_id_for(folder)}-{date.today().year}", f"{_id_for(folder)}-{date.today()}")
        free = [name for name in names if name != old.id and not (old.exchange / name).exists()]
        _set_course_id(folder, free[0] if free else names[-1])
        _move_settings(folder, old)
        course = _opened(folder)
        return course, _build_all(course)


def copy_lessons(course: Course, source: Path, root: Path) -> None:
    """Copies the masters to `source`, and the checks and data sets into `root`. Nothing that was built follows."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        built = [name for name in names if Path(folder, name).resolve().is_relative_to(course.release.resolve())]
        dangling = [name for name in names if not Path(folder, name).exists()]
        return [*built, *dangling, ".ipynb_checkpoints", "__pycache__", ".pytest_cache", ".git"]

    places = {course.source: source, course.solutions: root / "solutions", course.datasets: root / "datasets"}
    for origin, target in places.items():
        if origin.is_dir():
            shutil.copytree(origin, target, ignore=left_out, dirs_exist_ok=True)
            target.chmod(0o700)
    if (course.root / "autotests.yml").is_file():
        shutil.copyfile(course.root / "autotests.yml", root / "autotests.yml")


def _settings_files(course: Course) -> list[Path]:
    """Any other file beside them could be a class list or an export."""
    files = [file for pattern in _SETTINGS for file in course.root.glob(pattern)]
    named = [course.config.IncludeHeaderFooter.get(key, "") for key in ("header", "footer")]
    files += [Path(os.path.normpath(course.root / name)) for name in named]
    return [file for file in files if file.is_file() and file.is_relative_to(course.root)]


@contextlib.contextmanager
def _new_folder(folder: Path) -> Iterator[None]:
    """Private before anything is in it, and empty again if the course cannot be made."""
    existed = folder.exists()
    if existed and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} exists and is not an empty folder. Choose another name.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for name in _PRIVATE_FOLDERS:
            (folder / name).mkdir(mode=0o700)
        (folder / ".gitignore").write_text(_GITIGNORE)
        yield
    except BaseException:
        for entry in folder.iterdir():
            if entry.is_dir():
                shutil.rmtree(entry, ignore_errors=True)
            else:
                entry.unlink()
        if not existed:
            folder.rmdir()
        raise


def _opened(folder: Path) -> Course:
    course = Course(folder)
    for name in _PRIVATE_FOLDERS:
        # Wider than so far only if the settings share the course with a group.
        (folder / name).chmod(course.private_mode)
    course.seed  # noqa: B018 - reading it creates it
    return course


def _build_all(course: Course) -> list[UserError]:
    """An unfinished assignment does not keep the next term from starting."""
    failures = []
    for name in course.assignments():
        try:
            build(course, name)
        except UserError as error:
            failures.append(error)
    return failures


def _id_for(folder: Path) -> str:
    return re.sub(r"[^\w.-]+", "-", folder.resolve().name).strip("-.") or "clusterlab"


def _set_course_id(folder: Path, course_id: str) -> None:
    config = folder / CONFIG_FILE
    line = f'c.CourseDirectory.course_id = "{course_id}"'
    text, count = _COURSE_ID.subn(line, config.read_text("utf-8") if config.exists() else "")
    write_atomically(config, text if count else f"{text}\n{line}\n")


def _move_settings(folder: Path, old: Course) -> None:
    """A setting that names the old folder would write this term's marks into last term's gradebook."""
    config = folder / CONFIG_FILE
    old_path = re.compile(rf"{re.escape(old.root.as_posix())}(?=[/\"'])")
    write_atomically(config, old_path.sub(lambda _: folder.resolve().as_posix(), config.read_text("utf-8")))
    new = Course(folder)
    places = (new.root, new.gradebook, new.release, new.submitted, new.autograded, new.feedback)
    for place in places:
        if not place.resolve().is_relative_to(folder.resolve()):
            raise UserError(f"{CONFIG_FILE} names {place}, which both terms would share. Make that setting relative.")
