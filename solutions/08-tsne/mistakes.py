"""Mistakes that beginners make, likeliest first."""

from collections.abc import Callable

import numpy as np
from reference import neighbor_probabilities, perplexity, student_t_affinities

from autograder.checks import mistake


def differences(Y: np.ndarray) -> np.ndarray:
    return Y[:, None] - Y[None, :]


def squared(Y: np.ndarray) -> np.ndarray:
    return np.sum(differences(Y) ** 2, axis=2)


def pairs(matrix: np.ndarray) -> np.ndarray:
    return matrix[np.triu_indices(len(matrix), k=1)]


def contrast(distances: np.ndarray) -> float:
    return float((distances.max() - distances.min()) / distances.min())


def normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


def entropy(p: np.ndarray, log: Callable[[np.ndarray], np.ndarray] = np.log2) -> float:
    positive = p[p > 0]
    return float(-np.sum(positive * log(positive)))


def bisect(too_narrow: Callable[[float], bool], low: float = 1e-3, high: float = 1e3, steps: int = 40) -> float:
    for _ in range(steps):
        sigma = (low + high) / 2
        low, high = (sigma, high) if too_narrow(sigma) else (low, sigma)
    return sigma


def bisect_until(error: Callable[[float], float], tolerance: float = 0, width: float = 1e-9) -> float:
    low, high = 1e-3, 1e3
    while high - low > width and abs(miss := error((low + high) / 2)) >= tolerance:
        low, high = (low, (low + high) / 2) if miss > 0 else ((low + high) / 2, high)
    return (low + high) / 2


def reached(sq_distances: np.ndarray, sigma: float) -> float:
    return perplexity(neighbor_probabilities(sq_distances, sigma))


def hollow(matrix: np.ndarray) -> np.ndarray:
    return matrix * (1 - np.eye(len(matrix)))


def kernel(Y: np.ndarray) -> np.ndarray:
    return 1 / (1 + squared(Y))


def terms(P: np.ndarray, Q: np.ndarray) -> np.ndarray:
    p, q = P[P > 0], Q[P > 0]
    return p * np.log(p / q)


def springs(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    return (P - student_t_affinities(Y)) * kernel(Y)


def forces(strengths: np.ndarray, Y: np.ndarray) -> np.ndarray:
    return 4 * np.sum(strengths[:, :, None] * differences(Y), axis=1)


# distance_contrast


@mistake("distance_contrast", "own-distance")
def contrast_own_distance(X: np.ndarray) -> float:
    """Your result is infinite. Does the diagonal of your distance matrix still count in the minimum or maximum?"""
    with np.errstate(divide="ignore"):
        return contrast(np.sqrt(squared(X)))


@mistake("distance_contrast", "squared-distances")
def contrast_squared_distances(X: np.ndarray) -> float:
    """Your result is the contrast of the squared distances. What is the last step of a Euclidean distance?"""
    return contrast(pairs(squared(X)))


@mistake("distance_contrast", "divided-by-largest")
def contrast_divided_by_largest(X: np.ndarray) -> float:
    """Your result is the spread divided by the largest distance, which never exceeds 1. Which distance is the
    yardstick?"""
    distances = np.sqrt(pairs(squared(X)))
    return float(np.ptp(distances) / distances.max())


@mistake("distance_contrast", "plain-ratio")
def contrast_plain_ratio(X: np.ndarray) -> float:
    """Your result is 1 too large: it is the ratio of the two distances. What should equal distances give?"""
    return contrast(np.sqrt(pairs(squared(X)))) + 1


@mistake("distance_contrast", "first-row-only")
def contrast_first_row_only(X: np.ndarray) -> float:
    """Your result fits only the distances from the first row. Could the closest pair be two other rows?"""
    return contrast(np.sqrt(squared(X))[0, 1:])


@mistake("distance_contrast", "next-row-only")
def contrast_next_row_only(X: np.ndarray) -> float:
    """Your result fits only the distances from each row to the next. How many pairs do n rows have?"""
    return contrast(np.linalg.norm(np.diff(X, axis=0), axis=1))


@mistake("distance_contrast", "small-distances-dropped")
def contrast_without_small_distances(X: np.ndarray) -> float:
    """Your result leaves out a very close pair of rows. Do you find a row's own distance by position, or by size?"""
    distances = np.sqrt(squared(X))
    return contrast(distances[distances > 1e-3])


@mistake("distance_contrast", "manhattan")
def contrast_manhattan(X: np.ndarray) -> float:
    """Your result uses Manhattan distances. Which distance does the contrast use?"""
    return contrast(pairs(np.abs(differences(X)).sum(axis=2)))


@mistake("distance_contrast", "start-value-too-small")
def contrast_start_value_too_small(X: np.ndarray) -> float:
    """For huge distances, your minimum stays at its starting value. Which start is larger than every number?"""
    distances = np.sqrt(pairs(squared(X)))
    return contrast(np.append(distances, min(999, distances.min())))


@mistake("distance_contrast", "start-value-too-small")
def contrast_start_value_too_small_2(X: np.ndarray) -> float:
    distances = np.sqrt(pairs(squared(X)))
    return contrast(np.append(distances, min(1000, distances.min())))


@mistake("distance_contrast", "start-value-too-small")
def contrast_start_value_too_small_3(X: np.ndarray) -> float:
    distances = np.sqrt(pairs(squared(X)))
    return contrast(np.append(distances, min(9999, distances.min())))


@mistake("distance_contrast", "start-value-too-small")
def contrast_start_value_too_small_4(X: np.ndarray) -> float:
    distances = np.sqrt(pairs(squared(X)))
    return contrast(np.append(distances, min(99999, distances.min())))


@mistake("distance_contrast", "start-value-too-small")
def contrast_start_value_too_small_5(X: np.ndarray) -> float:
    distances = np.sqrt(pairs(squared(X)))
    return contrast(np.append(distances, min(999999, distances.min())))


@mistake("distance_contrast", "start-value-too-small")
def contrast_start_value_too_small_6(X: np.ndarray) -> float:
    distances = np.sqrt(pairs(squared(X)))
    return contrast(np.append(distances, min(1e6, distances.min())))


@mistake("distance_contrast", "start-value-too-small")
def contrast_start_value_too_small_7(X: np.ndarray) -> float:
    distances = np.sqrt(pairs(squared(X)))
    return contrast(np.append(distances, min(1e9, distances.min())))


@mistake("distance_contrast", "start-value-too-small")
def contrast_start_value_too_small_8(X: np.ndarray) -> float:
    distances = np.sqrt(pairs(squared(X)))
    return contrast(np.append(distances, min(1e10, distances.min())))


# neighbor_probabilities


@mistake("neighbor_probabilities", "squared-again")
def probabilities_squared_again(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """Your result is what the squares of the entries give. What does `sq_distances` already hold?"""
    with np.errstate(invalid="ignore"):
        return normalised(np.exp(-(sq_distances**2) / (2 * sigma**2)))


@mistake("neighbor_probabilities", "not-normalised")
def probabilities_not_normalised(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """You return the weights of the bell curve. What must probabilities add up to?"""
    return np.exp(-sq_distances / (2 * sigma**2))


@mistake("neighbor_probabilities", "missing-brackets")
def probabilities_missing_brackets(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """Your exponent is multiplied by sigma squared instead of divided by it. How does Python read `a / 2 * b`?"""
    with np.errstate(invalid="ignore"):
        return normalised(np.exp(-sq_distances / 2 * sigma**2))


@mistake("neighbor_probabilities", "sigma-not-squared")
def probabilities_sigma_not_squared(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """Your exponent divides by 2 sigma, which is right only for sigma = 1. Which power of sigma is in the formula?"""
    return normalised(np.exp(-sq_distances / (2 * sigma)))


@mistake("neighbor_probabilities", "missing-two")
def probabilities_missing_two(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """Your bell is too narrow: the exponent is twice what it should be. What stands in front of sigma squared?"""
    return normalised(np.exp(-sq_distances / sigma**2))


@mistake("neighbor_probabilities", "two-squared")
def probabilities_two_squared(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """Your bell is too wide: you square the 2 along with sigma. What exactly is squared in the formula?"""
    return normalised(np.exp(-sq_distances / (2 * sigma) ** 2))


@mistake("neighbor_probabilities", "missing-minus")
def probabilities_missing_minus(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """Your farthest point gets the highest probability. Should the weight grow or fall with the distance?"""
    return normalised(np.exp(sq_distances / (2 * sigma**2)))


@mistake("neighbor_probabilities", "zero-left-out")
def probabilities_zero_left_out(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """In your result, a squared distance of 0 has no weight. Is the point itself in the array?"""
    return normalised(np.exp(-sq_distances / (2 * sigma**2)) * (sq_distances > 0))


@mistake("neighbor_probabilities", "integer-result")
def probabilities_integer_result(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    """For integer distances, your result has lost its fractions. Which type does an array made like them have?"""
    return normalised(np.exp(-sq_distances / (2 * sigma**2))).astype(sq_distances.dtype)


@mistake("neighbor_probabilities", "integer-result")
def probabilities_integer_result_2(sq_distances: np.ndarray, sigma: float) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return normalised(np.exp(-sq_distances / (2 * sigma**2)).astype(sq_distances.dtype))


# perplexity


@mistake("perplexity", "log-of-zero")
def perplexity_log_of_zero(p: np.ndarray) -> float:
    """Your result is NaN when p holds a 0. What does NumPy make of 0 times the logarithm of 0?"""
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(2 ** -np.sum(p * np.log2(p)))


@mistake("perplexity", "natural-log")
def perplexity_natural_log(p: np.ndarray) -> float:
    """Your result is 2 to the power of an entropy with the natural logarithm. Which base measures in bits?"""
    return 2 ** entropy(p, np.log)


@mistake("perplexity", "entropy-only")
def perplexity_entropy_only(p: np.ndarray) -> float:
    """You return the entropy. Which step turns bits into a number of neighbours?"""
    return entropy(p)


@mistake("perplexity", "missing-minus")
def perplexity_missing_minus(p: np.ndarray) -> float:
    """Your result is 1 divided by the perplexity. Logarithms of probabilities are negative: what makes H positive?"""
    return 2 ** -entropy(p)


@mistake("perplexity", "power-of-e")
def perplexity_power_of_e(p: np.ndarray) -> float:
    """Your result is e to the power of the entropy in bits. Do your logarithm and your power have the same base?"""
    return float(np.exp(entropy(p)))


@mistake("perplexity", "entropy-squared")
def perplexity_entropy_squared(p: np.ndarray) -> float:
    """Your result is the square of the entropy. Which is the base and which the exponent?"""
    return entropy(p) ** 2


@mistake("perplexity", "mean-of-terms")
def perplexity_mean_of_terms(p: np.ndarray) -> float:
    """Your result fits the mean of the entropy's terms. What does the formula do with them?"""
    return float(2 ** (entropy(p) / np.count_nonzero(p)))


@mistake("perplexity", "small-shares-dropped")
def perplexity_small_shares_dropped(p: np.ndarray) -> float:
    """In your result, small probabilities count as zero. Which terms really have no logarithm?"""
    return 2 ** entropy(p[p >= 1e-4])


@mistake("perplexity", "small-shares-dropped")
def perplexity_small_shares_dropped_2(p: np.ndarray) -> float:
    return 2 ** entropy(p[p > 1e-4])


@mistake("perplexity", "small-shares-dropped")
def perplexity_small_shares_dropped_3(p: np.ndarray) -> float:
    return 2 ** entropy(p[p > 1e-6])


# find_sigma


@mistake("find_sigma", "wrong-half")
def sigma_wrong_half(sq_distances: np.ndarray, target: float) -> float:
    """Your sigma is at an end of the interval. If the perplexity is too low, must sigma grow or shrink?"""
    return bisect(lambda sigma: reached(sq_distances, sigma) > target)


@mistake("find_sigma", "wrong-half")
def sigma_wrong_half_2(sq_distances: np.ndarray, target: float) -> float:
    return 1e-3


@mistake("find_sigma", "wrong-half")
def sigma_wrong_half_3(sq_distances: np.ndarray, target: float) -> float:
    return 1e3


@mistake("find_sigma", "returns-perplexity")
def sigma_returns_perplexity(sq_distances: np.ndarray, target: float) -> float:
    """You return the perplexity that you reached. Which number produced it?"""
    return float(target)


@mistake("find_sigma", "too-few-steps")
def sigma_too_few_steps(sq_distances: np.ndarray, target: float) -> float:
    """Your sigma is that of a search with too few steps. How long is the interval after the last step?"""
    return bisect(lambda sigma: reached(sq_distances, sigma) < target, steps=20)


@mistake("find_sigma", "too-few-steps")
def sigma_too_few_steps_2(sq_distances: np.ndarray, target: float) -> float:
    return bisect(lambda sigma: reached(sq_distances, sigma) < target, steps=10)


@mistake("find_sigma", "upper-end-too-low")
def sigma_upper_end_too_low(sq_distances: np.ndarray, target: float) -> float:
    """Your sigma is too small for far points. How large can sigma be?"""
    return bisect(lambda sigma: reached(sq_distances, sigma) < target, high=100)


@mistake("find_sigma", "upper-end-too-low")
def sigma_upper_end_too_low_2(sq_distances: np.ndarray, target: float) -> float:
    return bisect(lambda sigma: reached(sq_distances, sigma) < target, high=10)


@mistake("find_sigma", "lower-end-too-high")
def sigma_lower_end_too_high(sq_distances: np.ndarray, target: float) -> float:
    """Your sigma is too large for close points. How small can sigma be?"""
    return bisect(lambda sigma: reached(sq_distances, sigma) < target, low=0.01)


@mistake("find_sigma", "lower-end-too-high")
def sigma_lower_end_too_high_2(sq_distances: np.ndarray, target: float) -> float:
    return bisect(lambda sigma: reached(sq_distances, sigma) < target, low=0.1)


@mistake("find_sigma", "returns-variance")
def sigma_returns_variance(sq_distances: np.ndarray, target: float) -> float:
    """Your result is sigma squared. Which of the two does `neighbor_probabilities` take?"""
    return bisect(lambda sigma: reached(sq_distances, sigma) < target) ** 2


@mistake("find_sigma", "squared-again")
def sigma_squared_again(sq_distances: np.ndarray, target: float) -> float:
    """Your sigma fits the squares of the entries. What does `sq_distances` already hold?"""
    return bisect(lambda sigma: reached(sq_distances**2, sigma) < target)


@mistake("find_sigma", "tolerance-too-wide")
def sigma_tolerance_too_wide(sq_distances: np.ndarray, target: float) -> float:
    """The perplexity of your sigma is still more than 0.01 from the target. When is it close enough?"""
    return bisect_until(lambda sigma: reached(sq_distances, sigma) - target, tolerance=0.1)


@mistake("find_sigma", "tolerance-too-wide")
def sigma_tolerance_too_wide_2(sq_distances: np.ndarray, target: float) -> float:
    return bisect_until(lambda sigma: reached(sq_distances, sigma) - target, tolerance=0.05)


@mistake("find_sigma", "stops-on-short-interval")
def sigma_stops_on_short_interval(sq_distances: np.ndarray, target: float) -> float:
    """Your result is too rough for a tiny sigma. Is a short interval enough? Which number must be within 0.01?"""
    return bisect_until(lambda sigma: reached(sq_distances, sigma) - target, width=0.01)


@mistake("find_sigma", "stops-on-short-interval")
def sigma_stops_on_short_interval_2(sq_distances: np.ndarray, target: float) -> float:
    return bisect_until(lambda sigma: reached(sq_distances, sigma) - target, width=1e-3)


@mistake("find_sigma", "stops-on-short-interval")
def sigma_stops_on_short_interval_3(sq_distances: np.ndarray, target: float) -> float:
    return bisect_until(lambda sigma: reached(sq_distances, sigma) - target, width=1e-4)


# joint_probabilities


@mistake("joint_probabilities", "halved-only")
def joint_halved_only(conditional: np.ndarray) -> np.ndarray:
    """Your matrix adds up to n: you only average the two directions. What must the whole matrix add up to?"""
    return (conditional + conditional.T) / 2


@mistake("joint_probabilities", "missing-brackets")
def joint_missing_brackets(conditional: np.ndarray) -> np.ndarray:
    """Your result is multiplied by n, not divided by it. How does Python read `a / 2 * n`?"""
    return (conditional + conditional.T) / 2 * len(conditional)


@mistake("joint_probabilities", "missing-two")
def joint_missing_two(conditional: np.ndarray) -> np.ndarray:
    """Your matrix adds up to 2. How much do the conditional matrix and its mirror image hold together?"""
    return (conditional + conditional.T) / len(conditional)


@mistake("joint_probabilities", "not-symmetric")
def joint_not_symmetric(conditional: np.ndarray) -> np.ndarray:
    """Your matrix is not symmetric. Where in the matrix is the probability that j picks i?"""
    return conditional / len(conditional)


@mistake("joint_probabilities", "entries-for-points")
def joint_entries_for_points(conditional: np.ndarray) -> np.ndarray:
    """Your result is divided by the number of entries. What does n count?"""
    return (conditional + conditional.T) / (2 * conditional.size)


@mistake("joint_probabilities", "sum-not-bracketed")
def joint_sum_not_bracketed(conditional: np.ndarray) -> np.ndarray:
    """In your result, only one of the two probabilities is divided. Which comes first in Python, + or /?"""
    return conditional + conditional.T / (2 * len(conditional))


@mistake("joint_probabilities", "integer-result")
def joint_integer_result(conditional: np.ndarray) -> np.ndarray:
    """Your result is all zeros for an integer matrix. Which type does an array made like the input have?"""
    return ((conditional + conditional.T) / (2 * len(conditional))).astype(conditional.dtype)


@mistake("joint_probabilities", "one-way-pairs-skipped")
def joint_one_way_pairs_skipped(conditional: np.ndarray) -> np.ndarray:
    """An entry of your result is 0 when its conditional probability is 0. What if the other point does the picking?"""
    return (conditional + conditional.T) * (conditional > 0) / (2 * len(conditional))


@mistake("joint_probabilities", "one-way-pairs-skipped")
def joint_one_way_pairs_skipped_2(conditional: np.ndarray) -> np.ndarray:
    return (conditional + conditional.T) * (conditional * conditional.T > 0) / (2 * len(conditional))


# student_t_affinities


@mistake("student_t_affinities", "diagonal-kept")
def affinities_diagonal_kept(Y: np.ndarray) -> np.ndarray:
    """Your diagonal is not 0. A point has distance 0 to itself: what weight does the formula give that?"""
    return normalised(kernel(Y))


@mistake("student_t_affinities", "diagonal-cleared-late")
def affinities_diagonal_cleared_late(Y: np.ndarray) -> np.ndarray:
    """Your matrix adds up to less than 1. Was the diagonal still there when you added up the weights?"""
    return hollow(normalised(kernel(Y)))


@mistake("student_t_affinities", "rows-normalised")
def affinities_rows_normalised(Y: np.ndarray) -> np.ndarray:
    """Each of your rows adds up to 1. What should add up to 1 in Q?"""
    weights = hollow(kernel(Y))
    return weights / weights.sum(axis=1, keepdims=True)


@mistake("student_t_affinities", "rows-normalised")
def affinities_rows_normalised_2(Y: np.ndarray) -> np.ndarray:
    weights = hollow(kernel(Y))
    return weights / weights.sum(axis=0)


@mistake("student_t_affinities", "distance-not-squared")
def affinities_distance_not_squared(Y: np.ndarray) -> np.ndarray:
    """Your weights use the plain distance. Which power of the distance is in the formula?"""
    return normalised(hollow(1 / (1 + np.sqrt(squared(Y)))))


@mistake("student_t_affinities", "not-normalised")
def affinities_not_normalised(Y: np.ndarray) -> np.ndarray:
    """You return the weights w. Which step turns them into probabilities?"""
    return hollow(kernel(Y))


@mistake("student_t_affinities", "pairs-counted-once")
def affinities_pairs_counted_once(Y: np.ndarray) -> np.ndarray:
    """Your matrix adds up to 2. How often does each pair stand in it?"""
    return 2 * normalised(hollow(kernel(Y)))


@mistake("student_t_affinities", "shared-spot")
def affinities_shared_spot(Y: np.ndarray) -> np.ndarray:
    """In your result, different points on the same spot have weight 0. Is a distance of 0 found only on the
    diagonal?"""
    return normalised(kernel(Y) * (squared(Y) > 0))


@mistake("student_t_affinities", "squared-twice")
def affinities_squared_twice(Y: np.ndarray) -> np.ndarray:
    """Your weights use the fourth power of the distance. Was it already squared when you squared it?"""
    return normalised(hollow(1 / (1 + squared(Y) ** 2)))


@mistake("student_t_affinities", "two-columns-only")
def affinities_two_columns_only(Y: np.ndarray) -> np.ndarray:
    """Your distances use exactly two columns. How many columns may Y have?"""
    return normalised(hollow(kernel(Y[:, [0, 1]])))


@mistake("student_t_affinities", "two-columns-only")
def affinities_two_columns_only_2(Y: np.ndarray) -> np.ndarray:
    return normalised(hollow(kernel(Y[:, :2])))


# kl_divergence


@mistake("kl_divergence", "zeros-not-skipped")
def divergence_zeros_not_skipped(P: np.ndarray, Q: np.ndarray) -> float:
    """Your result is NaN, because zeros reach the division or the logarithm. What does a term with p = 0 count as?"""
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(np.sum(P * np.log(P / Q)))


@mistake("kl_divergence", "only-diagonal-skipped")
def divergence_only_diagonal_skipped(P: np.ndarray, Q: np.ndarray) -> float:
    """Your result is NaN when P holds a 0 off the diagonal. Which terms must be left out?"""
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(2 * np.sum(pairs(P) * np.log(pairs(P) / pairs(Q))))


@mistake("kl_divergence", "log-base-two")
def divergence_log_base_two(P: np.ndarray, Q: np.ndarray) -> float:
    """Your result is in bits. Which logarithm does the divergence use?"""
    return float(terms(P, Q).sum() / np.log(2))


@mistake("kl_divergence", "ratio-upside-down")
def divergence_ratio_upside_down(P: np.ndarray, Q: np.ndarray) -> float:
    """Your result has the wrong sign. Which of p and q is on top of the fraction?"""
    return float(-terms(P, Q).sum())


@mistake("kl_divergence", "swapped")
def divergence_swapped(P: np.ndarray, Q: np.ndarray) -> float:
    """Your result is KL(Q, P). Which matrix weights the terms?"""
    return float(terms(Q * (P > 0), P).sum())


@mistake("kl_divergence", "swapped")
def divergence_swapped_2(P: np.ndarray, Q: np.ndarray) -> float:
    with np.errstate(divide="ignore"):
        return float(terms(Q, P).sum())


@mistake("kl_divergence", "pairs-counted-once")
def divergence_pairs_counted_once(P: np.ndarray, Q: np.ndarray) -> float:
    """Your result is half of the divergence. Does the sum run over the pairs or over all entries?"""
    return float(terms(P, Q).sum() / 2)


@mistake("kl_divergence", "guard-too-large")
def divergence_guard_too_large(P: np.ndarray, Q: np.ndarray) -> float:
    """Your guard changes the result when Q has a very small entry. How large may a guard be?"""
    return float(terms(P, Q + 1e-10).sum())


@mistake("kl_divergence", "guard-too-large")
def divergence_guard_too_large_2(P: np.ndarray, Q: np.ndarray) -> float:
    return float(terms(P, Q + 1e-9).sum())


@mistake("kl_divergence", "guard-too-large")
def divergence_guard_too_large_3(P: np.ndarray, Q: np.ndarray) -> float:
    return float(np.sum(P * np.log((P + 1e-8) / (Q + 1e-8))))


@mistake("kl_divergence", "guard-too-large")
def divergence_guard_too_large_4(P: np.ndarray, Q: np.ndarray) -> float:
    return float(terms(P, np.maximum(Q, 1e-10)).sum())


@mistake("kl_divergence", "guard-too-large")
def divergence_guard_too_large_5(P: np.ndarray, Q: np.ndarray) -> float:
    return float(terms(P, np.maximum(Q, 1e-9)).sum())


@mistake("kl_divergence", "guard-too-large")
def divergence_guard_too_large_6(P: np.ndarray, Q: np.ndarray) -> float:
    return float(terms(P, np.maximum(Q, 1e-8)).sum())


@mistake("kl_divergence", "mean-of-terms")
def divergence_mean_of_terms(P: np.ndarray, Q: np.ndarray) -> float:
    """Your result is the mean of the terms. What does the formula do with them?"""
    return float(terms(P, Q).mean())


# tsne_gradient


@mistake("tsne_gradient", "weight-missing")
def gradient_weight_missing(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Your terms multiply only p - q and the difference of the positions. Which third factor is in the formula?"""
    return forces(P - student_t_affinities(Y), Y)


@mistake("tsne_gradient", "wrong-sign")
def gradient_wrong_sign(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Your result points downhill: it is minus the gradient. Check the order in p - q and in y_i - y_j."""
    return -forces(springs(P, Y), Y)


@mistake("tsne_gradient", "missing-four")
def gradient_missing_four(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Your result is a quarter of the gradient. What stands in front of the sum?"""
    return forces(springs(P, Y), Y) / 4


@mistake("tsne_gradient", "q-for-weight")
def gradient_q_for_weight(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Your result has the factor q where the formula has w. Which of the two has been divided by the sum?"""
    Q = student_t_affinities(Y)
    return forces((P - Q) * Q, Y)


@mistake("tsne_gradient", "weight-for-q")
def gradient_weight_for_q(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Your result has p - w where the formula has p - q. Which of w and q adds up to 1, as p does?"""
    return forces((P - kernel(Y)) * kernel(Y), Y)


@mistake("tsne_gradient", "integer-result")
def gradient_integer_result(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Your gradient loses its fractions when Y holds integers. Which type does an array made like Y have?"""
    return forces(springs(P, Y), Y).astype(Y.dtype)


@mistake("tsne_gradient", "distance-not-squared")
def gradient_distance_not_squared(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Your factor w uses the plain distance. Which power of the distance is in the weight?"""
    return forces((P - student_t_affinities(Y)) / (1 + np.sqrt(squared(Y))), Y)


@mistake("tsne_gradient", "zeros-skipped")
def gradient_zeros_skipped(P: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Your result lacks the pairs with p = 0. Is p - q also 0 for them?"""
    return forces(springs(P, Y) * (P > 0), Y)
