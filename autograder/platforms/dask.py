"""Spreads hand-ins over the workers of a Dask scheduler. Each worker runs the same judges and sandbox."""

import itertools
import platform
import tempfile
import threading
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from autograder.intake.hand_in import HandIn
from autograder.judge.job import Graded, Job
from autograder.judge.pool import GradedHandIns
from autograder.judge.worker import JudgeProcess
from autograder.model.errors import UserError
from autograder.model.files import digest
from autograder.platforms import dask_tls, parcel
from autograder.sandbox import scratch
from autograder.sandbox.lockdown import require_sandbox

try:
    import distributed
except ImportError:
    raise UserError("--scheduler needs Dask. Install clusterlab with its extra: pip install '.[dask]'") from None

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60
TASKS_FOR_EACH_THREAD = 3


class Judges(distributed.WorkerPlugin):
    """Carries the job to every worker, also to one that joins later, so that no file system is shared."""

    def __init__(self, job: Job) -> None:
        # One name for each course, so that the next run clears away what a killed one left on the workers.
        self.name = f"clusterlab-{digest(platform.node(), str(job.release), job.seed)}"
        self._job, self._version = job, version("clusterlab")
        self._files = parcel.files_of(job)
        # With the other releases, a judge can tell which assignment a stray notebook belongs to.
        for path in job.release.glob("*/*.ipynb"):
            self._files[f"release/{path.relative_to(job.release).as_posix()}"] = path.read_bytes()

    def setup(self, worker: Any) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="clusterlab-", dir=worker.local_directory))
        for name, content in self._files.items():
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self._folder / name).write_bytes(content)
        self._job = parcel.moved(self._job, self._folder, [*self._job.secrets, Path(worker.local_directory)])
        self._workspace = Path(tempfile.mkdtemp(prefix="clusterlab-")).resolve()
        self._judges: dict[int, JudgeProcess] = {}

    def grade(self, hand_in: HandIn) -> Graded:
        if version("clusterlab") != self._version:
            raise UserError(f"A worker has clusterlab {version('clusterlab')}; this machine has {self._version}.")
        if threading.get_ident() not in self._judges:
            if self._job.sandbox:
                require_sandbox()
            self._judges[threading.get_ident()] = JudgeProcess(self._job, self._workspace)
        return self._judges[threading.get_ident()].grade(hand_in)

    def teardown(self, worker: Any) -> None:
        for judge in self._judges.values():
            judge.close()
        scratch.remove(self._folder)
        scratch.remove(self._workspace)


def _grade(plugin: str, hand_in: HandIn) -> Graded:
    judges: Any = distributed.get_worker().plugins[plugin]
    return judges.grade(hand_in)


def grade_on_cluster(job: Job, hand_ins: Iterable[HandIn], address: str) -> GradedHandIns:
    """Yields each hand-in as it is finished. Nothing is sent to a cluster that strangers could reach."""
    dask_tls.require_protected([address])
    judges = Judges(job)
    with _connect(address, dask_tls.key_file(job.solutions.parents[1])) as client:
        _wait_for_a_worker(client, address)
        # Without --host, a scheduler or a worker that answers on loopback listens on every interface.
        dask_tls.require_protected(_listening_addresses(client))
        client.register_plugin(judges)
        waiting = iter(hand_ins)
        running: dict[Any, HandIn] = {}
        try:
            while True:
                room = TASKS_FOR_EACH_THREAD * max(1, sum(client.nthreads().values())) - len(running)
                for hand_in in itertools.islice(waiting, max(0, room)):
                    running[client.submit(_grade, judges.name, hand_in, pure=False)] = hand_in
                if not running:
                    return
                try:
                    done = distributed.wait(list(running), CONNECT_SECONDS, return_when="FIRST_COMPLETED").done
                except TimeoutError:
                    _wait_for_a_worker(client, address)
                    continue
                for future in done:
                    yield running.pop(future), future.result()
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise UserError(f"The Dask cluster failed: {error}. Marks so far are kept; grade again.") from None
        finally:
            if client.status == "running":
                client.unregister_worker_plugin(judges.name)


def _connect(address: str, key: Path) -> Any:
    """Without a key of the course's own, Dask's configuration may name one."""
    security, advice = distributed.Security(), ""
    if address.startswith("tls://"):
        if key.exists():
            security = distributed.Security(require_encryption=True, tls_ca_file=str(key), tls_client_cert=str(key))
        elif security.get_connection_args("client")["ssl_context"] is None:
            raise UserError(f"This course has no key for {address}. {dask_tls.ADVICE}")
        advice = " Does it have this course's key? A key lasts a year; `clusterlab dask HOST --renew` replaces it."
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, security=security)
    except (OSError, ValueError, RuntimeError) as error:
        raise UserError(f"No Dask scheduler answers at {address}: {error}.{advice}") from None


def _listening_addresses(client: Any) -> list[str]:
    own = client.run_on_scheduler(lambda dask_scheduler: [each.listen_address for each in dask_scheduler.listeners])
    workers = client.run(lambda dask_worker: dask_worker.listen_address, on_error="ignore")
    return [*own, *workers.values()]


def _wait_for_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
    except TimeoutError:
        raise UserError(f"The scheduler at {address} has no worker. Start one with `dask worker`.") from None
