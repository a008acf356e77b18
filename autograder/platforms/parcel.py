"""Takes a judge's job to a machine that does not have the course."""

import copy
from pathlib import Path

from autograder.judge.job import Job
from autograder.model.files import files_under


def files_of(job: Job) -> dict[str, bytes]:
    """The checks, the data sets and the release, by their place in a folder for `moved`."""
    course = job.solutions.parents[1]
    places = {path.relative_to(course): path for path in job.check_files}
    places |= {"release" / path.relative_to(job.release): path for path in files_under(job.release / job.master.name)}
    return {place.as_posix(): path.read_bytes() for place, path in places.items()}


def moved(job: Job, folder: Path, secrets: list[Path]) -> Job:
    """The same job, with its files in `folder`."""
    return copy.replace(
        job,
        solutions=folder / "solutions" / job.master.name,
        release=folder / "release",
        secrets=[folder, *secrets],
        cache=folder / "fonts",
    )
