"""What a judge needs in order to grade one assignment, and what it gives back."""

from dataclasses import dataclass, field
from pathlib import Path

from autograder.model.course import Course
from autograder.model.files import files_under
from autograder.model.master import Master
from autograder.model.settings import Limits
from autograder.model.verdict import Verdict


@dataclass(frozen=True)
class Job:
    master: Master
    solutions: Path
    """This assignment's folder. The generators lie in `datasets/`, beside its parent."""
    release: Path
    """The folder of all releases."""
    secrets: list[Path]
    seed: str
    limits: Limits
    sandbox: bool
    cache: Path
    editions: list[Master] = field(default_factory=list)
    """Earlier versions of the master, from which students may have worked."""
    practice: bool = False
    """For early feedback: inputs that decide nothing."""

    @classmethod
    def of(cls, course: Course, master: Master, sandbox: bool) -> Job:
        secrets = [course.root, course.source, course.submitted, course.autograded, course.feedback, course.gradebook]
        secrets += [course.history, course.exchange / course.id / "inbound"]
        limits, cache = course.settings.limits, course.private_folder() / "fonts"
        return cls(master, course.solutions / master.name, course.release, secrets, course.seed, limits, sandbox, cache)

    @property
    def check_files(self) -> list[Path]:
        return [*files_under(self.solutions), *files_under(self.solutions.parents[1] / "datasets")]


@dataclass
class Graded:
    verdict: Verdict
    files: dict[str, bytes] = field(default_factory=dict)
    """For `autograded/`: the notebooks as they ran, and the pictures that they show."""
