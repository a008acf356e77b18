"""One assignment's personal tasks: their data for a name, and the share that an answer earns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checks import Task
from autograder.checks.loading import load_module
from autograder.selfcheck.personal import DATA_MODULE, as_arguments, make_data


@dataclass(frozen=True)
class Ruling:
    share: float
    reason: str = ""


class Tasks:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.by_name: dict[str, Task] = {}
        # An older course may have a helper module called tasks.py.
        if (folder / f"{DATA_MODULE}.py").exists() and (folder / "tasks.py").exists():
            self._generators = load_module(folder, DATA_MODULE)
            self.by_name = {task.name: task for task in vars(load_module(folder, "tasks")).get("__tasks__", [])}

    def data(self, task: str, name: str) -> tuple[Any, ...]:
        """The arguments that the student of this name gets."""
        generator = getattr(self._generators, task)
        return as_arguments(make_data(generator, name, self.folder.parents[1] / "datasets"))

    def rule_on(self, task: str, answer: Any, data: tuple[Any, ...]) -> Ruling:
        """Any error that this raises is the rule's fault, and not the answer's."""
        try:
            with np.errstate(all="ignore"):
                share = self.by_name[task].rule(self.by_name[task].form.read(answer), *data)
        except AssertionError as refusal:
            return Ruling(0.0, str(refusal))
        if share is None:
            return Ruling(1.0)
        if not 0 <= share <= 1:
            raise ValueError(f"the rule gave the share {share}")
        return Ruling(float(share))
