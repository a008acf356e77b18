"""Makes a course folder from the course that comes with clusterlab."""

import re
import shutil
import zipfile
from pathlib import Path

from autograder.model.course import CONFIG_FILE, Course
from autograder.model.errors import UserError
from autograder.model.files import files_under

PACKAGE = Path(__file__).resolve().parents[1]
COURSE_FOLDERS = ("source", "solutions", "datasets")
_PRIVATE = ".clusterlab/ gradebook.db* /submitted/ /history/ /autograded/ /feedback/ /reports/ /outbox/ /exchange/"


def make_course(folder: Path) -> Course:
    from autograder.authoring.build import build

    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} exists and is not an empty folder. Choose another name.")
    folder.mkdir(parents=True, exist_ok=True)
    _copy_course(folder)
    course_id = re.sub(r"[^\w.-]+", "-", folder.resolve().name).strip("-.") or "clusterlab"
    config = folder / CONFIG_FILE
    config.write_text(re.sub(r'course_id = ".*"', f'course_id = "{course_id}"', config.read_text("utf-8")), "utf-8")
    ignored = [*_PRIVATE.split(), "__pycache__/", ".ipynb_checkpoints/"]
    (folder / ".gitignore").write_text("\n".join(["# The secret seed, and students' work", *ignored, ""]))
    course = Course(folder)
    for secret in (course.source, course.solutions):
        secret.chmod(0o700)
    for name in course.assignments():
        build(course, name)
    course.seed  # noqa: B018 - reading it creates it
    return course


def _copy_course(folder: Path) -> None:
    if (PACKAGE / "course.zip").exists():
        with zipfile.ZipFile(PACKAGE / "course.zip") as archive:
            archive.extractall(folder)
        return
    checkout = PACKAGE.parent
    files = (path for name in COURSE_FOLDERS for path in files_under(checkout / name))
    for file in [*checkout.glob("nbgrader_config.*"), *files]:
        target = folder / file.relative_to(checkout)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
