"""The desk's templates. Like the pages', they escape everything."""

import functools
from datetime import datetime, tzinfo
from typing import Any

from jinja2 import Environment, PackageLoader

from autograder.desk import wording
from autograder.model.dates import shown
from autograder.pages import states
from autograder.pages.feedback import message_of
from autograder.pages.sentences import problem_text
from autograder.pages.templating import templates


def render(template: str, **values: Any) -> str:
    """The template as HTML."""
    return _environment().get_template(template).render(**values)


@functools.cache
def _environment() -> Environment:
    environment = templates().overlay(loader=PackageLoader("autograder.desk"))
    environment.filters = environment.filters | {"when": shown, "for_input": _for_input, "percent": _percent}
    environment.globals = environment.globals | {
        "wording": wording,
        "states": states,
        "problem_text": problem_text,
        "message_of": message_of,
    }
    return environment


def _for_input(moment: datetime | None, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%dT%H:%M}" if moment else ""


def _percent(share: float) -> str:
    return f"{share:.0%}"
