"""Reads a submitted notebook leniently: only the cells' types, texts and identities matter."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from autograder.errors import Unreadable
from autograder.settings import MEGABYTE, Limits

MAX_CELL_CHARACTERS = 1_000_000
_DEFINITION = re.compile(r"^[ \t]*def[ \t]+(\w+)", re.MULTILINE)


@dataclass
class Cell:
    cell_type: str
    source: str
    id: str = ""
    grade_id: str = ""
    points: Any = None
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def functions(self) -> list[str]:
        return _DEFINITION.findall(self.source)


def normalised(source: str) -> str:
    """Without the white space that editors add or drop."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines())


def parse_notebook(name: str, content: bytes, limits: Limits) -> list[Cell]:
    if len(content) > limits.notebook_mb * MEGABYTE:
        raise Unreadable(f"{name} is too large: a notebook may have {limits.notebook_mb:g} MB")
    if not content.strip():
        raise Unreadable(f"{name} is empty")
    try:
        data = json.loads(content, strict=False)
    except RecursionError:
        raise Unreadable(f"{name} is nested too deeply to be a notebook") from None
    except ValueError as error:
        raise Unreadable(f"{name} {_what_is_wrong(content, error)}") from None
    if isinstance(data, dict) and "worksheets" in data:
        raise Unreadable(f"{name} has notebook format 3; open it in Jupyter and save it again")
    if not isinstance(data, dict) or not isinstance(data.get("cells"), list):
        raise Unreadable(f"{name} is not a notebook: it has no list of cells")
    if len(data["cells"]) > limits.notebook_cells:
        raise Unreadable(f"{name} has too many cells: a notebook may have {limits.notebook_cells:g}")
    return [_cell(name, cell) for cell in data["cells"]]


def _what_is_wrong(content: bytes, error: ValueError) -> str:
    start = content[:200].lstrip(b"\xef\xbb\xbf \r\n\t")
    if start.startswith(b"%PDF"):
        return "is a PDF, not a notebook"
    if start.startswith(b"<"):
        return "is a web page, not a notebook"
    if isinstance(error, UnicodeDecodeError) and error.reason != "unexpected end of data":
        return f"is not a notebook in UTF-8 (byte {error.start}); save it again from Jupyter"
    if not start.startswith(b"{"):
        return "is not a notebook: it holds other text"
    return f"is cut off or damaged ({error})"


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _cell(name: str, data: Any) -> Cell:
    source = data.get("source") or "" if isinstance(data, dict) else None
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(source, str):
        raise Unreadable(f"{name} is damaged: a cell holds no text")
    if len(source) > MAX_CELL_CHARACTERS:
        raise Unreadable(f"{name} is too large: a cell may have {MAX_CELL_CHARACTERS:,} characters")
    metadata = _mapping(data.get("metadata"))
    # Some versions of VS Code keep a cell's metadata one level down.
    nbgrader = _mapping(
        metadata.get("nbgrader") or _mapping(_mapping(metadata.get("custom")).get("metadata")).get("nbgrader")
    )
    cell_id, grade_id = (each if isinstance(each, str) else "" for each in (data.get("id"), nbgrader.get("grade_id")))
    return Cell(
        data["cell_type"] if data.get("cell_type") in ("markdown", "raw") else "code",
        source.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode(),
        cell_id,
        grade_id,
        nbgrader.get("points"),
        _mapping(data.get("attachments")),
    )
