"""Dask's workers receive the seed and the solutions, so a cluster beyond this machine must use TLS."""

import ipaddress
import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from autograder.model.errors import UserError

ADVICE = "`clusterlab dask HOST` makes a key, and prints the commands that use it."
_PLAIN_ADDRESS = re.compile(r"(\w+://)?(?P<host>[\w.]+|\[[\w:]+\])(:\d+)?")


def key_file(course_root: Path) -> Path:
    """One certificate with its key. The grader, the scheduler and the workers trust whoever holds it."""
    return course_root / ".clusterlab" / "dask.pem"


def require_protected(addresses: Iterable[str]) -> None:
    """Goes by the text alone: no name is looked up, and nothing is contacted."""
    for address in addresses:
        if not address.startswith("tls://") and not _is_loopback(address):
            raise UserError(
                f"Dask at {address} is open to other machines without TLS, and would get the seed and the solutions. "
                + ADVICE
            )


def _is_loopback(address: str) -> bool:
    plain = _PLAIN_ADDRESS.fullmatch(address)
    host = plain["host"].strip("[]") if plain else ""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def write_key(file: Path) -> None:
    """A new key, valid for a year."""
    try:
        from distributed import Security

        security = Security.temporary()
    except ImportError:
        raise UserError("This needs Dask. Install clusterlab with its extra: pip install '.[dask]'") from None
    with open(file, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as pem:
        pem.write(security.tls_client_cert + security.tls_client_key)


def commands(file: Path, host: str, port: int) -> tuple[str, str, str]:
    """The shell commands for the scheduler and for a worker, in a folder that has the key, and the address."""
    address = f"tls://{_host_in_address(host)}:{port}"
    options = ["--tls-ca-file", file.name, "--tls-cert", file.name]
    # Dask serves its logs over plain HTTP even with no dashboard.
    options += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = shlex.join(["dask", "scheduler", "--host", address, *options])
    worker = shlex.join(["dask", "worker", address, *options])
    return scheduler, worker, address


def _host_in_address(host: str) -> str:
    if re.fullmatch(r"[\w.-]+", host):
        return host
    try:
        return f"[{ipaddress.IPv6Address(host)}]"
    except ValueError:
        raise UserError(f"{host!r} is not a machine's name or IP address. Give one like grader.school.org.") from None
