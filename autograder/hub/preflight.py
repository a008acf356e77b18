"""What a hub needs. Nothing here changes anything."""

import importlib.util
import os
import pwd
import re
import socket
import stat
import sys
from pathlib import Path

from autograder.model.errors import UserError

# Linux allows 107 bytes for a socket's path, and Jupyter's names take most of them.
MAX_FOLDER_LENGTH = 40


def require_machine() -> None:
    """Linux, root, and the extra `hub`. The rest of the package cannot be imported without them."""
    if sys.platform != "linux":
        raise UserError("The hub needs Linux.")
    if os.geteuid() != 0:
        raise UserError(f"The hub needs root, to make the students' accounts. Run: sudo {' '.join(sys.argv)}")
    for module in ("jupyterhub", "configurable_http_proxy", "jupyterhub_idle_culler"):
        if importlib.util.find_spec(module) is None:
            raise UserError("The hub needs the extra `hub`. In clusterlab's folder, run: pip install '.[hub]'")


def require_port(address: str, port: int) -> None:
    """The hub must be able to listen there."""
    try:
        socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UserError(f"The hub cannot listen on {address}, port {port}: {cause}. Try --port or --listen.") from None


def closed_part(path: Path, account: pwd.struct_passwd | None = None) -> Path | None:
    """The first part of a path that this account, or any stranger, cannot enter or run."""
    for part in [*reversed(path.parents), path]:
        if not part.exists():
            return None
        status = part.stat()
        needed = stat.S_IXOTH
        if account and status.st_uid == account.pw_uid:
            needed = stat.S_IXUSR
        elif account and status.st_gid == account.pw_gid:
            needed = stat.S_IXGRP
        if not status.st_mode & needed:
            return part
    return None


def require_open_python(python: Path) -> None:
    """Students' servers run on the interpreter behind this environment."""
    closed = closed_part(python) or closed_part(Path(os.__file__).resolve().parent)
    if closed:
        raise UserError(
            f"Other accounts cannot run {python}, because {closed} is closed to them. "
            "Install clusterlab with a Python that lies outside it, such as the system's."
        )


def require_folder(folder: Path, course: Path, served: str) -> None:
    """`served` is the course that the folder's hub was set up for."""
    if not re.fullmatch("[a-z][a-z0-9]{0,11}", folder.name):
        raise UserError(f"Accounts are named after {folder}: end it in up to 12 small letters or digits, like class.")
    if len(os.fsencode(folder)) > MAX_FOLDER_LENGTH or re.search(r"\s", str(folder)):
        raise UserError(f"The hub's folder needs a path without spaces, of at most {MAX_FOLDER_LENGTH} characters.")
    if folder.is_relative_to(course) or course.is_relative_to(folder):
        raise UserError(f"The hub's folder, {folder}, and the course must not lie inside each other.")
    if closed := closed_part(folder.parent):
        raise UserError(f"Students could not reach {folder}, because {closed} is closed to them. Try --folder.")
    for parent in filter(Path.exists, folder.parents):
        status = parent.stat()
        if status.st_mode & stat.S_IWOTH and not status.st_mode & stat.S_ISVTX:
            raise UserError(f"Any account could replace {folder}, because {parent} is open to all. Try --folder.")
    if folder.exists() and not served and (folder.is_file() or set(os.listdir(folder)) - {"private"}):
        raise UserError(f"{folder} holds files that are not a hub's. Name an empty folder with --folder.")
    if served and served != str(course) and os.path.exists(served):
        raise UserError(f"{folder} is the hub of the course {served}. Name another folder with --folder.")
