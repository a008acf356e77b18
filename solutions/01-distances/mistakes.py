"""Known mistakes. Each docstring is the hint that the student reads."""

import numpy as np

from autograder.checks import mistake


def _gaps(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return A[:, None] - B[None]


def _safe(spread: np.ndarray) -> np.ndarray:
    return np.where(spread == 0, 1, spread)


def _distances(X: np.ndarray, query: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X - query, axis=1)


@mistake("euclidean", "no-root")
def euclidean_no_root(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the squared distance. Which step of the formula comes after the sum?"""
    return float(np.sum((a - b) ** 2))


@mistake("euclidean", "root-before-sum")
def euclidean_root_before_sum(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the sum of the gaps, the Manhattan distance. Which comes first, the sum or the root?"""
    return float(np.sum(np.sqrt((a - b) ** 2)))


@mistake("euclidean", "square-after-sum")
def euclidean_square_after_sum(a: np.ndarray, b: np.ndarray) -> float:
    """In your result, positive and negative differences cancel. What does the formula square?"""
    return float(np.sqrt(np.sum(a - b) ** 2))


@mistake("euclidean", "two-features")
def euclidean_two_features(a: np.ndarray, b: np.ndarray) -> float:
    """Your result uses only the first two features. How many can a point have?"""
    return float(np.linalg.norm((a - b)[:2]))


@mistake("euclidean", "mean-of-squares")
def euclidean_mean_of_squares(a: np.ndarray, b: np.ndarray) -> float:
    """Your result averages the squared differences. Does the formula divide by anything?"""
    return float(np.sqrt(np.mean((a - b) ** 2)))


@mistake("euclidean", "difference-of-lengths")
def euclidean_difference_of_lengths(a: np.ndarray, b: np.ndarray) -> float:
    """Your result compares how far each point is from the origin. Can two different points be equally far from it?"""
    return float(abs(np.linalg.norm(a) - np.linalg.norm(b)))


@mistake("euclidean", "last-feature")
def euclidean_last_feature(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the gap in the last feature alone. Is each feature added to the total, or does it replace it?"""
    return float(abs(a[-1] - b[-1]))


@mistake("euclidean", "integer-cast")
def euclidean_integer_cast(a: np.ndarray, b: np.ndarray) -> float:
    """If one point holds integers, the other loses its decimals. Do you convert it, or store it in such an array?"""
    return float(np.linalg.norm(a - b.astype(a.dtype)))


@mistake("euclidean", "integer-cast")
def euclidean_integer_gaps(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.linalg.norm((a - b).astype(a.dtype)))


@mistake("euclidean", "last-feature-skipped")
def euclidean_last_feature_skipped(a: np.ndarray, b: np.ndarray) -> float:
    """Your result leaves out the last feature. Does every feature take part?"""
    return float(np.linalg.norm((a - b)[:-1]))


@mistake("manhattan", "no-absolute-value")
def manhattan_no_absolute_value(a: np.ndarray, b: np.ndarray) -> float:
    """Your result adds the differences with their signs. Can a stretch of road have a negative length?"""
    return float(np.sum(a - b))


@mistake("manhattan", "no-absolute-value")
def manhattan_no_absolute_value_reversed(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.sum(b - a))


@mistake("manhattan", "absolute-after-sum")
def manhattan_absolute_after_sum(a: np.ndarray, b: np.ndarray) -> float:
    """Your differences cancel before their sign is removed. Where do the bars stand in the formula?"""
    return float(abs(np.sum(a - b)))


@mistake("manhattan", "straight-line")
def manhattan_straight_line(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the Euclidean distance. Does the taxi's route need squares or a root?"""
    return float(np.linalg.norm(a - b))


@mistake("manhattan", "absolute-before-difference")
def manhattan_absolute_before_difference(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is what coordinates without their signs give. How far is it from -3 to 3?"""
    return float(np.sum(np.abs(a) - np.abs(b)))


@mistake("manhattan", "absolute-before-difference")
def manhattan_absolute_before_difference_twice(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.sum(np.abs(np.abs(a) - np.abs(b))))


@mistake("manhattan", "two-features")
def manhattan_two_features(a: np.ndarray, b: np.ndarray) -> float:
    """Your result uses only the first two features. How many can a point have?"""
    return float(np.abs(a - b)[:2].sum())


@mistake("manhattan", "mean-gap")
def manhattan_mean_gap(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the average gap. How far does the taxi drive in total?"""
    return float(np.abs(a - b).mean())


@mistake("manhattan", "largest-gap")
def manhattan_largest_gap(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is only the largest gap. What about the other features?"""
    return float(np.abs(a - b).max())


@mistake("manhattan", "integer-cast")
def manhattan_integer_cast(a: np.ndarray, b: np.ndarray) -> float:
    """If one point holds integers, the other loses its decimals. Do you convert it, or store it in such an array?"""
    return float(np.abs(a - b.astype(a.dtype)).sum())


@mistake("manhattan", "integer-cast")
def manhattan_integer_gaps(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.abs((a - b).astype(a.dtype)).sum())


@mistake("manhattan", "last-feature-skipped")
def manhattan_last_feature_skipped(a: np.ndarray, b: np.ndarray) -> float:
    """Your result leaves out the last feature. Does every feature take part?"""
    return float(np.abs((a - b)[:-1]).sum())


@mistake("cosine_similarity", "missing-brackets")
def cosine_similarity_missing_brackets(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is divided by one length, but multiplied by the other. How does Python work out x / y * z?"""
    return float(a @ b / np.linalg.norm(a) * np.linalg.norm(b))


@mistake("cosine_similarity", "one-minus")
def cosine_similarity_one_minus(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is 1 minus the similarity. What should two vectors with the same direction give?"""
    return float(1 - a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


@mistake("cosine_similarity", "squared-lengths")
def cosine_similarity_squared_lengths(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is divided by the squared lengths. What is the last step in finding a vector's length?"""
    return float(a @ b / (float(a @ a) * float(b @ b)))


@mistake("cosine_similarity", "dot-product-only")
def cosine_similarity_dot_product_only(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the dot product, which grows with the vectors. How does the formula get rid of their lengths?"""
    return float(a @ b)


@mistake("cosine_similarity", "lengths-added")
def cosine_similarity_lengths_added(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is divided by the sum of the two lengths. How does the formula combine them?"""
    return float(a @ b / (np.linalg.norm(a) + np.linalg.norm(b)))


@mistake("cosine_similarity", "len-as-length")
def cosine_similarity_len_as_length(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is divided by the numbers of entries. Is that the same as the lengths of the arrows?"""
    return float(a @ b / (len(a) * len(b)))


@mistake("cosine_similarity", "sign-lost")
def cosine_similarity_sign_lost(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is never negative. What should two vectors with opposite directions give?"""
    return float(abs(a @ b) / (np.linalg.norm(a) * np.linalg.norm(b)))


@mistake("cosine_similarity", "angle")
def cosine_similarity_angle(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the angle itself. The task asks for its cosine."""
    return float(np.arccos(np.clip(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)), -1, 1)))


@mistake("cosine_similarity", "any-zero-entry")
def cosine_similarity_any_zero_entry(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is 0 as soon as one entry is 0. Does a vector with one zero entry have length 0?"""
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b))) if a.all() and b.all() else 0.0


@mistake("cosine_similarity", "centred")
def cosine_similarity_centred(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is the cosine after the means are subtracted. Does the formula move the vectors?"""
    u, v = a - a.mean(), b - b.mean()
    with np.errstate(invalid="ignore"):
        return float(u @ v / (np.linalg.norm(u) * np.linalg.norm(v)))


@mistake("pairwise_distances", "no-root")
def pairwise_distances_no_root(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Your entries are squared distances. Which step comes after the sum?"""
    return np.sum(_gaps(A, B) ** 2, axis=2)


@mistake("pairwise_distances", "rows-from-b")
def pairwise_distances_rows_from_b(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Your matrix has one row for each point of B. Which array should the rows belong to?"""
    return np.linalg.norm(_gaps(B, A), axis=2)


@mistake("pairwise_distances", "integer-result")
def pairwise_distances_integer_result(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """With integer points your distances lose their decimals. What type is the array that you store them in?"""
    return np.linalg.norm(_gaps(A, B), axis=2).astype(A.dtype)


@mistake("pairwise_distances", "manhattan")
def pairwise_distances_manhattan(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Your entries are Manhattan distances. For Euclidean ones, which comes first, the sum or the root?"""
    return np.abs(_gaps(A, B)).sum(axis=2)


@mistake("pairwise_distances", "ignores-b")
def pairwise_distances_ignores_b(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Your matrix holds the distances among the points of A. Where does B come in?"""
    return np.linalg.norm(_gaps(A, A), axis=2)


@mistake("pairwise_distances", "flat")
def pairwise_distances_flat(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Your distances are in one long list. How can you give each point of A a row of its own?"""
    return np.linalg.norm(_gaps(A, B), axis=2).ravel()


@mistake("pairwise_distances", "zero-diagonal")
def pairwise_distances_zero_diagonal(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Your entries are 0 wherever the row and column numbers agree. Must A[i] and B[i] be the same point?"""
    D = np.linalg.norm(_gaps(A, B), axis=2)
    np.fill_diagonal(D, 0)
    return D


@mistake("pairwise_distances", "two-features")
def pairwise_distances_two_features(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Your distances use only the first two features. How many can a point have?"""
    return np.linalg.norm(_gaps(A, B)[:, :, :2], axis=2)


@mistake("pairwise_distances", "squeezed")
def pairwise_distances_squeezed(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Your result loses an axis when A or B has one row. Which shape does the task ask for then?"""
    return np.linalg.norm(_gaps(A, B), axis=2).squeeze()


@mistake("standardize", "divides-by-zero")
def standardize_divides_by_zero(X: np.ndarray) -> np.ndarray:
    """A constant column comes out as NaN, because 0 is divided by 0. How can you treat such a column separately?"""
    with np.errstate(invalid="ignore"):
        return (X - X.mean(axis=0)) / X.std(axis=0)


@mistake("standardize", "divides-by-zero")
def standardize_divides_by_zero_sample(X: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


@mistake("standardize", "whole-table")
def standardize_whole_table(X: np.ndarray) -> np.ndarray:
    """Your result has one mean and one standard deviation for the whole table. How many of each are needed?"""
    return (X - X.mean()) / X.std()


@mistake("standardize", "whole-table")
def standardize_whole_table_sample(X: np.ndarray) -> np.ndarray:
    return (X - X.mean()) / X.std(ddof=1)


@mistake("standardize", "integer-result")
def standardize_integer_result(X: np.ndarray) -> np.ndarray:
    """With an integer table your z-scores lose their decimals. What type is the array that you store them in?"""
    return ((X - X.mean(axis=0)) / _safe(X.std(axis=0))).astype(X.dtype)


@mistake("standardize", "integer-result")
def standardize_integer_result_sample(X: np.ndarray) -> np.ndarray:
    return ((X - X.mean(axis=0)) / _safe(X.std(axis=0, ddof=1))).astype(X.dtype)


@mistake("standardize", "by-row")
def standardize_by_row(X: np.ndarray) -> np.ndarray:
    """Your result is standardised row by row. Which axis runs through all the values of one feature?"""
    return (X - X.mean(axis=1, keepdims=True)) / _safe(X.std(axis=1, keepdims=True))


@mistake("standardize", "by-row")
def standardize_by_row_sample(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=1, keepdims=True)) / _safe(X.std(axis=1, keepdims=True, ddof=1))


@mistake("standardize", "variance")
def standardize_variance(X: np.ndarray) -> np.ndarray:
    """Your result is divided by the variance. How is the standard deviation related to it?"""
    return (X - X.mean(axis=0)) / _safe(X.var(axis=0))


@mistake("standardize", "variance")
def standardize_variance_sample(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / _safe(X.var(axis=0, ddof=1))


@mistake("standardize", "constant-kept")
def standardize_constant_kept(X: np.ndarray) -> np.ndarray:
    """A constant column keeps its old values. How far is each of them from the column's mean?"""
    spread = X.std(axis=0)
    return np.where(spread == 0, X, (X - X.mean(axis=0)) / _safe(spread))


@mistake("standardize", "constant-kept")
def standardize_constant_kept_sample(X: np.ndarray) -> np.ndarray:
    spread = X.std(axis=0, ddof=1)
    return np.where(spread == 0, X, (X - X.mean(axis=0)) / _safe(spread))


@mistake("standardize", "missing-brackets")
def standardize_missing_brackets(X: np.ndarray) -> np.ndarray:
    """Only the mean is divided by the standard deviation. In which order does Python work out x - y / z?"""
    return X - X.mean(axis=0) / _safe(X.std(axis=0))


@mistake("standardize", "missing-brackets")
def standardize_missing_brackets_sample(X: np.ndarray) -> np.ndarray:
    return X - X.mean(axis=0) / _safe(X.std(axis=0, ddof=1))


@mistake("standardize", "min-max")
def standardize_min_max(X: np.ndarray) -> np.ndarray:
    """Your columns run from 0 to 1, which is another kind of scaling. Which mean should a column of z-scores have?"""
    return (X - X.min(axis=0)) / _safe(np.ptp(X, axis=0))


@mistake("standardize", "not-centred")
def standardize_not_centred(X: np.ndarray) -> np.ndarray:
    """Your columns have the right spread, but their means are not 0. What comes before the division?"""
    return X / _safe(X.std(axis=0)) * (X.std(axis=0) > 0)


@mistake("nearest_neighbors", "skips-nearest")
def nearest_neighbors_skips_nearest(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """Your result leaves out the nearest row. Is there any reason to skip it here?"""
    return np.argsort(_distances(X, query))[1 : k + 1]


@mistake("nearest_neighbors", "distances")
def nearest_neighbors_distances(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """Your result holds the smallest distances. How can you find out which rows they belong to?"""
    return np.sort(_distances(X, query))[:k]


@mistake("nearest_neighbors", "points")
def nearest_neighbors_points(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """Your result holds the nearest points themselves. The task asks for their positions in X."""
    return X[np.argsort(_distances(X, query))[:k]]


@mistake("nearest_neighbors", "farthest")
def nearest_neighbors_farthest(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """Your result holds the farthest rows. At which end of a sorted array are the small values?"""
    return np.argsort(-_distances(X, query))[:k]


@mistake("nearest_neighbors", "farthest")
def nearest_neighbors_farthest_last(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    return np.argsort(_distances(X, query))[-k:]


@mistake("nearest_neighbors", "row-order")
def nearest_neighbors_row_order(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """You found the right rows, but they are in order of their index. Which should come first?"""
    return np.sort(np.argsort(_distances(X, query))[:k])


@mistake("nearest_neighbors", "skips-equal-row")
def nearest_neighbors_skips_equal_row(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """Your result leaves out a row that equals the query. What does the task say about such a row?"""
    distances = _distances(X, query)
    order = np.argsort(distances)
    return order[distances[order] > 0][:k]


@mistake("nearest_neighbors", "manhattan")
def nearest_neighbors_manhattan(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """Your rows are in order of their Manhattan distance. Which distance does the task ask for?"""
    return np.argsort(np.abs(X - query).sum(axis=1))[:k]


@mistake("nearest_neighbors", "ignores-k")
def nearest_neighbors_ignores_k(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """Your result holds all the rows in order. How many does the task ask for?"""
    return np.argsort(_distances(X, query))


@mistake("nearest_neighbors", "repeats-on-ties")
def nearest_neighbors_repeats_on_ties(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """With equal distances, you return the first such row twice. Can a distance tell you which row it came from?"""
    distances = _distances(X, query).tolist()
    return np.array([distances.index(distance) for distance in sorted(distances)[:k]])


@mistake("nearest_neighbors", "partition-at-k")
def nearest_neighbors_partition_at_k(X: np.ndarray, query: np.ndarray, k: int) -> np.ndarray:
    """Your function fails when k equals the number of rows. Does it ask for position k among k distances?"""
    distances = _distances(X, query)
    nearest = np.argpartition(distances, k)[:k]
    return nearest[np.argsort(distances[nearest])]


@mistake("euclidean", "rounded")
def euclidean_rounded(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is rounded to six decimals. Return the full value, and round only for printing."""
    return round(float(np.linalg.norm(a - b)), 6)


@mistake("cosine_similarity", "rounded")
def cosine_similarity_rounded(a: np.ndarray, b: np.ndarray) -> float:
    """Your result is rounded to six decimals. Return the full value, and round only for printing."""
    return round(float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b))), 6)


@mistake("pairwise_distances", "rounded")
def pairwise_distances_rounded(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Your result is rounded to six decimals. Return the full value, and round only for printing."""
    return np.linalg.norm(_gaps(A, B), axis=2).round(6)
