"""Follow-on credit, hints for mistakes that no catalogue lists, and faults of the grader itself."""

import pytest
from support import lost

ASSIGNMENT = "03-kmeans"
FARTHEST = "def assign_clusters(X, centroids):\n    return ((X[:, None] - centroids) ** 2).sum(axis=2).argmax(axis=1)"
BLANK = "def {}(*arguments):\n    raise NotImplementedError()"
ONE_ROUND = """def kmeans(X, centroids, max_iter=100):
    labels = assign_clusters(X, centroids)
    return labels, update_centroids(X, labels, centroids)"""
NEEDS_AN_ARRAY = """def kmeans(X, centroids, max_iter=100):
    for _ in range(max_iter):
        labels = assign_clusters(X, centroids).astype(int)
        before, centroids = centroids, update_centroids(X, labels, centroids)
        if np.array_equal(before, centroids):
            break
    return labels, centroids"""
STARTS_WITH_INIT = """def kmeans_plus_plus(X, k, rng):
    chosen = [init_centroids(X, 1, rng=rng)[0]]
    while len(chosen) < k:
        weights = ((X[:, None] - np.array(chosen)) ** 2).sum(axis=2).min(axis=1)
        chosen.append(X[rng.choice(len(X), p=weights / weights.sum())])
    return chosen"""
INERTIA = "def inertia(X, labels, centroids):\n    return {}"
SQUARES = "((X - centroids[labels]) ** 2).sum()"
NAN_WHEN_EMPTY = """def kmeans(X, centroids, max_iter=100):
    for _ in range(max_iter):
        labels = np.linalg.norm(X[:, None] - centroids, axis=2).argmin(axis=1)
        before, centroids = centroids, np.array([X[labels == j].mean(axis=0) for j in range(len(centroids))])
        if np.array_equal(before, centroids):
            break
    return labels, centroids"""
SKIPS_A_ROW = """def inertia(X, labels, centroids):
    total = 0
    for i in range(1, len(X)):
        total += ((X[i] - centroids[labels[i]]) ** 2).sum()
    return total"""
KEEPS_A_LIST = """seen = []
def assign_clusters(X, centroids):
    seen.extend(((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1))
    return seen"""
STARTS_TOO_LOW = """def best_of_restarts(X, starts):
    least, best = 1e9, kmeans(X, starts[0])
    for run in [kmeans(X, start) for start in starts]:
        if inertia(X, *run) < least:
            least, best = inertia(X, *run), run
    return best"""
BY_PY_VQ = "from scipy.cluster.vq import py_vq\ndef assign_clusters(X, c):\n    return py_vq(X * 1.0, c * 1.0)[0]"
BY_CDIST = "from scipy.spatial.distance import cdist\ndef assign_clusters(X, c):\n    return cdist(X, c).argmin(axis=1)"
HAND_INS = {
    "unlisted": {"kmeans": NAN_WHEN_EMPTY, "inertia": SKIPS_A_ROW, "assign_clusters": BY_CDIST},
    "stateful": {"assign_clusters": KEEPS_A_LIST, "best_of_restarts": STARTS_TOO_LOW},
    "errors": {
        "inertia": "def inertia(X, labels, centroids)\n    return 0",
        "update_centroids": "def update_centroids(X, labels, centroids):\n    return open('absent.txt')",
        "assign_clusters": BY_PY_VQ,
    },
    "list-through-a-dict": {
        "assign_clusters": FARTHEST + ".tolist()\nsteps = {'assign': assign_clusters}",
        "kmeans": NEEDS_AN_ARRAY.replace(
            "assign_clusters(X, centroids).astype(int)", "np.array(steps['assign'](X, centroids) + [])"
        ),
    },
    "wrong-helper": {"assign_clusters": FARTHEST},
    "blank-helpers": {name: BLANK.format(name) for name in ("assign_clusters", "update_centroids", "inertia")},
    "list-helper": {
        "assign_clusters": FARTHEST.replace("argmax(axis=1)", "argmin(axis=1).tolist()"),
        "kmeans": NEEDS_AN_ARRAY,
    },
    "helper-as-default": {
        "assign_clusters": FARTHEST,
        "kmeans": NEEDS_AN_ARRAY.replace("= assign_clusters(", "= step(").replace("100", "100, step=assign_clusters"),
    },
    "two-mistakes": {"assign_clusters": FARTHEST, "kmeans": ONE_ROUND},
    "one-mistake": {"kmeans": ONE_ROUND},
    "random-helper": {"init_centroids": BLANK.format("init_centroids"), "kmeans_plus_plus": STARTS_WITH_INIT},
    "no-return": {"init_centroids": "def init_centroids(X, k, rng):\n    X[rng.choice(len(X), k, replace=False)]"},
    "not-squared": {"inertia": INERTIA.format("sum(np.linalg.norm(x - centroids[c]) for x, c in zip(X, labels))")},
    "triple": {"inertia": INERTIA.format(f"3 * {SQUARES}")},
    "almost-not-squared": {"inertia": INERTIA.format("np.linalg.norm(X - centroids[labels], axis=1).sum() + 0.01")},
}


@pytest.fixture(scope="module")
def room(new_classroom):
    room = new_classroom(ASSIGNMENT)
    for student, answers in HAND_INS.items():
        room.hand_in(student, ASSIGNMENT, room.solved(ASSIGNMENT, **answers))
    return room


@pytest.fixture(scope="module")
def results(room):
    return room.grade(ASSIGNMENT)


def test_one_mistake_is_charged_once_and_the_page_says_so(room, results):
    assert lost(results["wrong-helper"]) == lost(results["helper-as-default"]) == {"assign_clusters"}
    assert results["wrong-helper"]["exercises"]["kmeans"]["follow_on"] == ["assign_clusters"]
    assert "One mistake is charged once" in room.page("wrong-helper", ASSIGNMENT).read_text()


def test_blank_helpers_are_not_charged_again(results):
    assert lost(results["blank-helpers"]) == set(HAND_INS["blank-helpers"])
    assert results["blank-helpers"]["exercises"]["inertia"]["message"].startswith("Not attempted")


def test_right_answers_in_different_containers_all_count(results):
    assert lost(results["list-helper"]) == set()


def test_a_stand_in_advances_the_students_generator(results):
    assert lost(results["random-helper"]) == {"init_centroids"}


def test_a_random_function_with_no_return_costs_that_exercise_alone(results):
    assert lost(results["no-return"]) == {"init_centroids"}
    assert results["no-return"]["exercises"]["init_centroids"]["mistake"] == "no-return"


def test_a_second_mistake_is_charged_as_if_it_were_the_only_one(results):
    both, alone = (results[student]["exercises"]["kmeans"] for student in ("two-mistakes", "one-mistake"))
    assert alone["score"] < alone["max_score"] and alone["mistake"]
    assert (both["score"], both["mistake"]) == (alone["score"], alone["mistake"])


def test_a_mistake_is_named_by_its_outputs_alone(results):
    named = {student: results[student]["exercises"]["inertia"] for student in HAND_INS}
    assert named["not-squared"]["mistake"] == "not-squared"
    assert named["almost-not-squared"]["mistake"] != "not-squared"
    assert named["triple"]["mistake"] == "constant-factor" and "3 times" in named["triple"]["message"]


def test_a_stand_in_has_her_container_and_is_found_through_a_dict(results):
    assert lost(results["list-through-a-dict"]) == {"assign_clusters"}


@pytest.mark.parametrize(
    ("student", "name", "mistake", "says"),
    [
        ("unlisted", "kmeans", "nan", "NaN"),
        ("unlisted", "inertia", "one-slip", "line 3: `for i in range(1, len(X)):`"),
        ("stateful", "assign_clusters", "changing-results", "different results"),
        ("stateful", "best_of_restarts", "large-numbers", "scaled down"),
        ("errors", "inertia", "syntax-error", "colon"),
        ("errors", "assign_clusters", "ready-made", "py_vq"),
    ],
)
def test_a_mistake_outside_the_catalogue_is_named_by_evidence(results, student, name, mistake, says):
    result = results[student]["exercises"][name]
    assert result["mistake"] == mistake and says in result["message"]
    assert lost(results[student]) == set(HAND_INS[student]) - ({"assign_clusters"} if student == "unlisted" else set())


def test_an_error_gets_no_guess(results):
    message = results["errors"]["exercises"]["update_centroids"]["message"]
    assert "FileNotFoundError" in message and message.endswith("'absent.txt').")


def test_feedback_holds_no_secret(room, results):
    page = room.page("blank-helpers", ASSIGNMENT).read_text() + room.page("two-mistakes", ASSIGNMENT).read_text()
    hidden = [room.course.seed, "test_checks", "reference.", "assert_close", str(room.root), "Traceback"]
    assert [text for text in hidden if text in page] == []


FAULTS = {
    "raises": """def test_broken(student, reference, rng):
    student.inertia(np.eye(2), np.arange(2), np.eye(2))
    1 / 0""",
    "does-not-load": "def test_broken(:",
    "raises-only-for-students": """def test_broken(student, reference, rng, runs=[]):
    student.inertia(np.eye(2), np.arange(2), np.eye(2))
    runs.append(1)
    {1: None}[len(runs)]""",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_check_is_the_graders_fault_and_never_a_zero(new_classroom, fault):
    room = new_classroom(ASSIGNMENT)
    room.hand_in("anna", ASSIGNMENT, room.solved(ASSIGNMENT))
    checks = room.root / "solutions" / ASSIGNMENT / "test_checks.py"
    whole = checks.read_text()
    checks.write_text(f"{whole}\n\n{FAULTS[fault]}\n")
    result = room.grade(ASSIGNMENT)["anna"]
    assert result["status"] == "needs_attention" and not result["final"]
    assert result["notes"][0].startswith("grader fault")
    assert "test_broken" not in room.page("anna", ASSIGNMENT).read_text()
    if fault == "raises":
        checks.write_text(whole)
        assert lost(room.grade(ASSIGNMENT)["anna"]) == set()
