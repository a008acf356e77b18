"""Files of marks that the teacher asks for. They are private, git ignores them, and they replace only our own."""

import glob
import os
from pathlib import Path

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import digest, write_atomically

# Tables that earlier versions wrote, which kept no list of them, begin like this.
_OWN_HEADERS = (
    "assignment,student_id,last_name,first_name,email,handed_in,raw_score,late_penalty,score,max_score,remark",
    "assignment,duedate,timestamp,student_id,last_name,first_name,email,raw_score,late_submission_penalty",
)
_TERM_HEADER = ("student_id,last_name,first_name,email,", ",total,max_total,remark")


def write_export(course: Course, path: Path, content: str) -> None:
    data = content.encode(errors="replace")
    if path.exists() and not _is_ours(course, path):
        raise UserError(
            f"{path} exists, and clusterlab did not write it as it is now. Choose another name, or remove it."
        )
    _receipt(course, data).touch()
    _ignore_in_git(course, path)
    write_atomically(path, data, course.private_mode & 0o666)


def _receipt(course: Course, content: bytes) -> Path:
    return course.closed_folder(course.private_folder() / "exports") / digest(content)


def _is_ours(course: Course, path: Path) -> bool:
    """One that somebody has edited holds their work, and is theirs."""
    if not path.is_file() or path.stat().st_size > 2**28:
        return False
    content = path.read_bytes()
    if not content or _receipt(course, content).exists():
        return True
    header = content.partition(b"\r\n")[0].decode("utf-8-sig", "replace")
    is_term_table = header.startswith(_TERM_HEADER[0]) and header.endswith(_TERM_HEADER[1])
    return is_term_table or header == _OWN_HEADERS[0] or header.startswith(_OWN_HEADERS[1])


def _ignore_in_git(course: Course, path: Path) -> None:
    place = Path(os.path.realpath(path))
    if not place.is_relative_to(course.root) or place.is_relative_to(course.outbox):
        return
    if any(place.is_relative_to(folder) for folder in (course.source, course.release, course.exchange)):
        raise UserError(f"Students would get {path}, and it holds everybody's marks. Choose another folder.")
    file, name = course.root / ".gitignore", place.relative_to(course.root).as_posix()
    text = file.read_text("utf-8", "surrogateescape") if file.exists() else ""
    entry = "/" + glob.escape(name)
    is_covered = "/*.csv" in text.splitlines() and "/" not in name and name.endswith(".csv")
    if not is_covered and entry not in text.splitlines():
        lines = [*text.splitlines(), entry, ""]
        write_atomically(file, "\n".join(lines).encode(errors="surrogateescape"))
