"""Known mistakes, likeliest first. Each docstring is the hint."""

import numpy as np
from reference import gaussian_density

from autograder.checks import mistake

Mixture = tuple[np.ndarray, np.ndarray, np.ndarray]


def quadratic(offsets: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return (offsets @ matrix * offsets).sum(axis=1)


def top(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    return np.exp(-quadratic(X - mean, np.linalg.inv(cov)) / 2)


def bottom(cov: np.ndarray) -> float:
    return float(np.sqrt(np.linalg.det(2 * np.pi * cov)))


@mistake("gaussian_density", "no-inverse")
def density_without_inverse(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Your exponent uses the covariance matrix itself, so a wider bell fades faster. Which matrix belongs in m²?"""
    return np.exp(-quadratic(X - mean, cov) / 2) / bottom(cov)


@mistake("gaussian_density", "fixed-dimension")
def density_for_one_feature(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Your result uses the wrong power of 2π for some shapes of X. What is d, and where can you read it?"""
    return top(X, mean, cov) / np.sqrt(2 * np.pi * np.linalg.det(cov))


@mistake("gaussian_density", "fixed-dimension")
def density_for_two_features(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    return top(X, mean, cov) / (2 * np.pi * np.sqrt(np.linalg.det(cov)))


@mistake("gaussian_density", "fixed-dimension")
def density_with_rows_as_features(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    return top(X, mean, cov) / np.sqrt((2 * np.pi) ** len(X) * np.linalg.det(cov))


@mistake("gaussian_density", "no-half")
def density_without_half(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Your bell has the right height at the mean but fades too fast. What happens to m² in the exponent?"""
    return top(X, mean, cov) ** 2 / bottom(cov)


@mistake("gaussian_density", "root-misplaced")
def density_without_root(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Your bell has the right shape but the wrong height. Which parts of the divisor stand under the square root?"""
    return top(X, mean, cov) / bottom(cov) ** 2


@mistake("gaussian_density", "root-misplaced")
def density_with_determinant_outside(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    return top(X, mean, cov) / bottom(cov) / np.sqrt(np.linalg.det(cov))


@mistake("gaussian_density", "diagonal-only")
def density_without_tilt(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Your result uses only the diagonal of cov, so the bell cannot tilt. How do the other entries enter m²?"""
    upright = np.diag(np.diag(cov))
    return top(X, mean, upright) / bottom(upright)


@mistake("gaussian_density", "no-divisor")
def density_without_divisor(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Your result is only the top of the fraction, so every bell has height 1. What makes a wide bell low?"""
    return top(X, mean, cov)


@mistake("gaussian_density", "no-determinant")
def density_without_determinant(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Your wide bells are as tall as your narrow ones. Which part of the divisor depends on cov?"""
    return top(X, mean, cov) / (2 * np.pi) ** (len(mean) / 2)


@mistake("gaussian_density", "distance-not-squared")
def density_of_plain_distance(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Your exponent holds the Mahalanobis distance m. Does the formula ask for m, or for its square?"""
    return np.exp(-np.sqrt(quadratic(X - mean, np.linalg.inv(cov))) / 2) / bottom(cov)


@mistake("gaussian_density", "dimension-lost")
def density_dimension_lost(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """For one row, your result is a single number. Which shape does the task ask for?"""
    return np.squeeze(top(X, mean, cov) / bottom(cov))


@mistake("gaussian_density", "ridge-added")
def density_ridge_added(X: np.ndarray, mean: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Your narrow bells are a little too wide, as if you added to the diagonal of cov. Does cov need that?"""
    cov = cov + 1e-6 * np.eye(len(cov))
    return top(X, mean, cov) / bottom(cov)


def densities(X: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    return np.column_stack([gaussian_density(X, mean, cov) for mean, cov in zip(means, covs, strict=True)])


def shared(claims: np.ndarray) -> np.ndarray:
    return claims / claims.sum(axis=1, keepdims=True)


@mistake("e_step", "no-weights")
def e_step_without_weights(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Your result treats all components as equally common. What else goes into a claim, besides the density?"""
    return shared(densities(X, means, covs))


@mistake("e_step", "not-normalised")
def e_step_claims(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Your result holds the claims, not yet the shares. What should each row add up to?"""
    return weights * densities(X, means, covs)


@mistake("e_step", "columns-normalised")
def e_step_by_column(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Each of your columns adds up to 1. What is being shared out: a component, or a point?"""
    return shared((weights * densities(X, means, covs)).T).T


@mistake("e_step", "grand-total")
def e_step_by_total(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Your whole table adds up to 1. Which claims compete for one point?"""
    claims = weights * densities(X, means, covs)
    return claims / claims.sum()


@mistake("e_step", "unweighted-divisor")
def e_step_weighted_on_top(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Your claims are divided by the sum of the plain densities, so your rows do not add up to 1. What is
    missing in that sum?"""
    return weights * shared(densities(X, means, covs))


@mistake("e_step", "one-covariance")
def e_step_first_covariance(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Your result gives every component the first covariance matrix. Does each bell get its own shape?"""
    return shared(weights * densities(X, means, np.broadcast_to(covs[0], covs.shape)))


@mistake("e_step", "no-determinant")
def e_step_equal_heights(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Your result is what bells of equal height give. Is the bottom of the density the same for every component?"""
    return shared(weights * np.column_stack([top(X, mean, cov) for mean, cov in zip(means, covs, strict=True)]))


@mistake("e_step", "hard-labels")
def e_step_winner_takes_all(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Your result gives each point wholly to its strongest component. What should the weaker claims get?"""
    return np.eye(len(weights))[(weights * densities(X, means, covs)).argmax(axis=1)]


@mistake("e_step", "dimension-lost")
def e_step_dimension_lost(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """With one point or one component, your table loses a dimension. Which shape does the task ask for?"""
    return np.squeeze(shared(weights * densities(X, means, covs)))


@mistake("e_step", "dimension-lost")
def e_step_dimension_lost_2(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    return shared(np.squeeze(weights * densities(X, means, covs)))


@mistake("e_step", "ridge-added")
def e_step_ridge_added(X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray) -> np.ndarray:
    """Your narrow bells are a little too wide, as if you added to the diagonal of covs. Do they need that?"""
    return shared(weights * densities(X, means, covs + 1e-6 * np.eye(X.shape[1])))


def centres(X: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return shares.T @ X / shares.sum(axis=0)[:, None]


def spreads(X: np.ndarray, shares: np.ndarray, means: np.ndarray, divisors: np.ndarray) -> np.ndarray:
    offsets = X[:, None] - means
    # Some mistakes divide by 0 for a component of one point, as the student's code does.
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.einsum("ij,ija,ijb->jab", shares, offsets, offsets) / divisors[:, None, None]


@mistake("m_step", "covariance-over-n")
def m_step_over_n(X: np.ndarray, R: np.ndarray) -> Mixture:
    """Your covariances are divided by the number of all points. How many points does one component own?"""
    return R.mean(axis=0), centres(X, R), spreads(X, R, centres(X, R), np.full(R.shape[1], len(X)))


@mistake("m_step", "weights-are-counts")
def m_step_counts(X: np.ndarray, R: np.ndarray) -> Mixture:
    """Your weights add up to the number of points. What should fractions of the data add up to?"""
    return R.sum(axis=0), centres(X, R), spreads(X, R, centres(X, R), R.sum(axis=0))


@mistake("m_step", "sample-correction")
def m_step_like_np_cov(X: np.ndarray, R: np.ndarray) -> Mixture:
    """Your covariances use a sample correction such as N - 1, as np.cov does by default. Which divisor is asked for?"""
    totals = R.sum(axis=0)
    return R.mean(axis=0), centres(X, R), spreads(X, R, centres(X, R), totals - (R**2).sum(axis=0) / totals)


@mistake("m_step", "sample-correction")
def m_step_minus_one(X: np.ndarray, R: np.ndarray) -> Mixture:
    return R.mean(axis=0), centres(X, R), spreads(X, R, centres(X, R), R.sum(axis=0) - 1)


@mistake("m_step", "responsibility-squared")
def m_step_weighted_twice(X: np.ndarray, R: np.ndarray) -> Mixture:
    """In your covariances both offsets carry the responsibility, so it is squared. How often should it appear?"""
    return R.mean(axis=0), centres(X, R), spreads(X, R**2, centres(X, R), R.sum(axis=0))


@mistake("m_step", "unweighted-covariance")
def m_step_unweighted(X: np.ndarray, R: np.ndarray) -> Mixture:
    """Every point counts fully in each of your covariances. How much should a point of another component count?"""
    return R.mean(axis=0), centres(X, R), spreads(X, np.ones(R.shape), centres(X, R), R.sum(axis=0))


@mistake("m_step", "means-over-n")
def m_step_shrunk_means(X: np.ndarray, R: np.ndarray) -> Mixture:
    """Your means are pulled towards 0: they are divided by the number of all points. How many does a component own?"""
    means = R.T @ X / len(X)
    return R.mean(axis=0), means, spreads(X, R, means, R.sum(axis=0))


@mistake("m_step", "diagonal-only")
def m_step_upright(X: np.ndarray, R: np.ndarray) -> Mixture:
    """Your covariances are 0 off the diagonal, so no bell can tilt. Which products of two features are missing?"""
    return R.mean(axis=0), centres(X, R), spreads(X, R, centres(X, R), R.sum(axis=0)) * np.eye(X.shape[1])


@mistake("m_step", "not-centred")
def m_step_about_origin(X: np.ndarray, R: np.ndarray) -> Mixture:
    """Your covariances do not measure the spread around each component's own mean. What do you subtract from X?"""
    return R.mean(axis=0), centres(X, R), spreads(X, R, 0 * centres(X, R), R.sum(axis=0))


@mistake("m_step", "not-centred")
def m_step_about_overall_mean(X: np.ndarray, R: np.ndarray) -> Mixture:
    return R.mean(axis=0), centres(X, R), spreads(X, R, np.tile(X.mean(axis=0), (R.shape[1], 1)), R.sum(axis=0))


@mistake("m_step", "covariance-is-a-number")
def m_step_covariance_is_a_number(X: np.ndarray, R: np.ndarray) -> Mixture:
    """With one feature, each of your covariances is a plain number, as np.cov gives. Which shape is asked for?"""
    covs = spreads(X, R, centres(X, R), R.sum(axis=0))
    return R.mean(axis=0), centres(X, R), covs.ravel() if X.shape[1] == 1 else covs


@mistake("m_step", "at-least-one-point")
def m_step_at_least_one_point(X: np.ndarray, R: np.ndarray) -> Mixture:
    """Your result is what a divisor of at least 1 gives. Can the responsibilities of a component add up to
    less than one point?"""
    totals = np.maximum(R.sum(axis=0), 1)
    means = R.T @ X / totals[:, None]
    return R.mean(axis=0), means, spreads(X, R, means, totals)


def squared_distances(X: np.ndarray) -> np.ndarray:
    return ((X[:, None] - X) ** 2).sum(axis=2)


def hollow(W: np.ndarray) -> np.ndarray:
    return np.where(np.eye(len(W)), 0, W)


@mistake("rbf_affinity", "ones-on-diagonal")
def affinity_with_self_links(X: np.ndarray, gamma: float) -> np.ndarray:
    """Your diagonal holds ones, so every node links to itself. What should the diagonal be?"""
    return np.exp(-gamma * squared_distances(X))


@mistake("rbf_affinity", "distance-not-squared")
def affinity_of_plain_distance(X: np.ndarray, gamma: float) -> np.ndarray:
    """Your exponent holds the plain distance. What does the formula do to the distance first?"""
    return hollow(np.exp(-gamma * np.sqrt(squared_distances(X))))


@mistake("rbf_affinity", "gamma-as-width")
def affinity_with_sigma(X: np.ndarray, gamma: float) -> np.ndarray:
    """Your result divides by gamma, as if it were a width. Should links fade faster or slower as gamma grows?"""
    return hollow(np.exp(-squared_distances(X) / (2 * gamma**2)))


@mistake("rbf_affinity", "gamma-as-width")
def affinity_over_gamma(X: np.ndarray, gamma: float) -> np.ndarray:
    return hollow(np.exp(-squared_distances(X) / gamma))


@mistake("rbf_affinity", "duplicates-unlinked")
def affinity_without_duplicates(X: np.ndarray, gamma: float) -> np.ndarray:
    """Two different rows at the same place get affinity 0 from you. Is every distance of 0 on the diagonal?"""
    return np.where(squared_distances(X) == 0, 0, np.exp(-gamma * squared_distances(X)))


@mistake("rbf_affinity", "upper-half-only")
def affinity_one_way(X: np.ndarray, gamma: float) -> np.ndarray:
    """Only the half above the diagonal is filled in. If i links to j, what about j and i?"""
    return np.triu(np.exp(-gamma * squared_distances(X)), 1)


@mistake("rbf_affinity", "extra-half")
def affinity_with_half(X: np.ndarray, gamma: float) -> np.ndarray:
    """Your exponent is halved, as in the Gaussian density. Does the affinity formula have that half?"""
    return hollow(np.exp(-gamma * squared_distances(X) / 2))


@mistake("rbf_affinity", "no-minus")
def affinity_growing(X: np.ndarray, gamma: float) -> np.ndarray:
    """Your affinities grow with distance. Which sign must the exponent have to make them fade?"""
    return hollow(np.exp(gamma * squared_distances(X)))


@mistake("rbf_affinity", "weak-links-dropped")
def affinity_weak_links_dropped(X: np.ndarray, gamma: float) -> np.ndarray:
    """Your weakest links are 0. Does the formula ever give 0, however far apart two rows are?"""
    W = hollow(np.exp(-gamma * squared_distances(X)))
    return np.where(W > 1e-8, W, 0)


@mistake("rbf_affinity", "weak-links-dropped")
def affinity_weak_links_dropped_2(X: np.ndarray, gamma: float) -> np.ndarray:
    W = hollow(np.exp(-gamma * squared_distances(X)))
    return np.where(W > 1e-6, W, 0)


@mistake("rbf_affinity", "weak-links-dropped")
def affinity_weak_links_dropped_3(X: np.ndarray, gamma: float) -> np.ndarray:
    W = hollow(np.exp(-gamma * squared_distances(X)))
    return np.where(W > 1e-10, W, 0)


@mistake("rbf_affinity", "weak-links-dropped")
def affinity_weak_links_dropped_4(X: np.ndarray, gamma: float) -> np.ndarray:
    W = hollow(np.exp(-gamma * squared_distances(X)))
    return np.where(W > 1e-12, W, 0)


def degree_products(W: np.ndarray) -> np.ndarray:
    return np.outer(W.sum(axis=1), W.sum(axis=1))


@mistake("normalized_laplacian", "entrywise-product")
def laplacian_entry_by_entry(W: np.ndarray) -> np.ndarray:
    """Your result is the identity matrix: all links have vanished. Did you multiply matrices, or single entries?"""
    scale = np.diag(W.sum(axis=1) ** -0.5)
    return np.eye(len(W)) - scale * W * scale


@mistake("normalized_laplacian", "one-degree")
def laplacian_by_row(W: np.ndarray) -> np.ndarray:
    """Your result is not symmetric: each link is divided by the degree of one end only. How many ends has a link?"""
    return np.eye(len(W)) - W / W.sum(axis=1, keepdims=True)


@mistake("normalized_laplacian", "one-degree")
def laplacian_by_column(W: np.ndarray) -> np.ndarray:
    return np.eye(len(W)) - W / W.sum(axis=1)


@mistake("normalized_laplacian", "no-root")
def laplacian_without_root(W: np.ndarray) -> np.ndarray:
    """In your result, each link is divided by the product of the two degrees. What does the power -1/2 do
    besides dividing?"""
    return np.eye(len(W)) - W / degree_products(W)


@mistake("normalized_laplacian", "no-identity")
def laplacian_without_identity(W: np.ndarray) -> np.ndarray:
    """Your result is the scaled affinity matrix, with 0 on the diagonal. What should it be subtracted from?"""
    return W / np.sqrt(degree_products(W))


@mistake("normalized_laplacian", "ones-for-identity")
def laplacian_from_ones(W: np.ndarray) -> np.ndarray:
    """In your result, a missing link gives 1. Where does the identity matrix have its ones?"""
    return 1 - W / np.sqrt(degree_products(W))


@mistake("normalized_laplacian", "not-normalised")
def laplacian_plain(W: np.ndarray) -> np.ndarray:
    """Your result is D - W, the Laplacian before normalising. What brings its diagonal to 1?"""
    return np.diag(W.sum(axis=1)) - W


@mistake("normalized_laplacian", "links-counted")
def laplacian_of_link_counts(W: np.ndarray) -> np.ndarray:
    """Your result fits degrees that count a node's links. Should a weak link add as much as a strong one?"""
    return np.eye(len(W)) - W / np.sqrt(degree_products(1.0 * (W > 0)))


@mistake("normalized_laplacian", "multiplied-by-degrees")
def laplacian_times_roots(W: np.ndarray) -> np.ndarray:
    """In your result, each link is multiplied by the roots of its degrees. What does the minus in the power
    -1/2 mean?"""
    return np.eye(len(W)) - W * np.sqrt(degree_products(W))


@mistake("spectral_embedding", "largest-eigenvalues")
def embedding_like_pca(L: np.ndarray, k: int) -> np.ndarray:
    """Your columns belong to the largest eigenvalues, as in PCA. Which ones jump only across weak links?"""
    return np.linalg.eigh(L)[1][:, -k:]


@mistake("spectral_embedding", "first-skipped")
def embedding_without_first(L: np.ndarray, k: int) -> np.ndarray:
    """Your result skips the first eigenvector. Does 0 count among the k smallest eigenvalues?"""
    return np.linalg.eigh(L)[1][:, 1 : k + 1]


@mistake("spectral_embedding", "rows-for-columns")
def embedding_from_rows(L: np.ndarray, k: int) -> np.ndarray:
    """Your result holds rows of the eigenvector matrix. Does NumPy store each eigenvector as a row or as a column?"""
    return np.linalg.eigh(L)[1][:k].T


@mistake("spectral_embedding", "rows-for-columns")
def embedding_as_rows(L: np.ndarray, k: int) -> np.ndarray:
    return np.linalg.eigh(L)[1][:k]


@mistake("spectral_embedding", "unsorted")
def embedding_unsorted(L: np.ndarray, k: int) -> np.ndarray:
    """Your columns are eigenvectors, but not those of the k smallest eigenvalues. Does your routine sort them?"""
    return np.linalg.eig(L)[1][:, :k].real


@mistake("spectral_embedding", "not-at-right-angles")
def embedding_by_eig(L: np.ndarray, k: int) -> np.ndarray:
    """Your eigenvectors for a repeated eigenvalue are not at right angles. Which routine is for symmetric matrices?"""
    values, vectors = np.linalg.eig(L)
    return vectors[:, np.argsort(values)[:k]].real


@mistake("spectral_embedding", "rows-rescaled")
def embedding_with_unit_rows(L: np.ndarray, k: int) -> np.ndarray:
    """Each of your rows has length 1. That step comes later. What should have length 1 here?"""
    U = np.linalg.eigh(L)[1][:, :k]
    return U / np.linalg.norm(U, axis=1, keepdims=True)


@mistake("spectral_embedding", "ties-kept")
def embedding_ties_kept(L: np.ndarray, k: int) -> np.ndarray:
    """You return more than k columns when the next eigenvalue is equally small. Do you cut by value or by position?"""
    values, vectors = np.linalg.eigh(L)
    return vectors[:, values <= values[k - 1] + 1e-10]
