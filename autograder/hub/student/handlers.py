"""What lab.js asks of the student's server."""

import asyncio
import os
import time
from pathlib import Path, PurePosixPath
from typing import Any

from jupyter_server.base.handlers import APIHandler, JupyterHandler
from tornado import web

from .mailbox import Mailbox
from .work import Refused, Work

WAIT_SECONDS = 20


class _Student(JupyterHandler):
    def initialize(self, home: Path) -> None:
        self.home = home
        self.mailbox = Mailbox(Path(os.environ["CLUSTERLAB_MAILBOX"]))

    def news(self, assignment: str) -> dict[str, Any]:
        news = self.mailbox.news(assignment)
        if news is None:
            raise web.HTTPError(404, "This assignment has not been released to you.")
        return news

    def work(self, assignment: str) -> Work:
        return Work(self.home, Path(os.environ["CLUSTERLAB_EXCHANGE"]), assignment)


class Assignments(_Student, APIHandler):
    @web.authenticated
    def get(self) -> None:
        listed = []
        for news in self.mailbox.assignments():
            work = self.work(news["assignment"])
            listed.append({**news, "fetched": work.folder.is_dir(), "outdated": work.is_outdated()})
        self.finish({"assignments": listed})


class Fetch(_Student, APIHandler):
    @web.authenticated
    def post(self, assignment: str) -> None:
        self.news(assignment)
        work = self.work(assignment)
        try:
            self.finish({"news": work.fetch(), "notebooks": work.notebooks()})
        except Refused as refusal:
            raise web.HTTPError(409, "%s", refusal) from None


class HandIn(_Student, APIHandler):
    @web.authenticated
    def post(self, assignment: str) -> None:
        news = self.news(assignment)
        files = (self.get_json_body() or {}).get("files", {})
        on_screen = {name: text.encode(errors="replace") for name, text in files.items()}
        if any(PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts for name in on_screen):
            raise web.HTTPError(400, "Only files inside the assignment's folder can be handed in.")
        if news["closed"]:
            raise web.HTTPError(409, "%s", news["closed"])
        try:
            self.finish({"entry": self.work(assignment).hand_in(self.mailbox.account, on_screen, news["limit"])})
        except Refused as refusal:
            raise web.HTTPError(409, "%s", refusal) from None


class Answer(_Student, APIHandler):
    @web.authenticated
    async def get(self, assignment: str) -> None:
        """Waits until the grader has answered an entry, or a later one."""
        entry, patience = self.get_query_argument("entry"), time.monotonic() + WAIT_SECONDS
        while not (answered := self.news(assignment)["answered"] >= entry) and time.monotonic() < patience:
            await asyncio.sleep(0.05)
        await self.finish({"answered": answered, "news": self.news(assignment)})


class Feedback(_Student):
    @web.authenticated
    def get(self, assignment: str, notebook: str) -> None:
        if notebook not in self.news(assignment)["pages"]:
            raise web.HTTPError(404)
        self.set_header("Content-Security-Policy", "frame-ancestors 'self'; sandbox")
        self.set_header("Cache-Control", "no-store")
        self.finish(self.mailbox.page(assignment, notebook).read_bytes())


def routes(base_url: str, home: str) -> list[tuple[str, type[web.RequestHandler], dict[str, Path]]]:
    """For `add_handlers`."""
    handlers = {
        "assignments": Assignments,
        "fetch/([^/]+)": Fetch,
        "hand-in/([^/]+)": HandIn,
        "answer/([^/]+)": Answer,
        "feedback/([^/]+)/([^/]+)": Feedback,
    }
    return [(f"{base_url}clusterlab/{path}", handler, {"home": Path(home)}) for path, handler in handlers.items()]
