"""Called from nbgrader_config.py: makes nbgrader's commands and buttons use this engine."""

import sys
from pathlib import Path

from traitlets.config import Config


def connect(c: Config, folder: Path) -> None:
    root = folder.resolve()
    c.CourseDirectory.root = str(root)
    c.Exchange.root = str(root / "exchange")
    c.Execute.skip_cells_with_tag = "demo"
    c.Autograde.autograde_preprocessors = ["autograder.nbgrader_plugin.Engine"]
    # clusterlab reads this file too, and is faster without importing nbgrader.
    if "nbgrader" in sys.modules:
        pass
