"""Two Python environments, linked together from the libraries that the grader has installed. No network is needed.

The students' has every library and no clusterlab. The staff's adds clusterlab, and is closed to students.
"""

import importlib.util
import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

import autograder
from autograder.hub.folder import HubFolder
from autograder.model.errors import UserError
from autograder.model.files import digest, write_atomically

STUDENT_PACKAGE = "clusterlab_student"
_STUDENT_SOURCE = Path(__file__).with_name("student")
# What adds to students' JupyterLab. Other extensions of the teacher's stay hers.
_STUDENTS_JUPYTER = {
    "ipykernel",
    "jupyter-server-terminals",
    "jupyterlab",
    "jupyterlab-pygments",
    "jupyterlab-widgets",
    "nbconvert",
}
_LAB_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 20},
}


def base_python() -> Path:
    """The interpreter behind this environment, with links resolved."""
    return Path(sys._base_executable).resolve()  # type: ignore[attr-defined]


def build_environments(folder: HubFolder, staff_group: int) -> None:
    """The libraries are linked again only when one of them has changed."""
    libraries = _libraries()
    students, staff = folder.students_environment, folder.staff_environment
    stamp = digest(str(base_python()), sys.version, *(f"{name} {each.version}" for name, each in libraries.items()))
    if not is_built(students, stamp):
        _create(students)
        for name, library in libraries.items():
            _link_code(library, students)
            if name in _STUDENTS_JUPYTER:
                _link_jupyter_files(library, students)
        _write_scripts(libraries.values(), students)
        write_atomically(students / "built", stamp)
    if not is_built(staff, stamp):
        _create(staff)
        (_packages(staff) / "libraries.pth").write_text(f"import site; site.addsitedir({str(_packages(students))!r})\n")
        for library in libraries.values():
            _link_jupyter_files(library, staff)
        _write_scripts([*libraries.values(), distribution("clusterlab")], staff)
        write_atomically(staff / "built", stamp)
    # Closed before clusterlab goes in: an installed one carries the solutions.
    os.chown(staff, 0, staff_group)
    staff.chmod(0o750)
    _add_clusterlab(staff)
    _add_student_extension(students)


def is_built(environment: Path, stamp: str) -> bool:
    """Whether a build from these libraries was finished."""
    return (environment / "built").is_file() and (environment / "built").read_text() == stamp


def _libraries() -> dict[str, Distribution]:
    """Without clusterlab, and without projects that are being worked on, whose files lie elsewhere."""
    found: dict[str, Distribution] = {}
    for library in distributions():
        name = library.name.lower().replace("_", "-")
        editable = getattr(getattr(library.origin, "dir_info", None), "editable", False)
        if name != "clusterlab" and not editable:
            found.setdefault(name, library)
    return dict(sorted(found.items()))


def _packages(environment: Path) -> Path:
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))


def _create(environment: Path) -> None:
    shutil.rmtree(environment, ignore_errors=True)
    done = subprocess.run([base_python(), "-I", "-m", "venv", "--without-pip", environment], capture_output=True)
    if done.returncode:
        raise UserError(f"{base_python()} cannot make an environment: {done.stderr.decode(errors='replace')}")
    _write_json(environment / "share/jupyter/lab/settings/overrides.json", _LAB_SETTINGS)
    # JupyterLab would start Node at each visit, to see whether it should be built again.
    _write_json(environment / "share/jupyter/lab/settings/page_config.json", {"buildCheck": False})


def _files(library: Distribution) -> Iterator[tuple[str, str]]:
    """Each file's name in the library's record, and its path."""
    home = str(library.locate_file(""))
    for file in library.files or ():
        yield str(file), os.path.normpath(os.path.join(home, file))


def _link_code(library: Distribution, environment: Path) -> None:
    packages = str(_packages(environment))
    uncompiled = []
    for name, source in _files(library):
        if name.startswith(("..", "/")) or name.endswith(".pyc"):
            continue
        target = os.path.join(packages, name)
        _link(source, target)
        if name.endswith(".py"):
            compiled = importlib.util.cache_from_source(source)
            if os.path.exists(compiled):
                _link(compiled, importlib.util.cache_from_source(target))
            elif "/tests/" not in name:
                uncompiled.append(target)
    if uncompiled:
        # Students cannot write bytecode here, and without it every import is three times slower.
        command = [str(base_python()), "-I", "-W", "ignore", "-m", "compileall", "-qq", "-i", "-"]
        subprocess.run(command, input="\n".join(uncompiled), text=True, check=False)


def _link_jupyter_files(library: Distribution, environment: Path) -> None:
    for name, source in _files(library):
        inside = name.lstrip("./")
        if name.startswith("..") and inside.startswith(("share/jupyter/", "etc/jupyter/")):
            _link(source, str(environment / inside))


def _link(source: str, target: str) -> None:
    """A hard link takes no time and no space, but it shares the file's mode and needs the same disk."""
    if os.path.lexists(target):
        return
    os.makedirs(os.path.dirname(target), exist_ok=True)
    mode = os.stat(source).st_mode
    if mode & stat.S_IROTH and not mode & stat.S_IWOTH:
        try:
            return os.link(os.path.realpath(source) if os.path.islink(source) else source, target)
        except OSError:
            pass
    shutil.copy2(source, target)
    os.chmod(target, 0o755 if mode & stat.S_IXUSR else 0o644)


def _write_scripts(libraries: Iterable[Distribution], environment: Path) -> None:
    for library in libraries:
        for entry in library.entry_points.select(group="console_scripts"):
            script = environment / "bin" / entry.name
            if not script.exists():
                script.write_text(
                    f"#!{environment}/bin/python\nimport pkgutil\nimport sys\n\nif __name__ == '__main__':\n"
                    f"    sys.exit(pkgutil.resolve_name('{entry.module}:{entry.attr}')())\n"
                )
                script.chmod(0o755)


def _copy_package(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
    for path in [target, *target.rglob("*")]:
        path.chmod(0o755 if path.is_dir() or path.stat().st_mode & stat.S_IXUSR else 0o644)
    subprocess.run([base_python(), "-I", "-m", "compileall", "-qq", target], check=False)


def _add_clusterlab(environment: Path) -> None:
    packages = _packages(environment)
    _copy_package(Path(autograder.__file__).parent, packages / "autograder")
    for name in ("METADATA", "entry_points.txt"):
        write_atomically(packages / "clusterlab.dist-info" / name, distribution("clusterlab").read_text(name) or "")


def _add_student_extension(environment: Path) -> None:
    _copy_package(_STUDENT_SOURCE, _packages(environment) / STUDENT_PACKAGE)
    enabled = {"ServerApp": {"jpserver_extensions": {STUDENT_PACKAGE: True}}}
    _write_json(environment / f"etc/jupyter/jupyter_server_config.d/{STUDENT_PACKAGE}.json", enabled)

    extension = environment / "share/jupyter/labextensions/clusterlab-student"
    shutil.rmtree(extension, ignore_errors=True)
    script = (_STUDENT_SOURCE / "lab.js").read_bytes()
    # Browsers keep an extension's files for good, so the name follows the content.
    entry = f"static/remoteEntry.{digest(script)}.js"
    write_atomically(extension / entry, script)
    build = {"extension": True, "_build": {"load": entry, "extension": "./extension"}}
    _write_json(extension / "package.json", {"name": "clusterlab-student", "version": "1.0.0", "jupyterlab": build})


def _write_json(path: Path, content: object) -> None:
    write_atomically(path, json.dumps(content, indent=1))
