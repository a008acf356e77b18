"""On Gradescope: grades the one submission, and writes `results.json`."""

import json
import shutil
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

from autograder.model.course import Course
from autograder.model.errors import UserError
from autograder.model.files import write_atomically
from autograder.platforms.gradescope.report import GRADER_FAULT, not_graded, report
from autograder.sandbox.lockdown import require_sandbox
from autograder.term import grade as grading

STUDENT = "student"


def _results(root: Path) -> dict[str, Any]:
    bundle = json.loads((root / "source" / "bundle.json").read_bytes())
    assignment = bundle["assignment"]
    if bundle["sandbox"]:
        try:
            require_sandbox()
        except UserError as error:
            print(f"{error} Here, that is an option of `clusterlab gradescope`.", file=sys.stderr)
            return not_graded("this machine cannot provide the grader's sandbox. Please tell your teacher")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        course = Course(shutil.copytree(root / "source" / "course", Path(folder, "course")))
        shutil.copytree(root / "submission", course.submitted / STUDENT / assignment, symlinks=True)
        options = grading.Options(jobs=1, sandbox=bundle["sandbox"])
        standing = grading.grade(course, assignment, options).standings[STUDENT]
    # Gradescope shows what is printed to the teacher alone.
    print("Sandbox: on" if bundle["sandbox"] else "Sandbox: OFF", standing.problem, *standing.notes, sep="\n")
    return report(standing, bundle["details"])


def main(root: Path) -> None:
    try:
        results = _results(root)
    except Exception:
        traceback.print_exc()
        results = not_graded(GRADER_FAULT)
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
