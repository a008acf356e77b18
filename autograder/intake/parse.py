"""Reads a submitted notebook leniently: only the cells' types, texts and identities matter."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.model.errors import Unreadable
from autograder.model.notes import Cause
from autograder.model.settings import MEGABYTE, Limits
from autograder.model.statements import DEFINITION, STATEMENT_START

MAX_CELL_CHARACTERS = 1_000_000
MAX_PASTED_IMAGES = 20
_STUB = re.compile(r"^[ \t]++raise NotImplementedError", re.MULTILINE)
_RETURN = re.compile(r"^[ \t]++return\b", re.MULTILINE)
_PASTED_IMAGE = re.compile(r"\]\(data:(image/(png|jpeg|gif));base64,([A-Za-z0-9+/=]++)\)")


@dataclass(frozen=True)
class Cell:
    cell_type: str
    source: str
    id: str = ""
    grade_id: str = ""
    points: Any = None
    attachments: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def text(self) -> str:
        return normalised(self.source)

    @cached_property
    def functions(self) -> dict[str, None]:
        """The names that it defines, as an ordered set."""
        return dict.fromkeys(DEFINITION.findall(self.source) if "def" in self.source else [])

    @cached_property
    def implemented(self) -> set[str]:
        """The functions that are more than the release's stub."""
        if "NotImplementedError" not in self.source or not self.functions:
            return set(self.functions)
        # Each name is followed by the text up to the next definition.
        parts = DEFINITION.split(self.source)
        return {name for name, body in zip(parts[1::2], parts[2::2], strict=True) if not _is_stub(body)}

    @property
    def is_program(self) -> bool:
        """Whatever its metadata says, a code cell that defines a function is no written answer."""
        return self.cell_type == "code" and bool(self.functions)

    def is_worth(self, points: float) -> bool:
        """Whether its metadata, if it names any points, names these."""
        return self.points is None or str(self.points) in (f"{points}", f"{points:g}")


def _is_stub(body: str) -> bool:
    stub = _STUB.search(body)
    return stub is not None and not _RETURN.search(body, 0, stub.start())


def top_level_blocks(source: str) -> list[str]:
    return STATEMENT_START.split(source)


def normalised(source: str) -> str:
    """Without the white space that editors add or drop."""
    return "\n".join(map(str.rstrip, source.strip().split("\n")))


def parse_notebook(name: str, content: bytes, limits: Limits) -> list[Cell]:
    if len(content) > limits.notebook_mb * MEGABYTE:
        raise Unreadable(Cause.TOO_LARGE, f"{name} is too large: a notebook may have {limits.notebook_mb:g} MB")
    if not content.strip():
        raise Unreadable(Cause.DAMAGED, f"{name} is empty")
    try:
        data = json.loads(_decoded(content), strict=False)
    except RecursionError:
        raise Unreadable(Cause.DAMAGED, f"{name} is nested too deeply to be a notebook") from None
    except ValueError as error:
        raise Unreadable(Cause.DAMAGED, f"{name} {_what_is_wrong(content, error)}") from None
    if isinstance(data, dict) and "worksheets" in data:
        raise Unreadable(Cause.DAMAGED, f"{name} has notebook format 3; open it in Jupyter and save it again")
    if not isinstance(data, dict) or not isinstance(data.get("cells"), list):
        raise Unreadable(Cause.DAMAGED, f"{name} is not a notebook: it has no list of cells")
    if len(data["cells"]) > limits.notebook_cells:
        raise Unreadable(Cause.TOO_LARGE, f"{name} has too many cells: a notebook may have {limits.notebook_cells:g}")
    return [_cell(name, cell) for cell in data["cells"]]


def _decoded(content: bytes) -> str:
    try:
        return content.decode(json.detect_encoding(content), "surrogatepass")
    except UnicodeDecodeError:
        # JSON is Unicode, but a Windows text editor may have saved the file again.
        return content.decode("cp1252", "replace")


def _what_is_wrong(content: bytes, error: ValueError) -> str:
    start = content[:200].lstrip(b"\xef\xbb\xbf \r\n\t")
    if start.startswith(b"%PDF"):
        return "is a PDF, not a notebook"
    if start.startswith(b"<"):
        return "is a web page, not a notebook"
    if not start.startswith(b"{"):
        return "is not a notebook: it holds something else"
    return f"is cut off or damaged ({error})"


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _cell(name: str, data: Any) -> Cell:
    source = data.get("source") or "" if isinstance(data, dict) else None
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(source, str):
        raise Unreadable(Cause.DAMAGED, f"{name} is damaged: a cell holds no text")
    attachments = dict(_mapping(data.get("attachments")))

    def attach(image: re.Match[str]) -> str:
        file = f"pasted-{hashlib.sha256(image[3].encode()).hexdigest()[:12]}.{image[2]}"
        attachments[file] = {image[1]: image[3]}
        return f"](attachment:{file})"

    if data.get("cell_type") == "markdown":
        # Colab keeps a pasted picture in the text, where it would count towards the limit.
        source = _PASTED_IMAGE.sub(attach, source, count=MAX_PASTED_IMAGES)
    if len(source) > MAX_CELL_CHARACTERS:
        raise Unreadable(Cause.TOO_LARGE, f"{name} is too large: a cell may have {MAX_CELL_CHARACTERS:,} characters")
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
        attachments,
    )
