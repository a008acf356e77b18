"""Pictures for the lesson on measures of similarity."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.dates import DateFormatter, MonthLocator

BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#999999"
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


def variograms(edges: np.ndarray, curves: dict[str, np.ndarray]) -> None:
    """Semivariance against the middle of each distance bin."""
    (ax,) = _panels(1, width=7)
    for (name, gamma), colour, style in zip(curves.items(), (BLUE, ORANGE), ("o-", "s--"), strict=True):
        ax.plot((edges[:-1] + edges[1:]) / 2, gamma, style, color=colour, label=name)
    ax.set(title="Semivariogram of airport altitudes", xlabel="distance between airports (km)")
    ax.set(ylabel="semivariance (m²)", xlim=(0, None), ylim=(0, None))
    ax.legend(loc="lower right")
    plt.show()
