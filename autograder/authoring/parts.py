"""Cuts a course's file into the parts that an upgrade merges one by one: cells, statements, sections or tables."""

import ast
import itertools
import json
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from msgspec import Struct

from autograder.authoring.merge_lines import line_digests
from autograder.checks.sources import bound_names
from autograder.model.files import digest
from autograder.model.sources import Json, lasting_metadata


class PartPrint(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Enough to tell later whether a part was edited. Courses store these, so the digests must never change."""

    name: str
    """A cell's `grade_id`, a function's name or a heading; empty if it has none."""
    content: str
    lines: str
    id: str = ""
    points: float = 0
    metadata: str = ""


class FilePrint(Struct, frozen=True, array_like=True):
    digest: str
    parts: list[PartPrint]


@dataclass(frozen=True)
class Part:
    print: PartPrint
    text: str
    cell: Json = field(default_factory=dict)
    defines: frozenset[str] = frozenset()
    uses: frozenset[str] = frozenset()


def split(path: str, content: bytes) -> list[Part] | None:
    """None for a file that can only be taken whole: a picture, a data set, or one that is damaged."""
    splitter = _SPLITTERS.get(PurePosixPath(path).suffix)
    try:
        return splitter(content.decode().replace("\r\n", "\n")) if splitter else None
    except SyntaxError, ValueError, KeyError, TypeError:
        return None


def fingerprint(path: str, content: bytes) -> FilePrint:
    """The same for a notebook that was only run and saved, and for a file with other line ends."""
    prints = [part.print for part in split(path, content) or []]
    if not prints:
        return FilePrint(_short(content.replace(b"\r\n", b"\n")), [])
    return FilePrint(_short(json.dumps([[each.content, each.points, each.metadata] for each in prints])), prints)


def _short(content: str | bytes) -> str:
    return digest(content)[:10]


def _cells(text: str) -> list[Part]:
    parts = []
    for cell in json.loads(text)["cells"]:
        source = "".join(cell["source"])
        metadata = lasting_metadata(cell["metadata"])
        flags = metadata.pop("nbgrader", {})
        meant = {key: value for key, value in flags.items() if value and key not in ("checksum", "cell_type", "points")}
        cell_print = PartPrint(
            name=flags.get("grade_id", ""),
            content=_short(json.dumps([cell["cell_type"], source, cell.get("attachments") or {}], sort_keys=True)),
            lines=line_digests(source),
            id=cell.get("id", ""),
            points=float(flags.get("points", 0)),
            metadata=_short(json.dumps([metadata, meant], sort_keys=True)),
        )
        parts.append(Part(cell_print, source, cell))
    return parts


def _statements(text: str) -> list[Part]:
    """Each with the comments and blank lines before it."""
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
    parts, start = [], 0
    for statement in ast.parse(text).body:
        end = statement.end_lineno or start
        source = "".join(lines[start:end])
        uses = frozenset(node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
        part_print = PartPrint(_statement_name(statement), _short(source.strip()), line_digests(source))
        parts.append(Part(part_print, source, defines=frozenset(bound_names(statement)), uses=uses))
        start = end
    rest = "".join(lines[start:])
    return [*parts, _section("", rest)] if rest.strip() else parts


def _statement_name(statement: ast.stmt) -> str:
    """Imports have none, so two versions of one stand side by side and never conflict."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
            return ast.unparse(target)
        case ast.Expr(value=ast.Constant()):
            return "the docstring"
    return ""


def _section(name: str, text: str) -> Part:
    return Part(PartPrint(name, _short(text.strip()), line_digests(text)), text.removesuffix("\n") + "\n")


def _headed_sections(text: str) -> list[Part]:
    blocks = [block for block in re.split(r"^(?=#+ )", text, flags=re.MULTILINE) if block]
    return [_section(block.partition("\n")[0].strip("# "), block) for block in blocks]


def _tables(text: str) -> list[Part]:
    """Each key before the first table, and each table with the tables inside it."""
    tomllib.loads(text)
    keys, *tables = re.split(r"^(?=\[+[\w\"'][^\n,]*\]\s*(?:#.*)?$)", text, flags=re.MULTILINE)
    blocks = [*re.split(r"^(?=(?:\".*\"|[\w-]+) *=)", keys, flags=re.MULTILINE), *tables]
    groups = itertools.groupby(filter(None, blocks), key=_first_key)
    return [_section(key, "".join(group)) for key, group in groups]


def _first_key(block: str) -> str:
    key = re.match(r"\[*(\"(?:\\.|[^\"\\])*\"|[\w-]+)", block)
    return key[1].strip('"') if key else ""


_SPLITTERS = {".ipynb": _cells, ".py": _statements, ".md": _headed_sections, ".toml": _tables}
