"""Build hook: the wheel carries the course, for `clusterlab init`."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COURSE = ("source", "solutions", "datasets", "release")


class BundleCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        files = [root / "nbgrader_config.py", *(path for name in COURSE for path in (root / name).rglob("*"))]
        for path in files:
            relative = path.relative_to(root)
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in relative.parts):
                build_data["force_include"][str(path)] = f"autograder/bundled/{relative.as_posix()}"
