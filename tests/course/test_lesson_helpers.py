"""A task's answer may call the helpers that its lesson offers, even after a wrong exercise."""

import json

import pytest

from autograder.authoring.current import ensure_built
from autograder.authoring.simulate import signature
from autograder.intake.hand_in import HandIn
from autograder.judge.job import Job
from autograder.judge.pool import grade_locally
from autograder.model.scoring import automatic_score
from autograder.model.verdict import TaskResult

MIXTURES = {
    "m_step": "def m_step(X, responsibilities):\n    return 0, 0, 0",
    "faulty_parts": """def faulty_parts(X):
    density = run_em(X, kmeans_labels(X, len(X) // 60))[-1]["density"]
    return np.flatnonzero(np.log(density / np.median(density)) < -9)""",
    "untangle": """def untangle(X):
    step = np.median(np.sort(metrics.pairwise_distances(X), axis=1)[:, 1])
    return spectral_clusters(X, len(X) // 36 + 1, 1 / step**2)[0]""",
}
CAPSTONE = {
    "depot_plan": """def depot_plan(towns, price):
    plans = [KMeans(k, n_init=5, random_state=0).fit_predict(on_globe(towns)) for k in range(6, 20, 2)]
    return min(plans, key=lambda labels: plan_cost(towns, labels, price))""",
}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "answers"), [("09-mixtures-spectral", MIXTURES), ("10-capstone", CAPSTONE)])
def test_answers_that_follow_the_hints_earn_full_marks(name, answers, new_classroom, tmp_path):
    room = new_classroom(name)
    notebook = room.solved(name, **signature("ada"), **answers)
    job = Job.of(room.course, ensure_built(room.course, name), sandbox=True)
    hand_in = HandIn("ada", {f"{name}.ipynb": json.dumps(notebook).encode()})
    [(_, graded)] = grade_locally(job, [hand_in], 1, tmp_path)
    assert [automatic_score(each, 1) for each in graded.verdict.results if isinstance(each, TaskResult)] == [1, 1]
