"""JupyterHub, with the settings and the services of a classroom."""

import asyncio
import contextlib
import json
import os
import secrets
import socket
import sqlite3
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from jupyterhub import orm
from jupyterhub.app import JupyterHub
from jupyterhub.handlers import BaseHandler
from jupyterhub.utils import maybe_future
from tornado import web
from tornado.ioloop import PeriodicCallback
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from autograder.hub import accounts
from autograder.hub.classroom import Classroom
from autograder.hub.login import SlipAuthenticator
from autograder.hub.people import Register, Role
from autograder.hub.proxy import LOGIN_COOKIE
from autograder.hub.spawner import ClassSpawner, enforce_memory
from autograder.hub.tls import certificate_and_key
from autograder.model.errors import UserError
from autograder.model.people import Student
from autograder.model.settings import MEGABYTE

DESK = "/services/desk/desk"
# School computers are shared, so a login that was left open ends by itself.
LOGIN_DAYS = 0.5


def school_settings(file: Path | None) -> Config:
    """A jupyterhub_config.py. Its settings go before the classroom's."""
    if file is None:
        return Config()
    try:
        config = PyFileConfigLoader(str(file.resolve())).load_config()
        if "authenticator_class" in config.JupyterHub:
            JupyterHub.authenticator_class.validate(JupyterHub(), config.JupyterHub.authenticator_class)
    except Exception as error:
        raise UserError(f"{file} cannot be used: {type(error).__name__}: {error}") from None
    return config


def serve(classroom: Classroom, school: Config, when_ready: Callable[[], None]) -> None:
    """Runs until it is stopped."""
    config = _settings(classroom)
    config.merge(school)
    config.Authenticator.post_auth_hook = _admitting(classroom, school.Authenticator.get("post_auth_hook"))
    # The course is not root's, so nothing may be loaded from the working folder.
    os.chdir(classroom.folder.private)
    hub = ClassHub.instance(config=config)
    hub.classroom, hub.when_ready = classroom, when_ready
    ClassHub.launch_instance([])


class ClassHub(JupyterHub):
    classroom: Classroom
    when_ready: Callable[[], None]
    _chores: Sequence[PeriodicCallback] = ()

    async def start(self) -> None:
        await super().start()
        self._class_list: list[Student] | None = None
        self._student_uids = self.classroom.student_uids()
        self._resets = {login: each.resets for login, each in Register.read(self.classroom.folder).people.items()}
        chores = {self._guard_memory: 1, self._follow_class_list: 3, self._log_out: 1, self._mend_services: 2}
        self._chores = [PeriodicCallback(chore, seconds * 1000) for chore, seconds in chores.items()]
        for chore in self._chores:
            chore.start()
        self.when_ready()

    async def cleanup(self) -> None:
        for chore in self._chores:
            chore.stop()
        await super().cleanup()

    def _guard_memory(self) -> None:
        servers = {user.spawner.pid for user in self.users.values() if user.running}
        enforce_memory(self._student_uids, self.classroom.options.memory_mb * MEGABYTE, servers, self.log)

    async def _follow_class_list(self) -> None:
        try:
            students = await asyncio.to_thread(self.classroom.class_list)
            if students != self._class_list:
                self._class_list = students
                for person in await asyncio.to_thread(self.classroom.enrol):
                    print(f"{person.name} is new, and has a slip.", flush=True)
                self._student_uids = self.classroom.student_uids()
        except (UserError, sqlite3.Error) as error:
            self.log.error("The accounts do not follow the class list: %s", error)

    async def _log_out(self) -> None:
        """Those whose password was reset, and those who have left."""
        register = Register.read(self.classroom.folder)
        for login, person in register.people.items():
            state = person.resets if person.active else -1
            changed = self._resets.get(login, state) != state or (not person.active and login not in self._resets)
            self._resets[login] = state
            if changed and (found := orm.User.find(self.db, login)):
                await self._end_sessions(self.users[found])

    async def _end_sessions(self, user: Any) -> None:
        user.orm_user.cookie_id = secrets.token_hex(16)
        for token in list(user.api_tokens):
            self.db.delete(token)
        self.db.commit()
        if user.running and not user.spawner.pending:
            await self.proxy.delete_user(user)
            await user.stop()

    async def _mend_services(self) -> None:
        """JupyterHub starts a service again after 30 seconds, which is long in a lesson."""
        for service in self._service_map.values():
            if service.managed and service.spawner.proc.poll() is not None:
                # The likeliest cause is a file that root has left in the course.
                await asyncio.to_thread(accounts.give_back, self.classroom.course.root)
                await service.spawner.poll_and_notify()


def _admitting(classroom: Classroom, schools_hook: Callable[..., Any] | None) -> Callable[..., Any]:
    """Whoever checks the password, only the class and its staff get in."""

    async def admit(authenticator: Any, handler: BaseHandler, model: dict[str, Any]) -> dict[str, Any]:
        if schools_hook:
            model = await maybe_future(schools_hook(authenticator, handler, model))
        if Register.read(classroom.folder).active(model["name"]) is None:
            raise web.HTTPError(403, "You are not on this course's class list. Ask your teacher.")
        secure = classroom.options.needs_tls
        handler.set_cookie(LOGIN_COOKIE, model["name"], expires_days=30, httponly=True, samesite="Lax", secure=secure)
        return model

    return admit


def _free_addresses(count: int) -> list[str]:
    with contextlib.ExitStack() as stack:
        spare = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [f"http://127.0.0.1:{each.getsockname()[1]}" for each in spare]


def _settings(classroom: Classroom) -> Config:
    folder, options = classroom.folder, classroom.options
    hub_address, proxy_address, desk_address = _free_addresses(3)

    def first_page(handler: BaseHandler) -> str:
        person = Register.read(folder).active(handler.current_user.name) if handler.current_user else None
        return DESK if person and person.role != Role.STUDENT else ""

    c = Config()
    listen = f"[{options.listen}]" if ":" in options.listen else options.listen
    c.JupyterHub.bind_url = f"{'https' if options.needs_tls else 'http'}://{listen}:{options.port}/"
    if options.needs_tls:
        c.JupyterHub.ssl_cert, c.JupyterHub.ssl_key = map(str, certificate_and_key(folder, options))
    c.JupyterHub.hub_bind_url = hub_address
    c.JupyterHub.db_url = f"sqlite:///{folder.private}/jupyterhub.sqlite"
    c.JupyterHub.upgrade_db = True
    c.JupyterHub.cookie_secret_file = str(folder.private / "cookie_secret")
    c.JupyterHub.cookie_max_age_days = LOGIN_DAYS
    c.JupyterHub.default_url = first_page
    c.JupyterHub.template_paths = [str(Path(__file__).with_name("templates"))]
    c.JupyterHub.log_level = "ERROR"
    # An open tab keeps the proxy busy. The servers themselves report real work.
    c.JupyterHub.last_activity_interval = 0
    c.JupyterHub.concurrent_spawn_limit = 0

    start = "import sys; from autograder.hub.proxy import main; main(*sys.argv[1:])"
    c.ConfigurableHTTPProxy.command = [sys.executable, "-P", "-c", start]
    c.ConfigurableHTTPProxy.api_url = proxy_address
    c.ConfigurableHTTPProxy.pid_file = str(folder.private / "proxy.pid")
    # The proxy ends with the hub, so the number in an old file is some other program's by now.
    (folder.private / "proxy.pid").unlink(missing_ok=True)

    c.JupyterHub.authenticator_class = SlipAuthenticator
    c.SlipAuthenticator.folder = folder
    c.Authenticator.allow_all = True

    c.JupyterHub.spawner_class = ClassSpawner
    # Not a setting, because traitlets would copy it.
    ClassSpawner.classroom = classroom
    c.Spawner.disable_user_config = True
    c.Spawner.default_url = "/lab"
    c.Spawner.poll_interval = 3
    # A whole class logs in at once.
    c.Spawner.start_timeout = c.Spawner.http_timeout = 300
    c.LocalProcessSpawner.interrupt_timeout = c.LocalProcessSpawner.term_timeout = 10

    c.JupyterHub.services = _services(classroom, desk_address)
    staff = [*options.teachers, *options.assistants]
    culling = ["list:users", "read:users:activity", "read:servers", "delete:servers"]
    c.JupyterHub.load_roles = [
        {"name": "staff", "scopes": ["access:services!service=desk"], "users": staff},
        {"name": "culler", "scopes": culling, "services": ["culler"]},
    ]
    return c


def _services(classroom: Classroom, desk_address: str) -> list[dict[str, Any]]:
    staff, options = classroom.staff_confinement(), classroom.options
    idle = round(options.idle_minutes * 60)
    culler = [
        "-P",
        "-m",
        "jupyterhub_idle_culler",
        f"--timeout={idle}",
        "--cull-every=60",
        "--IdleCuller.log_level=ERROR",
    ]
    return [
        {"name": "watch", "command": staff.command("clusterlab", "watch"), "display": False},
        {"name": "culler", "command": staff.command("python", *culler), "display": False},
        {
            "name": "desk",
            "url": desk_address,
            "command": staff.command("python", "-P", "-m", "autograder.hub.desk"),
            "environment": {"CLUSTERLAB_TEACHERS": json.dumps(options.teachers)},
            "oauth_no_confirm": True,
            "timeout": 300,
        },
    ]
