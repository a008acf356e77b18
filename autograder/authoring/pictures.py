"""The pictures that a release shows before it is run.

They are stored as outputs of the demo cells. Every notebook program shows those, and running a cell
replaces its picture, so a hand-in is no larger for them.
"""

import base64
import html
import io
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.selfcheck.personal import NAME_VARIABLE

FOLDER = "cell-pictures"
"""Beside the master. Students get the pictures inside the notebook, and not this folder."""
COLOURS = 48
CELL_SECONDS = 600
_ALT_TEXT = re.compile(r"# Picture:(.*(?:\n#.*)*)")
_SMALL_FIGURES = "--InlineBackend.rc={'figure.dpi': 72}"


def alt_text(cell: Any) -> str:
    """The comment `# Picture: ...` that opens a demo cell."""
    comment = _ALT_TEXT.match(cell["source"])
    if not comment or "demo" not in cell["metadata"].get("tags", ()):
        return ""
    return " ".join(comment[1].replace("\n#", " ").split())


def show_pictures(release: Any, master: Path) -> None:
    """Gives the released notebook's demo cells their stored pictures as outputs."""
    for cell in filter(alt_text, release.cells):
        file = _file(master, cell)
        if file.exists():
            address = "data:image/png;base64," + base64.b64encode(file.read_bytes()).decode()
            # As HTML, because a plain image output has no alt text.
            markup = f'{_caption(cell)}<img alt="{html.escape(alt_text(cell))}" src="{address}">'
            data = {"text/html": markup, "text/plain": alt_text(cell)}
            cell.outputs = [nbformat.v4.new_output("display_data", data)]


def _caption(cell: Any) -> str:
    if "explore" in cell.metadata.tags:
        return "<p><em>Run this cell to get the controls.</em></p>"
    if re.search(r"^if ready\(", cell.source, re.MULTILINE):
        return "<p><em>What to expect when your code works:</em></p>"
    return ""


def _file(master: Path, cell: Any) -> Path:
    return master.parent / FOLDER / f"{cell.get('id')}.png"


def draw_pictures(course: Course, assignment: str) -> list[Path]:
    """Runs the masters, and stores the picture of each cell that has an alt text. The release must be built."""
    pictures = {}
    for master in course.masters(assignment):
        for cell in filter(alt_text, _run(master, course.release / assignment).cells):
            images = [each.data["image/png"] for each in cell.outputs if "image/png" in each.get("data", {})]
            if len(images) != 1:
                raise UserError(f'{master.name}: the cell "{alt_text(cell)}" draws {len(images)} pictures, not one.')
            pictures[_file(master, cell)] = _with_palette(base64.b64decode(images[0]))
    for old in (course.source / assignment / FOLDER).glob("*.png"):
        old.unlink()
    for file, content in pictures.items():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content)
    return list(pictures)


def _run(master: Path, release: Path) -> Any:
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    notebook = nbformat.read(master, as_version=4)
    if notebook.nbformat_minor < 5 and any(map(alt_text, notebook.cells)):
        raise UserError(f"{master.name} has no cell IDs. Save it in JupyterLab, and try again.")
    for cell in notebook.cells:
        cell.source = cell.source.replace(f'{NAME_VARIABLE} = ""', f'{NAME_VARIABLE} = "Model Student"')
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(release, Path(scratch, release.name))
        client = NotebookClient(
            notebook,
            timeout=CELL_SECONDS,
            kernel_name="python3",
            extra_arguments=[_SMALL_FIGURES, "--log-level=ERROR"],
            resources={"metadata": {"path": folder}},
        )
        try:
            return client.execute()
        except CellExecutionError as error:
            raise UserError(f"{master.name} stops with {error.ename}: {error.evalue}".splitlines()[0]) from None


def _with_palette(png: bytes) -> bytes:
    from PIL import Image

    packed = io.BytesIO()
    image = Image.open(io.BytesIO(png)).convert("RGB")
    # Unlike the other methods, this one keeps rare colours, such as those of a few outliers.
    image.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(packed, "PNG", optimize=True)
    return packed.getvalue()
