"""Imports the files of one `solutions/` folder, whose module names repeat in every assignment."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.checks import Answer, Exercise

_modules: dict[Path, dict[str, ModuleType]] = {}


class _Siblings(MetaPathFinder, Loader):
    """Compiles from source each time: cached bytecode misses an edit made within the same second."""

    def __init__(self, folder: Path) -> None:
        files = [*(folder.parents[1] / "datasets").glob("*.py"), *folder.glob("*.py")]
        self.files = {file.stem: file for file in files}

    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return spec_from_file_location(fullname, self.files[fullname], loader=self) if fullname in self.files else None

    def exec_module(self, module: ModuleType) -> None:
        file = self.files[module.__name__]
        exec(compile(file.read_bytes(), file, "exec"), vars(module))


@contextlib.contextmanager
def _importing(folder: Path) -> Iterator[None]:
    finder = _Siblings(folder)
    displaced = {name: sys.modules.pop(name) for name in finder.files if name in sys.modules}
    sys.modules.update(_modules.setdefault(folder, {}))
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        _modules[folder] = {name: sys.modules.pop(name) for name in finder.files if name in sys.modules}
        sys.modules.update(displaced)


def load_module(folder: Path, name: str) -> ModuleType:
    with _importing(folder.resolve()):
        return __import__(name)


class Solutions:
    """One assignment's reference, exercise settings and known answers."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        _modules.pop(self.folder, None)
        self.reference = load_module(folder, "reference")
        self._exercises: dict[str, Exercise] = self._optional("exercises").get("EXERCISES", {})
        self.names: list[str] = list(self.reference.__all__)

    def exercise(self, name: str) -> Exercise:
        return self._exercises.get(name, Exercise())

    def parameters(self, name: str) -> list[str]:
        return list(inspect.signature(getattr(self.reference, name)).parameters)

    def watched_routines(self) -> list[str]:
        return sorted({routine for each in self._exercises.values() for routine in (*each.ready_made, *each.watch)})

    @functools.cached_property
    def mistakes(self) -> list[Answer]:
        answers: list[Answer] = self._optional("mistakes").get("__answers__", [])
        hints = {(each.exercise, each.mistake): each.hint for each in answers if each.hint}
        return [replace(each, hint=each.hint or hints.get((each.exercise, each.mistake), "")) for each in answers]

    @functools.cached_property
    def alternatives(self) -> list[Answer]:
        return self._optional("alternatives").get("__answers__", [])

    def _optional(self, name: str) -> dict[str, Any]:
        return vars(load_module(self.folder, name)) if (self.folder / f"{name}.py").exists() else {}
