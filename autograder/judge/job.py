"""What a judge needs in order to grade one assignment, and what it gives back."""

import json
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path

from autograder.model.course import Course
from autograder.model.files import digest, digest_files, files_under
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

    @classmethod
    def of(cls, course: Course, master: Master, sandbox: bool) -> Job:
        secrets = [course.root, course.source, course.submitted, course.autograded, course.feedback, course.gradebook]
        secrets += [Path(course.config.Exchange.root)] if "root" in course.config.Exchange else []
        limits, cache = course.settings.limits, course.private_folder() / "fonts"
        return cls(master, course.solutions / master.name, course.release, secrets, course.seed, limits, sandbox, cache)

    @property
    def check_files(self) -> list[Path]:
        return [*files_under(self.solutions), *files_under(self.solutions.parents[1] / "datasets")]

    @property
    def rules(self) -> str:
        """Changes whenever a mark could."""
        release = self.release / self.master.name
        given = [path for path in files_under(release) if path.relative_to(release).parts[0] != "selfcheck"]
        files = digest_files([*given, *(path for path in self.check_files if path.suffix not in (".md", ".toml"))])
        cells = json.dumps(asdict(self.master)["notebooks"], sort_keys=True)
        return digest(cells, files, self.seed, repr(self.limits), version("clusterlab"))


@dataclass
class Graded:
    verdict: Verdict
    files: dict[str, bytes] = field(default_factory=dict)
    """For `autograded/`: the notebooks as they ran, and the pictures that they show."""
