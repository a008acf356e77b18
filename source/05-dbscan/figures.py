"""The pictures of the lesson on DBSCAN."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from sklearn import cluster

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#777777"
COLOURS = [BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]
MARKERS = "os^Dv"
TYPES = {"core": (BLUE, "o"), "border": (ORANGE, "s"), "noise": ("black", "x")}
SEVEN = np.array([[1, 1], [2, 1], [1, 2], [2, 2], [4, 2], [5, 3], [7, 0]])


def _panels(count: int, width: float = 6.0, height: float = 4.2) -> list[Axes]:
    axes = plt.subplots(1, count, figsize=(width * count, height), layout="constrained", squeeze=False)[1][0]
    for ax in axes:
        ax.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
    return list(axes)


def _dots(ax: Axes, X: np.ndarray, **style: Any) -> None:
    ax.scatter(X[:, 0], X[:, 1], **style)


def _disc(ax: Axes, centre: np.ndarray, radius: float, colour: str = BLUE) -> None:
    ax.add_patch(Circle((centre[0], centre[1]), radius, facecolor=(colour, 0.07), edgecolor=(colour, 0.5), zorder=0))


def _seven(title: str, names: Sequence[object] = range(7)) -> Axes:
    (ax,) = _panels(1)
    for name, (x, y) in zip(names, SEVEN, strict=True):
        ax.annotate(str(name), (x, y), xytext=(0, -15), textcoords="offset points", ha="center")
    ax.set(title=title, xlim=(-1.3, 8), ylim=(-1.3, 4.7))
    return ax


def _split(ax: Axes, X: np.ndarray, chosen: Sequence[int], inside: str, outside: str) -> None:
    _dots(ax, X[list(chosen)], c=BLUE, s=50, label=inside)
    _dots(ax, np.delete(X, list(chosen), axis=0), c="white", edgecolors=GREY, s=50, label=outside)


def _by_type(ax: Axes, X: np.ndarray, kinds: Sequence[str], size: int) -> None:
    for kind, (colour, marker) in TYPES.items():
        rows = X[np.asarray(kinds) == kind]
        _dots(ax, rows, c=colour, marker=marker, s=size, label=f"{kind} ({len(rows)})")
    ax.legend(loc="upper right")


def _by_cluster(ax: Axes, X: np.ndarray, labels: np.ndarray, title: str, size: int = 18) -> None:
    labels = np.asarray(labels)
    names, sizes = np.unique(labels[labels != -1], return_counts=True)
    for rank, name in enumerate(names[np.argsort(-sizes, kind="stable")]):
        _dots(ax, X[labels == name], c=COLOURS[rank % len(COLOURS)], marker=MARKERS[rank % len(MARKERS)], s=size)
    noise = X[labels == -1]
    if len(noise):
        _dots(ax, noise, c="black", marker="x", s=size, linewidths=0.8, label="noise")
        ax.legend(loc="lower left")
    ax.set_title(f"{title}: {len(names)} cluster{'' if len(names) == 1 else 's'}, {len(noise)} noise points")


def clusterings(X: np.ndarray, results: Mapping[str, np.ndarray]) -> None:
    """One panel for each clustering of the same points."""
    for ax, (title, labels) in zip(_panels(len(results), 4.5, 4), results.items(), strict=True):
        _by_cluster(ax, X, labels, title)
    plt.show()


def neighbourhood() -> None:
    """The neighbourhood of one of the seven points."""
    ax = _seven("The neighbourhood of point 4, with eps = 2")
    _disc(ax, SEVEN[4], 2)
    ax.plot([4, 4], [2, 4], c=GREY, ls="--", zorder=0)
    ax.text(4.1, 3.1, "eps")
    _split(ax, SEVEN, [3, 4, 5], "in the neighbourhood", "outside")
    ax.legend(loc="lower left")
    plt.show()


def neighbour_counts() -> None:
    """The size of each neighbourhood."""
    ax = _seven("Size of each point's neighbourhood, with eps = 2", [f"size {n}" for n in (4, 4, 4, 5, 3, 2, 1)])
    _disc(ax, SEVEN[3], 2)
    _disc(ax, SEVEN[4], 2, GREY)
    _split(ax, SEVEN, [0, 1, 2, 3], "4 or more: core point", "fewer than 4")
    ax.legend(loc="lower left")
    plt.show()


def three_types() -> None:
    """The types of the seven points, and how far the core points reach."""
    ax = _seven("The reach of the core points (eps = 2, min_samples = 4)")
    for centre in SEVEN[:4]:
        _disc(ax, centre, 2)
    _by_type(ax, SEVEN, ["core"] * 4 + ["border"] + ["noise"] * 2, size=50)
    plt.show()


def types(X: np.ndarray, kinds: Sequence[str], title: str) -> None:
    """Points marked as core, border or noise."""
    (ax,) = _panels(1, height=5)
    _by_type(ax, X, kinds, size=22)
    ax.set_title(title)
    plt.show()


def growth() -> None:
    """A cluster spreading along a chain, with eps = 1 and min_samples = 3."""
    angles = np.linspace(np.pi, 0, 9)
    X = np.vstack([2 * np.column_stack([np.cos(angles), np.sin(angles)]), [[0, 0]]])
    stages = [
        ("One core point starts", 4, 5),
        ("Core points pass it on", 3, 6),
        ("It stops at the border points", 1, 8),
    ]
    for ax, (title, first, end) in zip(_panels(3, 4.2, 3.4), stages, strict=True):
        for centre in X[first:end]:
            _disc(ax, centre, 1)
        _split(ax, X, range(first - 1, end + 1), "in the cluster", "not reached")
        ax.set(title=title, xlim=(-3.1, 3.1), ylim=(-1.2, 3.2))
        ax.legend(loc="lower center", ncols=2, fontsize="small")
    plt.suptitle("Growing a cluster with eps = 1 and min_samples = 3")
    plt.show()


def third_neighbour() -> None:
    """The circles that two of the seven points need in order to hold three others."""
    ax = _seven("The smallest circle that holds 3 other points")
    for i, j, radius, colour in ((0, 3, 2**0.5, BLUE), (4, 1, 5**0.5, ORANGE)):
        _disc(ax, SEVEN[i], radius, colour)
        ax.plot(*SEVEN[[i, j]].T, c=colour, label=f"point {i}: radius {radius:.2f}")
    _dots(ax, SEVEN, c="black", s=40, zorder=3)
    ax.legend(loc="upper left")
    plt.show()


def k_distance_plot(distances: np.ndarray, k: int, radii: Sequence[float]) -> None:
    """The sorted k-distances, with a line for each candidate radius."""
    _, ax = plt.subplots(figsize=(7, 4.2), layout="constrained")
    ax.plot(np.asarray(distances), c=BLUE, marker=".")
    for eps in radii:
        ax.axhline(eps, c=ORANGE, ls="--")
        ax.annotate(f"eps = {eps}", (0, eps), xytext=(0, 4), textcoords="offset points")
    ax.set(title=f"k-distance plot, k = {k}", xlabel="points, from most crowded to loneliest", ylabel="k-distance")
    ax.set_ylim(0, 1.1 * ax.get_ylim()[1])
    plt.show()


def arc_and_chord() -> None:
    """A slice through the Earth, with both ways between two places."""
    (ax,) = _panels(1, height=3.6)
    angles = np.radians(np.linspace(40, 140))
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    _disc(ax, np.zeros(2), 1, GREY)
    ax.plot(*arc.T, c=BLUE, lw=3)
    ax.plot(*arc[[0, -1]].T, c=ORANGE, lw=3, ls="--")
    ax.plot(*np.array([arc[0], [0, 0], arc[-1]]).T, c=GREY, marker="o", markerfacecolor="black")
    for y, text in ((1.05, "s, along the surface"), (0.69, "c, the chord"), (-0.11, "centre of the Earth")):
        ax.text(0, y, text, ha="center")
    ax.text(0.43, 0.26, "R")
    ax.set(title="Two distances between the same places", xlim=(-1.1, 1.1), ylim=(-0.2, 1.2))
    ax.set_axis_off()
    plt.show()


def world_map(places: pd.DataFrame, labels: np.ndarray, title: str) -> None:
    """Clustered places by longitude and latitude."""
    (ax,) = _panels(1, 12, 5)
    _by_cluster(ax, places[["lon", "lat"]].to_numpy(), labels, title, size=14)
    ax.set(xlabel="longitude (degrees)", ylabel="latitude (degrees)", xlim=(-180, 180), ylim=(-60, 80))
    ax.grid(alpha=0.2)
    plt.show()


def ready_made_dbscan(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Stands in for your DBSCAN."""
    return cluster.DBSCAN(eps=eps, min_samples=min_samples).fit_predict(X)


def one_radius(find_clusters: Callable, X: np.ndarray, eps: float = 0.15, min_samples: int = 5) -> None:
    """The clusters for one setting, with a circle that shows the size of eps."""
    _, ax = plt.subplots(figsize=(6, 4.8))
    _by_cluster(ax, X, find_clusters(X, eps, min_samples), f"eps = {eps}")
    _disc(ax, np.array([1.7, 1.6]), eps, GREY)
    ax.set(xlabel="feature 1", ylabel="feature 2", aspect="equal", xlim=(-2.4, 2.4), ylim=(-2.3, 2.3))


def plain(X: np.ndarray, title: str) -> None:
    """Points without labels, on a grid for reading distances."""
    (ax,) = _panels(1, 6.5, 5.5)
    _dots(ax, X, c=GREY, s=14)
    ax.set_title(title)
    ax.grid(alpha=0.3)
    plt.show()
