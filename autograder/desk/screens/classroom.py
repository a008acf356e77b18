"""The class right now: where each student is, what to teach again, and who is falling behind."""

from datetime import UTC, datetime
from typing import Any

from autograder.desk.visit import Reply, Visit
from autograder.model.errors import UserError
from autograder.model.files import digest
from autograder.pages.report import class_figures
from autograder.term.behind import falling_behind


def _live(visit: Visit) -> dict[str, Any]:
    standings = visit.standings()
    html = visit.fragment(
        "class_now.html",
        standings=standings,
        figures=class_figures(list(standings.handed_in.values())),
        class_name=visit.class_name(),
        projector=bool(visit.text("projector")),
    )
    return {"html": html, "version": digest(html)}


def screen(visit: Visit) -> Reply:
    """With `projector`, it names nobody."""
    projector = bool(visit.text("projector"))
    term = []
    if visit.frame.is_teacher and not projector:
        term = [standings.of_class(visit.class_name()) for standings in visit.record.term()]
    behind = falling_behind(term, datetime.now(UTC))
    return visit.page("class.html", live=_live(visit), projector=projector, term=term, behind=behind)


def now(visit: Visit) -> Reply:
    """The live part, unless the page has it already."""
    live = _live(visit)
    return {} if live["version"] == visit.text("version") else live


def mistake(visit: Visit) -> Reply:
    """The code of everyone who made one named mistake."""
    for each in class_figures(list(visit.standings().handed_in.values())).mistakes:
        if (each.exercise, each.name) == (visit.text("exercise"), visit.text("name")):
            return visit.page("mistake.html", mistake=each, projector=bool(visit.text("projector")))
    raise UserError("Nobody has this mistake any more.")
