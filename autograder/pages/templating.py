"""The Jinja environment of all pages. It escapes everything."""

import functools
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.model.files import digest_files, files_under
from autograder.pages import markup
from autograder.pages.states import points


@functools.cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("autograder.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        inline_code=markup.inline_code, python_code=markup.python_code, markdown=markup.markdown, points=points
    )
    return environment


@functools.cache
def templates_digest() -> str:
    """Changes with anything that could make a page read differently."""
    return digest_files(files_under(Path(__file__).parent))
