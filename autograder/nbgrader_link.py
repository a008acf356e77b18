"""Called from nbgrader_config.py: makes nbgrader's commands and buttons use this engine."""

import sys
from pathlib import Path

from traitlets.config import Config

ENGINE = "autograder.nbgrader_plugin.Engine"


def connect(c: Config, folder: Path) -> None:
    root = folder.resolve()
    c.CourseDirectory.root = str(root)
    if "root" not in c.Exchange:
        c.Exchange.root = str(root / "exchange")
    c.Execute.skip_cells_with_tag = "demo"
    c.Autograde.autograde_preprocessors = [ENGINE]
    # clusterlab reads this file too, and starts far sooner without nbgrader.
    if "nbgrader" in sys.modules:
        from autograder.platforms.nbgrader.handover import install

        install(root)
