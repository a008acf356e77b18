"""The pictures of the k-means lesson."""

from collections.abc import Callable, Sequence
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn import cluster, datasets, metrics

# The Okabe-Ito colours, with a shape for each, so that colour is never the only clue.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"]
SHAPES = "os^Dvp"
GREY = "#999999"

Case = tuple[str, np.ndarray, np.ndarray]


def _panels(count: int, width: float = 3.6, height: float = 3.6) -> list[Axes]:
    _, axes = plt.subplots(1, count, figsize=(width * count, height), layout="constrained", squeeze=False)
    return list(axes[0])


def _points(ax: Axes, X: np.ndarray, labels: np.ndarray | None, size: float = 16) -> None:
    if labels is None:
        ax.scatter(X[:, 0], X[:, 1], s=size, color=GREY)
        return
    for j in np.unique(labels).astype(int):
        own = X[np.asarray(labels) == j]
        ax.scatter(own[:, 0], own[:, 1], s=size, color=COLOURS[j], marker=SHAPES[j], alpha=0.8)


def _draw(ax: Axes, X: np.ndarray, labels: np.ndarray | None, centroids: np.ndarray | None, title: str) -> None:
    _points(ax, X, labels)
    if centroids is not None:
        _crosses(ax, centroids)
    ax.set(title=title, xlabel="feature 1", ylabel="feature 2", aspect="equal")


def _crosses(ax: Axes, centroids: np.ndarray, colour: str = "black", label: str = "centroid") -> None:
    edge = "white" if colour == "black" else "black"
    ax.scatter(centroids[:, 0], centroids[:, 1], s=150, marker="X", color=colour, edgecolor=edge, zorder=3, label=label)


def _groups(centres: Sequence[tuple[float, float]], size: int, spread: float) -> np.ndarray:
    middles = np.repeat(centres, size, axis=0)
    return middles + np.random.default_rng(3).normal(scale=spread, size=middles.shape)


def _three_groups() -> np.ndarray:
    return _groups([(0, 0), (6, 1), (3, 6)], 25, 0.9)


def six_groups() -> np.ndarray:
    """Simulated data: rows 0 to 14 are the first group, rows 15 to 29 the second, and so on."""
    return _groups([(0, 0), (7, 1), (15, 0), (1, 9), (8, 10), (16, 8)], 15, 0.6)


def _fit(X: np.ndarray, start: np.ndarray, rounds: int = 100) -> cluster.KMeans:
    return cluster.KMeans(len(start), init=start, n_init=1, max_iter=rounds, tol=0).fit(X)


def clustering(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray, title: str) -> None:
    """Two-dimensional points by cluster, with their centroids."""
    (ax,) = _panels(1, 5.5, 4.2)
    _draw(ax, X, labels, centroids, title)
    ax.legend()
    plt.show()


def the_idea() -> None:
    """The first steps of a run, and its end."""
    X = _three_groups()
    start = X[[0, 4, 26]]
    labels = metrics.pairwise_distances_argmin(X, start)
    end = _fit(X, start)
    axes = _panels(4, 3, 3.4)
    _draw(axes[0], X, None, start, "1. Start")
    _draw(axes[1], X, labels, start, "2. Assign")
    _draw(axes[2], X, labels, _fit(X, start, 1).cluster_centers_, "3. Update")
    _draw(axes[3], X, end.labels_, end.cluster_centers_, "4. After repeating")
    plt.show()


def random_starts() -> None:
    """Three starts for the same data."""
    X = _three_groups()
    starts = {"One in each group": [7, 33, 60], "Two in one group": [12, 55, 70], "All in one group": [27, 38, 45]}
    for ax, (title, rows) in zip(_panels(3), starts.items(), strict=True):
        _draw(ax, X, None, X[rows], title)
    plt.suptitle("Three possible starts with k = 3")
    plt.show()


def regions() -> None:
    """The part of the plane that belongs to each centroid."""
    X = _three_groups()
    centroids = np.array([[0.5, 1.5], [5.0, 0.0], [4.5, 5.0]])
    xs, ys = np.meshgrid(np.linspace(-3, 9, 400), np.linspace(-3, 9, 400))
    owner = metrics.pairwise_distances_argmin(np.column_stack([xs.ravel(), ys.ravel()]), centroids)
    (ax,) = _panels(1, 5, 4.5)
    ax.contourf(xs, ys, owner.reshape(xs.shape), levels=[-0.5, 0.5, 1.5, 2.5], colors=COLOURS[:3], alpha=0.15)
    _draw(ax, X, metrics.pairwise_distances_argmin(X, centroids), centroids, "Each point joins its nearest centroid")
    for j, (x, y) in enumerate(centroids):
        ax.annotate(f"$c_{j}$", (x, y), xytext=(-20, 6), textcoords="offset points", fontsize=13)
    plt.show()


def update_step() -> None:
    """Centroids moving to their means, and one without points."""
    X = _three_groups()
    old = np.array([[-2.0, 2.5], [8.0, -1.5], [5.5, 7.5]])
    new = _fit(X, old, 1).cluster_centers_
    empty = np.array([[11.5, 6.0]])
    (ax,) = _panels(1, 6.5, 4.5)
    _points(ax, X, metrics.pairwise_distances_argmin(X, old))
    _crosses(ax, old, "white", "before")
    _crosses(ax, np.vstack([new, empty]), "black", "after")
    for (x, y), (new_x, new_y) in zip(old, new, strict=True):
        style = {"arrowstyle": "->", "lw": 1.8, "shrinkA": 7, "shrinkB": 7}
        ax.annotate("", (new_x, new_y), (x, y), arrowprops=style)
    ax.text(11.5, 5.3, "no points:\nit stays", ha="center", va="top")
    ax.set(title="Each centroid moves to the mean of its points", xlabel="feature 1", ylabel="feature 2")
    ax.set(aspect="equal", xlim=(-3.5, 13.5))
    ax.legend(loc="upper left")
    plt.show()


def inertia_squares() -> None:
    """Three distances and the squares on them."""
    X = np.array([[0, 2], [3, 2], [10, 4]])
    centroids = np.array([[1, 2], [6, 1]])
    labels = np.array([0, 0, 1])
    (ax,) = _panels(1, 6, 4.6)
    for point, j, area in zip(X, labels, (1, 4, 25), strict=True):
        side = point - centroids[j]
        across = np.array([-side[1], side[0]])
        corners = np.array([centroids[j], point, point + across, centroids[j] + across])
        ax.fill(*corners.T, color=COLOURS[j], alpha=0.25)
        ax.plot(*corners[:2].T, color=COLOURS[j], lw=2)
        ax.annotate(str(area), tuple(corners.mean(axis=0)), ha="center", va="center", fontsize=13)
    _points(ax, X, labels, 70)
    _crosses(ax, centroids)
    ax.set(title="Inertia = 1 + 4 + 25 = 30", xlabel="feature 1", ylabel="feature 2", aspect="equal")
    ax.legend(loc="upper left")
    plt.show()


def run_on_a_line() -> None:
    """The run that the lesson works by hand."""
    x = np.array([0, 2, 4, 10, 14])
    steps: dict[str, tuple[np.ndarray | None, list[float]]] = {
        "start": (None, [0, 2]),
        "round 1": (np.array([0, 1, 1, 1, 1]), [0, 7.5]),
        "round 2": (np.array([0, 0, 1, 1, 1]), [1, 28 / 3]),
        "round 3": (np.array([0, 0, 0, 1, 1]), [2, 12]),
        "round 4": (np.array([0, 0, 0, 1, 1]), [2, 12]),
    }
    (ax,) = _panels(1, 7.5, 3.8)
    for row, (labels, centroids) in enumerate(steps.values()):
        ax.axhline(row, color="#DDDDDD", zorder=0)
        _points(ax, np.column_stack([x, np.full(len(x), row)]), labels, 70)
        _crosses(ax, np.array([[centroid, row - 0.3] for centroid in centroids]))
    ax.set_yticks(range(len(steps)), list(steps))
    ax.set(title="Points and centroids (crosses) after each round", xlabel="position", ylim=(4.4, -0.7))
    plt.show()


def progress(penguins: np.ndarray, labels: np.ndarray, inertias: Sequence[float]) -> None:
    """The penguins' clusters, and the inertia after each round."""
    left, right = _panels(2, 5, 3.8)
    _points(left, penguins[:, [0, 2]], labels)
    left.set(title="Your three clusters", xlabel="bill length (mm)", ylabel="flipper length (mm)")
    right.plot(range(1, len(inertias) + 1), inertias, marker="o", color=COLOURS[0])
    right.set(title="The inertia never rises", xlabel="round", ylabel="inertia")
    plt.show()


def local_minimum() -> None:
    """A good run and a stuck one."""
    X = six_groups()
    starts = {"A good start": [0, 15, 30, 45, 60, 75], "A bad start": [15, 30, 31, 45, 60, 75]}
    for ax, (title, rows) in zip(_panels(2, 5), starts.items(), strict=True):
        run = _fit(X, X[rows])
        _draw(ax, X, run.labels_, run.cluster_centers_, f"{title} ends at inertia {run.inertia_:.0f}")
    plt.show()


def plus_plus_chances() -> None:
    """Each point's chance of being drawn next."""
    X = _three_groups()
    for ax, rows, title in zip(_panels(2, 4.4, 4.2), ([7], [7, 33]), ("second", "third"), strict=True):
        gaps = metrics.pairwise_distances_argmin_min(X, X[rows])[1]
        ax.scatter(X[:, 0], X[:, 1], s=2 + 2.5 * gaps**2, color=COLOURS[0], alpha=0.5)
        _crosses(ax, X[rows], label="already chosen")
        ax.set(title=f"Drawing the {title} centroid", xlabel="feature 1", ylabel="feature 2", aspect="equal")
    plt.suptitle("Crosses are already chosen. The larger a dot, the greater its chance.")
    plt.show()


def compare_starts(results: dict[str, list[float]]) -> None:
    """The final inertias of many runs, sorted, for each kind of start."""
    best = min(min(values) for values in results.values())
    (ax,) = _panels(1, 7, 3.8)
    for j, (name, values) in enumerate(results.items()):
        label = f"{name}: {np.isclose(values, best).sum()} of {len(values)} runs reach the least inertia"
        ax.plot(range(1, len(values) + 1), sorted(values), SHAPES[j], color=COLOURS[j], ms=7 - 3 * j, label=label)
    ax.set(title="Where the runs end", xlabel="runs, from best to worst", ylabel="final inertia")
    ax.legend(loc="upper left")
    plt.show()


def restarts() -> None:
    """Three runs on the same data."""
    X = six_groups()
    starts = ([0, 15, 45, 46, 60, 75], [0, 15, 30, 45, 60, 75], [0, 15, 30, 60, 75, 76])
    for ax, rows, verdict in zip(_panels(3, 3.9, 3), starts, ("discard", "keep", "discard"), strict=True):
        run = _fit(X, X[rows])
        _draw(ax, X, run.labels_, run.cluster_centers_, f"Inertia {run.inertia_:.0f}: {verdict}")
    plt.show()


def against_species(penguins: np.ndarray, species: np.ndarray, found: dict[str, np.ndarray]) -> None:
    """The true species beside each clustering, with the colours matched."""
    names, truth = np.unique(species, return_inverse=True)
    views = {"The species": truth}
    for name, labels in found.items():
        renamings = [np.array(order)[np.asarray(labels, dtype=int)] for order in permutations(range(len(names)))]
        matched = max(renamings, key=lambda renamed: (renamed == truth).sum())
        views[f"{name}: {(matched == truth).mean():.0%} match"] = matched
    axes = _panels(len(views), 3.9, 3.8)
    for ax, (title, labels) in zip(axes, views.items(), strict=True):
        _points(ax, penguins[:, [0, 3]], labels)
        ax.set(title=title, xlabel="bill length (mm)", ylabel="body mass (g)")
    axes[0].legend(list(names), loc="upper left")
    plt.show()


def hard_cases() -> list[Case]:
    """Simulated, standardised data that defeats k-means: a name, the points and their true groups."""
    rng = np.random.default_rng(0)
    halves = np.repeat([0, 1], 100)
    # Slanted, because standardising would rescue stripes that run along an axis.
    stretched = (rng.normal(size=(200, 2)) * [3, 0.25] + np.outer(halves, [0, 2.5])) @ [[1, 1], [-1, 1]]
    unequal = rng.normal(size=(200, 2)) * np.where(halves, 0.15, 1.5)[:, None] + np.outer(halves, [2.5, 2.5])
    pair = rng.normal(scale=0.4, size=(200, 2)) + np.outer(halves, [2, 2])
    outliers = np.vstack([pair, np.array([[17, 16], [18, 14.5], [19, 16.5]])])
    moons, sides = datasets.make_moons(200, noise=0.06, random_state=0)
    cases = [
        ("Moons", moons, sides),
        ("Stretched", stretched, halves),
        ("Unequal spread", unequal, halves),
        ("Outliers", outliers, np.append(halves, [2, 2, 2])),
    ]
    return [(name, (X - X.mean(axis=0)) / X.std(axis=0), truth) for name, X, truth in cases]


def failures(cases: Sequence[Case], answers: Sequence[np.ndarray]) -> None:
    """The true groups above what k-means finds."""
    _, axes = plt.subplots(2, len(cases), figsize=(12, 5.8), layout="constrained")
    for (top, bottom), (name, X, truth), labels in zip(axes.T, cases, answers, strict=True):
        _draw(top, X, truth, None, name)
        # Cluster numbers are arbitrary, so take the numbering whose colours match the top row best.
        matched = max(labels, 1 - labels, key=lambda each: (each == truth).sum())
        _draw(bottom, X, matched, None, "K-means with k = 2")
        for ax in (top, bottom):
            ax.set_adjustable("datalim")
    plt.show()


def ready_made_assign(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Stands in for your assign step."""
    return metrics.pairwise_distances_argmin(X, centroids)


def ready_made_update(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Stands in for your update step."""
    return pd.DataFrame(X).groupby(labels).mean().combine_first(pd.DataFrame(centroids)).to_numpy()


def one_step(assign: Callable, update: Callable, start: str, step: int) -> None:
    """K-means after so many steps. Odd steps assign, and even steps update."""
    X = six_groups()
    rows = {"spread out": [0, 15, 30, 45, 60, 75], "two together": [15, 30, 31, 45, 60, 75], "in one corner": range(6)}
    labels, centroids, title = None, X[list(rows[start])], "Step 0: the start"
    for number in range(1, step + 1):
        if number % 2:
            labels = np.asarray(assign(X, centroids), dtype=int)
        else:
            centroids = np.asarray(update(X, labels, centroids))
        total = X.size * metrics.mean_squared_error(X, centroids[labels])
        title = f"Step {number}: {'assign' if number % 2 else 'update'}. Inertia {total:.0f}"
    _, ax = plt.subplots(figsize=(6.4, 4.4))
    _draw(ax, X, labels, centroids, title)
    ax.set(xlim=(-3, 19), ylim=(-3, 13))


def _star(ax: Axes, star: np.ndarray) -> None:
    ax.scatter(star[0], star[1], s=260, marker="*", color="gold", edgecolor="black", zorder=2.5)
    ax.locator_params(nbins=12)
    ax.grid(alpha=0.3)


def star_groups(X: np.ndarray, star: np.ndarray) -> None:
    """Your groups and your star, on a grid for reading coordinates."""
    (ax,) = _panels(1, 6.5, 6)
    _draw(ax, X, None, None, "Your five groups")
    _star(ax, star)
    plt.show()


def where_it_ends(X: np.ndarray, star: np.ndarray, start: Sequence) -> None:
    """Your start, and the clusters that k-means reaches from it."""
    first = centroids = np.array(start, dtype=float)
    for _ in range(30):
        labels = ready_made_assign(X, centroids)
        centroids = ready_made_update(X, labels, centroids)
    left, right = _panels(2, 5.5, 5)
    _draw(left, X, None, first, "Your start")
    _draw(right, X, labels, centroids, f"The end: {len(set(labels))} clusters have points")
    for ax in (left, right):
        _star(ax, star)
    plt.show()


def bird_groups(birds: np.ndarray, rows: Sequence[int] = ()) -> None:
    """Your birds, with a ring around the chosen rows."""
    (ax,) = _panels(1, 6, 5)
    _points(ax, birds, None)
    chosen = birds[[int(row) for row in rows if 0 <= row < len(birds)]]
    ax.scatter(chosen[:, 0], chosen[:, 1], s=110, facecolor="none", edgecolor=COLOURS[5], lw=2)
    ax.set(title="Your birds", xlabel="bill length (mm)", ylabel="body mass (g)")
    plt.show()
