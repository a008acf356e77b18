"""Reproduces the tables in docs/speed.md. All figures come from one run on an otherwise idle machine.

python benchmarks/speed.py [--only headline|assignments|commands]
"""

import compileall
import itertools
import json
import shutil
import statistics
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import baselines
import click
from blind_class import simulate_blind_class
from timing import seconds, timed

import autograder
from autograder.authoring.simulate import model_answers
from autograder.model.course import Course

FLAGSHIP = "03-kmeans"
SELFCHECK = """
import json, sys, time
import numpy as np
import pandas as pd
from selfcheck import check
times = []
for name, code in json.loads(sys.argv[1]).items():
    exec(code)
    began = time.perf_counter()
    check(name)
    times.append(time.perf_counter() - began)
open(sys.argv[2], "w").write(json.dumps(times))
"""
FORMGRADER_BUTTON = """
import os, sys, time
from nbgrader.apps import NbGrader, NbGraderAPI
app = NbGrader()
app.load_config_file()
began = time.perf_counter()
assert NbGraderAPI(config=app.config).autograde(sys.argv[1], min(os.listdir("submitted")))["success"]
open("button", "w").write(str(time.perf_counter() - began))
"""


def row(*cells: object) -> None:
    click.echo(f"| {' | '.join(f'{cell:.2f}' if isinstance(cell, float) else str(cell) for cell in cells)} |")


class Bench:
    def __init__(self, scratch: Path, seed: int) -> None:
        self._folders = (scratch / f"run-{number}" for number in itertools.count())
        self._seed = seed
        self.pristine = scratch / "course"
        seconds(scratch, "clusterlab init warm-up")
        self.init = seconds(scratch, "clusterlab init course")
        self.version = statistics.median(seconds(scratch, "nbgrader --version") for _ in range(3))

    def folder(self) -> Path:
        return next(self._folders)

    def cold_course(self, assignment: str, size: int) -> Course:
        course = Course(shutil.copytree(self.pristine, self.folder(), symlinks=True))
        simulate_blind_class(course, assignment, size, self._seed)
        return course

    def stock(self, course: Course, assignment: str, sample: int, processes: int = 1) -> float:
        return baselines.stock_nbgrader(course, assignment, sample, self.folder(), processes)

    def scaled(self, measured: float, sample: int, size: int) -> float:
        """Stock's two start-ups count once."""
        return 2 * self.version + (measured - 2 * self.version) * size / sample

    def headline(self) -> None:
        row("work", "clusterlab, s", "baseline, s", "result")
        small, medium = (self.cold_course(FLAGSHIP, size) for size in (30, 200))
        ours = {size: seconds(each.root, f"clusterlab grade {FLAGSHIP}") for size, each in ((30, small), (200, medium))}
        one, two = (self.stock(small, FLAGSHIP, 30, processes) for processes in (1, 2))
        for name, size, theirs in (
            ("stock", 30, one),
            ("stock", 200, self.scaled(one, 30, 200)),
            ("two stock processes", 200, self.scaled(two, 30, 200)),
            ("Otter", 200, baselines.otter(small, FLAGSHIP, 6, self.folder()) * 200 / 6),
        ):
            row(f"{FLAGSHIP}, {size}, against {name}", ours[size], theirs, f"{theirs / ours[size]:.1f}x")
        for command in (f"clusterlab grade {FLAGSHIP}", "clusterlab --help"):
            again = statistics.median(seconds(medium.root, command) for _ in range(3))
            row(
                f"`{command}`, nothing changed",
                again,
                self.version,
                f"{again / self.version:.2f} of `nbgrader --version`",
            )
        checks = [each for name in small.assignments() for each in self._selfcheck(small, name)]
        row(
            f"self-check, median and slowest of {len(checks)}",
            f"{statistics.median(checks):.3f}, {max(checks):.2f}",
            "",
            "",
        )

    def _selfcheck(self, course: Course, assignment: str) -> list[float]:
        """After the setup cell's imports, as in a notebook."""
        notebook = json.loads(course.masters(assignment)[0].read_text())
        setup = next("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code")
        answers = {name: code for name, code in model_answers(course, assignment).items() if f"def {name}(" in code}
        result = self.folder()
        timed(course.release / assignment, [sys.executable, "-c", setup + SELFCHECK, json.dumps(answers), str(result)])
        return list(json.loads(result.read_text()))

    def assignments(self, sample: int = 6) -> None:
        row("200 submissions of", "clusterlab, s", "stock, s", "result")
        for name in Course(self.pristine).assignments():
            if name != FLAGSHIP:
                course = self.cold_course(name, 200)
                ours = seconds(course.root, f"clusterlab grade {name}")
                theirs = self.scaled(self.stock(course, name, sample), sample, 200)
                row(name, ours, theirs, f"{theirs / ours:.1f}x")

    def commands(self) -> None:
        row("command", "30 students, s", "2,000 students, s")
        row("`init`, after the first", self.init, "")
        small, large = (self._term(size) for size in (30, 2000))
        for name in small:
            row(name, small[name], large[name])

    def _term(self, size: int) -> dict[str, float]:
        course = self.cold_course(FLAGSHIP, size)
        with zipfile.ZipFile(course.root / "moodle.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for number, path in enumerate(sorted(course.submitted.glob("*/*/*.ipynb")), 1):
                archive.write(path, f"Simulated S{number}_{number}_assignsubmission_file/{path.name}")
        shutil.rmtree(course.submitted)
        rows = "".join(f"Participant {number},Simulated S{number},,100,-\n" for number in range(1, size + 1))
        (course.root / "sheet.csv").write_text(
            f"Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\n{rows}"
        )
        times = {"`release`": seconds(course.root, f"clusterlab release {FLAGSHIP}")}
        grading = timed(course.root, ["clusterlab", "grade", FLAGSHIP, "moodle.zip"], memory=True)
        times |= {"`grade` from a Moodle zip": grading.seconds, "its memory, MB": grading.megabytes}
        commands = {
            "the same zip again: intake and the report": f"clusterlab grade {FLAGSHIP} moodle.zip",
            "`feedback`": f"clusterlab feedback {FLAGSHIP}",
            "`export --to csv`": f"clusterlab export {FLAGSHIP} --to csv -o marks.csv",
            "`export --to moodle`": f"clusterlab export {FLAGSHIP} --to moodle --worksheet sheet.csv -o upload.csv",
            "`status`": "clusterlab status",
            "`due`": f"clusterlab due {FLAGSHIP} 2030-01-01",
            "`marks -o`": f"clusterlab marks {FLAGSHIP} -o answers.csv",
            "`similar`": f"clusterlab similar {FLAGSHIP}",
            "`build`, all ten": "clusterlab build",
            "`upgrade`": "clusterlab upgrade",
            "`verify`": f"clusterlab verify {FLAGSHIP}",
        }
        times |= {name: seconds(course.root, command) for name, command in commands.items()}
        timed(course.root, [sys.executable, "-c", FORMGRADER_BUTTON, FLAGSHIP])
        return times | {"Formgrader's button, one student": float((course.root / "button").read_text())}


@click.command()
@click.option("--only", type=click.Choice(["headline", "assignments", "commands"]), multiple=True)
@click.option("--seed", default=1, show_default=True, help="Draws another simulated class.")
def main(only: tuple[str, ...], seed: int) -> None:
    for folder in (sysconfig.get_path("purelib"), Path(autograder.__file__).parent):
        compileall.compile_dir(folder, quiet=2, workers=0)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), seed)
        for table in only or ("headline", "assignments", "commands"):
            getattr(bench, table)()
            click.echo()


if __name__ == "__main__":
    main()
