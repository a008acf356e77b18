"""The ten notebooks: their fixed signatures, their common form, and that they run."""

import ast
import json
import os
import re
import shutil
import sys
import tomllib

import pytest
from support import ROOT

from autograder.authoring.hints import read_hints, verify_hints
from autograder.authoring.pictures import alt_text
from autograder.authoring.tasks import verify_tasks

SIGNATURES = {
    "01-distances": [
        "euclidean(a, b)",
        "manhattan(a, b)",
        "cosine_similarity(a, b)",
        "pairwise_distances(A, B)",
        "standardize(X)",
        "nearest_neighbors(X, query, k)",
    ],
    "02-similarity": [
        "haversine(p, q, radius=6371.0)",
        "pearson_distance(a, b)",
        "ranks(a)",
        "spearman_distance(a, b)",
        "mahalanobis(a, b, cov)",
        "semivariogram(coords, values, edges)",
    ],
    "03-kmeans": [
        "init_centroids(X, k, rng)",
        "assign_clusters(X, centroids)",
        "update_centroids(X, labels, centroids)",
        "inertia(X, labels, centroids)",
        "kmeans(X, centroids, max_iter=100)",
        "kmeans_plus_plus(X, k, rng)",
        "best_of_restarts(X, starts)",
    ],
    "04-choosing-k": [
        "inertia_curve(X, ks)",
        "elbow(ks, inertias)",
        "silhouette_samples(X, labels)",
        "silhouette_score(X, labels)",
        "davies_bouldin(X, labels)",
        "best_k(X, labelings)",
    ],
    "05-dbscan": [
        "region_query(X, i, eps)",
        "core_points(X, eps, min_samples)",
        "point_types(X, eps, min_samples)",
        "dbscan(X, eps, min_samples)",
        "k_distances(X, k)",
    ],
    "06-hierarchical": [
        "linkage_distance(A, B, method)",
        "ward_distance(A, B)",
        "closest_pair(D)",
        "agglomerate(X, method)",
        "cut_tree(Z, k)",
    ],
    "07-pca": [
        "center(X)",
        "covariance(X)",
        "principal_components(X, k)",
        "project(X, mean, components)",
        "reconstruct(scores, mean, components)",
        "explained_variance_ratio(X)",
        "components_for(ratios, threshold)",
    ],
    "08-tsne": [
        "distance_contrast(X)",
        "neighbor_probabilities(sq_distances, sigma)",
        "perplexity(p)",
        "find_sigma(sq_distances, target)",
        "joint_probabilities(conditional)",
        "student_t_affinities(Y)",
        "kl_divergence(P, Q)",
        "tsne_gradient(P, Y)",
    ],
    "09-mixtures-spectral": [
        "gaussian_density(X, mean, cov)",
        "e_step(X, weights, means, covs)",
        "m_step(X, responsibilities)",
        "rbf_affinity(X, gamma)",
        "normalized_laplacian(W)",
        "spectral_embedding(L, k)",
    ],
    "10-capstone": [
        "segment_customers(customers, k)",
        "segment_profiles(customers, labels)",
        "anomaly_scores(X, centroids)",
        "quantize_colors(image, palette)",
        "group_documents(texts, k)",
        "pca_knn_accuracy(X, y, n_components)",
    ],
}
ADVANCED = {"08-tsne", "09-mixtures-spectral"}
GUIDE = ROOT / "docs" / "course.md"

each_assignment = pytest.mark.parametrize("name", SIGNATURES)


def cells(name):
    notebook = json.loads((ROOT / "source" / name / f"{name}.ipynb").read_bytes())
    return [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]


def graded(name, cell_type, flag):
    """The cells that have this nbgrader flag, by their IDs."""
    marked = [cell for cell in cells(name) if cell["metadata"].get("nbgrader", {}).get(flag)]
    return {cell["metadata"]["nbgrader"]["grade_id"]: cell for cell in marked if cell["cell_type"] == cell_type}


def points(name, cell_type):
    return sum(cell["metadata"]["nbgrader"]["points"] for cell in graded(name, cell_type, "grade").values())


def prose(name):
    return "\n".join(cell["source"] for cell in cells(name) if cell["cell_type"] == "markdown")


def exercises(name):
    return [signature.partition("(")[0] for signature in SIGNATURES[name]]


def tasks(name):
    """The cell that holds each personal task's points."""
    personal = {key: cell for key, cell in graded(name, "code", "grade").items() if key.startswith("task-")}
    return {key.removeprefix("task-"): cell for key, cell in personal.items()}


def task_points(name):
    return sum(cell["metadata"]["nbgrader"]["points"] for cell in tasks(name).values())


def answer_cells(name):
    return {key: cell for key, cell in graded(name, "code", "solution").items() if key not in tasks(name)}


def test_the_course_has_62_exercises():
    assert len({exercise for name in SIGNATURES for exercise in answer_cells(name)}) == 62


@each_assignment
def test_names_and_signatures_are_the_fixed_ones(name):
    found = {}
    for grade_id, cell in answer_cells(name).items():
        [function] = ast.parse(cell["source"]).body
        for parameter in function.args.args:
            parameter.annotation = None
        found[grade_id] = f"{function.name}({ast.unparse(function.args)})"
    assert found == dict(zip(exercises(name), SIGNATURES[name], strict=True))


@each_assignment
def test_each_exercise_has_a_numbered_task_and_a_check(name):
    answers = list(answer_cells(name))
    headings = re.findall(r"^### Exercise (\d+): `(\w+)`$", prose(name), re.MULTILINE)
    assert headings == [(str(number), answer) for number, answer in enumerate(answers, 1)]
    checks = {grade_id: cell["source"] for grade_id, cell in graded(name, "code", "grade").items()}
    expected = {f"check-{answer}": f'check("{answer}")' for answer in answers}
    assert checks == expected | {f"task-{task}": f'check("{task}")' for task in tasks(name)}


@each_assignment
def test_masters_hold_no_outputs(name):
    assert [cell["id"] for cell in cells(name) if cell.get("outputs") or cell.get("execution_count")] == []


@each_assignment
def test_notebooks_open_alike(name):
    opening, _, how_to = cells(name)[0]["source"].partition("**How to work**")
    title = opening.splitlines()[0]
    assert title.startswith(f"# {name[:2]} · ")
    assert title.endswith("(advanced)") == (name in ADVANCED)
    assert re.findall(r"^\*\*(.*?)\*\*(?:$|(?<=:\*\*))", opening, re.MULTILINE) == [
        "By the end you can",
        "You need:",
        "Time:",
        "Points:",
    ]
    personal = f", {task_points(name)} for personal tasks"
    code = points(name, "code") - task_points(name)
    assert f"{code} for code{personal} and {points(name, 'markdown')} for written answers" in opening
    assert how_to == cells("03-kmeans")[0]["source"].partition("**How to work**")[2] != ""


@pytest.mark.slow
@each_assignment
def test_personal_tasks_are_sound_and_worth_a_quarter(name, pristine):
    assert len(tasks(name)) >= 2
    assert task_points(name) >= points(name, "code") / 4
    assert [cell["source"] for cell in cells(name) if cell["id"] == "my-name"] == ['my_name = ""']
    sound, faults = verify_tasks(pristine.course, name)
    assert (len(sound), faults) == (len(tasks(name)), {})


@each_assignment
def test_every_exercise_and_task_has_hints_and_says_so(name, pristine):
    functions = {*exercises(name), *tasks(name)}
    assert read_hints(ROOT / "solutions" / name).keys() == functions
    assert verify_hints(pristine.course, name) == {}
    assert {each for each in functions if f'hint("{each}")' in prose(name)} == functions


@each_assignment
def test_the_release_shows_light_pictures_with_alt_text(name, pristine):
    release = pristine.root / "release" / name / f"{name}.ipynb"
    shown = {cell["id"]: json.dumps(cell.get("outputs")) for cell in json.loads(release.read_bytes())["cells"]}
    own_data = re.findall(r"^(.*) = my_data\(", "\n".join(cell["source"] for cell in cells(name)), re.MULTILINE)
    personal = set(re.findall(r"\w+", " ".join(own_data)))
    for cell in cells(name):
        draws = cell["cell_type"] == "code" and re.search(r"^ *(figures\.|explore\()", cell["source"], re.MULTILINE)
        if draws and personal.isdisjoint(re.findall(r"\w+", cell["source"])):
            assert len(alt_text(cell)) > 30 and "<img alt=" in shown[cell["id"]], cell["source"]
    assert release.stat().st_size < 400_000
    assert not (release.parent / "cell-pictures").exists()


@each_assignment
def test_the_lesson_has_an_explorer_a_core_path_and_a_glossary(name):
    explorers = [cell for cell in cells(name) if cell["metadata"].get("tags") == ["demo", "explore"]]
    assert explorers and all("explore(" in cell["source"] for cell in explorers)
    for part in ("**Think:**", "end of the core path", "## Glossary", "| Deutsch |", "## How to hand in"):
        assert part in prose(name)
    assert prose(name).count("<details>") == prose(name).count("</details>") > 2


@each_assignment
def test_each_written_question_has_a_rubric(name):
    rubric = tomllib.loads((ROOT / "solutions" / name / "rubric.toml").read_text(encoding="utf-8"))
    assert rubric.keys() == graded(name, "markdown", "solution").keys()
    for items in rubric.values():
        assert items[0]["share"] == 1
        assert len({item["id"] for item in items}) == len(items) <= 9
        assert all(item.keys() == {"id", "text", "share"} and -1 <= item["share"] <= 1 for item in items)


@each_assignment
def test_each_written_question_has_a_marking_guide(name):
    guide = (ROOT / "solutions" / name / "marking.md").read_text(encoding="utf-8")
    sections = re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", guide, re.MULTILINE | re.DOTALL)
    questions = graded(name, "markdown", "solution")
    assert {grade_id: text.count("- 1 point:") for grade_id, text in sections} == {
        grade_id: cell["metadata"]["nbgrader"]["points"] for grade_id, cell in questions.items()
    }


@each_assignment
def test_the_teachers_guide_lists_the_exercises_and_points(name):
    [row] = re.findall(rf"^\| `{name}`.*", GUIDE.read_text(encoding="utf-8"), re.MULTILINE)
    assert re.findall(r"`(\w+)`", row) == exercises(name)
    assert f"| {points(name, 'code')} + {points(name, 'markdown')} |" in row


def test_the_teachers_guide_points_to_sections_that_exist():
    cited = set(re.findall(r"(\d\d) §(\d+)", GUIDE.read_text(encoding="utf-8")))
    sections = {(name[:2], n) for name in SIGNATURES for n in re.findall(r"^## (\d+)\. ", prose(name), re.MULTILINE)}
    assert cited <= sections
    assert {assignment for assignment, _ in cited} == {name[:2] for name in SIGNATURES}


def run_all(folder, name, *more_cells, python=sys.executable):
    """Run All in a real kernel, which must raise no error and no warning. Returns each code cell and its text."""
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(folder / f"{name}.ipynb", as_version=4)
    notebook.cells += map(nbformat.v4.new_code_cell, more_cells)
    client = NotebookClient(notebook, timeout=600, resources={"metadata": {"path": folder}})
    client.km = client.create_kernel_manager()
    client.km.kernel_spec.argv[0] = python
    client.execute(cleanup_kc=True)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [output.text for cell in code for output in cell.outputs if output.get("name") == "stderr"] == []
    return [(cell, "".join(output.get("text", "") for output in cell.outputs)) for cell in code]


@pytest.fixture
def one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.mark.slow
@each_assignment
@pytest.mark.parametrize("python", [sys.executable, os.environ.get("COLAB_PYTHON")], ids=["here", "colab"])
def test_master_runs_cleanly(name, python, tmp_path, one_thread, pristine):
    if python is None:
        pytest.skip("COLAB_PYTHON names no Python with the libraries of tests/course/colab.txt; .ci/run makes one")
    folder = shutil.copytree(pristine.root / "release" / name, tmp_path / name)
    for file in (f"{name}.ipynb", "figures.py"):
        shutil.copyfile(ROOT / "source" / name / file, folder / file)
    master = folder / f"{name}.ipynb"
    master.write_bytes(master.read_bytes().replace(rb"my_name = \"\"", rb"my_name = \"Ada\""))
    *ran, (_, used) = run_all(folder, name, "import sys; print(sys.executable)", python=python)
    assert used.strip() == python
    printed = "".join(text for _, text in ran)
    assert re.findall(r"✓ `(\w+)` passes", printed) == exercises(name)
    assert re.findall(r"✓ `(\w+)` has the right form", printed) == list(tasks(name))
    assert "waits for" not in printed
    for cell, _ in ran:
        if re.search(r"^ *figures\.", cell.source, re.MULTILINE):
            assert any("image/png" in output.get("data", {}) for output in cell.outputs), cell.source


@pytest.mark.slow
@each_assignment
def test_unanswered_release_runs_alone_and_says_what_it_waits_for(name, tmp_path, one_thread, pristine):
    folder = shutil.copytree(pristine.root / "release" / name, tmp_path / name)
    *ran, (_, modules) = run_all(folder, name, "import sys; print(*sys.modules)")
    assert "selfcheck" in modules.split()
    assert "autograder" not in modules.split()
    assert not any("✓" in text for _, text in ran)
    waiting = [(call, text) for cell, text in ran for call in re.findall(r"\bready\((.*?)\)", cell.source, re.DOTALL)]
    assert waiting
    for call, text in waiting:
        needed = re.findall(r"\w+", call)
        assert set(needed) <= {*exercises(name), *tasks(name)}
        assert f"waits for {', '.join(f'`{each}`' for each in needed)}." in text
