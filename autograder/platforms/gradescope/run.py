"""On Gradescope: grades the one submission, and writes `results.json`."""

import contextlib
import json
import stat
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

from autograder.intake.hand_in import read_folder
from autograder.judge.job import Job
from autograder.judge.worker import JudgeProcess
from autograder.model.errors import UserError
from autograder.model.files import write_atomically
from autograder.model.people import Student
from autograder.model.verdict import Verdict
from autograder.pages.sentences import note_text, problem_text
from autograder.platforms import parcel
from autograder.platforms.gradescope import manifest
from autograder.platforms.gradescope.report import GRADER_FAULT, not_graded, report
from autograder.sandbox.file_locks import has_landlock
from autograder.sandbox.launchers import TemplateLost
from autograder.sandbox.lockdown import require_sandbox

# It holds the hidden details of earlier submissions.
METADATA = "submission_metadata.json"
_PRIVATE = ("source", "results", "submission", "run_autograder", METADATA)


def main(root: Path) -> None:
    """`root` is `/autograder`. Gradescope shows what is printed to the teacher alone."""
    try:
        results = _results(root)
    except (UserError, TemplateLost) as error:
        print(error, file=sys.stderr)
        results = not_graded("this machine cannot provide the grader's sandbox. Please tell your teacher")
    except Exception:
        traceback.print_exc()
        results = not_graded(GRADER_FAULT)
    write_atomically(root / "results" / "results.json", json.dumps(results, indent=1))


def _results(root: Path) -> dict[str, Any]:
    source = root / "source"
    bundle = manifest.Manifest.decode((source / manifest.FILE).read_bytes())
    closed = _close(root)
    job = parcel.moved(bundle.job, source / "course", [source / manifest.FILE, *closed])
    if job.sandbox:
        require_sandbox()
        print("Sandbox:", "Landlock and seccomp" if has_landlock() else "an unprivileged user and seccomp")
    else:
        print("Sandbox: OFF")
    verdict = _judge(job, root / "submission")
    _tell_the_teacher(verdict)
    return report(verdict, job.master, _submitters(root / METADATA), bundle.details)


def _close(root: Path) -> list[Path]:
    """Without Landlock, student code runs as another user, and these modes keep it out. Returns what it closed."""
    root.chmod(root.stat().st_mode & ~stat.S_IWOTH)
    private = [root / name for name in _PRIVATE if (root / name).exists()]
    for path in private:
        path.chmod(path.stat().st_mode & ~stat.S_IRWXO)
    return private


def _judge(job: Job, submission: Path) -> Verdict:
    hand_in = read_folder(submission, "student", job.limits)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as workspace,
        contextlib.closing(JudgeProcess(job, Path(workspace).resolve())) as judge,
    ):
        return judge.grade(hand_in).verdict


def _tell_the_teacher(verdict: Verdict) -> None:
    problems = [verdict.problem, *(result.waits for result in verdict.results)]
    for problem in dict.fromkeys(filter(None, problems)):
        print(problem_text(problem), problem.remedy)
    for note in verdict.notes:
        print(note_text(note))


def _submitters(metadata: Path) -> list[Student]:
    """Several for a group, and none when the teacher tests the autograder."""
    users = json.loads(metadata.read_bytes()).get("users", []) if metadata.exists() else []
    students = []
    for user in users:
        first_name, _, last_name = (user.get("name") or "").partition(" ")
        email = user.get("email") or ""
        students.append(Student(str(user.get("sid") or email or user["id"]), first_name, last_name, email))
    return students


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
