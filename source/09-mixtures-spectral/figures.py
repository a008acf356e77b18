"""Pictures and simulated data for the lesson on Gaussian mixtures and spectral clustering."""

from collections.abc import Callable, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Ellipse
from numpy.typing import ArrayLike
from scipy import linalg, stats
from scipy.sparse import csgraph
from sklearn import cluster, metrics, mixture, preprocessing

COLOURS = ["#0072B2", "#E69F00", "#009E73"]
MARKERS = "os^"
# Two triangles of nodes, joined by one weak link.
NODES = np.array([[0, 1], [0, -1], [1.5, 0], [3.5, 0], [5, 1], [5, -1]])
LINKS = {(0, 1): 1, (0, 2): 1, (1, 2): 1, (2, 3): 0.2, (3, 4): 1, (3, 5): 1, (4, 5): 1}
FIRST_EIGENVECTOR = [0.40, 0.40, 0.42, 0.42, 0.40, 0.40]
SECOND_EIGENVECTOR = [0.42, 0.42, 0.39, -0.39, -0.42, -0.42]


def stretched_clusters() -> tuple[np.ndarray, np.ndarray]:
    """300 simulated points in three long, tilted clusters, and the cluster of each."""
    groups = np.repeat([0, 1, 2], 100)
    X = np.random.default_rng(1).normal(size=(300, 2)) * [3, 0.4]
    X[:, 1] += 3 * (groups - 1)
    return X @ np.array([[0.8, 0.6], [-0.6, 0.8]]), groups


def panels(count: int, height: float = 3.8) -> list[Axes]:
    """A row of empty plots."""
    _, axes = plt.subplots(1, count, figsize=(min(5.2 * count, 12), height), layout="constrained", squeeze=False)
    return list(axes[0])


def _plane(ax: Axes, title: str) -> None:
    ax.set(title=title, xlabel="feature 1", ylabel="feature 2")
    ax.set_aspect("equal", adjustable="datalim")


def _ellipses(ax: Axes, mean: np.ndarray, cov: np.ndarray, colour: str) -> None:
    """The rings at 1 and 2 standard deviations."""
    directions, variances, _ = np.linalg.svd(cov)
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    for ring in (1, 2):
        width, height = 2 * ring * np.sqrt(variances)
        ax.add_patch(Ellipse((mean[0], mean[1]), width, height, angle=angle, fill=False, color=colour, linewidth=1.5))


def clusters(ax: Axes, X: np.ndarray, labels: np.ndarray, title: str) -> None:
    """The first two columns of X, with a colour and a marker for each of up to three clusters."""
    for j, label in enumerate(np.unique(labels)):
        ax.scatter(X[labels == label, 0], X[labels == label, 1], s=16, color=COLOURS[j], marker=MARKERS[j])
    _plane(ax, title)


def fitted_mixture(ax: Axes, X: np.ndarray, state: dict, title: str) -> None:
    """One round of EM: the points in blended colours, and the rings of each component."""
    shares = np.asarray(state["responsibilities"], dtype=float)
    blend = shares @ to_rgba_array(COLOURS[: shares.shape[1]])
    ax.scatter(X[:, 0], X[:, 1], s=12, color=blend.clip(0, 1), alpha=0.7)
    for mean, cov, colour in zip(state["means"], state["covs"], COLOURS, strict=False):
        _ellipses(ax, np.asarray(mean), np.asarray(cov)[:2, :2], colour)
    _plane(ax, title)


def bells() -> None:
    """Bell curves in one dimension, and two covariance matrices in two."""
    line, *planes = panels(3, 3.5)
    x = np.linspace(-5, 5, 300)
    for variance, colour, style in zip((0.1, 1, 4), COLOURS, ("-", "--", ":"), strict=True):
        line.plot(x, stats.norm.pdf(x, scale=variance**0.5), style, color=colour, label=f"variance {variance}")
    line.set(title="One feature", xlabel="x", ylabel="density")
    line.legend(loc="upper left", fontsize=8)
    grid = np.stack(np.meshgrid(x, x), axis=-1)
    for ax, cov in zip(planes, ([[4, 0], [0, 1]], [[4, 2], [2, 2]]), strict=True):
        density = stats.multivariate_normal([0, 0], cov).pdf(grid)
        filled = ax.contourf(x, x, density, levels=np.linspace(0, 0.08, 9), cmap="Blues")
        ax.set(title=f"cov = {cov}", xlabel="feature 1", ylabel="feature 2", aspect="equal")
    plt.colorbar(filled, ax=planes, label="density")
    plt.show()


def _two_components() -> tuple[np.ndarray, mixture.GaussianMixture]:
    rng = np.random.default_rng(3)
    X = np.vstack([rng.multivariate_normal([0, 0], [[2, 1], [1, 1]], 90), rng.normal([2.5, -0.5], 0.9, (50, 2))])
    return X, mixture.GaussianMixture(2, random_state=0, tol=1e-6, means_init=[[0, 0], [2.5, -0.5]]).fit(X)


def sharing() -> None:
    """Two weighted bells, and how they share each position."""
    left, right = panels(2, 3.3)
    x = np.linspace(-3, 6, 300)
    model = mixture.GaussianMixture(2, covariance_type="spherical")
    model.weights_, model.means_, model.precisions_cholesky_ = np.array([0.75, 0.25]), np.array([[0], [3]]), np.ones(2)
    shares = model.predict_proba(x[:, None])
    for j, style in enumerate(("-", "--")):
        bell = model.weights_[j] * stats.norm.pdf(x, model.means_[j, 0])
        left.plot(x, bell, style, color=COLOURS[j], label=f"component {j}, weight {model.weights_[j]}")
        right.plot(x, shares[:, j], style, color=COLOURS[j], label=f"component {j}")
    left.set(title="Each component makes a claim", xlabel="x", ylabel="weight × density", ylim=(0, 0.4))
    right.set(title="The shares add up to 1 at every x", xlabel="x", ylabel="responsibility")
    left.legend()
    right.legend()
    plt.show()


def weighted_fit() -> None:
    """The same points twice, each sized by how much it counts for one component."""
    X, model = _two_components()
    shares = model.predict_proba(X)
    for j, ax in enumerate(panels(2)):
        ax.scatter(X[:, 0], X[:, 1], s=3, color="grey")
        ax.scatter(X[:, 0], X[:, 1], s=70 * shares[:, j], color=COLOURS[j], alpha=0.5, linewidths=0)
        ax.scatter(model.means_[j, 0], model.means_[j, 1], marker="X", s=110, color="black", label="weighted mean")
        _ellipses(ax, model.means_[j], model.covariances_[j], "black")
        _plane(ax, f"Component {j}: bigger dots count more")
        ax.legend(loc="upper left")
    plt.show()


def affinities(X: np.ndarray, gamma: float) -> None:
    """How affinity fades with distance, and the links that it makes between the rows of X."""
    left, right = panels(2)
    distances = np.linspace(0, 1.5, 200)[:, None]
    for value, colour, style in zip((1, gamma, 300), COLOURS, ("--", "-", ":"), strict=True):
        fading = metrics.pairwise.rbf_kernel(distances, [[0]], gamma=value)
        left.plot(distances, fading, style, color=colour, label=f"gamma = {value}")
    left.set(title="Affinity fades with distance", xlabel="distance", ylabel="affinity")
    left.legend()
    W = metrics.pairwise.rbf_kernel(X, gamma=gamma)
    pairs = np.argwhere(np.triu(W, 1) > 0.01)
    right.add_collection(LineCollection(list(X[pairs]), linewidths=0.15 + W[tuple(pairs.T)], color=COLOURS[1]))
    right.scatter(X[:, 0], X[:, 1], s=6, color="black", zorder=3)
    _plane(right, f"Links stronger than 0.01, gamma = {gamma}")
    plt.show()


def _graph(ax: Axes, texts: Sequence[str], colours: Sequence[str], title: str) -> None:
    for pair, weight in LINKS.items():
        ends = NODES[list(pair)]
        ax.plot(*ends.T, color="grey", linewidth=4 * weight, zorder=1)
        x, y = ends.mean(axis=0)
        ax.text(x, y, str(weight), ha="center", va="center", backgroundcolor="white", fontsize=9)
    ax.scatter(NODES[:, 0], NODES[:, 1], s=1200, color="white", edgecolors=colours, linewidths=3, zorder=4)
    for (x, y), text in zip(NODES, texts, strict=True):
        ax.text(x, y, text, ha="center", va="center", zorder=5)
    ax.set(title=title, xlim=(-0.7, 5.7), ylim=(-1.6, 1.6), aspect="equal")
    ax.axis("off")


def small_graph() -> None:
    """Six nodes, their affinity matrix and its normalised Laplacian."""
    W = np.zeros((6, 6))
    for (i, j), weight in LINKS.items():
        W[i, j] = W[j, i] = weight
    left, *others = panels(3)
    _graph(left, list("012345"), ["black"] * 6, "Two triangles and a weak link")
    matrices = {"Affinity matrix W": W, "Normalised Laplacian L": csgraph.laplacian(W, normed=True)}
    for ax, (title, matrix) in zip(others, matrices.items(), strict=True):
        ax.imshow(matrix, cmap="RdBu", vmin=-2, vmax=2)
        for (row, column), value in np.ndenumerate(matrix):
            ax.text(column, row, f"{round(value, 2) + 0:g}", ha="center", va="center", fontsize=9)
        ax.set(title=title, xlabel="node", ylabel="node")
    plt.show()


def eigenvectors() -> None:
    """The first two eigenvectors of the small graph, written on its nodes."""
    titles = ("First eigenvector (eigenvalue 0)", "Second eigenvector (eigenvalue 0.06)")
    for ax, vector, title in zip(panels(2, 3), (FIRST_EIGENVECTOR, SECOND_EIGENVECTOR), titles, strict=True):
        _graph(ax, [f"{value:+.2f}" for value in vector], [COLOURS[value < 0] for value in vector], title)
    plt.show()


def ready_made_density(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Stands in for your density."""
    return stats.multivariate_normal(mean, cov).pdf(X)


def _tilt(degrees: float) -> np.ndarray:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def bell_by_hand(density: Callable, angle: float, length: float = 2, width: float = 1) -> None:
    """A bell with these two standard deviations and this angle, and how well it fits a cloud."""
    X = (np.random.default_rng(4).normal(size=(60, 2)) * [3, 0.5]) @ _tilt(30)
    mean, cov = X.mean(axis=0), _tilt(angle).T @ np.diag([length**2, width**2]) @ _tilt(angle)
    fit = np.log(np.asarray(density(X, mean, cov))).sum()
    _, ax = plt.subplots(figsize=(6.4, 4.6))
    ax.scatter(X[:, 0], X[:, 1], s=14, color=COLOURS[0])
    _ellipses(ax, mean, cov, COLOURS[1])
    ax.set(title=f"Log-likelihood {fit:.0f}", xlim=(-11, 11), ylim=(-8, 8), aspect="equal")


def ready_made_affinity(X: np.ndarray, gamma: float) -> np.ndarray:
    """Stands in for your affinities."""
    return metrics.pairwise.rbf_kernel(X, gamma=gamma) * (1 - np.eye(len(X)))


def cut_graph(affinity: Callable, X: np.ndarray, gamma: float = 3) -> None:
    """The graph and its two spectral clusters, beside its smallest eigenvalues."""
    W = np.asarray(affinity(X, gamma), dtype=float)
    values, vectors = linalg.eigh(csgraph.laplacian(W, normed=True), subset_by_index=(0, 5))
    labels = cluster.KMeans(2, n_init=3, random_state=0).fit_predict(preprocessing.normalize(vectors[:, :2]))
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 4), width_ratios=(3, 2), gridspec_kw={"wspace": 0.3})
    pairs = np.argwhere(np.triu(W, 1) > 0.1)
    # Every link would be slow to draw, and would look no different.
    pairs = pairs[:: 1 + len(pairs) // 1500]
    left.add_collection(LineCollection(list(X[pairs]), linewidths=0.3, color="0.7", zorder=0))
    clusters(left, X, labels != labels[0], f"Strong links and clusters, gamma = {gamma:g}")
    right.plot(range(1, 7), np.log10(values.clip(1e-10)), "o", color=COLOURS[0])
    right.set_yticks([0, -2, -4, -6, -8, -10], ["1", "0.01", "1e-4", "1e-6", "1e-8", "about 0"])
    right.set(title="The six smallest eigenvalues", xlabel="rank", ylim=(-10.5, 0.5))


def three_views(X: np.ndarray, rows: Sequence[int] = (), labels: ArrayLike | None = None) -> None:
    """Your points from three sides, with a ring around the chosen rows, or with a colour for each label."""
    groups = np.zeros(len(X)) if labels is None else np.asarray(labels)
    if len(groups) != len(X):
        print(f"There are {len(groups)} labels for {len(X)} rows.")
        return
    colours = plt.colormaps["tab10"](np.unique(groups, return_inverse=True)[1] % 10)
    chosen = X[[int(row) for row in rows if 0 <= row < len(X)]]
    for ax, (across, up) in zip(panels(3), [(0, 1), (0, 2), (1, 2)], strict=True):
        ax.scatter(X[:, across], X[:, up], s=9, color=colours)
        ax.scatter(chosen[:, across], chosen[:, up], s=110, facecolor="none", edgecolor="black", linewidths=1.5)
        ax.set(xlabel=f"column {across}", ylabel=f"column {up}")
        ax.set_aspect("equal", adjustable="datalim")
    plt.show()
