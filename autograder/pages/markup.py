"""Text, code and formulas as HTML that needs no script and no network. Users' text always stays text."""

import functools
import html
import re
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup, escape

MAX_FORMULA_CHARACTERS = 2000
MAX_HIGHLIGHTED_CHARACTERS = 10_000
_LAYOUT_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "columnalign", "linethickness"}


def inline_code(text: str) -> Markup:
    """A message in which backticks mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@functools.lru_cache(maxsize=512)
def python_code(source: str) -> Markup:
    from pygments import highlight

    return escape(source) if len(source) > MAX_HIGHLIGHTED_CHARACTERS else Markup(highlight(source, *_highlighter()))


@functools.cache
def _highlighter() -> tuple[Any, Any]:
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    return PythonLexer(), HtmlFormatter(nowrap=True)


@functools.lru_cache(maxsize=512)
def markdown(text: str) -> Markup:
    return Markup(_markdown_parser().render(text))


@functools.cache
def _markdown_parser() -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = (
        MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link", "autolink", "reference"])
    )
    return parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_formula)


def _formula(latex: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert_to_element

    try:
        if len(latex) > MAX_FORMULA_CHARACTERS or re.search(r"\\(def|newcommand|newenvironment)", latex):
            raise ValueError
        root = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
        for element in root.iter():
            element.text = element.text and html.unescape(element.text)
            element.attrib = {key: value for key, value in element.attrib.items() if key in _LAYOUT_ATTRIBUTES}
        return ElementTree.tostring(root, encoding="unicode")
    except Exception:
        return f"<code>{escape(latex)}</code>"
