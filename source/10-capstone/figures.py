"""The pictures of the capstone."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy import stats
from sklearn import cluster, metrics

COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999999", "#000000"]
MARKERS = "os^DvP*X"


def _panels(count: int, width: float, height: float = 3.6) -> list[Axes]:
    _, axes = plt.subplots(1, count, figsize=(width, height), squeeze=False, layout="constrained")
    return list(axes[0])


def _words(column: object) -> str:
    return str(column).replace("_", " ")


def _groups(ax: Axes, points: np.ndarray, labels: ArrayLike) -> None:
    labels = np.asarray(labels).astype(int)
    for i, label in enumerate(np.unique(labels)):
        x, y = points[labels == label, :2].T
        ax.scatter(x, y, s=16, alpha=0.7, color=COLOURS[i % 8], marker=MARKERS[i % 8], label=f"segment {label}")


def histograms(table: pd.DataFrame) -> None:
    """One histogram for each column."""
    for ax, column in zip(_panels(table.shape[1], 11, 2.8), table.columns, strict=True):
        ax.hist(table[column], bins=16, color=COLOURS[0])
        ax.set(title=_words(column), xlabel="value", ylabel="customers")
    plt.show()


def segments(customers: pd.DataFrame, labelings: Mapping[str, ArrayLike]) -> None:
    """The first two columns, coloured by each of several labellings."""
    for ax, (title, labels) in zip(_panels(len(labelings), 5 * len(labelings)), labelings.items(), strict=True):
        _groups(ax, customers.to_numpy(), labels)
        ax.set(title=title, xlabel=_words(customers.columns[0]), ylabel=_words(customers.columns[1]))
        ax.legend(fontsize=8, ncols=2)
        ax.set_ylim(top=17)  # room for the legend
    plt.show()


def choice_of_k(ks: Sequence[int], inertias: Sequence[float], silhouettes: Sequence[float], title: str) -> None:
    """The elbow plot beside the silhouette plot."""
    left, right = _panels(2, 10, 3.2)
    left.plot(ks, inertias, "o-", color=COLOURS[0])
    left.set(title=f"Inertia, {title}", xlabel="k", ylabel="inertia", ylim=(0, None))
    right.plot(ks, silhouettes, "o-", color=COLOURS[0])
    best = int(np.argmax(silhouettes))
    right.plot(ks[best], silhouettes[best], "*", ms=16, color=COLOURS[1], label=f"highest: {silhouettes[best]:.3f}")
    right.set(title=f"Silhouette, {title}", xlabel="k", ylabel="silhouette score", ylim=(0, 0.75))
    right.legend(loc="lower right")
    plt.show()


def profile_idea() -> None:
    """Five customers in two segments, and the average customer of each."""
    (ax,) = _panels(1, 6)
    _groups(ax, np.array([[10, 1], [200, 4], [30, 3], [20, 5], [180, 6]]), [0, 1, 0, 0, 1])
    for dots in ax.collections:
        dots.set(sizes=[60])
    ax.scatter([20, 190], [3, 5], s=110, marker="X", color="black", label="profile")
    ax.set(title="A profile is a segment's average customer", xlabel="spending", ylabel="visits")
    ax.legend(loc="upper center")
    plt.show()


def columns_by_segment(customers: pd.DataFrame, labels: ArrayLike) -> None:
    """Box plots of each column within each segment."""
    labels = np.asarray(labels).astype(int)
    names = np.unique(labels)
    for ax, column in zip(_panels(customers.shape[1], 11, 3), customers.columns, strict=True):
        values = customers[column].to_numpy()
        ax.boxplot([values[labels == name] for name in names], tick_labels=[str(name) for name in names], widths=0.6)
        ax.set(title=_words(column), xlabel="segment", ylabel="value")
    plt.show()


def pca_map(scores: np.ndarray, labels: ArrayLike, centroids: np.ndarray, shares: np.ndarray) -> None:
    """Segments and their centroids on the first two principal components."""
    (ax,) = _panels(1, 7, 4.2)
    _groups(ax, scores, labels)
    ax.scatter(centroids[:, 0], centroids[:, 1], s=130, marker="X", color="black", label="centroid")
    ax.set(title="Four scaled features, seen through PCA")
    ax.set(xlabel=f"PC1 ({shares[0]:.0%} of the variance)", ylabel=f"PC2 ({shares[1]:.0%} of the variance)")
    ax.legend(fontsize=8)
    plt.show()


def anomaly_idea() -> None:
    """Two points, each joined to its nearest centroid."""
    (ax,) = _panels(1, 6.5)
    cloud = np.random.default_rng(3).normal(scale=0.7, size=(60, 2)) + np.repeat([[0, 0], [10, 0]], 30, axis=0)
    ax.scatter(cloud[:, 0], cloud[:, 1], s=12, color="0.7")
    ax.scatter([0, 10], [0, 0], s=110, marker="X", color="black", label="centroid", zorder=3)
    ax.plot([0, 3], [0, 4], "o-", color=COLOURS[5], label="(3, 4): score 5")
    ax.plot([10, 9], [0, 0], "s-", color=COLOURS[0], label="(9, 0): score 1")
    ax.set(title="Far from every centroid means unusual", xlabel="feature 1", ylabel="feature 2", aspect="equal")
    ax.legend(loc="upper right")
    plt.show()


def anomalies(customers: pd.DataFrame, newcomers: pd.DataFrame, flagged: np.ndarray) -> None:
    """The customers, with rings round the flagged ones, and the newcomers by name."""
    (ax,) = _panels(1, 7, 4.2)
    x, y = customers.to_numpy().T
    ax.scatter(x, y, s=12, color="0.65", label="customer")
    ax.scatter(x[flagged], y[flagged], s=90, facecolors="none", edgecolors=COLOURS[0], label="highest 1% of scores")
    ax.scatter(newcomers.iloc[:, 0], newcomers.iloc[:, 1], s=60, marker="D", color=COLOURS[5], label="new account")
    for name, (left, up) in zip(newcomers.index, newcomers.to_numpy(), strict=True):
        ax.annotate(str(name), (left, up), xytext=(7, 3), textcoords="offset points", weight="bold")
    ax.set(title="Unusual customers", xlabel=_words(customers.columns[0]), ylabel=_words(customers.columns[1]))
    ax.margins(0.08)
    ax.legend(fontsize=8, loc="upper center")
    plt.show()


def pixel_cloud(photo: np.ndarray) -> None:
    """A photo beside its pixels as points."""
    left, right = _panels(2, 10)
    left.imshow(photo)
    left.set_title("The photo")
    left.set_axis_off()
    pixels = photo.reshape(-1, 3)[::5]
    right.scatter(pixels[:, 0], pixels[:, 1], c=pixels / 255, s=6)
    right.set(title="Its pixels as points (blue axis not shown)", xlabel="red", ylabel="green", facecolor="#c9d6e2")
    plt.show()


def photos(images: Mapping[str, ArrayLike]) -> None:
    """Images side by side, under their titles."""
    for ax, (title, image) in zip(_panels(len(images), 12, 2.5), images.items(), strict=True):
        ax.imshow(np.asarray(image).astype(np.uint8))
        ax.set_title(title)
        ax.set_axis_off()
    plt.show()


def _grid(ax: Axes, table: pd.DataFrame, digits: int) -> None:
    values = table.to_numpy()
    ax.imshow(values, cmap="Blues", vmin=0, aspect="auto")
    ax.set_xticks(range(table.shape[1]), [str(name) for name in table.columns])
    ax.set_yticks(range(table.shape[0]), [str(name) for name in table.index])
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if value > 0.6 * values.max() else "black"
        ax.text(column, row, f"{value:.{digits}f}", ha="center", va="center", color=colour)


def tfidf_idea() -> None:
    """Three short texts as word counts and as TF-IDF vectors."""
    texts, words = ["the cat", "the cat the cat", "the tax"], ["cat", "tax", "the"]
    left, right = _panels(2, 10, 2.6)
    _grid(left, pd.DataFrame([[1, 0, 1], [2, 0, 2], [0, 1, 1]], texts, words), 0)
    _grid(right, pd.DataFrame([[0.79, 0, 0.61], [0.79, 0, 0.61], [0, 0.86, 0.51]], texts, words), 2)
    left.set(title="Word counts", xlabel="word", ylabel="text")
    right.set(title="TF-IDF", xlabel="word")
    plt.show()


def topics_by_cluster(topics: ArrayLike, labelings: Mapping[str, ArrayLike]) -> None:
    """How many paragraphs of each topic each cluster holds."""
    for ax, (title, labels) in zip(_panels(len(labelings), 10, 3), labelings.items(), strict=True):
        _grid(ax, pd.crosstab(np.asarray(labels).astype(int), np.asarray(topics)), 0)
        ax.set(title=title, xlabel="topic", ylabel="cluster")
    plt.show()


def folds() -> None:
    """Which part of the data each round of a 5-fold cross-validation tests on."""
    (ax,) = _panels(1, 7, 2.8)
    for turn, fold in np.ndindex(5, 5):
        tested = turn == fold
        ax.barh(turn + 1, 0.96, left=fold + 0.52, color=COLOURS[1] if tested else COLOURS[4])
        ax.text(fold + 1, turn + 1, "test" if tested else "fit", ha="center", va="center")
    ax.set(title="Scaler, PCA and classifier are fitted anew in each round", xlabel="fold", ylabel="round")
    ax.set(xlim=(0.45, 5.55), yticks=range(1, 6))
    ax.invert_yaxis()
    plt.show()


def accuracy_curve(sizes: Sequence[int], accuracies: Sequence[float], unscaled: float) -> None:
    """Accuracy against the number of components."""
    (ax,) = _panels(1, 7)
    ax.plot(sizes, 100 * np.asarray(accuracies), "o-", color=COLOURS[0], label="scaler, PCA, 5-NN")
    ax.axhline(100 * unscaled, linestyle="--", color=COLOURS[5], label="5-NN on the raw pixels")
    ax.set(title="Recognising digits from fewer features", xlabel="components kept", ylabel="accuracy (%)")
    ax.set_ylim(top=100)
    ax.legend(loc="lower right")
    plt.show()


def ready_made_segments(customers: pd.DataFrame, k: int) -> np.ndarray:
    """Ward's method stands in for your segments."""
    return cluster.AgglomerativeClustering(k).fit_predict(stats.zscore(customers.to_numpy()))


def drowned_segments(segment: Callable, customers: pd.DataFrame, noise_columns: int) -> None:
    """The three segments that are found when so many columns of noise are added."""
    noise = np.random.default_rng(0).normal(size=(noise_columns, len(customers))).T
    values = np.hstack([customers.to_numpy(), noise])
    labels = np.asarray(segment(pd.DataFrame(values), 3))
    # Numbered by spending, so that a segment keeps its colour while the slider moves.
    labels = pd.Series(values[:, 0]).groupby(labels).transform("mean").rank(method="dense").to_numpy()
    _, ax = plt.subplots(figsize=(6.4, 4.2))
    _groups(ax, values, labels)
    silhouette = metrics.silhouette_score(stats.zscore(values), labels)
    ax.set(title=f"{noise_columns} noise columns: silhouette {silhouette:.2f}", xlabel="spending", ylabel="visits")


def histogram_grid(table: pd.DataFrame) -> None:
    """A small histogram for each of your twelve columns."""
    _, axes = plt.subplots(2, 6, figsize=(11, 3.6), layout="constrained")
    for ax, column in zip(axes.flat, table.columns, strict=True):
        ax.hist(table[column], bins=20, histtype="stepfilled", color=COLOURS[0])
        ax.set(title=f"column {column}", yticks=[])
    plt.show()


def regions(towns: pd.DataFrame, labels: ArrayLike, cost: float) -> None:
    """Your towns on a map of the world, with a colour and a marker for each region."""
    (ax,) = _panels(1, 10, 4.8)
    names, numbers = np.unique(labels, return_inverse=True)
    for i in range(len(names)):
        region = towns[numbers == i]
        ax.scatter(region["lon"], region["lat"], s=22, color=COLOURS[i % 8], marker=MARKERS[i % 7])
    ax.set(title=f"{len(names)} regions cost {cost:.0f}", xlabel="longitude", ylabel="latitude")
    ax.set(xlim=(-180, 180), ylim=(-60, 80), aspect="equal")
    ax.grid(alpha=0.3)
    plt.show()
