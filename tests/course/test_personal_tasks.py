"""Personal tasks and hints, from the student's release to the judge's verdict."""

import json
import sys

import numpy as np
import pytest
from support import ROOT, run

from autograder.authoring.current import ensure_built
from autograder.authoring.simulate import signature
from autograder.authoring.tasks import model_solvers, try_task
from autograder.checks import Form
from autograder.checks.tasks import Tasks
from autograder.intake.hand_in import HandIn
from autograder.judge.job import Job
from autograder.judge.pool import grade_locally
from autograder.model.scoring import automatic_score
from autograder.model.verdict import TaskResult
from autograder.selfcheck.compare import Mismatch

KMEANS = "03-kmeans"
TASKS = Tasks(ROOT / "solutions" / KMEANS)
SOLVERS = model_solvers([ROOT / "source" / KMEANS / f"{KMEANS}.ipynb"], list(TASKS.by_name))


def literals(name):
    answers = {task: np.asarray(solve(*TASKS.data(task, name))).tolist() for task, solve in SOLVERS.items()}
    return {task: f"def {task}(*data):\n    return {answer}" for task, answer in answers.items()}


def test_only_her_own_answers_earn_points(new_classroom, tmp_path):
    room = new_classroom(KMEANS)
    wrong_kmeans = "def kmeans(X, centroids, max_iter=100):\n    return np.zeros(len(X), int), centroids * 0"
    from_notebook = "chosen = {}\ndef typical_birds(_):\n    return chosen"
    top_level = room.solved(KMEANS, **signature("outside"))
    [cell] = [cell for cell in top_level["cells"] if cell["id"] == "answer-typical_birds"]
    cell["source"] += "\n" + from_notebook.format("typical_birds(birds)")
    hand_ins = {
        "ada": room.solved(KMEANS, **signature(" ADA "), **literals("ada")),
        "copier": room.solved(KMEANS, **signature("copier"), **literals("ada")),
        "follow": room.solved(KMEANS, **signature("follow"), kmeans=wrong_kmeans),
        "outside": top_level,
        "nameless": room.solved(KMEANS, **signature("")),
        "blank": room.blank(KMEANS),
    }
    course = room.course
    job = Job.of(course, ensure_built(course, KMEANS), sandbox=True)
    files = [HandIn(student, {f"{KMEANS}.ipynb": json.dumps(each).encode()}) for student, each in hand_ins.items()]
    earned = {}
    for hand_in, graded in grade_locally(job, files, 1, tmp_path):
        tasks = [each for each in graded.verdict.results if isinstance(each, TaskResult)]
        earned[hand_in.student] = [automatic_score(each, 4) for each in tasks]
    full, none = [4, 4], [0, 0]
    assert earned == dict(ada=full, copier=none, follow=full, outside=full, nameless=[None, None], blank=none)


def test_a_name_gives_the_same_data_however_it_is_typed():
    [birds] = TASKS.data("typical_birds", "Zoë van Dijk")
    np.testing.assert_array_equal(birds, TASKS.data("typical_birds", " DIJK,  zoe van")[0])
    assert not np.array_equal(birds, TASKS.data("typical_birds", "Zoë van Dyk")[0])


def test_the_release_gives_hints_and_the_judges_data_but_no_rule(pristine):
    release = pristine.root / "release" / KMEANS
    script = (
        "from selfcheck import *\nmy_name = 'Ada'\nprint(my_data('typical_birds').sum())\n" + "hint('kmeans')\n" * 3
    )
    printed = run([sys.executable, "-B", "-c", script], release).stdout
    assert str(TASKS.data("typical_birds", "ada")[0].sum()) in printed
    assert [line[:11] for line in printed.splitlines() if line.startswith("Hint")] == [
        f"Hint {n} of 3" for n in (1, 2, 3)
    ]
    assert not any(b"TYPICAL_SHARE" in file.read_bytes() for file in release.rglob("*") if file.is_file())


@pytest.mark.parametrize("answer", [None, "1, 2", [], [1.5, 2], [[1, 2]], [1, float("nan")], [1, 2, 3], {"a": 1}])
def test_a_form_refuses_other_answers(answer):
    with pytest.raises(Mismatch, match="must be two rows"):
        Form("two rows", shape=(2,), whole=True).read(answer)


@pytest.mark.parametrize(
    ("generator", "solver", "fault"),
    [
        ("rng.randint(4)", lambda n: n, "classmate's answer earns"),
        ("rng.randint(1000)", lambda n: max(n, 100), "master's answer earns 0%"),
        ("__import__('random').getrandbits(40)", lambda n: n, "different data each time"),
    ],
)
def test_verify_refuses_an_unsound_task(tmp_path, generator, solver, fault):
    folder = tmp_path / "solutions" / "one"
    folder.mkdir(parents=True)
    (folder / "task_data.py").write_text(f"def pick(rng):\n    return {generator}\n")
    rule = "@task(Form('a number'))\ndef pick(answer, n):\n    assert answer == n\n"
    (folder / "tasks.py").write_text(f"from autograder.checks import Form, task\n{rule}")
    with pytest.raises(Exception, match=fault):
        try_task(Tasks(folder), "pick", solver)
