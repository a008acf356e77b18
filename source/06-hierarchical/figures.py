"""Pictures and simulated data for the lesson on hierarchical clustering."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.cluster import hierarchy

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"]
BLUE, ORANGE = COLOURS[:2]
GREY = "#777777"

# The worked example: five points on a line, and their single-linkage tree.
LINE = np.array([0, 1, 4, 9, 11])
LINE_TREE = np.array([[0, 1, 1, 2], [3, 4, 2, 2], [2, 5, 3, 3], [6, 7, 5, 5]])


def _panels(count: int, width: float = 10, height: float = 3.6) -> np.ndarray:
    return plt.subplots(1, count, figsize=(width, height), layout="constrained", squeeze=False)[1][0]


def _line_tree(ax: Axes, title: str) -> list[tuple[float, float]]:
    """Draw the worked example's tree, and return the position of each id."""
    nodes: list[tuple[float, float]] = [(i, 0) for i in range(5)]
    for left, right, height, _ in LINE_TREE.tolist():
        (x1, y1), (x2, y2) = nodes[left], nodes[right]
        ax.plot([x1, x1, x2, x2], [y1, height, height, y2], color=BLUE)
        nodes.append(((x1 + x2) / 2, height))
    ax.set(title=title, xlabel="point", ylabel="height (distance)", xticks=range(5), xlim=(-0.5, 4.5), ylim=(0, 5.7))
    return nodes


def merge_by_merge() -> None:
    """The clusters after each merge, beside the dendrogram."""
    steps, dendrogram = _panels(2)
    spans: list[tuple[int, int]] = []
    for step, span in enumerate([None, (0, 1), (9, 11), (0, 4), (0, 11)]):
        spans = spans if span is None else [*spans, span]
        for ends in spans:
            steps.plot(ends, [step, step], color="#A6D3EE", linewidth=18, solid_capstyle="round")
        steps.scatter(LINE, [step] * 5, color="black", zorder=3)
    for point, position in enumerate(LINE):
        steps.text(position, -0.25, str(point), ha="center")
    steps.set_yticks(range(5), ["start", "merge 1", "merge 2", "merge 3", "merge 4"])
    steps.set(title="Points 0 to 4, merged across the smallest gap", xlabel="position", xticks=LINE, ylim=(4.6, -0.8))
    for step, (x, y) in enumerate(_line_tree(dendrogram, "The dendrogram")[5:], start=1):
        dendrogram.text(x, y - 0.4, f"merge {step}", ha="center")
    plt.show()


def four_linkages() -> None:
    """The lines that each linkage measures between two clusters."""
    A, B = np.array([[0, 1], [1, 3], [2, 0.6]]), np.array([[4.3, 1], [5.8, 0], [6.8, 2.8]])
    links = {
        "single: the closest pair": [(A[2], B[0])],
        "complete: the farthest pair": [(A[0], B[2])],
        "average: all pairs": [(a, b) for a in A for b in B],
        "Ward: means and sizes": [(A.mean(axis=0), B.mean(axis=0))],
    }
    for ax, (title, lines) in zip(_panels(4, 11, 2.2), links.items(), strict=True):
        for line in lines:
            ax.plot(*np.transpose(line), color="black", linewidth=1, marker="x", zorder=1)
        ax.scatter(*A.T, color=BLUE, s=70)
        ax.scatter(*B.T, color=ORANGE, s=70, marker="s")
        ax.text(0, 2.6, "A", color=BLUE, weight="bold")
        ax.text(6.5, 0.3, "B", color=ORANGE, weight="bold")
        ax.set(title=title, xticks=[], yticks=[], aspect="equal", xlim=(-0.6, 7.4), ylim=(-0.6, 3.8))
    plt.show()


def cost_of_a_merge() -> None:
    """The distances to the mean before and after a merge."""
    corners = np.array([[0, 0], [0, 3], [4, 0], [4, 3]])
    stages = {
        "Two clusters: inertia 4 · 1.5² = 9": [(0, 1.5), (0, 1.5), (4, 1.5), (4, 1.5)],
        "Merged: inertia 4 · 2.5² = 25": [(2, 1.5)] * 4,
    }
    for ax, (title, means) in zip(_panels(2, 8, 3.2), stages.items(), strict=True):
        for corner, mean in zip(corners, means, strict=True):
            ax.plot(*np.transpose([corner, mean]), ":", color=GREY, zorder=1)
        ax.scatter(*corners[:2].T, color=BLUE, s=70, label="A")
        ax.scatter(*corners[2:].T, color=ORANGE, s=70, marker="s", label="B")
        ax.scatter(*np.transpose(means), color="black", s=70, marker="x", label="mean")
        ax.set(title=title, xlabel="feature 1", ylabel="feature 2", aspect="equal", xlim=(-0.5, 4.5), ylim=(-0.5, 3.5))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def distance_matrix() -> None:
    """The worked example's distances, with the closest pair framed."""
    D = np.abs(LINE[:, None] - LINE)
    (ax,) = _panels(1, 4.5)
    ax.imshow(np.where(D == 0, np.nan, D), cmap="Blues", vmin=-2, vmax=20)
    for (i, j), distance in np.ndenumerate(D):
        ax.text(j, i, str(distance), ha="center", va="center", color=GREY if i == j else "black")
    for corner in ((0.5, -0.5), (-0.5, 0.5)):
        ax.add_patch(plt.Rectangle(corner, 1, 1, fill=False, edgecolor=ORANGE, linewidth=3, clip_on=False))
    ax.set(title="Distances between the five points", xlabel="column j", ylabel="row i")
    plt.show()


def tree_with_ids() -> None:
    """The worked example's tree, with the id of every cluster."""
    (ax,) = _panels(1, 6)
    circle = {"boxstyle": "circle", "facecolor": "white", "edgecolor": ORANGE}
    for number, (x, y) in enumerate(_line_tree(ax, "Every point and every merge has an id")):
        ax.text(x, y, str(number), ha="center", va="center", bbox=circle)
    ax.set(ylim=(-0.5, 5.7))
    plt.show()


def two_cuts() -> None:
    """The worked example's tree, cut into two and into three clusters."""
    cuts = {"k = 2: three merges lie below the cut": (4, [1.25, 3.5]), "k = 3: two merges": (2.5, [0.5, 2, 3.5])}
    for ax, (title, (height, crossings)) in zip(_panels(2, 9, 3.2), cuts.items(), strict=True):
        _line_tree(ax, title)
        ax.axhline(height, color="black", linestyle="--")
        ax.scatter(crossings, [height] * len(crossings), color=ORANGE, s=70, zorder=3)
    plt.show()


def _dendrogram(ax: Axes, Z: np.ndarray, title: str, names: list[int] | None = None, leaves: str = "point") -> None:
    matrix = np.asarray(Z, dtype=float)
    hierarchy.dendrogram(
        matrix, ax=ax, labels=names, link_color_func=lambda _: BLUE, leaf_rotation=90, leaf_font_size=8
    )
    ax.set(title=title, xlabel=leaves, ylabel="height (distance)")


def tree(Z: np.ndarray, title: str, cut: float, names: list[int] | None = None, leaves: str = "point") -> None:
    """The dendrogram of a linkage matrix, with a cut."""
    (ax,) = _panels(1, height=4)
    _dendrogram(ax, Z, title, names, leaves)
    ax.axhline(cut, color=ORANGE, linestyle="--", label=f"cut at height {cut}")
    ax.legend(loc="upper right")
    plt.show()


def trees_side_by_side(trees: dict[str, np.ndarray]) -> None:
    """One dendrogram for each linkage matrix."""
    for ax, (title, Z) in zip(_panels(len(trees)), trees.items(), strict=True):
        _dendrogram(ax, Z, title, leaves="points")
        ax.set_xticks([])
    plt.show()


def clusterings(rows: dict[str, tuple[np.ndarray, dict[str, np.ndarray]]]) -> None:
    """A row of scatter plots for each data set, with one plot for each list of labels."""
    columns = max(len(results) for _, results in rows.values())
    _, grid = plt.subplots(len(rows), columns, figsize=(11, 2.9 * len(rows)), layout="constrained", squeeze=False)
    for axes, (name, (X, results)) in zip(grid, rows.items(), strict=True):
        for ax, (title, labels) in zip(axes, results.items(), strict=True):
            for label, colour, marker in zip(np.unique(labels), cycle(COLOURS), cycle("os^Dv")):
                ax.scatter(*X[np.asarray(labels) == label].T, color=colour, marker=marker, s=22)
            ax.set(title=f"{name}, {title}", xlabel="feature 1", ylabel="feature 2")
            ax.set_aspect("equal", adjustable="datalim")
    plt.show()


def years(sea: pd.DataFrame, labels: np.ndarray) -> None:
    """The monthly temperatures of each year, with one panel for each cluster, coolest first."""
    groups = sorted((group for _, group in sea.groupby(np.asarray(labels))), key=lambda group: group.mean(axis=None))
    for ax, group, colour in zip(_panels(len(groups), 11, 3.4), groups, cycle(COLOURS)):
        if len(group) > 4:
            ax.plot(range(1, 13), group.T.to_numpy(), color=colour, alpha=0.5)
        else:
            for (year, months), style in zip(group.iterrows(), cycle(["-", "--", ":", "-."])):
                ax.plot(range(1, 13), months.to_numpy(), style, color=colour, label=str(year))
            ax.legend(loc="lower left")
        ax.set(title=f"{len(group)} years, mean {group.mean(axis=None):.1f} °C", xlabel="month")
        ax.set(ylabel="sea temperature (°C)", ylim=(18, 30), xticks=range(1, 13))
    plt.show()


def ring_and_core() -> np.ndarray:
    """36 simulated points: a ring around a small blob."""
    rng = np.random.default_rng(1)
    angles = np.linspace(0, 2 * np.pi, 26, endpoint=False)
    ring = 4 * np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(scale=0.12, size=(26, 2))
    return np.vstack([ring, rng.normal(scale=0.5, size=(10, 2))])


def bridged_blobs() -> np.ndarray:
    """38 simulated points: two blobs, a thin bridge between them and one straggler."""
    rng = np.random.default_rng(1)
    left, right = rng.normal(loc=[[[-3, 0]], [[3, 0]]], scale=0.6, size=(2, 14, 2))
    bridge = np.column_stack([np.linspace(-2, 2, 9), rng.normal(scale=0.05, size=9)])
    return np.vstack([left, right, bridge, [[3.6, 2.4]]])


def ready_made_tree(X: np.ndarray, method: str) -> np.ndarray:
    """Stands in for your agglomerate."""
    return hierarchy.linkage(X, method)


def groups_in_groups() -> np.ndarray:
    """24 simulated points: two pairs of small groups."""
    centres = np.repeat([[0, 0], [1, 4], [9, 1], [12, 4]], 6, axis=0)
    return centres + np.random.default_rng(2).normal(scale=0.55, size=centres.shape)


@cache
def _tree_of_groups(build_tree: Callable, linkage: str) -> np.ndarray:
    return np.asarray(build_tree(groups_in_groups(), linkage), dtype=float)


def _groups(ax: Axes, X: np.ndarray, labels: np.ndarray) -> None:
    for label, colour, marker in zip(np.unique(labels), cycle(COLOURS), cycle("os^DvP")):
        ax.scatter(X[labels == label, 0], X[labels == label, 1], color=colour, marker=marker, s=30)


def one_cut(build_tree: Callable, linkage: str, height: int = 50) -> None:
    """A tree and its clusters, cut at so many per cent of the highest merge."""
    Z = _tree_of_groups(build_tree, linkage)
    cut = Z[-1, 2] * height / 100
    labels = hierarchy.fcluster(Z, cut, "distance")
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
    hierarchy.dendrogram(Z, ax=left, no_labels=True, link_color_func=lambda _: GREY)
    left.axhline(cut, color=ORANGE, linestyle="--")
    left.set(title=f"Cut at height {cut:.1f}", ylabel="height (distance)", ylim=(0, 1.1 * Z[-1, 2]))
    _groups(right, groups_in_groups(), labels)
    right.set(title=f"Number of clusters: {labels.max()}", aspect="equal", xlim=(-2, 14), ylim=(-4, 8))


def villages(houses: np.ndarray, star: np.ndarray, new: Sequence = ()) -> None:
    """Your houses in two single-linkage clusters, with a ring around each new house."""
    X = np.vstack([houses, *new])
    (ax,) = _panels(1, 6.5, 6)
    _groups(ax, X, hierarchy.cut_tree(hierarchy.linkage(X, "single"), 2).ravel())
    ax.scatter(*X[len(houses) :].T, s=160, facecolor="none", edgecolor="black")
    ax.scatter(star[0], star[1], s=260, marker="*", color="gold", edgecolor="black")
    ax.set(title="Single linkage with k = 2", xlabel="x", ylabel="y")
    ax.set_aspect("equal", adjustable="datalim")
    ax.locator_params(nbins=14)
    ax.grid(alpha=0.3)
    plt.show()
