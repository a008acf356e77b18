"""The libraries that grading one assignment needs: no JupyterLab, no nbgrader."""

import re
from collections.abc import Iterable
from importlib import metadata

from autograder.model.master import Master

# A student may import these although the assignment does not.
_FOR_STUDENTS = {"ipywidgets", "matplotlib", "numpy", "pandas", "scikit-learn", "scipy"}
# Named here because a teacher's Mac does not have them.
_FOR_THE_SANDBOX = {"py-landlock", "pyprctl", "pyseccomp"}
_ENGINE_STARTS = ("autograder.platforms.gradescope.run", "autograder.sandbox.template")
# Not `ast`: a cell may hold magics.
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import +(\([^)]*|.*)|import +(.*))", re.MULTILINE)


def requirements(master: Master, course: dict[str, bytes], engine: dict[str, bytes]) -> list[str]:
    """At the versions installed here, so that Gradescope computes what this machine does."""
    sources = [cell.source for notebook in master.notebooks for cell in notebook.cells if cell.cell_type == "code"]
    sources += [content.decode(errors="replace") for name, content in course.items() if name.endswith(".py")]
    imported = {module for source in sources for module in _imports(source)}
    imported = _with_engine_imports([*imported, *_ENGINE_STARTS], engine)
    providers = metadata.packages_distributions()
    packages = {module.partition(".")[0] for module in imported} - {"autograder"}
    names = {_normalised(name) for package in packages for name in providers.get(package, [])}
    return [_pinned(name) for name in sorted(names | _FOR_STUDENTS | _FOR_THE_SANDBOX)]


def _imports(source: str) -> set[str]:
    """For `from a import b`, both `a` and `a.b`, which may be a module."""
    found = set()
    for parent, members, modules in _IMPORT.findall(source):
        names = re.findall(r"(?:^|[,(])\s*([\w.]+)", members or modules)
        if parent:
            found |= {parent, *(f"{parent}.{name}" for name in names)}
        else:
            found |= set(names)
    return found


def _with_engine_imports(modules: Iterable[str], engine: dict[str, bytes]) -> set[str]:
    """The modules, their packages, and all that those of the engine import in turn."""
    reached, waiting = set(), list(modules)
    while waiting:
        module = waiting.pop()
        if module and module not in reached:
            reached.add(module)
            stem = module.replace(".", "/")
            source = engine.get(f"{stem}.py") or engine.get(f"{stem}/__init__.py", b"")
            waiting += [module.rpartition(".")[0], *_imports(source.decode())]
    return reached


def _normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _pinned(name: str) -> str:
    try:
        return f"{name}=={metadata.version(name).partition('+')[0]}"
    except metadata.PackageNotFoundError:
        return name
