"""Pictures for the lesson on PCA. Points in the plane are complex numbers here, which makes turning them easy."""

from collections.abc import Callable, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator, PercentFormatter

BLUE, ORANGE, GREEN, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#999999"
# The example that the lesson works by hand.
MEAN, PC1, PC2, POINT = 10 + 20j, 0.8 + 0.6j, -0.6 + 0.8j, 15 + 30j
FOUR_POINTS = np.array([18 + 26j, 2 + 14j, 7 + 24j, 13 + 16j])


def _panels(count: int, width: float = 10, height: float = 3.8) -> np.ndarray:
    return plt.subplots(1, count, figsize=(width, height), layout="constrained", squeeze=False)[1][0]


def _plane(ax: Axes, title: str, reach: float | None = None) -> None:
    ax.set(title=title, xlabel="feature 1", ylabel="feature 2", aspect="equal")
    if reach:
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach))


def _cross(ax: Axes) -> None:
    ax.axhline(0, color=GREY, linewidth=0.8, zorder=0)
    ax.axvline(0, color=GREY, linewidth=0.8, zorder=0)


def _arrow(ax: Axes, start: complex, end: complex, colour: str) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "linewidth": 2.2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", (end.real, end.imag), (start.real, start.imag), arrowprops=style)


def _label(ax: Axes, place: complex, text: str, colour: str = "black") -> None:
    ax.text(place.real, place.imag, text, color=colour, ha="center", va="center")


def _turn(degrees: float) -> complex:
    return complex(np.exp(1j * np.radians(degrees)))


def _cloud(degrees: float = 30) -> np.ndarray:
    """Sixty points around the origin, with variance 4 in this direction and 0.5 across it."""
    noise = np.random.default_rng(4).normal(size=(60, 2))
    _, along, across = np.linalg.qr(np.column_stack([np.ones(60), noise]))[0].T * np.sqrt(60)
    return (2 * along + 1j * np.sqrt(0.5) * across) * _turn(degrees)


def shadows() -> None:
    """One cloud and its shadows on three lines."""
    cloud = _cloud()
    for ax, degrees in zip(_panels(3, 11), (120, 75, 30), strict=True):
        line = _turn(degrees)
        along = (cloud / line).real
        shadow = along * line
        ax.axline((0, 0), (line.real, line.imag), color="black", linewidth=1)
        ax.plot([cloud.real, shadow.real], [cloud.imag, shadow.imag], color=GREY, linewidth=0.5, zorder=1)
        ax.scatter(cloud.real, cloud.imag, s=12, color=BLUE, label="point")
        ax.scatter(shadow.real, shadow.imag, s=14, color=ORANGE, marker="D", zorder=3, label="shadow")
        _plane(ax, f"Variance of the shadows: {along.var():.2f}", reach=5.5)
    ax.legend(loc="lower right")
    plt.show()


def centring() -> None:
    """A cloud before and after centring."""
    for ax, title, mean in zip(_panels(2, 8), ("Before centring", "After centring"), (4 + 6j, 0j), strict=True):
        cloud = _cloud() + mean
        _cross(ax)
        ax.scatter(cloud.real, cloud.imag, s=12, color=BLUE)
        ax.scatter(mean.real, mean.imag, s=120, color=ORANGE, marker="X", edgecolor="black", label="mean")
        _plane(ax, title, reach=10)
        ax.legend(loc="lower right")
    plt.show()


def covariance_signs() -> None:
    """Three clouds, with each point marked by the sign of the product of its coordinates."""
    titles = {40: "Positive covariance", 0: "Zero covariance", -40: "Negative covariance"}
    for ax, (degrees, title) in zip(_panels(3, 11), titles.items(), strict=True):
        cloud = _cloud(degrees)
        agree = np.sign(cloud.real) == np.sign(cloud.imag)
        _cross(ax)
        ax.scatter(cloud[agree].real, cloud[agree].imag, color=BLUE, marker="+", label="product above 0")
        ax.scatter(cloud[~agree].real, cloud[~agree].imag, color=RED, s=12, label="product below 0")
        _plane(ax, title, reach=5.5)
    ax.legend(loc="lower left")
    plt.show()


def best_directions() -> None:
    """The two components of a cloud, and the variance in every direction."""
    left, right = _panels(2)
    cloud, angles = _cloud(), range(181)
    left.scatter(cloud.real, cloud.imag, s=12, color=GREY)
    right.plot(angles, [(cloud / _turn(angle)).real.var() for angle in angles], color="black")
    for name, degrees, variance, colour in (("PC1", 30, 4.0, BLUE), ("PC2", 120, 0.5, RED)):
        tip = 2 * np.sqrt(variance) * _turn(degrees)
        _arrow(left, 0, tip, colour)
        _label(left, tip + 0.8 * _turn(degrees), name, colour)
        right.scatter(degrees, variance, color=colour, s=60, zorder=3)
        _label(
            right,
            complex(degrees, variance + (0.3 if name == "PC1" else -0.3)),
            f"{name}: variance {variance:g}",
            colour,
        )
    _plane(left, "The principal components", reach=5.5)
    right.set(title="Variance in every direction", xlabel="angle of the line (degrees)", ylabel="variance")
    right.set(ylim=(0, 4.8), xticks=range(0, 181, 30))
    plt.show()


def new_axes() -> None:
    """The worked example in its features and in its scores."""
    left, right = _panels(2, 9, 4.2)
    views = (
        (left, FOUR_POINTS, POINT, MEAN, PC1, PC2),
        (right, np.array([10, -10, 5j, -5j]), 10 + 5j, 0j, 1 + 0j, 1j),
    )
    for ax, old, new, origin, first, second in views:
        ax.scatter(old.real, old.imag, color="black", zorder=4)
        ax.scatter(new.real, new.imag, color=ORANGE, marker="*", s=200, edgecolor="black", zorder=4)
        _label(ax, new + 1.8j, f"({new.real:g}, {new.imag:g})")
        for name, axis, score, colour in (("PC1", first, 10, BLUE), ("PC2", second, 5, RED)):
            foot = origin + score * axis
            _arrow(ax, origin - (score + 2) * axis, foot + 3 * axis, colour)
            _label(ax, foot + 4.6 * axis, name, colour)
            ax.plot([new.real, foot.real], [new.imag, foot.imag], color=GREY, linestyle="--")
    _plane(left, "Four old points and a new one")
    left.set(xlim=(-3, 27), ylim=(9, 34))
    right.set(title="The same points as scores", xlabel="score on PC1", ylabel="score on PC2", aspect="equal")
    right.set(xlim=(-13, 17), ylim=(-11, 14))
    plt.show()


def way_back() -> None:
    """The route from the mean to a point."""
    (ax,) = _panels(1, 6, 4.2)
    shadow = 18 + 26j
    stops = np.array([MEAN, shadow, POINT])
    ax.scatter(stops.real, stops.imag, color="black", s=25, zorder=4)
    _arrow(ax, MEAN, shadow, BLUE)
    _arrow(ax, shadow, POINT, RED)
    _label(ax, MEAN - 0.9j, "mean (10, 20)")
    _label(ax, 16.3 + 22.4j, "10 along PC1", BLUE)
    _label(ax, 19 + 28.4j, "5 along PC2", RED)
    _label(ax, shadow + 3, "k = 1: (18, 26)")
    _label(ax, POINT + 0.9j, "k = 2: (15, 30)")
    _plane(ax, "From scores back to a point")
    ax.set(xlim=(6, 25), ylim=(18, 32), xticks=range(6, 25, 2))
    plt.show()


def sharing_variance() -> None:
    """The worked example's total variance, by feature and by component."""
    (ax,) = _panels(1, 8, 2.4)
    rows = {"new axes": {"PC1": 50, "PC2": 12.5}, "old axes": {"feature 1": 36.5, "feature 2": 26}}
    for row, parts in rows.items():
        widths = list(parts.values())
        bars = ax.barh([row, row], widths, left=[0, widths[0]], color=["#56B4E9", ORANGE])
        ax.bar_label(bars, [f"{name}: {width:g}" for name, width in parts.items()], label_type="center")
    ax.set(title="The same total, shared out in two ways", xlabel="variance")
    plt.show()


def running_total(ratios: Sequence[float] | np.ndarray, threshold: float) -> None:
    """Each share as a bar, their running total, and a threshold."""
    (ax,) = _panels(1, 8)
    numbers = np.arange(1, len(ratios) + 1)
    ax.bar(numbers, ratios, color=BLUE, label="share of this component")
    ax.plot(numbers, np.cumsum(ratios), color="black", marker=".", label="running total")
    ax.axhline(threshold, color=RED, linestyle="--", label=f"threshold {threshold:.0%}")
    ax.set(title="Explained variance", xlabel="component", ylabel="share of the variance")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="center right")
    plt.show()


def _strips(axes: Sequence[Axes] | np.ndarray, rows: dict[str, np.ndarray]) -> None:
    for ax, (name, pictures) in zip(axes, rows.items(), strict=True):
        strip = np.hstack([np.pad(p.reshape(8, 8), ((0, 0), (1, 1))) for p in pictures])
        ax.imshow(strip, cmap="gray_r", vmin=0, vmax=16)
        ax.set(xticks=[], yticks=[], ylabel=name, frame_on=False)


def digit_rows(rows: dict[str, np.ndarray], title: str) -> None:
    """One named row of 8 by 8 pictures for each entry."""
    figure, axes = plt.subplots(len(rows), figsize=(9, 0.5 + 0.9 * len(rows)), layout="constrained", squeeze=False)
    _strips(axes[:, 0], rows)
    figure.suptitle(title)
    plt.show()


def component_pictures(components: np.ndarray) -> None:
    """Components of the digits as 8 by 8 pictures."""
    axes = _panels(len(components), 10, 2)
    for number, (ax, component) in enumerate(zip(axes, components, strict=True), start=1):
        image = ax.imshow(component.reshape(8, 8), cmap="RdBu_r", vmin=-0.4, vmax=0.4)
        ax.set(title=f"PC{number}", xticks=[], yticks=[])
    plt.colorbar(image, ax=axes, label="weight", shrink=0.8)
    plt.show()


def digit_map(scores: np.ndarray, labels: np.ndarray) -> None:
    """The first two scores. Each point is drawn as its digit, so colour is not needed to read it."""
    (ax,) = _panels(1, 8, 6.5)
    colours = [BLUE, ORANGE, GREEN, RED, "#CC79A7", "black", "#56B4E9", "#332288", GREY, "#999933"]
    for digit, colour in enumerate(colours):
        ax.scatter(*scores[labels == digit, :2].T, marker=f"${digit}$", color=colour, s=36, linewidths=0.2)
    ax.set(title="The digits in two dimensions", xlabel="score on PC1", ylabel="score on PC2")
    plt.show()


def denoising(rows: dict[str, np.ndarray], errors: dict[int, float]) -> None:
    """Rows of digits, above the error for each number of components."""
    heights = [1] * len(rows) + [2.5]
    _, (*strips, ax) = plt.subplots(len(heights), figsize=(8, 5.5), layout="constrained", height_ratios=heights)
    _strips(strips, rows)
    ax.plot(list(errors), list(errors.values()), color=BLUE, marker="o")
    ax.set(title="Distance from the clean pictures", xlabel="components kept", ylabel="error per pixel (RMS)")
    plt.show()


def weights(components: dict[str, np.ndarray], features: Sequence[str]) -> None:
    """The weight of each feature in some components."""
    for ax, (title, component) in zip(_panels(len(components), 10, 2.8), components.items(), strict=True):
        # The sign is free, so everyone is shown the same one.
        ax.barh(features, component * np.sign(component[-1]), color=BLUE)
        ax.axvline(0, color="black", linewidth=0.8)
        ax.set(title=title, xlabel="weight in PC1", xlim=(-0.6, 1.05))
    plt.show()


def pixel_spread(raw: np.ndarray, scaled: np.ndarray) -> None:
    """The standard deviation of each pixel, before and after standardising."""
    for ax, title, table in zip(_panels(2, 8, 3.2), ("Raw pixels", "Standardised pixels"), (raw, scaled), strict=True):
        plt.colorbar(ax.imshow(table.std(axis=0).reshape(8, 8), cmap="viridis", vmin=0), label="standard deviation")
        ax.set(title=title, xlabel="pixel column", ylabel="pixel row")
    plt.show()


def hard_cases() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Three simulated data sets, each with the true group of every row."""
    rng = np.random.default_rng(1)
    groups = np.repeat([0, 1], 100)
    noise = rng.normal(scale=0.15, size=200) + 1j * rng.normal(scale=0.15, size=200)
    along = rng.uniform(-9, 9, 200)
    cases = {
        "Two rings": ((2 + 3 * groups) * np.exp(2j * np.pi * np.arange(200) / 100) + noise, groups),
        "Two stripes": (along + 1j * (1.8 * groups - 0.9) + noise, groups),
        "One outlier": (np.append(5 * groups - 2.5 + 4 * noise, 1 + 50j), np.append(groups, 2)),
    }
    return {name: (np.column_stack([z.real, z.imag]), labels) for name, (z, labels) in cases.items()}


def defeats(results: dict[str, tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]) -> None:
    """For each (points, groups, PC1, scores): the data with PC1, and the scores of each group below it."""
    _, axes = plt.subplots(2, len(results), figsize=(11, 5.6), layout="constrained", height_ratios=[3, 1])
    styles = (("group A", BLUE, "o", 10), ("group B", ORANGE, "^", 12), ("outlier", "black", "X", 70))
    for (top, bottom), (title, (X, groups, direction, scores)) in zip(axes.T, results.items(), strict=True):
        present = styles[: groups.max() + 1]
        for group, (_, colour, marker, size) in enumerate(present):
            inside = groups == group
            top.scatter(*X[inside].T, color=colour, marker=marker, s=size)
            bottom.scatter(scores[inside], groups[inside], color=colour, marker=marker, s=size, alpha=0.6)
        middle = X.mean(axis=0)
        top.axline(tuple(middle), tuple(middle + direction), color="black", linestyle="--", linewidth=1, label="PC1")
        _plane(top, title)
        top.set_adjustable("datalim")
        top.legend(loc="upper left")
        bottom.set(xlabel="score on PC1", ylim=(-0.6, len(present) - 0.4))
        bottom.set_yticks(range(len(present)), [name for name, *_ in present])
    plt.show()


def ready_made_covariance(X: np.ndarray) -> np.ndarray:
    """Stands in for your covariance."""
    return np.cov(X.T, bias=True)


def one_axis(find_covariance: Callable, cloud: str, angle: int = 90) -> None:
    """The shadows on one line, and how much of the variance they keep."""
    level = _cloud(0)
    same_spread = 0.75 * level.real + 1j * np.sqrt(4.5) * level.imag
    points = {"rising": _cloud(30), "falling": _cloud(135), "round": same_spread}[cloud]
    line = _turn(angle)
    # Turning the cloud back puts the line on the first axis.
    turned = points / line
    kept, lost = np.diag(find_covariance(np.column_stack([turned.real, turned.imag])))
    shadow = turned.real * line
    _, (left, right) = plt.subplots(1, 2, figsize=(8, 4.4), width_ratios=[2, 1])
    left.axline((0, 0), (line.real, line.imag), color="black", linewidth=1)
    left.add_collection(LineCollection(_pairs(points, shadow), color=GREY, linewidth=0.5, zorder=1))
    left.scatter(points.real, points.imag, s=12, color=BLUE)
    left.scatter(shadow.real, shadow.imag, s=14, color=ORANGE, marker="D", zorder=3)
    _plane(left, f"The line at {angle} degrees", reach=5.5)
    right.bar_label(right.bar(["kept", "lost"], [kept, lost], color=[ORANGE, GREY]), fmt="%.2f")
    right.set(title="Variance", ylim=(0, 4.6))


def _pairs(starts: np.ndarray, ends: np.ndarray) -> list:
    return [[(start.real, start.imag), (end.real, end.imag)] for start, end in zip(starts, ends, strict=True)]
