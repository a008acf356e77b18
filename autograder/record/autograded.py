"""`autograded/`: the notebooks of the attempt that counts, as they ran."""

import contextlib
import os
from pathlib import Path

from autograder.model.files import write_atomically


def write_autograded(folder: Path, files: dict[str, bytes], release: Path) -> None:
    """Links stand in for the release's data, which would otherwise be copied for every student."""
    shared = {name for name in os.listdir(release) if not name.endswith(".ipynb")}
    for name, content in files.items():
        if name not in shared:
            write_atomically(folder / name, content)
    for name in shared:
        with contextlib.suppress(OSError):
            (folder / name).symlink_to(os.path.relpath(release / name, folder))
