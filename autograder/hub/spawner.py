"""Starts each person's JupyterLab, and keeps a student's within its memory."""

import contextlib
import logging
from collections import defaultdict
from collections.abc import Collection
from typing import ClassVar

import psutil
from jupyterhub.spawner import LocalProcessSpawner
from tornado import web

from autograder.hub import accounts
from autograder.hub.classroom import Classroom
from autograder.hub.people import Person, Register, Role


class ClassSpawner(LocalProcessSpawner):
    classroom: ClassVar[Classroom]

    def _person(self) -> Person:
        return Register.read(self.classroom.folder).people[self.user.name]

    def make_preexec_fn(self, name: str) -> None:
        """The command changes the account itself."""

    def user_env(self, env: dict[str, str]) -> dict[str, str]:
        return env

    async def start(self) -> tuple[str, int]:
        person, classroom = self._person(), self.classroom
        if not person.active or person.role == Role.ASSISTANT:
            raise web.HTTPError(403, "Only students and teachers have a JupyterLab.")
        if person.role == Role.TEACHER:
            confinement = classroom.staff_confinement()
        else:
            confinement = classroom.student_confinement(person)
            self.environment["CLUSTERLAB_EXCHANGE"] = str(classroom.exchange)
            self.environment["CLUSTERLAB_MAILBOX"] = str(classroom.mailbox(person))
        self.cmd = confinement.command("jupyterhub-singleuser", *self._server_options())
        return await super().start()

    def _server_options(self) -> list[str]:
        options = {
            # Any account could listen to a kernel's output on a port.
            "KernelManager.transport": "ipc",
            "MappingKernelManager.cull_idle_timeout": round(self.classroom.options.idle_minutes * 60),
            "MappingKernelManager.cull_interval": 30,
            "MappingKernelManager.cull_connected": True,
            **{f"{app}.log_level": "ERROR" for app in ("ServerApp", "LabApp", "JupyterHubSingleUser")},
            "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
            "LabApp.extension_manager": "readonly",
            "LabApp.news_url": None,
        }
        return [f"--{name}={value}" for name, value in options.items()]

    async def stop(self, now: bool = False) -> None:
        await super().stop(now)
        person = self._person()
        if person.account and (account := accounts.own_account(self.classroom.folder, person.account)):
            accounts.end_processes({account.pw_uid})


def enforce_memory(uids: Collection[int], limit: int, servers: Collection[int], log: logging.Logger) -> None:
    """Each process has a limit of its own. This holds a student's sum to it, by ending her largest first."""
    by_account = defaultdict(list)
    for process in psutil.process_iter(["uids", "memory_info"]):
        owner, memory = process.info["uids"], process.info["memory_info"]
        if owner and memory and owner.real in uids:
            # Libraries are shared by the whole class.
            by_account[owner.real].append((memory.rss - memory.shared, process))
    for processes in by_account.values():
        total = sum(size for size, _ in processes)
        for size, process in sorted(processes, key=lambda each: (each[1].pid in servers, -each[0])):
            if total <= limit:
                break
            with contextlib.suppress(psutil.NoSuchProcess):
                log.error("Ended a process of %s, who was over the memory limit.", process.username())
                process.kill()
            total -= size
