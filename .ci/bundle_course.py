"""Build hook: the wheel carries the course for `clusterlab init`, as one file that the sandbox cannot look into."""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COURSE = ("source", "solutions", "datasets")


class BundleCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = Path(tempfile.mkdtemp())
        if version == "editable":
            return
        root = Path(self.root)
        walks = (entry for name in COURSE for entry in os.walk(root / name))
        files = [*root.glob("nbgrader_config.*"), *(Path(top, name) for top, _, names in walks for name in names)]
        with zipfile.ZipFile(
            self._folder / "course.zip", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as archive:
            for path in sorted(files):
                relative = path.relative_to(root)
                if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in relative.parts):
                    archive.write(path, relative)
        build_data["force_include"][str(self._folder / "course.zip")] = "autograder/course.zip"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder)
