"""The pictures of the lesson on distances."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#777777"
SPECIES = {"Adelie": (BLUE, "o"), "Chinstrap": (ORANGE, "^"), "Gentoo": (GREEN, "s")}


def _panels(count: int, width: float = 5.2) -> list[Axes]:
    return list(plt.subplots(1, count, figsize=(width * count, 4.2), layout="constrained", squeeze=False)[1][0])


def _plane(ax: Axes, title: str, xlim: tuple[float, float], ylim: tuple[float, float]) -> None:
    ax.set(title=title, xlabel="feature 1", ylabel="feature 2", xlim=xlim, ylim=ylim, aspect="equal", axisbelow=True)
    ax.grid(alpha=0.3)


def _label(ax: Axes, text: str, point: np.ndarray) -> None:
    ax.annotate(text, (point[0], point[1]), xytext=(7, 7), textcoords="offset points")


def _by_species(ax: Axes, penguins: pd.DataFrame, x: str, y: str, alpha: float = 0.8) -> None:
    for name, (colour, marker) in SPECIES.items():
        group = penguins[penguins["species"] == name]
        ax.scatter(group[x], group[y], c=colour, marker=marker, s=20, alpha=alpha, label=name)


def with_and_without_labels(penguins: pd.DataFrame) -> None:
    """The same penguins, with their species and without."""
    left, right = _panels(2)
    _by_species(left, penguins, "bill_length_mm", "bill_depth_mm")
    left.legend()
    right.scatter(penguins["bill_length_mm"], penguins["bill_depth_mm"], c=GREY, s=20, alpha=0.8)
    for ax, title in ((left, "Supervised: features and labels"), (right, "Unsupervised: features only")):
        ax.set(title=title, xlabel="bill length (mm)", ylabel="bill depth (mm)")
    plt.show()


def two_routes() -> None:
    """The straight route and the route along the axes."""
    (ax,) = _panels(1)
    ax.plot([1, 5], [2, 5], c=BLUE, lw=2.5, label="bird: 5")
    ax.plot([1, 5, 5], [2, 2, 5], c=ORANGE, lw=2.5, ls="--", label="taxi: 4 + 3 = 7")
    ax.scatter([1, 5], [2, 5], c="black", zorder=3)
    ax.text(1, 1.6, "a = (1, 2)", ha="center")
    ax.text(5, 5.2, "b = (5, 5)", ha="center")
    _plane(ax, "Two routes from a to b", (0, 6), (1, 6))
    ax.legend(loc="upper left")
    plt.show()


def unit_circles() -> None:
    """The points at distance 1 from the origin."""
    (ax,) = _panels(1)
    angles = np.linspace(0, 2 * np.pi, 200)
    ax.plot(np.cos(angles), np.sin(angles), c=BLUE, lw=2.5, label="Euclidean")
    ax.plot([1, 0, -1, 0, 1], [0, 1, 0, -1, 0], c=ORANGE, lw=2.5, ls="--", label="Manhattan")
    ax.scatter([0], [0], c="black")
    _plane(ax, "All points at distance 1 from the origin", (-1.6, 1.6), (-1.2, 1.5))
    ax.legend(loc="upper center", ncols=2)
    plt.show()


def word_arrows() -> None:
    """Three texts as arrows of word counts."""
    (ax,) = _panels(1, width=8.5)
    texts = [
        ("long sports text", 12, 4, BLUE, (-50, 10)),
        ("short sports text", 3, 1, BLUE, (5, -14)),
        ("short politics text", 1, 3, ORANGE, (0, 8)),
    ]
    for name, x, y, colour, shift in texts:
        ax.arrow(0, 0, x, y, color=colour, width=0.04, head_width=0.25, length_includes_head=True)
        ax.annotate(f"{name} ({x}, {y})", (x, y), xytext=shift, textcoords="offset points")
    _plane(ax, "Direction shows the topic", (0, 14), (0, 5))
    ax.set(xlabel='count of "goal"', ylabel='count of "vote"')
    plt.show()


def distance_table() -> None:
    """Two small sets of points beside their distance matrix."""
    A, B = np.array([[0, 0], [4, 0]]), np.array([[0, 3], [4, 3], [6, 0]])
    D = np.array([[3, 5, 6], [5, 3, 2]])
    left, right = _panels(2)
    for name, rows, colour, marker in (("A", A, BLUE, "o"), ("B", B, ORANGE, "s")):
        left.scatter(rows[:, 0], rows[:, 1], c=colour, marker=marker, s=70, zorder=3)
        for i, row in enumerate(rows):
            _label(left, f"${name}_{i}$", row)
    left.plot([4, 0], [0, 3], c=GREY, ls="--")
    left.text(2.1, 1.6, "5")
    _plane(left, "2 points in A, 3 points in B", (-1, 7), (-1, 4))
    right.imshow(D, cmap="Blues", vmin=0, vmax=12)
    for (i, j), value in np.ndenumerate(D):
        right.text(j, i, str(value), ha="center", va="center", size=16)
    right.set(title="Their (2, 3) distance matrix", xlabel="row of B", ylabel="row of A")
    right.set(xticks=[0, 1, 2], yticks=[0, 1])
    plt.show()


def feature_spreads(penguins: pd.DataFrame) -> None:
    """The standard deviation of each measurement, in its own unit."""
    (ax,) = _panels(1, width=7)
    names = ["bill length (mm)", "bill depth (mm)", "flipper length (mm)", "body mass (g)"]
    ax.bar_label(ax.barh(names, penguins.drop(columns="species").std(ddof=0), color=BLUE), fmt="%.1f", padding=3)
    ax.set(title="How much the 342 real penguins differ", xlabel="standard deviation", xlim=(0, 900))
    plt.show()


def distance_maps(raw: np.ndarray, scaled: np.ndarray, species: np.ndarray) -> None:
    """Two distance matrices, with rows and columns sorted by species."""
    order = np.argsort(species, kind="stable")
    names, sizes = np.unique(species, return_counts=True)
    ends = np.cumsum(sizes) - 0.5
    for ax, D, title in zip(_panels(2), (raw, scaled), ("Raw units", "Standardised"), strict=True):
        plt.colorbar(ax.imshow(np.asarray(D)[np.ix_(order, order)], cmap="magma"), ax=ax, label="distance", shrink=0.8)
        ax.set_xticks(ends - sizes / 2, names)
        ax.set_yticks(ends - sizes / 2, names, rotation=90, va="center")
        ax.set_title(title)
        for end in ends[:-1]:
            ax.axhline(end, c="white", lw=1)
            ax.axvline(end, c="white", lw=1)
    plt.show()


def neighbours_example() -> None:
    """A query and its three nearest rows."""
    X = np.array([[6, 5], [2, 4], [6, 2], [1, 2], [4, 1]])
    (ax,) = _panels(1)
    for i in (3, 1, 4):
        ax.plot(np.array([2, X[i, 0]]), np.array([2, X[i, 1]]), c=ORANGE)
    ax.scatter(X[:, 0], X[:, 1], c=BLUE, s=60, zorder=3)
    for i, row in enumerate(X):
        _label(ax, f"row {i}", row)
    ax.scatter([2], [2], c="black", marker="*", s=220, zorder=3, label="query")
    _plane(ax, "The 3 nearest neighbours", (0, 7.5), (0, 6))
    ax.legend(loc="upper left")
    plt.show()


def penguin_neighbours(penguins: pd.DataFrame, query: int, raw: np.ndarray, scaled: np.ndarray) -> None:
    """One penguin's neighbours, found without scaling and with it."""
    x, y = "bill_length_mm", "body_mass_g"
    chosen = penguins.iloc[query]
    axes = _panels(2)
    for ax, indices, title in zip(axes, (raw, scaled), ("Raw units", "Standardised"), strict=True):
        found = penguins.iloc[np.asarray(indices, dtype=int)]
        _by_species(ax, penguins, x, y, alpha=0.5)
        ax.scatter(found[x], found[y], s=90, facecolors="none", edgecolors="black", label="neighbours")
        ax.scatter(chosen[x], chosen[y], c="black", marker="*", s=160, label="query")
        matches = (found["species"] == chosen["species"]).sum()
        ax.set(title=f"{title}: {matches} of {len(found)} from the same species")
        ax.set(xlabel="bill length (mm)", ylabel="body mass (g)")
    axes[0].legend(loc="upper left", fontsize="small")
    plt.show()


def ready_made_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Stands in for your distance matrix."""
    from scipy.spatial.distance import cdist

    return cdist(A, B)


def in_another_unit(measure: Callable, penguins: pd.DataFrame, unit_in_grams: int) -> None:
    """One penguin's ten nearest neighbours, when mass is measured in this unit."""
    query = 275
    X = penguins[["bill_length_mm", "body_mass_g"]].to_numpy() / [1, unit_in_grams]
    nearest = np.argsort(measure(X[[query]], X)[0])[1:11]
    _, ax = plt.subplots(figsize=(6.4, 4.6))
    ax.scatter(X[:, 0], X[:, 1], c="0.7", s=14)
    ax.scatter(X[nearest, 0], X[nearest, 1], s=90, facecolors="none", edgecolors=ORANGE, linewidths=1.5)
    ax.scatter(X[query, 0], X[query, 1], c="black", marker="*", s=160)
    ax.set(title=f"One unit of mass is {unit_in_grams} g", xlabel="bill length (mm)", ylabel="body mass (units)")
