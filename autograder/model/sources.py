"""What a release is made from. Notebooks count by their meaning, so opening, running and saving one changes nothing."""

import json
from pathlib import Path
from typing import Any

from autograder.model.course import CONFIG_FILE, Course
from autograder.model.errors import UserError
from autograder.model.files import digest, digest_files, files_under

type Json = dict[str, Any]

_PACKAGE = Path(__file__).resolve().parents[1]
_FOR_THE_TEACHER = ("test_*.py", "marking.md", "rubric.toml", "survivors.toml")
_WRITERS = ("public.py", "hints.py")
_BACKUPS = ("*~", "#*#", "~$*", "*.bak", "*.backup", "*.old", "*.orig", "*.rej", "*.swp", "*.swo", "*.tmp", "*.save")
_EDITOR_STATE = {"collapsed", "scrolled", "execution", "ExecuteTime", "trusted", "vscode", "pycharm", "colab", "id"}
_EDITOR_STATE |= {"outputId", "executionInfo"}
_EDITOR_DEFAULTS = {"tags": [], "editable": True, "deletable": True, "slideshow": {"slide_type": ""}, "jupyter": {}}


def read_notebook(path: Path) -> Json:
    """A notebook's JSON, in which every cell has metadata, and one string as its source."""
    try:
        notebook = json.loads(path.read_bytes())
        if "worksheets" in notebook:
            raise UserError(
                f"{path.parent.name}/{path.name} has a notebook format from before 2015. "
                "Open it in JupyterLab, and save it."
            )
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
            cell["metadata"] = dict(cell.get("metadata", {}))
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path.parent.name}/{path.name} is not a readable notebook: {error}.") from None
    return notebook


def lasting_metadata(metadata: Json) -> Json:
    """A cell's metadata, without what editors add to it by themselves."""
    kept = {key: value for key, value in metadata.items() if key not in _EDITOR_STATE}
    if isinstance(kept.get("jupyter"), dict):
        kept["jupyter"] = {key: value for key, value in kept["jupyter"].items() if key != "outputs_hidden"}
    return {key: value for key, value in kept.items() if (key, value) not in _EDITOR_DEFAULTS.items()}


def cell_digest(cell: Json) -> str:
    """Changes with a cell's type, text, pictures, tags or points; never with its outputs."""
    metadata = lasting_metadata(cell["metadata"])
    flags = metadata.pop("nbgrader", {})
    # nbgrader's panel writes out flags that are off, and points as 2 or 2.0.
    meant = {key: value for key, value in flags.items() if value and key not in ("checksum", "cell_type")}
    if isinstance(meant.get("points"), int):
        meant["points"] = float(meant["points"])
    parts = [cell.get("cell_type"), cell["source"], metadata, meant, cell.get("attachments") or {}]
    return digest(json.dumps(parts, sort_keys=True))


def is_backup(path: Path) -> bool:
    """Whether an editor or a merge tool has left this file."""
    return any(path.match(pattern, case_sensitive=False) for pattern in _BACKUPS)


def selfcheck_digest(course: Course, name: str) -> str:
    """Changes whenever the assignment's self-check could."""
    solutions = files_under(course.solutions / name)
    inputs = [path for path in solutions if not is_backup(path) and not any(map(path.match, _FOR_THE_TEACHER))]
    code = b"".join(path.read_bytes() for path in inputs).decode(errors="replace")
    datasets = [path for path in files_under(course.datasets) if path.suffix == ".py" or path.name in code]
    engine = [*files_under(_PACKAGE / "selfcheck"), *(_PACKAGE / "authoring" / file for file in _WRITERS)]
    return digest_files([*inputs, *datasets, *engine])


def named_datasets(course: Course, text: str) -> list[Path]:
    """The data sets that this text names as `data/FILE`, each with its credit."""
    named = [file for file in files_under(course.datasets) if f"data/{file.name}" in text]
    credits = [file.with_name(file.name.partition(".")[0] + ".LICENSE.txt") for file in named]
    return [file for file in [*named, *credits] if file.is_file()]


def source_digest(course: Course, name: str) -> str:
    """Changes whenever the assignment's release could."""
    folder = course.source / name
    parts, text = [selfcheck_digest(course, name)], ""
    for path in [*course.masters(name), *_headers_and_footers(course)]:
        notebook = read_notebook(path)
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        parts += [path.name, language, *map(cell_digest, notebook["cells"])]
        text += "\n".join(cell["source"] for cell in notebook["cells"])
    given = [path for path in files_under(folder) if path.suffix != ".ipynb" and not is_backup(path)]
    parts += [path.relative_to(folder).as_posix() for path in given]
    settings = [course.root / CONFIG_FILE, course.root / "autotests.yml"]
    return digest(*parts, digest_files([*given, *named_datasets(course, text), *settings]))


def _headers_and_footers(course: Course) -> list[Path]:
    named = [course.config.IncludeHeaderFooter.get(key) for key in ("header", "footer")]
    return [course.root / path for path in named if path and (course.root / path).is_file()]
