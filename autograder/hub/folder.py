"""The hub's own folder, and the options that it runs with."""

from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

from autograder.model.course import Course

DEFAULT_FOLDER = Path("/var/lib/clusterlab/class")


@dataclass(frozen=True)
class HubFolder:
    """Its last name begins the name of each account that the hub makes."""

    root: Path

    @classmethod
    def of(cls, course: Course, named: Path | None = None) -> HubFolder:
        """The folder that was named, or else the one that served this course before."""
        if named is None:
            named = Path(marker(course).read_text()) if marker(course).is_file() else DEFAULT_FOLDER
        return cls(named.resolve())

    @property
    def private(self) -> Path:
        """For root alone: passwords, keys and JupyterHub's database."""
        return self.root / "private"

    @property
    def students_environment(self) -> Path:
        return self.root / "students-python"

    @property
    def staff_environment(self) -> Path:
        return self.root / "staff-python"

    @property
    def exchange(self) -> Path:
        return self.root / "exchange"

    @property
    def homes(self) -> Path:
        return self.root / "homes"

    @property
    def grader(self) -> str:
        """The name of the grading account, if the hub has to make one, and of the staff's home folder."""
        return f"{self.root.name}_grader"

    def runtime(self, uid: int) -> Path:
        """Holds an account's sockets, whose paths must be short."""
        return self.root / "run" / str(uid)


def marker(course: Course) -> Path:
    """Names the hub's folder, in a course that a hub serves."""
    return course.private / "hub"


@dataclass(frozen=True)
class Options:
    listen: str
    port: int
    host: str
    """What students type. It is on the slips, and in a certificate that the hub makes."""
    certificate: Path | None
    key: Path | None
    teachers: tuple[str, ...]
    assistants: tuple[str, ...]
    memory_mb: int
    idle_minutes: float
    config: Path | None

    @property
    def needs_tls(self) -> bool:
        return self.certificate is not None or not ip_address(self.listen).is_loopback

    @property
    def url(self) -> str:
        scheme = "https" if self.needs_tls else "http"
        host = f"[{self.host}]" if ":" in self.host else self.host
        if (scheme, self.port) in (("http", 80), ("https", 443)):
            return f"{scheme}://{host}/"
        return f"{scheme}://{host}:{self.port}/"
