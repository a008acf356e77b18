"""Known mistakes, likeliest first. A repeated id covers another convention, such as dividing by n - 1."""

import numpy as np
from reference import center, covariance, principal_components

from autograder.checks import mistake


def largest_first(matrix: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(matrix)
    return vectors.T[::-1][:k], values[::-1][:k]


def z_scores(X: np.ndarray) -> np.ndarray:
    spread = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spread == 0, 1, spread)


def shares_of(values: np.ndarray) -> np.ndarray:
    return np.sort(values)[::-1] / values.sum()


@mistake("center", "overall-mean")
def center_overall_mean(X: np.ndarray) -> np.ndarray:
    """Your result is X minus the mean of the whole table. How many means does a table with d columns need?"""
    return X - X.mean()


@mistake("center", "row-means")
def center_row_means(X: np.ndarray) -> np.ndarray:
    """Your result subtracts each row's mean. Along which axis do the values of one feature lie?"""
    return X - X.mean(axis=1, keepdims=True)


@mistake("center", "row-means")
def center_row_means_broadcast(X: np.ndarray) -> np.ndarray:
    return X - X.mean(axis=1)


@mistake("center", "standardised")
def center_standardised(X: np.ndarray) -> np.ndarray:
    """Your columns are also divided by their standard deviations. Should centring change the spread?"""
    return z_scores(X)


@mistake("center", "standardised")
def center_standardised_unguarded(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)


@mistake("center", "integer-result")
def center_integer_result(X: np.ndarray) -> np.ndarray:
    """For integer input, your result has lost its fractions. Which type does a copy of an integer array have?"""
    return (X - X.mean(axis=0)).astype(X.dtype)


@mistake("center", "means-only")
def center_means_only(X: np.ndarray) -> np.ndarray:
    """Your result is the column means themselves. What should happen to each row with them?"""
    return X.mean(axis=0)


@mistake("center", "median")
def center_median(X: np.ndarray) -> np.ndarray:
    """Your result is each column minus its median. Which value makes a column add up to 0?"""
    return X - np.median(X, axis=0)


@mistake("covariance", "not-centred")
def covariance_not_centred(X: np.ndarray) -> np.ndarray:
    """Your result is what the raw values give. What must happen to each column first?"""
    return X.T @ X / len(X)


@mistake("covariance", "not-centred")
def covariance_not_centred_sample(X: np.ndarray) -> np.ndarray:
    return X.T @ X / (len(X) - 1)


@mistake("covariance", "rows-as-features")
def covariance_rows_as_features(X: np.ndarray) -> np.ndarray:
    """Your matrix compares rows with rows. The features are the columns: which shape should the result have?"""
    return np.cov(X)


@mistake("covariance", "rows-as-features")
def covariance_rows_as_features_biased(X: np.ndarray) -> np.ndarray:
    return np.cov(X, bias=True)


@mistake("covariance", "rows-as-features")
def covariance_rows_as_features_product(X: np.ndarray) -> np.ndarray:
    return center(X) @ center(X).T / len(X)


@mistake("covariance", "rows-as-features")
def covariance_rows_as_features_product_sample(X: np.ndarray) -> np.ndarray:
    return center(X) @ center(X).T / (len(X) - 1)


@mistake("covariance", "not-divided")
def covariance_not_divided(X: np.ndarray) -> np.ndarray:
    """Your entries are sums of products, so they grow with the number of rows. How does a sum become a mean?"""
    return center(X).T @ center(X)


@mistake("covariance", "divided-by-columns")
def covariance_divided_by_columns(X: np.ndarray) -> np.ndarray:
    """Your entries are sums of products, divided by a number that comes from the columns. How many products go into
    each entry?
    """
    return center(X).T @ center(X) / X.shape[1]


@mistake("covariance", "divided-by-columns")
def covariance_divided_by_columns_sample(X: np.ndarray) -> np.ndarray:
    return center(X).T @ center(X) / (X.shape[1] - 1)


@mistake("covariance", "correlation")
def covariance_correlation(X: np.ndarray) -> np.ndarray:
    """Your result is the correlation matrix, with 1 on the diagonal. What belongs on the diagonal here?"""
    return np.corrcoef(X.T)


@mistake("covariance", "correlation")
def covariance_correlation_guarded(X: np.ndarray) -> np.ndarray:
    return np.cov(z_scores(X).T, bias=True)


@mistake("covariance", "overall-mean")
def covariance_overall_mean(X: np.ndarray) -> np.ndarray:
    """Your result is what centring with one mean for the whole table gives. Which mean belongs to each column?"""
    shifted = X - X.mean()
    return shifted.T @ shifted / len(X)


@mistake("covariance", "overall-mean")
def covariance_overall_mean_sample(X: np.ndarray) -> np.ndarray:
    shifted = X - X.mean()
    return shifted.T @ shifted / (len(X) - 1)


@mistake("covariance", "integer-result")
def covariance_integer_result(X: np.ndarray) -> np.ndarray:
    """For integer input, your entries have lost their fractions. Which type has the matrix that you fill?"""
    return (center(X).T @ center(X) / len(X)).astype(X.dtype)


@mistake("covariance", "integer-result")
def covariance_integer_result_sample(X: np.ndarray) -> np.ndarray:
    return np.cov(X.T).astype(X.dtype)


@mistake("covariance", "orientation-guessed")
def covariance_orientation_guessed(X: np.ndarray) -> np.ndarray:
    """For a wide table, your matrix compares rows with rows. Does the shape of X decide what the features are?"""
    return np.cov(X.T if len(X) >= X.shape[1] else X)


@mistake("covariance", "orientation-guessed")
def covariance_orientation_guessed_2(X: np.ndarray) -> np.ndarray:
    return np.cov(X.T if len(X) >= X.shape[1] else X, bias=True)


@mistake("covariance", "orientation-guessed")
def covariance_orientation_guessed_3(X: np.ndarray) -> np.ndarray:
    return np.cov(X.T if len(X) > X.shape[1] else X)


@mistake("covariance", "orientation-guessed")
def covariance_orientation_guessed_4(X: np.ndarray) -> np.ndarray:
    return np.cov(X.T if len(X) > X.shape[1] else X, bias=True)


@mistake("covariance", "from-correlations")
def covariance_from_correlations(X: np.ndarray) -> np.ndarray:
    """A constant column gives NaN in your result. Does a covariance divide by the spread?"""
    return np.corrcoef(X.T) * np.outer(X.std(axis=0), X.std(axis=0))


@mistake("covariance", "from-correlations")
def covariance_from_correlations_2(X: np.ndarray) -> np.ndarray:
    return np.corrcoef(X.T) * np.outer(X.std(axis=0, ddof=1), X.std(axis=0, ddof=1))


@mistake("principal_components", "rows-of-eigenvectors")
def components_rows_of_eigenvectors(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Your variances are right, but your components are rows of NumPy's eigenvector matrix. Where in that matrix is
    one eigenvector?
    """
    values, vectors = np.linalg.eigh(covariance(X))
    return vectors[::-1][:k], values[::-1][:k]


@mistake("principal_components", "rows-of-eigenvectors")
def components_rows_of_eigenvectors_sample(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return vectors[::-1][:k], values[::-1][:k]


@mistake("principal_components", "rows-of-eigenvectors")
def components_rows_of_eigenvectors_sorted(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(covariance(X))
    return vectors[:, ::-1][:k], values[::-1][:k]


@mistake("principal_components", "rows-of-eigenvectors")
def components_rows_of_eigenvectors_sorted_sample(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return vectors[:, ::-1][:k], values[::-1][:k]


@mistake("principal_components", "rows-of-eigenvectors")
def components_rows_of_eig(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eig(covariance(X))
    order = np.argsort(values)[::-1][:k]
    return vectors[order], values[order]


@mistake("principal_components", "rows-of-eigenvectors")
def components_rows_of_eig_sample(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eig(np.cov(X.T))
    order = np.argsort(values)[::-1][:k]
    return vectors[order], values[order]


@mistake("principal_components", "smallest-first")
def components_smallest_first(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Your result starts with the direction of least variance. In which order does NumPy give the eigenvalues?"""
    values, vectors = np.linalg.eigh(covariance(X))
    return vectors.T[:k], values[:k]


@mistake("principal_components", "smallest-first")
def components_smallest_first_sample(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return vectors.T[:k], values[:k]


@mistake("principal_components", "components-as-columns")
def components_components_as_columns(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Your components stand in the columns of a (d, k) array. Which shape does the task ask for?"""
    rows, values = largest_first(covariance(X), k)
    return rows.T, values


@mistake("principal_components", "components-as-columns")
def components_components_as_columns_sample(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    rows, values = largest_first(np.cov(X.T), k)
    return rows.T, values


@mistake("principal_components", "unsorted")
def components_unsorted(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Your components are not sorted by their variance. What makes sure that the largest is first?"""
    values, vectors = np.linalg.eig(covariance(X))
    return vectors.T[:k], values[:k]


@mistake("principal_components", "unsorted")
def components_unsorted_sample(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eig(np.cov(X.T))
    return vectors.T[:k], values[:k]


@mistake("principal_components", "only-values-sorted")
def components_only_values_sorted(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Your variances are in order, but the directions did not move with them. How can one order serve both?"""
    values, vectors = np.linalg.eigh(covariance(X))
    return vectors.T[:k], values[::-1][:k]


@mistake("principal_components", "only-values-sorted")
def components_only_values_sorted_sample(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return vectors.T[:k], values[::-1][:k]


@mistake("principal_components", "not-centred")
def components_not_centred(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Your components describe the spread around the origin. Around which point is variance measured?"""
    return largest_first(X.T @ X / len(X), k)


@mistake("principal_components", "not-centred")
def components_not_centred_sample(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    return largest_first(X.T @ X / (len(X) - 1), k)


@mistake("principal_components", "all-variances")
def components_all_variances(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """You return k components but all d variances. Which variances belong to your rows?"""
    rows, values = largest_first(covariance(X), X.shape[1])
    return rows[:k], values


@mistake("principal_components", "all-variances")
def components_all_variances_sample(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    rows, values = largest_first(np.cov(X.T), X.shape[1])
    return rows[:k], values


@mistake("principal_components", "singular-values")
def components_singular_values(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Your directions are right, but the numbers are singular values. How does one turn into a variance?"""
    _, singular, rows = np.linalg.svd(center(X))
    return rows[:k], singular[:k]


@mistake("principal_components", "sums-of-squares")
def components_singular_values_squared(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Your directions are right, but the numbers are n times the variances. How does a sum of squares become a mean?"""
    _, singular, rows = np.linalg.svd(center(X))
    return rows[:k], singular[:k] ** 2


@mistake("principal_components", "zero-variances-dropped")
def components_zero_variances_dropped(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Components with variance 0 are missing, so fewer than k come back. Does such a component have a direction?"""
    rows, values = largest_first(covariance(X), k)
    return rows[values > 1e-10], values[values > 1e-10]


@mistake("principal_components", "zero-variances-dropped")
def components_zero_variances_dropped_2(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    rows, values = largest_first(np.cov(X.T), k)
    return rows[values > 1e-10], values[values > 1e-10]


@mistake("principal_components", "same-direction-twice")
def components_same_direction_twice(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Equal variances give you the same row twice. Can you find an eigenvector by its value, or only by position?"""
    values, vectors = np.linalg.eigh(covariance(X))
    largest = values[::-1][:k]
    return vectors.T[[list(values).index(value) for value in largest]], largest


@mistake("principal_components", "same-direction-twice")
def components_same_direction_twice_2(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = np.linalg.eigh(np.cov(X.T))
    largest = values[::-1][:k]
    return vectors.T[[list(values).index(value) for value in largest]], largest


@mistake("principal_components", "standardised")
def components_standardised(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Your components are those of the standardised data. Does the task ask you to scale X?"""
    return largest_first(covariance(z_scores(X)), k)


@mistake("principal_components", "standardised")
def components_standardised_2(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    return largest_first(np.cov(z_scores(X).T), k)


@mistake("project", "mean-ignored")
def project_mean_ignored(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your scores are measured from the origin. Where do the new axes start?"""
    return X @ components.T


@mistake("project", "own-mean")
def project_own_mean(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your scores are measured from the mean of X itself. New points need the origin of the old ones: which argument
    holds it?
    """
    return center(X) @ components.T


@mistake("project", "columns-as-components")
def project_columns_as_components(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your result is what the columns of components give. They only fit when k equals d. Where is one component?"""
    return (X - mean) @ components


@mistake("project", "mean-added")
def project_mean_added(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your points are moved by the mean in the wrong direction. Which score should the mean itself get?"""
    return (X + mean) @ components.T


@mistake("project", "shadows")
def project_shadows(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your result is the shadows in the original d features. How many numbers should each point get?"""
    return (X - mean) @ components.T @ components + mean


@mistake("project", "shadows")
def project_shadows_centred(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return (X - mean) @ components.T @ components


@mistake("project", "integer-result")
def project_integer_result(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """For integer points, your scores have lost their fractions. Which type has the array that you fill?"""
    return ((X - mean) @ components.T).astype(X.dtype)


@mistake("project", "dimension-lost")
def project_dimension_lost(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """With one point or one component, your result loses a dimension. Which shape does the task ask for?"""
    return np.squeeze((X - mean) @ components.T)


@mistake("project", "orientation-guessed")
def project_orientation_guessed(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """When k equals d, your scores belong to the columns of components. Can the shape of a square matrix tell you where
    they are?
    """
    return (X - mean) @ (components if len(components) == X.shape[1] else components.T)


@mistake("reconstruct", "mean-missing")
def reconstruct_mean_missing(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your points are still centred. Where does the walk along the components start?"""
    return scores @ components


@mistake("reconstruct", "mean-subtracted")
def reconstruct_mean_subtracted(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your points are moved by minus the mean. How do you undo the centring?"""
    return scores @ components - mean


@mistake("reconstruct", "transposed-components")
def reconstruct_transposed_components(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your result is what the transposed components give. They only fit when k equals d. Which shapes take you from (n,
    k) to (n, d)?
    """
    return scores @ components.T + mean


@mistake("reconstruct", "mean-added-first")
def reconstruct_mean_added_first(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your result is what comes out if the mean is added to the scores. Is the mean given in scores or in the original
    features?
    """
    return (scores + mean) @ components


@mistake("reconstruct", "first-component-only")
def reconstruct_first_component_only(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your points only walk along the first component. What about the other scores?"""
    return scores[:, :1] @ components[:1] + mean


@mistake("reconstruct", "integer-result")
def reconstruct_integer_result(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """For integer input, your points have lost their fractions. Which type has the array that you fill?"""
    return (scores @ components + mean).astype(scores.dtype)


@mistake("reconstruct", "integer-result")
def reconstruct_integer_result_like_mean(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return (scores @ components + mean).astype(mean.dtype)


@mistake("reconstruct", "mean-for-each-component")
def reconstruct_mean_for_each_component(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your points hold the mean k times, once for each component. How often does the walk start?"""
    return scores @ components + len(components) * mean


@mistake("reconstruct", "scores-centred")
def reconstruct_scores_centred(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your points are those of the centred scores. Must the scores of new points average 0?"""
    return center(scores) @ components + mean


@mistake("reconstruct", "dimension-lost")
def reconstruct_dimension_lost(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """With one point or one feature, your result loses a dimension. Which shape does the task ask for?"""
    return np.squeeze(scores @ components + mean)


@mistake("explained_variance_ratio", "smallest-first")
def ratio_smallest_first(X: np.ndarray) -> np.ndarray:
    """Your shares are right, but the smallest comes first. In which order does NumPy give the eigenvalues?"""
    return shares_of(np.linalg.eigvalsh(covariance(X)))[::-1]


@mistake("explained_variance_ratio", "column-variances")
def ratio_column_variances(X: np.ndarray) -> np.ndarray:
    """Your shares belong to the original columns. Along which directions should the variance be measured?"""
    return shares_of(X.var(axis=0))


@mistake("explained_variance_ratio", "column-variances")
def ratio_column_variances_unsorted(X: np.ndarray) -> np.ndarray:
    return X.var(axis=0) / X.var(axis=0).sum()


@mistake("explained_variance_ratio", "not-divided")
def ratio_not_divided(X: np.ndarray) -> np.ndarray:
    """Your result is the variances themselves. What should the shares add up to?"""
    return principal_components(X, X.shape[1])[1]


@mistake("explained_variance_ratio", "not-divided")
def ratio_not_divided_sample(X: np.ndarray) -> np.ndarray:
    return np.linalg.eigvalsh(np.cov(X.T))[::-1]


@mistake("explained_variance_ratio", "unsorted")
def ratio_unsorted(X: np.ndarray) -> np.ndarray:
    """Your shares are right, but not sorted. What makes sure that the largest is first?"""
    values = np.linalg.eigvals(covariance(X))
    return values / values.sum()


@mistake("explained_variance_ratio", "running-total")
def ratio_running_total(X: np.ndarray) -> np.ndarray:
    """Your result is the running total of the shares. How much does each component explain by itself?"""
    return np.cumsum(shares_of(np.linalg.eigvalsh(covariance(X))))


@mistake("explained_variance_ratio", "not-centred")
def ratio_not_centred(X: np.ndarray) -> np.ndarray:
    """Your shares describe the spread around the origin. Around which point is variance measured?"""
    return shares_of(np.linalg.eigvalsh(X.T @ X))


@mistake("explained_variance_ratio", "standard-deviations")
def ratio_standard_deviations(X: np.ndarray) -> np.ndarray:
    """Your shares compare standard deviations or singular values. How are those related to variances?"""
    return shares_of(np.linalg.svd(center(X), compute_uv=False))


@mistake("explained_variance_ratio", "standardised")
def ratio_standardised(X: np.ndarray) -> np.ndarray:
    """Your shares are those of the standardised data. Does the task ask you to scale X?"""
    return shares_of(np.linalg.eigvalsh(covariance(z_scores(X))))


@mistake("explained_variance_ratio", "zero-shares-dropped")
def ratio_zero_shares_dropped(X: np.ndarray) -> np.ndarray:
    """The shares that are 0 are missing from your result. How many shares does a table with d columns have?"""
    values = np.linalg.eigvalsh(covariance(X))
    return shares_of(values[values > 1e-10])


@mistake("explained_variance_ratio", "equal-shares-merged")
def ratio_equal_shares_merged(X: np.ndarray) -> np.ndarray:
    """Equal shares appear only once in your result. Does your way of sorting remove repeats?"""
    values = np.linalg.eigvalsh(covariance(X))
    return np.unique(values)[::-1] / values.sum()


@mistake("explained_variance_ratio", "equal-shares-merged")
def ratio_equal_shares_merged_2(X: np.ndarray) -> np.ndarray:
    return shares_of(np.unique(np.linalg.eigvalsh(covariance(X))))


@mistake("components_for", "index")
def count_index(ratios: np.ndarray, threshold: float) -> int:
    """Your result is one too small: it is the index of the last component needed. How many components is that?"""
    return int(np.argmax(np.cumsum(ratios) >= threshold))


@mistake("components_for", "index")
def count_index_by_search(ratios: np.ndarray, threshold: float) -> int:
    return int(np.searchsorted(np.cumsum(ratios), threshold))


@mistake("components_for", "index")
def count_index_with_allowance(ratios: np.ndarray, threshold: float) -> int:
    return int(np.searchsorted(np.cumsum(ratios), threshold - 1e-12))


@mistake("components_for", "strictly-above")
def count_strictly_above(ratios: np.ndarray, threshold: float) -> int:
    """When a running total equals the threshold, your result does not stop there. Is that total "at least" the
    threshold?
    """
    return int(np.argmax(np.cumsum(ratios) > threshold)) + 1


@mistake("components_for", "strictly-above")
def count_strictly_above_counted(ratios: np.ndarray, threshold: float) -> int:
    return int((np.cumsum(ratios) <= threshold).sum()) + 1


@mistake("components_for", "strictly-above")
def count_strictly_above_capped(ratios: np.ndarray, threshold: float) -> int:
    return min(int((np.cumsum(ratios) <= threshold).sum()) + 1, len(ratios))


@mistake("components_for", "stays-below")
def count_stays_below(ratios: np.ndarray, threshold: float) -> int:
    """Your result is the number of running totals that do not pass the threshold. Do they always reach it?"""
    return int((np.cumsum(ratios) <= threshold).sum())


@mistake("components_for", "single-shares")
def count_single_shares(ratios: np.ndarray, threshold: float) -> int:
    """Your result is what comparing single shares with the threshold gives. What has to reach it?"""
    return int((ratios >= threshold).sum())


@mistake("components_for", "single-shares")
def count_single_shares_first(ratios: np.ndarray, threshold: float) -> int:
    return int(np.argmax(ratios >= threshold)) + 1


@mistake("components_for", "totals-above")
def count_totals_above(ratios: np.ndarray, threshold: float) -> int:
    """Your result is the number of running totals that reach the threshold. Which one of them matters?"""
    return int((np.cumsum(ratios) >= threshold).sum())


@mistake("components_for", "nearest-total")
def count_nearest_total(ratios: np.ndarray, threshold: float) -> int:
    """Your result belongs to the running total nearest to the threshold, even if that falls short. Is nearly enough?"""
    return int(np.argmin(np.abs(np.cumsum(ratios) - threshold))) + 1


@mistake("components_for", "near-miss-accepted")
def count_near_miss_accepted(ratios: np.ndarray, threshold: float) -> int:
    """Your result belongs to a total that is just below the threshold. Do you round, or allow a "close" total?"""
    totals = np.cumsum(ratios)
    return int(np.argmax((totals >= threshold) | np.isclose(totals, threshold))) + 1


@mistake("components_for", "near-miss-accepted")
def count_near_miss_allowed(ratios: np.ndarray, threshold: float) -> int:
    return int(np.argmax(np.cumsum(ratios) >= threshold - 1e-9)) + 1


@mistake("components_for", "near-miss-accepted")
def count_near_miss_rounded(ratios: np.ndarray, threshold: float) -> int:
    return int(np.argmax(np.cumsum(ratios).round(10) >= threshold - 1e-10)) + 1


@mistake("components_for", "fixed-threshold")
def count_fixed_threshold(ratios: np.ndarray, threshold: float) -> int:
    """Your result is always the count for 95%. Which argument says how much is wanted?"""
    return int(np.argmax(np.cumsum(ratios) >= 0.95)) + 1


@mistake("components_for", "total-never-reached")
def count_total_never_reached(ratios: np.ndarray, threshold: float) -> int:
    """Rounding can leave the last total just below a threshold of 1. What do you return if no total reaches it?"""
    return int(np.argmax(np.cumsum(ratios) >= threshold)) + 1


@mistake("components_for", "total-never-reached")
def count_total_never_reached_2(ratios: np.ndarray, threshold: float) -> int:
    return int((np.cumsum(ratios) < threshold).sum()) + 1


@mistake("components_for", "total-never-reached")
def count_total_never_reached_3(ratios: np.ndarray, threshold: float) -> int:
    return int(np.flatnonzero(np.cumsum(ratios) >= threshold)[0]) + 1


@mistake("center", "imprecise")
def center_rounded(X: np.ndarray) -> np.ndarray:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return (X - X.mean(axis=0)).round(6)


@mistake("center", "imprecise")
def center_in_float32(X: np.ndarray) -> np.ndarray:
    single = X.astype(np.float32)
    return single - single.mean(axis=0)


@mistake("covariance", "imprecise")
def covariance_rounded(X: np.ndarray) -> np.ndarray:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return np.cov(X.T, bias=True).round(6)


@mistake("covariance", "imprecise")
def covariance_rounded_sample(X: np.ndarray) -> np.ndarray:
    return np.cov(X.T).round(6)


@mistake("covariance", "imprecise")
def covariance_in_float32(X: np.ndarray) -> np.ndarray:
    return np.cov(X.astype(np.float32).T, bias=True)


@mistake("explained_variance_ratio", "imprecise")
def explained_variance_ratio_rounded(X: np.ndarray) -> np.ndarray:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return shares_of(np.linalg.eigvalsh(covariance(X))).round(6)


@mistake("explained_variance_ratio", "imprecise")
def explained_variance_ratio_in_float32(X: np.ndarray) -> np.ndarray:
    return shares_of(np.linalg.eigvalsh(np.cov(X.astype(np.float32).T)))


@mistake("principal_components", "imprecise")
def principal_components_rounded(X: np.ndarray, k: int) -> tuple[np.ndarray, ...]:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return tuple(part.round(6) for part in largest_first(covariance(X), k))


@mistake("principal_components", "imprecise")
def principal_components_in_float32(X: np.ndarray, k: int) -> tuple[np.ndarray, ...]:
    return largest_first(np.cov(X.astype(np.float32).T, bias=True), k)


@mistake("project", "imprecise")
def project_rounded(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return ((X - mean) @ components.T).round(6)


@mistake("project", "imprecise")
def project_in_float32(X: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    return (X.astype(np.float32) - mean) @ components.T


@mistake("reconstruct", "imprecise")
def reconstruct_rounded(scores: np.ndarray, mean: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return (scores @ components + mean).round(6)
