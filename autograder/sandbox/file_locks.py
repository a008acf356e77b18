"""The two ways to keep student code from files: Landlock, and for root without it, another user."""

import os
import site
import stat
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

import autograder

_LIBRARY_FOLDERS = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"]
_SYSTEM_DATA = ["/usr/share/zoneinfo", "/usr/share/fonts", "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"]
_SYSTEM_DATA += ["/sys/devices/system/cpu", "/proc/cpuinfo"]
# Just below `nobody`, who may own files and processes. Containers often have no higher IDs.
_SPARE_IDS = range(65533, 60000, -1)


class FileGuard(Protocol):
    if_too_open: str
    """What to do when a secret can be read."""
    if_too_tight: str
    """What to do when a library or the scratch folder cannot be used."""

    def confine(self, scratch: Path) -> None:
        """Takes from this process all that a student does not need."""


def has_landlock() -> bool:
    """Whether this kernel offers Landlock."""
    from py_landlock import LandlockError, get_abi_version

    try:
        get_abi_version()
    except LandlockError, OSError:
        return False
    return True


class Landlocked:
    """Two layers: the template takes the costly, fine-grained one once, and each student adds a quick one."""

    if_too_open = if_too_tight = (
        "Landlock does not work on every file system. Keep the course and Python on a Linux one: "
        "in WSL2, under your Linux home folder and not under /mnt/c."
    )

    def __init__(self, secrets: list[Path], workspace: Path) -> None:
        import pyprctl

        imports, roots = _import_folders(), _environment_roots()
        private = {path.resolve() for path in secrets}
        hidden = private | _installed_packages()
        readable = {path for root in roots for path in without_secrets(root, hidden)}
        listable = [folder for folder in imports if not any(folder in secret.parents for secret in private)]
        _allowing(readable, listable, workspace).apply()
        pyprctl.CapState().set_current()

        outermost = [root for root in roots if roots.isdisjoint(root.parents)]
        self._environment = [path for root in outermost for path in without_secrets(root, {workspace.resolve()})]

    def confine(self, scratch: Path) -> None:
        _allowing(self._environment, [], scratch).apply()


class OtherUser:
    """Student code gets an ID that no account has, so file modes keep it from whatever is not open to all."""

    if_too_open = "Without Landlock, only file modes protect it. Close it with `chmod o-rwx`."
    if_too_tight = "Without Landlock, Python and the temporary folder must lie where every user can reach them."

    def __init__(self, workspace: Path) -> None:
        import grp
        import pwd

        taken = {user.pw_uid for user in pwd.getpwall()} | {group.gr_gid for group in grp.getgrall()}
        self._id = next(number for number in _SPARE_IDS if number not in taken)
        self._run_folder = workspace.parent

    def confine(self, scratch: Path) -> None:
        import pyprctl

        # The folders on the way have random names and cannot be listed, so nobody finds another's scratch folder.
        for folder in scratch.parents:
            if folder.is_relative_to(self._run_folder):
                folder.chmod(stat.S_IRWXU | stat.S_IXOTH)
        for path in (scratch, *scratch.rglob("*")):
            os.lchown(path, self._id, self._id)
        death_signal = pyprctl.get_pdeathsig()
        os.setgroups([])
        os.setresgid(self._id, self._id, self._id)
        os.setresuid(self._id, self._id, self._id)
        pyprctl.CapState().set_current()
        # Classmates have the same ID, and could otherwise look into this process through /proc.
        pyprctl.set_dumpable(False)
        # A change of user clears it.
        pyprctl.set_pdeathsig(death_signal)


def installed_solutions() -> list[Path]:
    """Where clusterlab itself keeps the course: in each installed copy, or beside the package in a checkout."""
    found = [package / "course.zip" for package in _installed_packages()]
    checkout = Path(autograder.__file__).resolve().parents[1]
    if (checkout / "pyproject.toml").exists():
        found += [checkout / "solutions", checkout / "source"]
    return found


def _import_folders() -> set[Path]:
    named = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    named += [*site.getsitepackages(), *(entry for entry in sys.path if entry.endswith("-packages"))]
    return {Path(entry).resolve() for entry in named if os.path.isdir(entry)}


def _environment_roots() -> set[Path]:
    names = [*_LIBRARY_FOLDERS, *_SYSTEM_DATA, os.path.join(sys.base_prefix, "lib")]
    return _import_folders() | {Path(name).resolve() for name in names if os.path.exists(name)}


def _installed_packages() -> set[Path]:
    """This clusterlab, and any in a neighbouring environment."""
    installed = {Path(autograder.__file__).resolve().parent}
    for root in _environment_roots():
        for pattern in ("autograder", "*-packages/autograder", "python*/*-packages/autograder"):
            installed |= {path.resolve() for path in root.glob(pattern)}
    return installed


def without_secrets(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with a secret inside is replaced by its other entries."""
    if path in hidden:
        return
    if not any(path in secret.parents for secret in hidden):
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():
            yield from without_secrets(entry, hidden)


def _allowing(readable: Iterable[Path], listable: Iterable[Path], writable: Path) -> Any:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)
    for path in readable:
        rules.add_path_rule(path, access=AccessFs.READ_FILE | (AccessFs.READ_DIR if path.is_dir() else 0))
    rules.add_path_rule(*listable, access=AccessFs.READ_DIR)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    changes = AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
    changes |= AccessFs.MAKE_DIR | AccessFs.REMOVE_DIR | AccessFs.REFER
    return rules.add_path_rule(writable, access=AccessFs.READ_FILE | AccessFs.READ_DIR | changes)
