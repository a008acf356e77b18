"""Logging in with the password from a slip, and the pages on which passwords change."""

import asyncio
from typing import Any

from jupyterhub.auth import Authenticator
from jupyterhub.handlers import BaseHandler
from tornado import web
from traitlets import Instance

from autograder.hub.folder import HubFolder
from autograder.hub.people import Person, Register, Role
from autograder.hub.slips import slips_page, unused_slips, write_slips
from autograder.hub.throttle import Throttle

MIN_PASSWORD_LENGTH = 10


class SlipAuthenticator(Authenticator):
    folder = Instance(HubFolder).tag(config=True)
    throttle = Instance(Throttle, args=())

    async def authenticate(self, handler: BaseHandler, data: dict[str, str]) -> str | None:
        login = data.get("username", "").strip().lower()
        if not await self.is_right(handler, login, data.get("password", "")):
            return None
        with Register.changing(self.folder) as register:
            register.people[login].slip = ""
        return login

    async def is_right(self, handler: BaseHandler, login: str, password: str) -> bool:
        """Raises an error of 429 after too many wrong tries."""
        person = Register.read(self.folder).active(login)
        if person is None:
            return False
        address = handler.request.remote_ip
        if not self.throttle.admit(login, address):
            raise web.HTTPError(429, "Too many wrong passwords. Wait a minute, then try again.")
        right = await asyncio.to_thread(person.has_password, password)
        if right:
            self.throttle.forgive(login, address)
        return right

    def get_handlers(self, app: Any) -> list[tuple[str, type[BaseHandler]]]:
        return [("/password", OwnPassword), ("/people", People), ("/slips", Slips)]


class _Page(BaseHandler):
    @property
    def folder(self) -> HubFolder:
        return self.authenticator.folder

    async def show(self, template: str, **values: object) -> None:
        self.set_header("Cache-Control", "no-store")
        self.finish(await self.render_template(template, xsrf=self.xsrf_token.decode(), **values))

    def require_teacher(self) -> Register:
        register = Register.read(self.folder)
        person = register.active(self.current_user.name)
        if person is None or person.role != Role.TEACHER:
            raise web.HTTPError(403, "This page is the teacher's.")
        return register

    def show_slips(self, people: list[Person], url: str) -> None:
        self.set_header("Cache-Control", "no-store")
        self.finish(slips_page(people, url))


class OwnPassword(_Page):
    @web.authenticated
    async def get(self) -> None:
        await self.show("password.html", outcome="", least=MIN_PASSWORD_LENGTH)

    @web.authenticated
    async def post(self) -> None:
        old, new, again = (self.get_body_argument(name, strip=False) for name in ("old", "new", "again"))
        await self.show("password.html", outcome=await self._change(old, new, again), least=MIN_PASSWORD_LENGTH)

    async def _change(self, old: str, new: str, again: str) -> str:
        login = self.current_user.name
        if new != again:
            return "The two new passwords differ. Nothing has changed."
        if len(new) < MIN_PASSWORD_LENGTH:
            return "The new password is too short. Nothing has changed."
        if not await self.authenticator.is_right(self, login, old):
            return "That is not your password. Nothing has changed."
        with Register.changing(self.folder) as register:
            register.people[login].set_password(new)
        return "Your password has changed."


class People(_Page):
    @web.authenticated
    async def get(self) -> None:
        people = [person for person in self.require_teacher().people.values() if person.active]
        await self.show("people.html", people=sorted(people, key=lambda each: (each.class_name, each.name)))

    @web.authenticated
    def post(self) -> None:
        self.require_teacher()
        with Register.changing(self.folder) as register:
            person = register.active(self.get_body_argument("login"))
            if person is None:
                raise web.HTTPError(404, "Nobody has that username.")
            person.reset()
            write_slips(register)
        self.show_slips([person], register.url)


class Slips(_Page):
    @web.authenticated
    def get(self) -> None:
        register = self.require_teacher()
        self.show_slips(unused_slips(register), register.url)
