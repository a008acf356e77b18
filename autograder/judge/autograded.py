"""The notebooks in `autograded/`. Formgrader shows them unsanitised, so students' text is made harmless here."""

import json
import re
from typing import TYPE_CHECKING, Any

from autograder.intake.repair import GradedCell
from autograder.judge.job import Graded
from autograder.model.master import Master, MasterNotebook
from autograder.model.verdict import ExerciseResult, Result, Verdict, WrittenAnswer

if TYPE_CHECKING:
    from autograder.sandbox.notebook import StepResult

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif")
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif")
# Invisible, yet it keeps a browser from reading a tag and MathJax from reading a command.
_JOINER = "\u2060"
_TEX_COMMANDS = "href|require|style|class|cssId|unicode|bbox|mmlToken|g?def|let|(?:re)?new(?:command|environment)"
_ACTIVE = rf"""<(?=[A-Za-z/!?])
    | &(?=\#|\w+;)  # an entity could spell any of the others
    | \\(?={_TEX_COMMANDS})
    | (?:```|~~~)(?=\s*mermaid)
    | \](?=[(:](?!\s*https?://))  # a link to anything but a web page"""
_IMAGE_OR_ACTIVE = re.compile(r"!\[[\w .,-]*\]\((attachment:)?([\w .-]+)\)|!(?=\[)|" + _ACTIVE, re.VERBOSE)
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


def as_text(markdown: str, attachments: dict[str, Any]) -> str:
    def harmless(match: re.Match[str]) -> str:
        if match[2] is None:
            return match[0] + _JOINER
        local = match[2] in attachments if match[1] else match[2].lower().endswith(IMAGE_SUFFIXES)
        return match[0] if local else match[0].replace("](", f"]{_JOINER}(")

    return _IMAGE_OR_ACTIVE.sub(harmless, markdown)


def pasted_pictures(attachments: dict[str, Any]) -> dict[str, Any]:
    """The attachments that are well-formed images."""
    pictures = {}
    for name, bundle in attachments.items():
        for kind in _IMAGE_TYPES if isinstance(bundle, dict) else ():
            data = "".join(map(str, bundle[kind])) if isinstance(bundle.get(kind), list) else bundle.get(kind)
            if isinstance(data, str) and _BASE64.fullmatch(data):
                pictures[name] = {kind: data}
    return pictures


def _stream(text: str) -> list[dict[str, Any]]:
    return [{"output_type": "stream", "name": "stdout", "text": text}] if text else []


def _outputs(result: StepResult | None, mark: Result | None) -> list[dict[str, Any]]:
    outputs = []
    if result is not None:
        call = result.call
        outputs += _stream(result.output)
        outputs += [{"output_type": "display_data", "metadata": {}, "data": {"image/png": x}} for x in result.figures]
        outputs += _stream(f"\n{call.error}: {call.detail} {call.place}\n" if call.error else "")
    if mark is not None and not isinstance(mark, WrittenAnswer):
        checks = mark.checks if isinstance(mark, ExerciseResult) else []
        lines = [f"{'✓' if check.passed else '✗'} {check.title}" for check in checks]
        outputs += _stream("\n".join([*lines, mark.waits.details if mark.waits else mark.message]).strip())
    return outputs


def autograded_notebook(
    notebook: MasterNotebook, cells: list[GradedCell], results: dict[int, StepResult], marks: list[Result]
) -> bytes:
    by_cell = {mark.cell: mark for mark in marks}
    written = []
    for position, cell in enumerate(cells):
        metadata = cell.master.metadata if cell.master else {}
        entry: dict[str, Any] = {
            "id": f"cell-{position}",
            "cell_type": cell.cell_type,
            "metadata": metadata,
            "source": cell.source,
        }
        if cell.cell_type == "code":
            mark = by_cell.get(cell.master.grade_id) if cell.master else None
            entry |= {"execution_count": None, "outputs": _outputs(results.get(position), mark)}
        elif cell.by_student:
            pictures = pasted_pictures(cell.attachments)
            entry |= {"cell_type": "markdown", "source": as_text(cell.source, pictures), "attachments": pictures}
        elif cell.attachments:
            entry["attachments"] = cell.attachments
        written.append(entry)
    return json.dumps({"cells": written, "metadata": notebook.metadata, "nbformat": 4, "nbformat_minor": 5}).encode()


def unreadable(master: Master, verdict: Verdict) -> Graded:
    """No marks, and the blank notebooks, so that the teacher can enter marks in Formgrader."""
    graded = Graded(verdict)
    details = verdict.problem.details if verdict.problem else ""
    for notebook in master.notebooks:
        cells = [GradedCell("markdown", f"**Needs attention:** {details}")]
        for cell in notebook.cells:
            cells.append(GradedCell(cell.cell_type, cell.released, cell, False, attachments=cell.attachments))
        graded.files[f"{notebook.name}.ipynb"] = autograded_notebook(notebook, cells, {}, [])
    return graded
