"""Pictures for the lesson on measures of similarity."""

from collections.abc import Callable, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.dates import DateFormatter, MonthLocator

BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#999999"
KM_PER_DEGREE = 111.2
DAY_AXES = {"xlabel": "lowest temperature (°C)", "ylabel": "highest temperature (°C)", "aspect": "equal"}


def _panels(count: int, width: float = 10, height: float = 4) -> np.ndarray:
    return plt.subplots(1, count, figsize=(width, height), layout="constrained", squeeze=False)[1][0]


def _in_space(places: np.ndarray) -> np.ndarray:
    lat, lon = np.radians(places).T
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def _on_globe(places: np.ndarray) -> np.ndarray:
    """Screen coordinates as seen from high above Greenland; NaN on the far side."""
    right, up, towards = _in_space(np.array([[0, 40], [25, 130], [65, -50]])) @ _in_space(places).T
    return np.where(towards >= 0, [right, up], np.nan)


def two_routes() -> None:
    """Seattle to Helsinki on a flat map and on the globe."""
    ends = np.array([[47.6, -122.3], [60.2, 24.9]])
    straight = np.linspace(ends[0], ends[1], 200)
    # A tunnel between the two cities runs right below the great circle.
    start, stop = _in_space(ends)
    x, y, z = np.linspace(start, stop, 200).T
    shortest = np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))
    flat, globe = _panels(2, height=4.4)
    grid = [np.linspace([lat, -180], [lat, 180], 200) for lat in range(-15, 90, 15)]
    grid += [np.linspace([-90, lon], [90, lon], 200) for lon in range(-180, 180, 30)]
    for line in grid:
        globe.plot(*_on_globe(line), color="0.85", linewidth=0.8)
    globe.add_patch(plt.Circle((0, 0), 1, fill=False, color=GREY))
    for route, colour, style, name in (
        (straight, ORANGE, "--", "straight on the map"),
        (shortest, BLUE, "-", "great circle, over Greenland"),
    ):
        flat.plot(route[:, 1], route[:, 0], style, color=colour, label=name)
        globe.plot(*_on_globe(route), style, color=colour)
    for ax, spots in ((flat, ends[:, ::-1]), (globe, _on_globe(ends).T)):
        ax.scatter(*spots.T, color="black", zorder=3)
        for name, spot, side in zip(("Seattle", "Helsinki"), spots, ("right", "left"), strict=True):
            ax.annotate(name, spot, xytext=(0, -14), textcoords="offset points", ha=side)
    flat.set(title="On a flat map", xlabel="longitude (°)", ylabel="latitude (°)", xlim=(-160, 60), ylim=(20, 90))
    flat.grid(color="0.85")
    flat.legend(loc="lower right")
    globe.set(title="On the globe", aspect="equal")
    globe.axis("off")
    plt.show()


def nearest_airports(start: np.ndarray, others: pd.DataFrame, km: np.ndarray, choices: dict[str, int]) -> None:
    """Northern Alaska, with a line to the airport that each measure chooses."""
    (ax,) = _panels(1, width=7, height=4.5)
    ax.scatter(others["longitude"], others["latitude"], color=GREY, label="airports")
    for (name, row), colour, style in zip(choices.items(), (ORANGE, BLUE), ("o--", "o-"), strict=True):
        lat, lon = others.iloc[row]
        ax.plot([start[1], lon], [start[0], lat], style, color=colour, label=name)
        ax.text(lon + 0.3, lat - 0.15, f"{others.index[row]}, {km[row]:.0f} km")
    ax.scatter(start[1], start[0], color="black", zorder=3)
    ax.text(start[1], start[0] + 0.15, "Nuiqsut", ha="center")
    ax.set(title="Northern Alaska, drawn to scale", xlabel="longitude (°)", ylabel="latitude (°)")
    ax.set(xlim=(-161, -141), ylim=(67.5, 71.7), aspect=1 / np.cos(np.radians(start[0])))
    ax.legend(loc="lower left")
    plt.show()


def level_and_shape(temperatures: pd.DataFrame) -> None:
    """Weekly temperatures as measured, and as z-scores."""
    weekly = temperatures.resample("7D").mean()
    axes = _panels(2)
    for ax, table in zip(axes, (weekly, (weekly - weekly.mean()) / weekly.std()), strict=True):
        for city, colour, style in zip(table, (BLUE, GREEN, ORANGE), ("-", ":", "--"), strict=True):
            ax.plot(table.index, table[city], style, color=colour, label=city)
        ax.xaxis.set(major_locator=MonthLocator(interval=2), major_formatter=DateFormatter("%b"))
        ax.set(xlabel="July 2014 to June 2015")
    axes[0].set(title="As measured", ylabel="weekly mean temperature (°C)")
    axes[1].set(title="Level and scale taken out", ylabel="z-score")
    axes[0].legend()
    plt.show()


def from_seattle(measures: dict[str, dict[str, float]]) -> None:
    """One bar chart for each measure, with the nearest city at the top."""
    for ax, (name, distances) in zip(_panels(len(measures), height=3), measures.items(), strict=True):
        cities = sorted(distances, key=distances.__getitem__, reverse=True)
        colours = [ORANGE if city == "Phoenix" else GREY for city in cities]
        ax.barh(cities, [distances[city] for city in cities], color=colours)
        ax.set(title="From Seattle, nearest first", xlabel=name)
    plt.show()


def values_and_ranks() -> None:
    """A rising curve with a wild value, and the straight line of its ranks."""
    values, ranked = _panels(2, height=3.5)
    values.scatter([1, 2, 4, 5, 7, 8, 9, 10], [1, 2, 5, 10, 20, 35, 60, 200], color=BLUE)
    values.set(title="Simulated values: a bend and a wild value", xlabel="a", ylabel="b")
    ranked.scatter(range(1, 9), range(1, 9), color=ORANGE)
    ranked.set(title="Their ranks: a straight line", xlabel="rank in a", ylabel="rank in b")
    plt.show()


def stress_test(
    cases: dict[str, tuple[np.ndarray, np.ndarray, str, str]],
    measures: dict[str, Callable[[np.ndarray, np.ndarray], float]],
) -> None:
    """A scatter plot of each pair of series, titled with its distances."""
    for ax, (title, (a, b, xlabel, ylabel)) in zip(_panels(len(cases), 11, 3.6), cases.items(), strict=True):
        ax.scatter(a, b, s=14, color=BLUE)
        scores = ", ".join(f"{name} {measure(a, b):.2f}" for name, measure in measures.items())
        ax.set_title(f"{title}\nDistance: {scores}", fontsize=10)
        ax.set(xlabel=xlabel, ylabel=ylabel)
    plt.show()


def circle_and_ellipses(days: np.ndarray) -> None:
    """The cloud of days with lines of equal Euclidean and of equal Mahalanobis distance."""
    centre, turn = days.mean(axis=0), np.linspace(0, 2 * np.pi, 200)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    ellipse = circle @ np.linalg.cholesky(np.cov(days.T)).T
    rings = {
        "Euclidean distance 7": [7 * circle],
        "Mahalanobis distance 1, 2 and 3": [k * ellipse for k in (1, 2, 3)],
    }
    for ax, (title, lines) in zip(_panels(2, 9, 4.6), rings.items(), strict=True):
        ax.scatter(*days.T, s=10, color=GREY)
        ax.scatter(*centre, marker="+", s=120, color="black", label="average day")
        for line in lines:
            ax.plot(*(centre + line).T, color=BLUE)
        for name, direction in (("A", (1, 1)), ("B", (1, -1))):
            spot = centre + 7 / np.sqrt(2) * np.array(direction)
            ax.scatter(*spot, marker="D", color=ORANGE, zorder=3)
            ax.annotate(name, spot, xytext=(7, -10), textcoords="offset points", weight="bold", size=13)
        ax.set(title=title, xlim=(-8, 46), ylim=(3, 59), **DAY_AXES)
        ax.legend(loc="upper left")
    plt.show()


def oddest_days(days: np.ndarray, measures: dict[str, np.ndarray]) -> None:
    """The five days with the largest distance, for each measure."""
    for ax, (name, distances) in zip(_panels(len(measures), 9, 4.4), measures.items(), strict=True):
        ax.scatter(*days.T, s=10, color=GREY)
        ax.scatter(*days[np.argsort(distances)[-5:]].T, s=90, facecolor="none", edgecolor=ORANGE, linewidth=2)
        ax.set(title=f"{name}: the five oddest days", **DAY_AXES)
    plt.show()


def altitude_maps(positions: np.ndarray, maps: dict[str, np.ndarray]) -> None:
    """The same places, coloured by each set of altitudes."""
    axes = _panels(len(maps), height=4)
    for ax, (title, altitudes) in zip(axes, maps.items(), strict=True):
        dots = ax.scatter(*positions.T, c=altitudes, cmap="viridis")
        ax.set(title=title, xlabel="km east", ylabel="km north", aspect="equal")
    plt.colorbar(dots, ax=axes, label="altitude (m)")
    plt.show()


def region(airports: pd.DataFrame, from_longitude: float, to_longitude: float) -> tuple[np.ndarray, np.ndarray]:
    """The positions in km and the altitudes of a region's airports. A flat map of this size is only roughly right."""
    inside = airports["latitude"].between(24, 50) & airports["longitude"].between(from_longitude, to_longitude)
    latitude, longitude, altitude = airports.loc[inside, ["latitude", "longitude", "altitude_m"]].to_numpy().T
    degrees_east = (longitude - (from_longitude + to_longitude) / 2) * np.cos(np.radians(latitude))
    return KM_PER_DEGREE * np.column_stack([degrees_east, latitude - 40]), altitude


def variograms(edges: np.ndarray, regions: dict[str, tuple[dict[str, np.ndarray], float]]) -> None:
    """For each {region: (curves, variance)}, semivariance against the middle of each distance bin."""
    for ax, (title, (curves, variance)) in zip(_panels(len(regions), 11), regions.items(), strict=True):
        for (name, gamma), colour, style in zip(curves.items(), (BLUE, ORANGE), ("o-", "s--"), strict=False):
            ax.plot((edges[:-1] + edges[1:]) / 2, gamma, style, color=colour, label=name)
        ax.axhline(variance, color="black", linestyle=":", label="variance of the altitudes")
        ax.set(title=title, xlabel="distance between airports (km)")
        ax.set(ylabel="semivariance (m²)", xlim=(0, None), ylim=(0, None))
        ax.legend(loc="lower center")
    plt.show()


def ready_made_pearson(a: np.ndarray, b: np.ndarray) -> float:
    """Stands in for your Pearson distance."""
    return 1 - pd.Series(a).corr(pd.Series(b))


def ready_made_ranks(a: np.ndarray) -> np.ndarray:
    """Stands in for your ranks."""
    return pd.Series(a).rank().to_numpy()


def bent_and_broken(pearson: Callable, rank: Callable, bend: int = 3, error: int = 0) -> None:
    """Rising points with a bend and one error, beside their ranks."""
    a = np.arange(1.0, 21)
    b = 20 * (a / 20) ** bend
    marked = a == 4
    b[marked] += error
    views = {"Values: Pearson": (a, b), "Ranks: Spearman": (rank(a), rank(b))}
    _, axes = plt.subplots(1, 2, figsize=(9, 3.8))
    for ax, (title, (x, y)) in zip(axes, views.items(), strict=True):
        ax.scatter(x[~marked], y[~marked], color=BLUE)
        ax.scatter(x[marked], y[marked], color=ORANGE, marker="D", s=60)
        ax.set(title=f"{title} distance {abs(pearson(x, y)):.2f}", xticks=[1, 5, 10, 15, 20])


def sensors(old: np.ndarray, new: np.ndarray) -> None:
    """The series of your twelve sensors."""
    _, axes = plt.subplots(2, 6, figsize=(13, 4), layout="constrained", sharex=True)
    for row, name, table, colour in zip(axes, ("old", "new"), (old, new), (BLUE, ORANGE), strict=True):
        for column, ax in enumerate(row):
            ax.plot(table[:, column], color=colour, linewidth=0.8)
            ax.set(title=f"{name} {column}")
    for ax in axes[1]:
        ax.set(xlabel="day")
    plt.show()


def sensor_pairs(old: np.ndarray, new: np.ndarray, partners: Sequence[int]) -> None:
    """Each old sensor against the partner that you chose, as ranks."""
    axes = _panels(6, 13, 2.6)
    for column, (ax, partner) in enumerate(zip(axes, map(int, partners), strict=True)):
        if 0 <= partner < new.shape[1]:
            ax.scatter(ready_made_ranks(old[:, column]), ready_made_ranks(new[:, partner]), s=8, color=BLUE)
        ax.set(xlabel=f"rank in old {column}", ylabel=f"rank in new {partner}")
    plt.suptitle("A true pair forms a thin line, with a few wild values")
    plt.show()


def food_labels(foods: np.ndarray) -> None:
    """The energy of your products against each of their other numbers."""
    names = ("fat (g)", "carbohydrate (g)", "protein (g)")
    for ax, name, values in zip(_panels(3, 11, 3.4), names, foods.T[:3], strict=True):
        ax.scatter(values, foods[:, 3], s=10, color=BLUE)
        ax.set(xlabel=name, ylabel="energy (kcal)")
    plt.show()
