"""The pictures of the t-SNE lesson."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from sklearn import preprocessing

BLUE, ORANGE, GREEN, RED, PINK, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
# Ten colours are hard to tell apart, so each point is also drawn as its digit.
DIGIT_COLOURS = [BLUE, ORANGE, GREEN, RED, PINK, SKY, "#000000", "#332288", "#777777", "#882255"]


def _panels(count: int, width: float = 4.0, height: float = 3.4) -> list[Axes]:
    _, axes = plt.subplots(1, count, figsize=(width * count, height), layout="constrained", squeeze=False)
    return list(axes[0])


def _as_map(ax: Axes, title: str, axis: str = "map axis") -> None:
    ax.set(title=title, xlabel=f"{axis} 1", ylabel=f"{axis} 2")
    ax.set_aspect("equal", adjustable="datalim")


def _draw_digits(ax: Axes, points: np.ndarray, labels: np.ndarray) -> None:
    for digit in np.unique(labels):
        x, y = points[labels == digit].T
        ax.scatter(x, y, marker=f"${digit}$", color=DIGIT_COLOURS[digit], s=45, linewidths=0.4)


def neighbour_score(points: np.ndarray, labels: np.ndarray) -> float:
    """The share of points whose nearest neighbour has the same label."""
    distances = squareform(pdist(points))
    np.fill_diagonal(distances, np.inf)
    return float(np.mean(labels[distances.argmin(axis=1)] == labels))


def empty_space() -> None:
    """The same 50 points on a line, in a square and in a cube."""
    points = np.random.default_rng(0).uniform(0, 10, size=(50, 3))
    figure = plt.figure(figsize=(11, 3.8))
    figure.suptitle("50 simulated points")
    for d in (1, 2, 3):
        ax = figure.add_subplot(1, 3, d, projection="3d" if d == 3 else None)
        ax.plot(*(points[:, :d].T if d > 1 else (points[:, 0], np.zeros(50))), "o", color=BLUE, markersize=4)
        filled = len(np.unique(points[:, :d].astype(int), axis=0))
        ax.set(title=f"{filled} of {10**d} cells hold a point", yticks=[])
        for i, axis in enumerate("xyz"[:d], start=1):
            ax.set(**{f"{axis}ticks": range(11), f"{axis}ticklabels": [], f"{axis}label": f"feature {i}"})
            ax.set(**{f"{axis}lim": (0, 10)})
        ax.grid(True)
    plt.show()


def overfitting() -> None:
    """A least-squares classifier on pure noise, with more and more features."""
    rng = np.random.default_rng(0)
    counts = [1, 2, 5, 10, 15, 20, 25, 30, 35, 40, 50]
    scores = np.zeros((20, len(counts), 2))
    for trial in scores:
        features, flips = rng.normal(size=(240, 50)), rng.choice([-1, 1], 240)
        for row, d in zip(trial, counts, strict=True):
            weights = np.linalg.lstsq(features[:40, :d], flips[:40])[0]
            right = np.sign(features[:, :d] @ weights) == flips
            row[:] = right[:40].mean(), right[40:].mean()
    seen, new = 100 * scores.mean(axis=0).T
    (ax,) = _panels(1, 7)
    ax.plot(counts, seen, "o-", color=BLUE, label="the 40 training flips")
    ax.plot(counts, new, "s--", color=RED, label="new flips")
    ax.set(title="Learning coin flips (mean of 20 trials)", xlabel="noise features", ylabel="right answers (%)")
    ax.legend()
    plt.show()


def distance_histograms() -> None:
    """The distances between random points in 2, 20 and 1000 dimensions."""
    rng = np.random.default_rng(0)
    for ax, d in zip(_panels(3, 3.6, 3), (2, 20, 1000), strict=True):
        distances = pdist(rng.uniform(size=(100, d)))
        ax.hist(distances / distances.mean(), bins=60, range=(0, 2.5), color=BLUE)
        ax.set(title=f"100 simulated points, {d} features", xlabel="distance / mean distance", ylabel="pairs")
    plt.show()


def contrast_curve(dimensions: Sequence[int], contrasts: Sequence[float]) -> None:
    """The contrast against the number of features."""
    (ax,) = _panels(1, 7)
    ax.loglog(dimensions, contrasts, "o-", color=BLUE)
    for d, contrast in zip(dimensions, contrasts, strict=True):
        ax.annotate(f"{contrast:.2f}", (d, contrast), xytext=(4, 6), textcoords="offset points")
    ax.margins(0.12)
    ax.set(title="40 simulated points", xlabel="features (log scale)", ylabel="distance contrast (log scale)")
    plt.show()


def digit_images(images: np.ndarray, labels: np.ndarray) -> None:
    """A row of 8 by 8 images."""
    for ax, image, label in zip(_panels(len(images), 0.95, 1.3), images, labels, strict=True):
        ax.imshow(image.reshape(8, 8), cmap="gray_r")
        ax.set(title=str(label), xticks=[], yticks=[])
    plt.show()


def bells() -> None:
    """Three neighbours under a narrow bell and under a wide one."""
    x, neighbours = np.linspace(0, 5, 200), np.sqrt([2, 4, 8])
    for ax, sigma in zip(_panels(2, 5), (1, 3), strict=True):
        curve = np.exp(-0.5 * (x / sigma) ** 2)
        ax.plot(x, curve, color=BLUE)
        heights = np.interp(neighbours, x, curve)
        ax.vlines(neighbours, 0, heights, color=RED)
        ax.plot(neighbours, heights, "o", color=RED, label="the three other points")
        verdict = "the nearest point dominates" if sigma == 1 else "all three count"
        ax.set(title=f"σ = {sigma}: {verdict}", xlabel="distance from our point", ylabel="weight", ylim=(0, 1.05))
        ax.legend(loc="upper right")
    plt.show()


def perplexities() -> None:
    """Four ways to share the probability between four neighbours."""
    cases = {"1": [1, 0, 0, 0], "2": [0.5, 0.5, 0, 0], "2.83": [0.5, 0.25, 0.25, 0], "4": [0.25] * 4}
    for ax, (value, shares) in zip(_panels(4, 2.7, 2.7), cases.items(), strict=True):
        ax.bar(list("1234"), np.array(shares), color=BLUE)
        ax.set(title=f"perplexity {value}", xlabel="neighbour", ylabel="probability", ylim=(0, 1.05))
    plt.show()


def sigma_search() -> None:
    """Three steps of bisection for the squared distances 0, 2, 6 and 12."""
    sigmas = np.arange(1, 17) / 4
    values = [1.0, 1.09, 1.55, 2.07, 2.56, 2.99, 3.32, 3.54, 3.68, 3.78, 3.84, 3.89, 3.91, 3.94, 3.95, 3.96]
    (ax,) = _panels(1, 7)
    ax.plot(sigmas, values, color=BLUE)
    ax.axhline(3, color="grey", linestyle="--", label="target")
    for attempt, i in enumerate((7, 3, 5), start=1):
        ax.plot(sigmas[i], values[i], "o", color=RED)
        ax.annotate(f"try {attempt}", (sigmas[i], values[i]), xytext=(6, -14), textcoords="offset points")
    ax.set(title="The perplexity grows with σ", xlabel="σ", ylabel="perplexity", xlim=(0, 4))
    ax.legend(loc="lower right")
    plt.show()


def conditional_and_joint() -> None:
    """The matrices of the worked example."""
    matrices = {
        "Conditional: each row adds up to 1": np.array([[0, 0.9, 0.1], [0.6, 0, 0.4], [0.2, 0.8, 0]]),
        "Joint: everything adds up to 1": np.array([[0, 0.25, 0.05], [0.25, 0, 0.2], [0.05, 0.2, 0]]),
    }
    for ax, (title, matrix) in zip(_panels(2), matrices.items(), strict=True):
        ax.imshow(matrix, cmap="Blues", vmax=1.7 * matrix.max())
        for (i, j), value in np.ndenumerate(matrix):
            ax.text(j, i, f"{value:g}", ha="center", va="center")
        ax.set_xticks(range(3), list("ABC"))
        ax.set_yticks(range(3), list("ABC"))
        ax.set(title=title, xlabel="point j", ylabel="point i")
    plt.show()


def tails() -> None:
    """The bell beside the Student t curve."""
    x = np.linspace(0, 7, 200)
    (ax,) = _panels(1, 7)
    ax.plot(x, np.exp(-0.5 * x**2), color=BLUE, label="bell with σ = 1 (data)")
    ax.plot(x, 1 / (1 + x**2), "--", color=RED, label="Student t (map)")
    ax.annotate("", (4.66, 0.044), (2.5, 0.044), arrowprops={"arrowstyle": "->", "linewidth": 1.5})
    ax.plot([2.5, 4.66], [0.044, 0.044], "o", color="black")
    ax.text(2.7, 0.17, "same weight, farther out")
    ax.set(title="The Student t curve has a heavy tail", xlabel="distance", ylabel="weight")
    ax.legend()
    plt.show()


def good_and_bad_map() -> None:
    """P of the worked example beside the Q of two maps."""
    maps = {
        "A, B, C at 0, 1, 3: KL = 0.054": [0.3125, 0.0625, 0.125],
        "A, B, C at 0, 3, 1: KL = 0.698": [0.0625, 0.3125, 0.125],
    }
    x = np.arange(3)
    for ax, (title, q) in zip(_panels(2, 4.6), maps.items(), strict=True):
        ax.bar(x - 0.2, [0.25, 0.05, 0.2], 0.4, color=BLUE, label="P (data)")
        ax.bar(x + 0.2, q, 0.4, color=ORANGE, hatch="//", label="Q (map)")
        ax.set_xticks(x, ["AB", "AC", "BC"])
        ax.set(title=title, xlabel="pair", ylabel="probability")
        ax.legend()
    plt.show()


def springs() -> None:
    """A pair that attracts and a pair that repels."""
    cases = [("p > q: too far apart, the spring pulls", 2.0, -1.0), ("p < q: too close, the spring pushes", 0.7, 1.0)]
    for ax, (title, reach, outwards) in zip(_panels(2, 5, 1.8), cases, strict=True):
        x = np.linspace(-reach, reach, 300)
        ax.plot(x, 0.15 * np.sin(8 * np.pi * x / reach), color="grey")
        for side, name in ((-1, "$y_i$"), (1, "$y_j$")):
            ax.plot(side * reach, 0, "o", color=BLUE, markersize=14)
            ax.text(side * reach, -0.55, name, ha="center", fontsize=13)
            ax.arrow(side * reach, 0.45, side * outwards * 0.7, 0, width=0.04, color=RED)
        ax.set(title=title, xlim=(-2.6, 2.6), ylim=(-0.8, 0.8))
        ax.axis("off")
    plt.show()


def joint_matrix(joint: np.ndarray, labels: np.ndarray) -> None:
    """P for images that are sorted by digit."""
    (ax,) = _panels(1, 5.4, 4.4)
    plt.colorbar(ax.imshow(joint, cmap="Blues"), ax=ax, label="joint probability")
    digits = np.unique(labels)
    middles = [np.flatnonzero(labels == digit).mean() for digit in digits]
    ax.set_xticks(middles, digits)
    ax.set_yticks(middles, digits)
    ax.set(title="Your matrix P", xlabel="images, sorted by digit", ylabel="images, sorted by digit")
    plt.show()


def descent(history: Sequence[np.ndarray], costs: Mapping[int, float], labels: np.ndarray) -> None:
    """Three moments of the descent, and its cost."""
    _, axes = plt.subplots(2, 2, figsize=(9, 7), layout="constrained")
    *moments, curve = axes.flat
    for ax, step in zip(moments, (0, 5, len(history) - 1), strict=True):
        _draw_digits(ax, history[step], labels)
        _as_map(ax, f"Step {step}: neighbour score {neighbour_score(history[step], labels):.0%}")
    curve.plot(list(costs), list(costs.values()), "o-", color=BLUE)
    curve.set(title="The map gets better", xlabel="step", ylabel="KL divergence", ylim=(0, None))
    plt.show()


def digit_maps(maps: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> None:
    """Maps of digits side by side. Each title has its points and their labels."""
    for ax, (title, (points, labels)) in zip(_panels(len(maps), 5.5, 5), maps.items(), strict=True):
        _draw_digits(ax, points, labels)
        _as_map(ax, f"{title}: neighbour score {neighbour_score(points, labels):.0%}")
    plt.show()


def sizes_and_gaps(data: np.ndarray, maps: Mapping[int, np.ndarray], groups: np.ndarray, perplexity: int = 15) -> None:
    """Three groups and one of their maps, with the widths and gaps measured in both."""
    _, axes = plt.subplots(1, 2, figsize=(9.5, 4.4))
    views = {"Simulated data": data, f"Map with perplexity {perplexity}": maps[perplexity]}
    for ax, (title, points) in zip(axes, views.items(), strict=True):
        members = [points[groups == group] for group in range(3)]
        for part, name, colour, marker in zip(members, "ABC", (BLUE, ORANGE, GREEN), "o^s", strict=True):
            ax.scatter(part[:, 0], part[:, 1], color=colour, marker=marker, s=10, label=name)
        a_to_b, a_to_c, _ = pdist([part.mean(axis=0) for part in members])
        width_a, width_b, _ = (part.std(axis=0).mean() for part in members)
        ratios = f"gap A to C / gap A to B = {a_to_c / a_to_b:.1f}\nwidth of B / width of A = {width_b / width_a:.1f}"
        ax.set(title=title, xlabel=ratios, xticks=[], yticks=[])
        ax.set_aspect("equal", adjustable="datalim")
    axes[0].legend(loc="upper right")


def invented_clumps(data: np.ndarray, maps: Mapping[int, np.ndarray]) -> None:
    """Data without groups, and its map for each perplexity."""
    first, *others = _panels(1 + len(maps), 3.7, 3.7)
    first.scatter(data[:, 0], data[:, 1], color=BLUE, s=10)
    _as_map(first, "Simulated data", "feature")
    for ax, (value, points) in zip(others, maps.items(), strict=True):
        ax.scatter(points[:, 0], points[:, 1], color=BLUE, s=10)
        _as_map(ax, f"t-SNE, perplexity {value}")
    plt.show()


def ready_made_probabilities(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """Stands in for your neighbour probabilities."""
    return preprocessing.normalize([stats.norm.pdf(np.sqrt(sq_distances), scale=sigma)], "l1")[0]


def neighbours_of_star(probabilities: Callable, star: str, sigma: float = 0.3) -> None:
    """A dense and a thin group. The size of a dot shows the probability that the star picks it."""
    scatter = np.random.default_rng(1).normal(size=(60, 2))
    points = np.vstack([0.7 * scatter[:40], 2 * scatter[40:] + [8, 0]])
    place = np.array({"in the crowd": [0, 0], "in the thin group": [8, 0]}[star])
    squared = np.sum((points - place) ** 2, axis=1)
    shares = np.asarray(probabilities(squared - squared.min(), sigma))
    likely = 1 + np.searchsorted(np.sort(shares)[::-1].cumsum(), 0.9)
    _, ax = plt.subplots(figsize=(8, 5))
    ax.scatter(points[:, 0], points[:, 1], s=5, color="grey")
    ax.scatter(points[:, 0], points[:, 1], s=1500 * shares, color=BLUE, alpha=0.5, linewidths=0)
    ax.scatter(place[0], place[1], s=110, marker="*", color="gold", edgecolor="black")
    ax.set(
        title=f"Neighbours that hold 90% of the probability: {likely}",
        xlim=(-2.5, 12.5),
        ylim=(-5, 3.5),
        aspect="equal",
    )


def marked_map(points: np.ndarray, rows: Sequence[int] = (), names: Sequence[str] = ()) -> None:
    """Your map, with a ring around each chosen row, and its name or its number."""
    (ax,) = _panels(1, 6, 5)
    ax.scatter(points[:, 0], points[:, 1], color=BLUE, s=10)
    for row, name in zip(rows, names or [f"row {row}" for row in rows], strict=True):
        if 0 <= row < len(points):
            x, y = points[int(row)]
            ax.scatter(x, y, s=110, facecolor="none", edgecolor=RED, linewidths=2)
            ax.annotate(name, (x, y), xytext=(10, 10), textcoords="offset points", color=RED)
    ax.margins(0.15)
    _as_map(ax, "Your map")
    plt.show()
