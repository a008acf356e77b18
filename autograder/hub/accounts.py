"""The system accounts that the hub makes. Their passwords are locked, so the hub is the only way in."""

import contextlib
import grp
import os
import pwd
import shutil
import stat
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

import psutil

import autograder
from autograder.hub.folder import HubFolder
from autograder.model.errors import UserError

type Account = pwd.struct_passwd

_LABEL = "clusterlab hub"
_TOOL_PATH = os.pathsep.join(["/usr/sbin", "/sbin", os.defpath])


def tool(name: str) -> str:
    """The path of useradd or userdel."""
    found = shutil.which(name, path=_TOOL_PATH)
    if found is None:
        raise UserError(f"The hub needs the program {name}. Install the package passwd, or shadow-utils.")
    return found


def own_account(folder: HubFolder, name: str) -> Account | None:
    """The account of this name, if this very hub made it."""
    try:
        account = pwd.getpwnam(name)
    except KeyError:
        return None
    return account if (account.pw_gecos, account.pw_dir) == (_LABEL, str(folder.homes / name)) else None


def require_free(folder: HubFolder, name: str) -> None:
    """Refuses a name that belongs to an account or a group that the hub did not make."""
    if own_account(folder, name):
        return
    for kind, look_up in (("an account", pwd.getpwnam), ("a group", grp.getgrnam)):
        with contextlib.suppress(KeyError):
            look_up(name)
            raise UserError(
                f"This machine has {kind} {name} that the hub did not make, and it is left alone. "
                "Accounts are named after the hub's folder: choose another with --folder."
            )


def ensure_account(folder: HubFolder, name: str) -> Account:
    """Makes the account if need be, and gives it its home folder, which may have come from a backup."""
    require_free(folder, name)
    if own_account(folder, name) is None:
        home = str(folder.homes / name)
        _run("useradd", "--user-group", "--no-create-home", "-d", home, "-c", _LABEL, "-s", "/bin/bash", name)
    account = pwd.getpwnam(name)
    make_home(folder, name, account)
    return account


def make_home(folder: HubFolder, name: str, account: Account) -> None:
    """A home folder and a folder for sockets, both closed to others."""
    for path in (folder.homes / name, folder.runtime(account.pw_uid)):
        path.mkdir(mode=0o700, exist_ok=True)
        if path.stat().st_uid != account.pw_uid:
            hand_over(path, path.stat().st_uid, account)
        path.chmod(0o700)


def remove_account(folder: HubFolder, name: str) -> None:
    """Its files stay."""
    if account := own_account(folder, name):
        end_processes({account.pw_uid})
        _run("userdel", "--force", name)


def _run(name: str, *arguments: str) -> None:
    done = subprocess.run([tool(name), *arguments], capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"{name} failed for {arguments[-1]}: {done.stderr.strip()}")


def end_processes(uids: Collection[int]) -> None:
    """Ends whatever these accounts of the hub run, also what is started meanwhile."""
    for _ in range(50):
        running = [
            process
            for process in psutil.process_iter(["uids", "status"])
            if process.info["uids"] and process.info["uids"].real in uids
            if process.info["status"] != psutil.STATUS_ZOMBIE
        ]
        if not running:
            return
        for process in running:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def hand_over(top: Path, former_uid: int, account: Account) -> None:
    """Gives the account what `former_uid` owns in a folder. It follows no link, and leaves clusterlab itself alone."""
    installation = {Path(sys.prefix).resolve(), Path(autograder.__file__).resolve().parent}
    for parent, folders, files, descriptor in os.fwalk(top):
        folders[:] = [name for name in folders if Path(parent, name) not in installation]
        # A link to a folder is listed among the folders, and is not entered.
        for name in (".", *folders, *files):
            with contextlib.suppress(FileNotFoundError):
                status = os.stat(name, dir_fd=descriptor, follow_symlinks=False)
                # A file with a second name may belong somewhere else too.
                if status.st_uid == former_uid and (stat.S_ISDIR(status.st_mode) or status.st_nlink == 1):
                    os.chown(name, account.pw_uid, account.pw_gid, dir_fd=descriptor, follow_symlinks=False)


def give_back(course: Path) -> None:
    """What root has written into a course goes to the course's owner, who could not grade otherwise."""
    owner = course.stat().st_uid
    if os.geteuid() == 0 and owner != 0:
        hand_over(course, 0, pwd.getpwuid(owner))
