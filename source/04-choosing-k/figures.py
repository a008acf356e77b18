"""Pictures for the lesson on choosing k."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.typing import ArrayLike
from sklearn.cluster import KMeans

# The Okabe-Ito colours stay distinct for colour-blind readers.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
BLUE, ORANGE, GREEN, *_ = COLOURS
MARKERS = "os^DvP*"


def _scatter(ax: Axes, X: np.ndarray, labels: np.ndarray, title: str, size: int = 16) -> None:
    # Colours go from left to right, so that they match between panels however the clusters are numbered.
    for i, label in enumerate(sorted(set(labels), key=lambda label: X[labels == label, 0].mean())):
        x, y = X[labels == label].T
        ax.scatter(x, y, s=size, color=COLOURS[i % 7], marker=MARKERS[i % 7], label=str(label))
    ax.set(title=title, xlabel="feature 1", ylabel="feature 2")


def clusterings(X: np.ndarray, panels: dict[str, np.ndarray], names: tuple[str, str] | None = None) -> None:
    """The same points once for each {title: labels}. Named axes also get a legend."""
    _, axes = plt.subplots(1, len(panels), figsize=(4 * len(panels), 3.8), layout="constrained", squeeze=False)
    for ax, (title, labels) in zip(axes[0], panels.items(), strict=True):
        _scatter(ax, X, labels, title)
        if names:
            ax.set(xlabel=names[0], ylabel=names[1])
            ax.legend(loc="lower left", fontsize="small")
        else:
            ax.set_aspect("equal", adjustable="datalim")
    plt.show()


def curve(
    ax: Axes, ks: ArrayLike, values: ArrayLike, chosen: int, title: str, measure: str, line: bool = False
) -> None:
    """A measure against k, with a ring round the chosen k and, if asked for, the line from first to last."""
    ks, values = np.asarray(ks), np.asarray(values)
    ax.plot(ks, values, "o-", color=BLUE)
    if line:
        ax.plot(ks[[0, -1]], values[[0, -1]], "--", color="grey", label="line from first to last")
    ax.scatter(chosen, values[ks == chosen], s=220, fc="none", ec=ORANGE, lw=2.5, label=f"chosen: k = {chosen:.0f}")
    ax.set(title=title, xlabel="number of clusters k", ylabel=measure, xticks=ks if len(ks) < 15 else ks[1::2])
    ax.margins(y=0.1)
    ax.legend()


def silhouettes(ax: Axes, values: ArrayLike, labels: np.ndarray, title: str) -> None:
    """One bar for each point, sorted within its cluster."""
    values = np.asarray(values)
    start, middles = 0, []
    for i, label in enumerate(np.unique(labels)):
        bars = np.sort(values[labels == label])
        ax.fill_betweenx(start + np.arange(len(bars)), bars, step="mid", color=COLOURS[i % 7])
        middles.append(start + len(bars) / 2)
        start += len(bars) + 6
    ax.axvline(values.mean(), color="black", linestyle="--")
    ax.set_yticks(middles, np.unique(labels))
    ax.set(title=f"{title} (mean {values.mean():.3f})", xlabel="silhouette s(i)", ylabel="cluster")


def elbow_idea() -> None:
    """The worked example, with its two gaps."""
    _, ax = plt.subplots(figsize=(6.5, 3.8), layout="constrained")
    curve(ax, [1, 2, 4, 7], [100, 60, 20, 10], 4, "The elbow has the largest gap to the line", "inertia", line=True)
    for k, low, high in ((2, 60, 85), (4, 20, 55)):
        ax.vlines(k, low, high, color=GREEN, linewidth=2)
        ax.text(k + 0.07, low + 8, f"gap {high - low}", va="center")
    plt.show()


def silhouette_idea() -> None:
    """One point's distances to its own cluster and to two others."""
    own = np.array([[2.2, 2.0], [0.4, 1.2], [0.2, 2.6], [1.3, 3.3]])
    near = np.array([[5.6, 3.0], [6.2, 4.0], [6.8, 2.7]])
    far = np.array([[8.8, 0.0], [9.8, 1.0], [10.3, 0.2]])
    _, ax = plt.subplots(figsize=(8.5, 4.4), layout="constrained")
    _scatter(ax, np.vstack([own, near, far]), np.repeat([0, 1, 2], [4, 3, 3]), "The two distances of point i", 70)
    for group, colour, style in ((own[1:], BLUE, "-"), (near, ORANGE, "-"), (far, GREEN, ":")):
        for point in group:
            ax.plot(*np.array([own[0], point]).T, style, color=colour, zorder=0)
    ax.text(2.2, 1.55, "i", fontsize=14, fontweight="bold", ha="center")
    ax.text(-0.2, 0.2, "own cluster:\nthe mean length is a(i)")
    ax.text(7.0, 3.2, "next best cluster:\nthe mean length is b(i)")
    ax.text(7.6, 1.5, "farther away: not used")
    ax.set(aspect="equal", ylim=(-0.5, 4.5))
    plt.show()


def noise_idea() -> None:
    """Two clusters with and without the noise around them."""
    labels = np.repeat([0, 1], 20)
    X = np.array([[2.5, 3.0], [7.0, 4.5]])[labels] + np.random.default_rng(1).normal(scale=0.45, size=(40, 2))
    noise = np.array([[0.3, 6.5], [4.6, 0.4], [9.5, 1.0], [4.4, 7.0], [0.2, 0.5], [9.7, 7.2]])
    _, axes = plt.subplots(1, 2, figsize=(9, 3.5), layout="constrained", sharex=True, sharey=True)
    _scatter(axes[0], X, labels, "Two clusters and some noise")
    _scatter(axes[1], X, labels, "What the score is computed from")
    axes[0].scatter(*noise.T, color="black", marker="x", label="−1 (noise)")
    axes[0].legend(loc="center left", bbox_to_anchor=(0.1, 0.76))
    plt.show()


def davies_bouldin_idea() -> None:
    """Two pairs of clusters: one easy to tell apart, one hard."""
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    unit = np.column_stack([np.cos(angles), np.sin(angles)]) * np.tile([0.6, 1.4], 6)[:, None]
    _, axes = plt.subplots(1, 2, figsize=(11, 3.8), layout="constrained", sharex=True, sharey=True)
    cases = (((1, 1), 8, "Tight and far apart: R = (1 + 1) / 8"), ((2, 2), 5, "Wide and close: R = (2 + 2) / 5"))
    for ax, (spreads, gap, title) in zip(axes, cases, strict=True):
        centres = np.array([[0, 0], [gap, 0]])
        X = np.vstack([centre + spread * unit for centre, spread in zip(centres, spreads, strict=True)])
        _scatter(ax, X, np.repeat([0, 1], 12), title)
        for (x, y), spread, colour in zip(centres, spreads, (BLUE, ORANGE), strict=True):
            ax.add_patch(Circle((float(x), float(y)), spread, color=colour, alpha=0.15))
            ax.plot([x, x], [y, y + spread], color=colour)
            ax.text(x, 1.4 * spread + 0.25, f"spread S = {spread}", ha="center")
        ax.plot(*centres.T, "X-", color="black")
        ax.text(gap / 2, 0.2, f"M = {gap}", ha="center")
        ax.set(aspect="equal", ylim=(-3.2, 3.8))
    plt.show()


def peak_idea() -> None:
    """A sketch of the silhouette score against k."""
    _, ax = plt.subplots(figsize=(6.5, 3.5), layout="constrained")
    curve(ax, range(2, 9), [0.35, 0.44, 0.55, 0.7, 0.58, 0.47, 0.4], 5, "A sketch: take the peak", "silhouette score")
    ax.text(2, 0.58, "too few clusters:\na(i) is large")
    ax.text(5.1, 0.37, "too many clusters:\nb(i) is small")
    plt.show()


def example(name: str) -> np.ndarray:
    """120 simulated points: "four groups", "two pairs" or "no groups"."""
    rng = np.random.default_rng(2)
    if name == "no groups":
        return rng.uniform(0, 12, (120, 2))
    centres = {"four groups": [[1, 2], [3, 10], [9, 1], [11, 9]], "two pairs": [[0, 3], [2, 0], [10, 12], [12, 9]]}
    return np.repeat(centres[name], 30, axis=0) + rng.normal(scale=0.6, size=(120, 2))


def one_k(silhouette_values: Callable, data: str, k: int) -> None:
    """K-means with this k, beside its silhouette plot."""
    X = example(data)
    model = KMeans(n_clusters=k, n_init=10, random_state=0).fit(X)
    # Numbered from left to right, so that a cluster has one colour in both panels.
    labels = model.cluster_centers_[:, 0].argsort().argsort()[model.labels_]
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 4.4))
    _scatter(left, X, labels, f"{data.capitalize()}, k = {k}")
    left.set(xlim=(-2.5, 14.5), ylim=(-2.5, 14.5), aspect="equal")
    silhouettes(right, silhouette_values(X, labels), labels, "Silhouettes")
    right.set(xlim=(-0.2, 1))
