"""Mistakes that beginners make, likeliest first."""

from collections.abc import Callable

import numpy as np
from reference import pearson_distance, ranks

from autograder.checks import mistake


def h_of(p: np.ndarray, q: np.ndarray) -> float:
    """The haversine formula's h, for angles in radians."""
    return np.sin((q[0] - p[0]) / 2) ** 2 + np.cos(p[0]) * np.cos(q[0]) * np.sin((q[1] - p[1]) / 2) ** 2


def arc(h: float, radius: float) -> float:
    with np.errstate(invalid="ignore"):
        return 2 * radius * np.arcsin(np.sqrt(h))


def correlation(a: np.ndarray, b: np.ndarray) -> float:
    return np.corrcoef(a, b)[0, 1]


def places(a: np.ndarray) -> np.ndarray:
    """Ranks with ties broken by position."""
    return np.argsort(np.argsort(a, kind="stable")) + 1


def root(x: float) -> float:
    return np.sqrt(x) if x >= 0 else np.nan


def pairs(coords: np.ndarray, values: np.ndarray, offset: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The distance and the squared difference of each pair."""
    i, j = np.triu_indices(len(coords), offset)
    return np.linalg.norm(coords[i] - coords[j], axis=1), (values[i] - values[j]) ** 2


def binned(
    distances: np.ndarray,
    squares: np.ndarray,
    edges: np.ndarray,
    summary: Callable[[np.ndarray], float] = np.mean,
    right: bool = False,
) -> np.ndarray:
    bins = np.digitize(distances, edges, right=right)
    return np.array([summary(squares[bins == k]) / 2 if k in bins else np.nan for k in range(1, len(edges))])


@mistake("haversine", "degrees")
def haversine_degrees(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Your result is what degrees in sin and cos give. Which unit do NumPy's angle functions expect?"""
    return arc(h_of(p, q), radius)


@mistake("haversine", "longitude-first")
def haversine_longitude_first(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Your result treats the first number as the longitude. In which order do p and q hold their angles?"""
    return arc(h_of(np.radians(p[::-1]), np.radians(q[::-1])), radius)


@mistake("haversine", "cosines-in-degrees")
def haversine_cosines_in_degrees(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Your result is what degrees inside the two cosines give. Are all four angles in radians?"""
    lat, lon = np.radians(q - p)
    return arc(np.sin(lat / 2) ** 2 + np.cos(p[0]) * np.cos(q[0]) * np.sin(lon / 2) ** 2, radius)


@mistake("haversine", "fixed-radius")
def haversine_fixed_radius(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Your result is always for the Earth. What should happen when the caller gives another radius?"""
    return arc(h_of(np.radians(p), np.radians(q)), 6371.0)


@mistake("haversine", "no-square-root")
def haversine_no_square_root(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Your result takes the arcsine of h itself. What happens to h first in the formula?"""
    return arc(h_of(np.radians(p), np.radians(q)) ** 2, radius)


@mistake("haversine", "no-arcsine")
def haversine_no_arcsine(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Your result is the length of a straight tunnel through the globe. Which function turns it into an arc?"""
    return 2 * radius * np.sqrt(h_of(np.radians(p), np.radians(q)))


@mistake("haversine", "no-cosines")
def haversine_no_cosines(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Your result gives a degree of longitude the same length everywhere. Which factors shrink it towards the poles?"""
    return arc(np.sum(np.sin(np.radians(q - p) / 2) ** 2), radius)


@mistake("haversine", "flat-map")
def haversine_flat_map(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Your result is the straight line on a flat map of latitude and longitude. Follow the formula for the sphere."""
    return radius * float(np.linalg.norm(np.radians(q - p)))


@mistake("haversine", "beyond-a-right-angle")
def haversine_beyond_a_right_angle(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Places over a quarter of the globe apart come out wrong. Can your inverse function give angles above 90°?"""
    angle = arc(h_of(np.radians(p), np.radians(q)), 1)
    return radius * np.arctan(np.tan(angle))


@mistake("haversine", "beyond-a-right-angle")
def haversine_beyond_a_right_angle_by_arcsine(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    angle = arc(h_of(np.radians(p), np.radians(q)), 1)
    return radius * min(angle, np.pi - angle)


@mistake("haversine", "one-latitude")
def haversine_one_latitude(p: np.ndarray, q: np.ndarray, radius: float = 6371.0) -> float:
    """Your result is what one latitude in both cosines gives. Whose latitudes are in the formula?"""
    lat, lon = np.radians(q - p)
    return arc(np.sin(lat / 2) ** 2 + (np.cos(np.radians(p[0])) * np.sin(lon / 2)) ** 2, radius)


@mistake("pearson_distance", "correlation-itself")
def pearson_correlation_itself(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is r itself, which is large for similar series. What should their distance be?"""
    return correlation(a, b)


@mistake("pearson_distance", "not-centred")
def pearson_not_centred(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is 1 minus the cosine similarity of the raw series. What removes the level of each series first?"""
    return float(1 - a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


@mistake("pearson_distance", "mixed-divisors")
def pearson_mixed_divisors(a: np.ndarray, b: np.ndarray) -> float:
    """Your r is too large by n / (n - 1). np.cov divides by n - 1, but np.std divides by n. Do your two parts agree?"""
    return 1 - np.cov(a, b)[0, 1] / (a.std() * b.std())


@mistake("pearson_distance", "absolute-value")
def pearson_absolute_value(a: np.ndarray, b: np.ndarray) -> float:
    """Your result ignores the sign of r. How far apart should two opposite series be?"""
    return 1 - abs(correlation(a, b))


@mistake("pearson_distance", "no-square-roots")
def pearson_no_square_roots(a: np.ndarray, b: np.ndarray) -> float:
    """Your r is divided by the two sums of squares themselves. What does the formula do to each sum first?"""
    u, v = a - a.mean(), b - b.mean()
    return 1 - u @ v / ((u @ u) * (v @ v))


@mistake("pearson_distance", "sum-over-deviations")
def pearson_sum_over_deviations(a: np.ndarray, b: np.ndarray) -> float:
    """Your r is n times too large. A standard deviation holds a mean. Is your numerator a mean or a sum?"""
    return 1 - len(a) * correlation(a, b)


@mistake("pearson_distance", "r-squared")
def pearson_r_squared(a: np.ndarray, b: np.ndarray) -> float:
    """Your result uses the square of r, which loses its sign. Does the distance formula square anything at the end?"""
    return 1 - correlation(a, b) ** 2


@mistake("pearson_distance", "halved")
def pearson_distance_halved(a: np.ndarray, b: np.ndarray) -> float:
    """Your distance runs from 0 to 1. Which range does the task ask for?"""
    return (1 - correlation(a, b)) / 2


@mistake("ranks", "ties-by-position")
def ranks_ties_by_position(a: np.ndarray) -> np.ndarray:
    """Equal values get different ranks in your result. What should all members of a tie share?"""
    return places(a)


@mistake("ranks", "ties-by-position")
def ranks_ties_by_position_variant(a: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(a)) + 1


@mistake("ranks", "sorting-order")
def ranks_sorting_order(a: np.ndarray) -> np.ndarray:
    """Your result says where each sorted value came from, as argsort does. A rank says where each value goes."""
    return np.argsort(a, kind="stable") + 1


@mistake("ranks", "sorting-order")
def ranks_sorting_order_variant(a: np.ndarray) -> np.ndarray:
    return np.argsort(a, kind="stable")


@mistake("ranks", "from-zero")
def ranks_from_zero(a: np.ndarray) -> np.ndarray:
    """All your ranks are 1 too small. Which rank does the smallest value get?"""
    return (a[:, None] > a).sum(axis=1) + ((a[:, None] == a).sum(axis=1) - 1) / 2


@mistake("ranks", "integer-result")
def ranks_integer_result(a: np.ndarray) -> np.ndarray:
    """Your ranks lose their .5 when a holds integers. What type of array do you store them in?"""
    return ((a[:, None] > a).sum(axis=1) + ((a[:, None] == a).sum(axis=1) + 1) / 2).astype(a.dtype)


@mistake("ranks", "first-place")
def ranks_first_place(a: np.ndarray) -> np.ndarray:
    """Your ties all get the first of their places. Which places do they fill, and what is the mean of those?"""
    return (a[:, None] > a).sum(axis=1) + 1


@mistake("ranks", "last-place")
def ranks_last_place(a: np.ndarray) -> np.ndarray:
    """Your ties all get the last of their places. Which places do they fill, and what is the mean of those?"""
    return (a[:, None] >= a).sum(axis=1)


@mistake("ranks", "no-gaps")
def ranks_no_gaps(a: np.ndarray) -> np.ndarray:
    """Your result numbers the different values 1, 2, 3 and so on. How many places does a tie use up?"""
    return np.unique(a, return_inverse=True)[1] + 1


@mistake("ranks", "largest-first")
def ranks_largest_first(a: np.ndarray) -> np.ndarray:
    """Your result gives rank 1 to the largest value. Which end do ranks start from?"""
    return (a[:, None] < a).sum(axis=1) + ((a[:, None] == a).sum(axis=1) + 1) / 2


@mistake("ranks", "half-for-any-tie")
def ranks_half_for_any_tie(a: np.ndarray) -> np.ndarray:
    """Your ties get their first place plus a half. What is the mean place of three equal values?"""
    return (a[:, None] > a).sum(axis=1) + 1 + ((a[:, None] == a).sum(axis=1) > 1) / 2


@mistake("ranks", "close-values-tie")
def ranks_close_values_tie(a: np.ndarray) -> np.ndarray:
    """Values that are close, but different, share a rank in your result. Which values tie, according to the task?"""
    close = np.isclose(a[:, None], a)
    return ((a[:, None] > a) & ~close).sum(axis=1) + (close.sum(axis=1) + 1) / 2


@mistake("ranks", "close-values-tie")
def ranks_close_values_tie_variant(a: np.ndarray) -> np.ndarray:
    return (a[:, None] > a).sum(axis=1) + (np.isclose(a[:, None], a).sum(axis=1) + 1) / 2


@mistake("spearman_distance", "not-ranked")
def spearman_not_ranked(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the Pearson distance of the raw values. What should replace the values first?"""
    return pearson_distance(a, b)


@mistake("spearman_distance", "correlation-itself")
def spearman_correlation_itself(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the rank correlation itself. pearson_distance is already a distance: is 1 minus it needed?"""
    return 1 - pearson_distance(ranks(a), ranks(b))


@mistake("spearman_distance", "shortcut")
def spearman_shortcut(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is what the formula with the 6 gives. That is wrong with ties. How is Spearman's rho defined?"""
    return 6 * np.sum((ranks(a) - ranks(b)) ** 2) / (len(a) ** 3 - len(a))


@mistake("spearman_distance", "ties-by-position")
def spearman_ties_by_position(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is what different ranks for equal values give. Which of your functions already deals with ties?"""
    return pearson_distance(places(a), places(b))


@mistake("spearman_distance", "ties-by-position")
def spearman_ties_by_position_variant(a: np.ndarray, b: np.ndarray) -> float:
    return pearson_distance(a.argsort().argsort(), b.argsort().argsort())


@mistake("spearman_distance", "sorting-order")
def spearman_sorting_order(a: np.ndarray, b: np.ndarray) -> float:
    """Your result compares the positions that sort each array. Are those the same as ranks?"""
    return pearson_distance(np.argsort(a, kind="stable"), np.argsort(b, kind="stable"))


@mistake("spearman_distance", "sorting-order")
def spearman_sorting_order_variant(a: np.ndarray, b: np.ndarray) -> float:
    return pearson_distance(np.argsort(a), np.argsort(b))


@mistake("spearman_distance", "one-side-ranked")
def spearman_one_side_ranked(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is what ranking only one series gives. What about the other?"""
    return pearson_distance(ranks(a), b)


@mistake("spearman_distance", "one-side-ranked")
def spearman_one_side_ranked_variant(a: np.ndarray, b: np.ndarray) -> float:
    return pearson_distance(a, ranks(b))


@mistake("spearman_distance", "absolute-value")
def spearman_absolute_value(a: np.ndarray, b: np.ndarray) -> float:
    """Your result ignores the sign of the correlation. How far apart should two opposite orders be?"""
    return 1 - abs(correlation(ranks(a), ranks(b)))


@mistake("spearman_distance", "no-gaps")
def spearman_distance_no_gaps(a: np.ndarray, b: np.ndarray) -> float:
    """Your result numbers the different values 1, 2, 3 and so on. How many places does a tie use up?"""
    return pearson_distance(np.unique(a, return_inverse=True)[1], np.unique(b, return_inverse=True)[1])


@mistake("spearman_distance", "first-place")
def spearman_distance_first_place(a: np.ndarray, b: np.ndarray) -> float:
    """Your ties all get the first of their places. Which of your functions gives them the mean?"""
    return pearson_distance((a[:, None] > a).sum(axis=1), (b[:, None] > b).sum(axis=1))


@mistake("mahalanobis", "no-square-root")
def mahalanobis_no_square_root(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result is the square of the distance. What is the last step of the formula?"""
    return (a - b) @ np.linalg.inv(cov) @ (a - b)


@mistake("mahalanobis", "not-inverted")
def mahalanobis_not_inverted(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result is what cov gives in place of its inverse. Should a large spread make distances larger?"""
    return root((a - b) @ cov @ (a - b))


@mistake("mahalanobis", "inverted-by-entry")
def mahalanobis_inverted_by_entry(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result is what 1 over each entry of cov gives. Is that the same as the inverse of the matrix?"""
    return root((a - b) @ (1 / cov) @ (a - b))


@mistake("mahalanobis", "variances-only")
def mahalanobis_variances_only(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result uses only the diagonal of cov. Which entries say that two features move together?"""
    return root(np.sum((a - b) ** 2 / np.diag(cov)))


@mistake("mahalanobis", "entrywise-product")
def mahalanobis_entrywise_product(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result is what multiplying entry by entry gives. How does the matrix product @ differ from *?"""
    return root(np.sum((a - b) * np.linalg.inv(cov) * (a - b)))


@mistake("mahalanobis", "inverse-twice")
def mahalanobis_inverse_twice(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result is the length of the inverse times v, which uses the inverse twice. How often is it in the
    formula?
    """
    return float(np.linalg.norm(np.linalg.solve(cov, a - b)))


@mistake("mahalanobis", "euclidean")
def mahalanobis_euclidean(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result is the Euclidean distance. Where does cov come in?"""
    return float(np.linalg.norm(a - b))


@mistake("mahalanobis", "one-feature-unscaled")
def mahalanobis_one_feature_unscaled(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """With one feature, your result is the plain gap. What does the one entry of cov say about that feature?"""
    return float(abs(a - b)[0]) if len(a) == 1 else root((a - b) @ np.linalg.inv(cov) @ (a - b))


@mistake("mahalanobis", "absolute-differences")
def mahalanobis_absolute_differences(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result ignores the signs of the differences. With correlated features, does the direction matter?"""
    return root(abs(a - b) @ np.linalg.inv(cov) @ abs(a - b))


@mistake("mahalanobis", "large-guard")
def mahalanobis_large_guard(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result is what a slightly larger diagonal of cov gives. Is anything added to cov?"""
    return root((a - b) @ np.linalg.inv(cov + 1e-6 * np.eye(len(a))) @ (a - b))


@mistake("semivariogram", "not-halved")
def semivariogram_not_halved(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Your result is the whole mean squared difference. What does the "semi" in semivariance ask for?"""
    return 2 * binned(*pairs(coords, values), edges)


@mistake("semivariogram", "empty-is-zero")
def semivariogram_empty_is_zero(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Your empty bins are 0, which would mean "all values agree". What should a bin without pairs give?"""
    return np.nan_to_num(binned(*pairs(coords, values), edges))


@mistake("semivariogram", "paired-with-itself")
def semivariogram_paired_with_itself(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Your bin at distance 0 holds extra zeros. Is a place paired with itself?"""
    return binned(*pairs(coords, values, offset=0), edges)


@mistake("semivariogram", "paired-with-itself")
def semivariogram_paired_with_itself_variant(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    distances = np.linalg.norm(coords[:, None] - coords, axis=2)
    return binned(distances.ravel(), ((values[:, None] - values) ** 2).ravel(), edges)


@mistake("semivariogram", "upper-edge-included")
def semivariogram_upper_edge_included(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """A pair exactly on a bin's upper edge is counted in that bin. Which of the two edges belongs to a bin?"""
    distances, squares = pairs(coords, values)
    return binned(distances, squares, edges, right=True)


@mistake("semivariogram", "upper-edge-included")
def semivariogram_upper_edge_included_variant(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    distances, squares = pairs(coords, values)
    bins = [(edges[k] <= distances) & (distances <= edges[k + 1]) for k in range(len(edges) - 1)]
    return np.array([squares[inside].mean() / 2 if inside.any() else np.nan for inside in bins])


@mistake("semivariogram", "last-bin-closed")
def semivariogram_last_bin_closed(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Your last bin includes its upper edge. Is the last bin special in this task?"""
    return binned(*pairs(coords, values), np.append(edges[:-1], edges[-1] + 1e-9))


@mistake("semivariogram", "not-squared")
def semivariogram_not_squared(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Your result averages the sizes of the differences. What does the formula do to each difference?"""
    distances, squares = pairs(coords, values)
    return binned(distances, np.sqrt(squares), edges)


@mistake("semivariogram", "sum-not-mean")
def semivariogram_sum_not_mean(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Your result is half the sum in each bin, so full bins look larger. What does N do in the formula?"""
    distances, squares = pairs(coords, values)
    return binned(distances, squares, edges, summary=np.sum)


@mistake("semivariogram", "zero-distance-skipped")
def semivariogram_zero_distance_skipped(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Your result leaves out two different rows at the same position. Are they a pair, according to the task?"""
    distances, squares = pairs(coords, values)
    return binned(distances[distances > 0], squares[distances > 0], edges)


@mistake("semivariogram", "empty-is-dropped")
def semivariogram_empty_is_dropped(coords: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Your result has no entry for an empty bin. How many numbers does the task ask for?"""
    gamma = binned(*pairs(coords, values), edges)
    return gamma[~np.isnan(gamma)]


@mistake("pearson_distance", "rounded")
def pearson_rounded(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is rounded to six decimals. Return the full value, and round only for printing."""
    return round(float(1 - np.corrcoef(a, b)[0, 1]), 6)


@mistake("spearman_distance", "rounded")
def spearman_rounded(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is rounded to six decimals. Return the full value, and round only for printing."""
    return round(pearson_distance(ranks(a), ranks(b)), 6)


@mistake("mahalanobis", "rounded")
def mahalanobis_rounded(a: np.ndarray, b: np.ndarray, cov: np.ndarray) -> float:
    """Your result is rounded to six decimals. Return the full value, and round only for printing."""
    return round(float(np.sqrt((a - b) @ np.linalg.solve(cov, a - b))), 6)
