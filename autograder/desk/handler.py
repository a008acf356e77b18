"""The one handler behind all of the desk's routes, so that each has the same login, token and role checks."""

import asyncio
import functools
import gc
import secrets
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import web

from autograder.desk.jobs import Jobs
from autograder.desk.rendering import render
from autograder.desk.routes import ROUTES, Route
from autograder.desk.visit import Download, Frame, Reply, Role, Visit
from autograder.model.errors import GraderFault, UserError
from autograder.record.facts import account
from autograder.term.live import LiveRecord
from autograder.term.marking import Conflict
from autograder.term.marking_queue import Leases

_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)


class Desk:
    """What the requests to one server share. The record and the leases belong to one thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.jobs = Jobs(folder)
        self.leases = Leases()
        self._thread = ThreadPoolExecutor(1, "desk")

    async def answer(self, route: Route, frame: Frame, request: dict[str, Any]) -> Reply:
        """A slow route gets a thread and a record of its own, so that no marker waits for it."""
        thread = None if route.slow else self._thread
        return await asyncio.get_running_loop().run_in_executor(thread, self._answer, route, frame, request)

    @functools.cached_property
    def _record(self) -> LiveRecord:
        return LiveRecord(self.folder)

    def _answer(self, route: Route, frame: Frame, request: dict[str, Any]) -> Reply:
        if route.slow:
            with LiveRecord(self.folder) as record:
                return self._visit(route, frame, record, request)
        self._record.follow_settings()
        return self._visit(route, frame, self._record, request)

    def _visit(self, route: Route, frame: Frame, record: LiveRecord, request: dict[str, Any]) -> Reply:
        visit = Visit(frame, record, self.jobs, self.leases, **request)
        if visit.assignment:
            visit.assignment = record.course.assignment(visit.assignment)
        return route.screen(visit)


class DeskHandler(JupyterHandler):
    def initialize(self, desk: Desk, route: Route) -> None:
        self.desk, self.route = desk, route

    @functools.cached_property
    def _nonce(self) -> str:
        return secrets.token_urlsafe(16)

    @property
    def content_security_policy(self) -> str:
        return _POLICY.format(nonce=self._nonce)

    @web.authenticated
    async def get(self, assignment: str = "") -> None:
        await self._serve(assignment)

    @web.authenticated
    async def post(self, assignment: str = "") -> None:
        await self._serve(assignment)

    async def _serve(self, assignment: str) -> None:
        frame = self._frame()
        self.set_header("Cache-Control", "no-store")
        if self.request.method != self.route.method:
            raise web.HTTPError(405)
        if not frame.is_teacher and not self.route.for_assistants:
            self._refuse(frame, 403, "This is for the teacher. Assistants mark answers and see the class.")
            return
        try:
            reply = await self.desk.answer(self.route, frame, self._request(assignment))
        except Conflict as error:
            self._refuse(frame, 409, str(error))
        except (UserError, GraderFault) as error:
            self._refuse(frame, 400, str(error))
        except OSError as error:
            self._refuse(frame, 503, f"{error}. Nothing is lost; try again once that is fixed.")
        except sqlite3.DatabaseError as error:
            self._refuse(frame, 503, f"The gradebook cannot be used: {error}.")
        else:
            self._send(reply)

    def _frame(self) -> Frame:
        name, role = self.settings.get("clusterlab_staff", _owner)(self.current_user)
        lab = [("JupyterLab", url_path_join(self.base_url, "lab"))]
        links = self.settings.get("clusterlab_links", lambda user: lab)(self.current_user)
        return Frame(self.settings["clusterlab_desk"], name, Role(role), links, self.xsrf_token.decode(), self._nonce)

    def _request(self, assignment: str) -> dict[str, Any]:
        # Tornado's own getters would blank out control characters, which a student's ID may hold.
        arguments = self.request.arguments.items()
        fields = {name: [self.decode_argument(value, name) for value in values] for name, values in arguments}
        uploads = {name: [(file.filename, file.body) for file in files] for name, files in self.request.files.items()}
        return {"assignment": assignment, "fields": fields, "uploads": uploads, "body": self.request.body}

    def _send(self, reply: Reply) -> None:
        if isinstance(reply, Download):
            self.set_header("Content-Type", "application/octet-stream")
            self.set_attachment_header(reply.name)
            self.finish(reply.content)
        else:
            self.finish(reply.encode(errors="replace") if isinstance(reply, str) else reply)

    def _refuse(self, frame: Frame, status: int, cause: str) -> None:
        self.set_status(status)
        if self.request.method == "POST":
            self._send({"error": cause})
        else:
            self._send(render("refusal.html", frame=frame, url=frame.url, assignment="", cause=cause))


def _owner(user: object) -> tuple[str, Role]:
    """Whoever can log in to a personal server has its account's rights."""
    return account(), Role.TEACHER


def install(application: web.Application) -> None:
    """Adds the desk's routes to a Jupyter Server."""
    # A term is many small objects, and Python's default would spend a third of the time looking for cycles.
    gc.set_threshold(100_000)
    desk = Desk(Path.cwd())
    root = application.settings["clusterlab_desk"] = url_path_join(application.settings["base_url"], "desk")
    routes = [(f"{root}{route.pattern}/?", DeskHandler, {"desk": desk, "route": route}) for route in ROUTES]
    application.add_handlers(".*$", routes)
