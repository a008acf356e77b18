"""Hidden checks for 08-tsne."""

import numpy as np
from generators import points, whole_points

from autograder.selfcheck.compare import as_array, assert_close, assert_close_to_any


def different_rows(rng, n, d):
    """Float rows that are at least 0.3 apart."""
    return np.round(whole_points(rng, n, d) * 0.7 + rng.uniform(-0.2, 0.2, (n, d)), 2)


def shares(rng, n):
    """Different positive probabilities with three decimals."""
    steps = 10 * np.arange(n) if n < 12 else np.arange(n)
    thousandths = 1 + steps + np.sort(rng.multinomial(1000 - n - steps.sum(), rng.dirichlet(np.ones(n))))
    return rng.permutation(thousandths) / 1000


def conditional_matrix(rng, n):
    matrix = np.zeros((n, n))
    matrix[~np.eye(n, dtype=bool)] = np.concatenate([shares(rng, n - 1) for _ in range(n)])
    return matrix


def symmetric(n, pair_shares):
    upper = np.zeros((n, n))
    upper[np.triu_indices(n, k=1)] = pair_shares / 2
    return upper + upper.T


def joint_matrix(rng, n, zeros=0):
    """A joint matrix in which that many pairs have probability 0."""
    positive = shares(rng, n * (n - 1) // 2 - zeros)
    return symmetric(n, rng.permutation(np.append(positive, np.zeros(zeros))))


def with_shared_spot(rng, n, d):
    Y = different_rows(rng, n - 1, d)
    return rng.permutation(np.vstack([Y, Y[0]]))


def uneven_joint_matrix(rng, n):
    """Entries that span several powers of ten, as in a real P."""
    weights = 10 ** -rng.uniform(0, 7, n * (n - 1) // 2)
    return symmetric(n, weights / weights.sum())


# distance_contrast


def check_contrast(student, reference, X, rtol=1e-6):
    assert_close(student.distance_contrast(X), reference.distance_contrast(X), rtol=rtol, atol=1e-7)


def test_contrast_of_plain_points(student, reference, rng):
    """The contrast of points in a plane

    The contrast compares the largest and the smallest Euclidean distance between two different rows.
    """
    for n in (3, 5, 12):
        X = different_rows(rng, n, 2)
        check_contrast(student, reference, X)


def test_contrast_looks_at_every_pair(student, reference, rng):
    """The closest and the farthest pair can be any two rows

    The same rows come in several orders. Every pair counts, also the first row with the last.
    """
    # Rows 0 and 1 are the closest pair, rows 2 and 3 the farthest.
    X = np.round(np.array([[0, 0], [1, 1], [-9, 3], [12, -4], [2, 7]]) + rng.uniform(-0.3, 0.3, (5, 2)), 2)
    for order in ([0, 1, 4, 2, 3], [2, 3, 4, 0, 1], [0, 2, 4, 3, 1], [2, 0, 4, 1, 3]):
        check_contrast(student, reference, X[order])
    # In a long table, both pairs come last. The closest pair has equal first coordinates.
    grid = whole_points(rng, 56, span=4) * 2.0
    check_contrast(student, reference, np.vstack([grid, [[1, 0.75], [1, 1.25]], 3 * X[2:4]]))


def test_contrast_in_any_shape(student, reference, rng):
    """Two rows, one column, or more columns than rows

    Each row is one point, however many columns it has. With two rows, the only distance is both largest and smallest.
    """
    for X in (different_rows(rng, 2, 3), different_rows(rng, 5, 1), different_rows(rng, 4, 4), points(rng, 5, 30)):
        check_contrast(student, reference, X)


def test_contrast_of_whole_numbers(student, reference, rng):
    """Whole numbers and equal distances

    Distances between whole-numbered points are rarely whole. An integer array cannot hold them.
    """
    square = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * rng.integers(2, 6) + rng.integers(-9, 9, 2)
    for X in (np.eye(3, dtype=np.int64), square, whole_points(rng, 5, 3), whole_points(rng, 9, 2)):
        check_contrast(student, reference, X)


def test_contrast_at_any_scale(student, reference, rng):
    """Tiny, huge and far-off numbers

    The distances in this check range from about 1e-4 to about 1e12.
    """
    X = different_rows(rng, 5, 3)
    for moved in (X / 10, np.round(X * 1e7), X + 1000, np.diag(rng.permutation([8.0, 9.0, 11.0])) * 1e11):
        check_contrast(student, reference, moved, rtol=1e-5)
    close_pair = np.vstack([X, X[1] + [0, 2e-4, 0]])
    distances = np.array([2e-4, 2e-4 * (1 + reference.distance_contrast(close_pair))])
    # A tiny guard under the square root is allowed, and shows at this size.
    guarded = (np.sqrt(distances**2 + guard) for guard in (0, 1e-8, 1e-9, 1e-10, 1e-11))
    assert_close_to_any(student.distance_contrast(close_pair), *(far / near - 1 for near, far in guarded), rtol=2e-4)


# neighbor_probabilities


def squared_distances(rng, n, sigma):
    """Different values whose weights lie between 0.01 and 1."""
    return np.round((1 + rng.choice(90, n, replace=False)) / 10 * sigma**2, 6)


def check_probabilities(student, reference, *args):
    """The tolerance leaves room for a guard of 1e-8 in either divisor."""
    assert_close(student.neighbor_probabilities(*args), reference.neighbor_probabilities(*args), rtol=5e-5, atol=2e-8)


def test_probabilities_follow_the_bell(student, reference, rng):
    """Probabilities follow the bell curve and add up to 1

    The distances are already squared. What are they divided by in the exponent, and what are the weights divided by?
    """
    for n, sigma in ((3, 1.0), (5, 1.5), (12, 3.0), (60, 2.0)):
        args = squared_distances(rng, n, sigma), sigma
        check_probabilities(student, reference, *args)


def test_probabilities_for_narrow_and_wide_bells(student, reference, rng):
    """Narrow bells, wide bells and far points

    Use sigma as it is given, and keep even the smallest probabilities.
    """
    for sigma in (0.05, 0.4, 250.0):
        args = rng.permutation(np.append(squared_distances(rng, 4, sigma), round(30 * sigma**2, 6))), sigma
        check_probabilities(student, reference, *args)
    # No point is near, so the weights add up to only about 0.001.
    check_probabilities(student, reference, np.round(rng.uniform(60, 66, 3), 1), 2.0)


def test_probabilities_of_whole_numbers(student, reference, rng):
    """Whole numbers give fractional probabilities

    Does the array that stores the weights hold floats, even if the distances are integers?
    """
    for n, sigma in ((3, 3), (6, 2.5)):
        args = 1 + rng.choice(30, n, replace=False), sigma
        check_probabilities(student, reference, *args)


def test_probabilities_count_every_entry(student, reference, rng):
    """Every entry counts: a zero, a repeated value, or the only one

    The point itself is not in the array. What weight does a squared distance of 0 get?
    """
    a, b, c = squared_distances(rng, 3, 1.5)
    for values in ([a], [0, 0], [0, a, b], [c, a, c], [b, 0, c, 0]):
        args = np.array(values), 1.5
        check_probabilities(student, reference, *args)


# perplexity


def test_perplexity_of_unequal_shares(student, reference, rng):
    """The perplexity is 2 to the power of the entropy in bits

    Check the minus sign, and that the logarithm and the power have the same base.
    """
    for n in (3, 5, 20):
        p = shares(rng, n)
        assert_close(student.perplexity(p), reference.perplexity(p), rtol=1e-8)


def test_perplexity_with_zeros(student, reference, rng):
    """A probability of 0 adds nothing

    The logarithm of 0 does not exist. Leave those terms out, but carry on with the others.
    """
    for positions in ([0], [3], [1, 1, 2]):
        p = np.insert(shares(rng, 3), positions, 0)
        assert_close(student.perplexity(p), reference.perplexity(p))


def test_perplexity_of_equal_shares(student, reference, rng):
    """Equal shares give the number of neighbours, even if there is only one

    Equal probabilities each count. A single 1 among integer zeros has entropy 0.
    """
    m = rng.choice([5, 8, 10])
    for p in (np.array([1.0]), rng.permutation([0, 0, 1, 0]), np.full(m, 1 / m)):
        assert_close(student.perplexity(p), reference.perplexity(p))


def test_perplexity_with_small_shares(student, reference, rng):
    """Very small probabilities still count

    Leave out only the exact zeros. A guard must be 1e-12 or less.
    """
    for small, count in ((1e-4, 2), (5e-7, 10)):
        p = np.append(shares(rng, 3), np.full(count, small))
        p[p.argmax()] -= count * small
        assert_close(student.perplexity(p), reference.perplexity(p))
    # Many entries make a guard of 1e-10 show, while one of 1e-12 stays within the tolerance.
    p = np.full(200, 0.005)
    assert_close(student.perplexity(p), reference.perplexity(p), rtol=3e-9)
    p = np.concatenate([shares(rng, 3) * (1 - 2.5e-8), np.repeat([5e-11, 1e-9], [100, 20]), np.zeros(100)])
    assert_close(student.perplexity(p), reference.perplexity(p), rtol=2e-8)


# find_sigma


def perplexity_at(sq_distances, sigma):
    """Needs a 0 among the squared distances."""
    with np.errstate(all="ignore"):
        exponents = sq_distances / (2 * sigma * sigma)
        weights = np.exp(-exponents)
        return float(weights.sum() * np.exp(weights @ exponents / weights.sum()))


def shifted_distances(rng, n, scale=1.0):
    """One 0, so that no search meets 0/0. No value starts with 14, where a weight at a round sigma is subnormal."""
    return rng.permutation(np.append(0, np.round(rng.integers(20, 131, n - 1) / 10 * scale, 9)))


def target_near(sq_distances, sigma):
    return round(perplexity_at(sq_distances, sigma), 2)


def assert_finds_sigma(student, sq_distances, target):
    sigma = as_array(student.find_sigma(sq_distances, target), ())
    assert 0 < sigma < np.inf, f"Sigma must be a positive number, but it is {sigma}."
    reached = perplexity_at(sq_distances, sigma)
    message = f"Your sigma {sigma:.6g} gives a perplexity of {reached:.4f}, which is not within 0.01 of {target}."
    # A guard of 1e-8 beside 2 sigma^2 widens a tiny bell a little.
    guarded = perplexity_at(sq_distances, np.sqrt(sigma**2 + 5e-9))
    assert reached - 0.01001 <= target <= guarded + 0.01001, message


def test_sigma_reaches_the_target(student, rng):
    """The sigma gives the target perplexity

    If the perplexity is too high, must the bell get wider or narrower? Go on until you are within 0.01.
    Every entry counts, even a second 0.
    """
    for n, target, scale in ((4, 2.0, 1), (6, 4.5, 10), (8, 3.0, 0.1), (12, 5.0, 1)):
        assert_finds_sigma(student, shifted_distances(rng, n, scale), target)
    assert_finds_sigma(student, shifted_distances(rng, 2), 1.5)
    assert_finds_sigma(student, np.append(shifted_distances(rng, 5), [0, 0, 1e6]), 4.5)


def test_sigma_can_be_tiny(student, rng):
    """Close points need a tiny sigma

    The sigma can be near 1e-3. There, a tiny change of sigma changes the perplexity a lot.
    """
    for n, scale, sigma in ((5, 1e-3, 0.04), (6, 1e-5, 0.0045), (12, 1e-6, 0.00115), (12, 1e-6, 0.0013)):
        sq_distances = shifted_distances(rng, n, scale)
        assert_finds_sigma(student, sq_distances, target_near(sq_distances, sigma * rng.uniform(0.92, 1.08)))
    # This one lies midway between the values that 25 halvings of the whole range can reach.
    sq_distances = shifted_distances(rng, 12, 1e-6)
    assert_finds_sigma(student, sq_distances, target_near(sq_distances, 0.00112))


def test_sigma_can_be_huge(student, rng):
    """Far points need a huge sigma

    The sigma can be near 1e3.
    """
    for n, scale, sigma in ((5, 1e3, 45), (6, 1e5, 400), (12, 1e6, 950)):
        sq_distances = shifted_distances(rng, n, scale)
        assert_finds_sigma(student, sq_distances, target_near(sq_distances, sigma * rng.uniform(0.96, 1.04)))


def test_sigma_for_whole_numbers(student, rng):
    """Whole numbers, with targets low and high

    Sigma is rarely a whole number. For a target near the number of points, it can exceed every distance.
    """
    for n, target in ((4, 3), (6, 1.2), (20, 19.97)):
        assert_finds_sigma(student, np.rint(shifted_distances(rng, n)).astype(np.int64), target)


def test_sigma_is_precise_for_many_points(student, rng):
    """With many points, the perplexity is still within 0.01

    The 0.01 applies to the perplexity itself: not to sigma, not to the entropy, and not as a percentage.
    """
    for n, target in ((20, 10.0), (25, 12.5), (30, 20.0), (50, 30.0)):
        assert_finds_sigma(student, shifted_distances(rng, n, 10), target)
    # Far points are each unlikely, but there are many of them.
    assert_finds_sigma(student, np.append(0, rng.integers(80, 100, 110) / 10), 5.0)


# joint_probabilities


def test_joint_of_plain_matrices(student, reference, rng):
    """Each pair gets the sum of its two probabilities, divided by 2n

    Where does the probability of the opposite direction stand in the matrix? The whole result adds up to 1.
    """
    for n in (3, 4, 7):
        conditional = conditional_matrix(rng, n)
        assert_close(student.joint_probabilities(conditional), reference.joint_probabilities(conditional), atol=2e-8)
    # A matrix that is symmetric already, and a large one with very small entries.
    uneven = uneven_joint_matrix(rng, 35)
    for conditional in ((1 - np.eye(3)) / 2, uneven / uneven.sum(axis=1, keepdims=True)):
        assert_close(student.joint_probabilities(conditional), reference.joint_probabilities(conditional), atol=2e-8)


def test_joint_with_one_way_neighbours(student, reference, rng):
    """A pair counts even if only one of the two picks the other

    Treat a 0 like any other probability. A pair with two zeros gets 0.
    """
    for n in (4, 6):
        conditional = np.zeros((n, n))
        for i in range(n):
            conditional[i, [(i + 1) % n, (i + 2) % n]] = shares(rng, 2)
        assert_close(student.joint_probabilities(conditional), reference.joint_probabilities(conditional), atol=2e-8)
    # Nobody picks point 0.
    conditional = np.array([[0, *shares(rng, 2)], [0, 0, 1], [0, 1, 0]])
    assert_close(student.joint_probabilities(conditional), reference.joint_probabilities(conditional), atol=2e-8)


def test_joint_of_whole_numbers(student, reference, rng):
    """A matrix of integer zeros and ones gives fractions

    The result holds fractions, even if the conditional matrix holds integers.
    """
    for n in (2, 3, 6):
        conditional = np.eye(n, dtype=np.int64)[(np.arange(n) + rng.integers(1, n, n)) % n]
        assert_close(student.joint_probabilities(conditional), reference.joint_probabilities(conditional), atol=2e-8)


# student_t_affinities


def check_affinities(student, reference, Y, rtol=5e-6):
    """The tolerance leaves room for a guard of 1e-8 beside the sum of the weights."""
    assert_close(student.student_t_affinities(Y), reference.student_t_affinities(Y), rtol=rtol, atol=2e-8)


def with_outlier(rng, Y):
    """One weight is under 1e-6. The first two rows are 0.0005 apart, and share a coordinate."""
    return np.vstack([Y[0] + [0, 0.0005], Y, Y[1] + rng.integers(900, 1000, 2)])


def test_affinities_of_a_flat_map(student, reference, rng):
    """Q has a zero diagonal, and the whole matrix adds up to 1

    The weights come from squared distances. The diagonal is 0, and adds nothing to their sum.
    """
    for n in (3, 5, 10, 35):
        Y = different_rows(rng, n, 2)
        check_affinities(student, reference, Y)


def test_affinities_in_any_shape(student, reference, rng):
    """Maps with one column, many columns or only two points

    Each row is one point. The squared distance uses all its columns, and the formula stays the same.
    """
    for n, d in ((2, 2), (4, 1), (3, 3), (4, 6)):
        Y = different_rows(rng, n, d)
        check_affinities(student, reference, Y)


def test_affinities_on_a_shared_spot(student, reference, rng):
    """Two points on the same spot are neighbours

    Only the diagonal is set to 0. What weight do two different points at distance 0 get?
    """
    for n in (3, 6):
        Y = with_shared_spot(rng, n, 2)
        check_affinities(student, reference, Y)
    check_affinities(student, reference, np.zeros((3, 2)))


def test_affinities_of_whole_numbers(student, reference, rng):
    """Whole-numbered positions give fractions

    Does the array that stores the weights hold floats, even if Y holds integers?
    """
    for n in (3, 6):
        Y = whole_points(rng, n, 2)
        check_affinities(student, reference, Y)


def test_affinities_at_any_scale(student, reference, rng):
    """Tiny, wide and far-off maps

    Use the positions as they are. Do not rescale them, and do not cut off small weights.
    """
    Y = different_rows(rng, 5, 2)
    for moved in (np.round(Y / 100, 4), Y + 1000, with_outlier(rng, Y)):
        check_affinities(student, reference, moved)
    check_affinities(student, reference, np.round(Y * 20), rtol=1e-4)


# kl_divergence


def test_divergence_of_joint_matrices(student, reference, rng):
    """The divergence adds up p ln(p / q) over the whole matrix

    Use the natural logarithm, keep P and Q in this order, and leave out the zeros on the diagonal.
    """
    for n in (3, 4, 7):
        P, Q = joint_matrix(rng, n), joint_matrix(rng, n)
        assert_close(student.kl_divergence(P, Q), reference.kl_divergence(P, Q))
    P, Q = uneven_joint_matrix(rng, 35), (1 - np.eye(35)) / (35 * 34)
    assert_close(student.kl_divergence(P, Q), reference.kl_divergence(P, Q))


def test_divergence_with_zeros(student, reference, rng):
    """Pairs with p = 0 add nothing

    P can hold zeros off the diagonal too, and Q may be 0 there as well. Leave out just those terms.
    """
    for n, zeros in ((3, 1), (5, 6)):
        P, Q = joint_matrix(rng, n, zeros), joint_matrix(rng, n)
        assert_close(student.kl_divergence(P, Q), reference.kl_divergence(P, Q))
    P, Q = symmetric(4, np.append([0, 0], shares(rng, 4))), symmetric(4, np.append(0, shares(rng, 5)))
    assert_close(student.kl_divergence(P, Q), reference.kl_divergence(P, Q))
    # Point 0 has no neighbour at all.
    P, Q = symmetric(4, np.append([0, 0, 0], shares(rng, 3))), joint_matrix(rng, 4)
    assert_close(student.kl_divergence(P, Q), reference.kl_divergence(P, Q))


def test_divergence_of_similar_matrices(student, reference, rng):
    """Equal matrices give 0, and similar ones a little more

    Terms with p < q are negative, and keep their sign.
    """
    P = joint_matrix(rng, 4)
    other = symmetric(4, np.array([0.5, 0.1, 0.1, 0.1, 0.1, 0.1]))
    for mix in (0, 0.5, 0.1, 0.02, 0.002):
        Q = (1 - mix) * P + mix * other
        assert_close(student.kl_divergence(P, Q), reference.kl_divergence(P, Q), atol=2e-9)


def test_divergence_with_small_entries(student, reference, rng):
    """Very small entries of P and Q are used as they are

    Leave out only the exact zeros of P. A guard must be 1e-12 or less.
    """
    share = rng.integers(20, 45) / 100
    plain, uneven = np.array([0.5, share, 0.5 - share]), np.array([2e-6, share, 1 - share - 2e-6])
    for p, q in ((plain, uneven), (uneven, plain)):
        P, Q = symmetric(3, p), symmetric(3, q)
        assert_close(student.kl_divergence(P, Q), reference.kl_divergence(P, Q))
    # Each tolerance is about twice what a guard of 1e-12 can change, or more.
    P, Q = symmetric(3, plain), symmetric(3, np.array([2e-11, share, 1 - share - 2e-11]))
    assert_close(student.kl_divergence(P, Q), reference.kl_divergence(P, Q), atol=0.15)
    P, Q = symmetric(5, np.append(plain * (1 - 5e-10), [1e-10] * 5 + [0, 0])), (1 - np.eye(5)) / 20
    assert_close(student.kl_divergence(P, Q), reference.kl_divergence(P, Q), rtol=0, atol=2e-9)


# tsne_gradient


def check_gradient(student, reference, P, Y):
    """The tolerance leaves room for a guard of 1e-8 beside the sum of the weights, which two points feel most."""
    assert_close(student.tsne_gradient(P, Y), reference.tsne_gradient(P, Y), atol=1e-6 if len(Y) == 2 else 2e-7)


def test_gradient_of_a_flat_map(student, reference, rng):
    """Each row adds up the springs of one point

    Each term has three factors: p - q, the weight w, and y_i - y_j. Check their signs and the 4 in front.
    """
    for n in (3, 5, 8):
        P, Y = joint_matrix(rng, n), different_rows(rng, n, 2)
        check_gradient(student, reference, P, Y)
    check_gradient(student, reference, uneven_joint_matrix(rng, 32), different_rows(rng, 32, 2))


def test_gradient_in_any_shape(student, reference, rng):
    """Maps with one column, many columns or only two points

    The gradient has the shape of Y, which need not have two columns.
    """
    for n, d in ((2, 2), (4, 1), (3, 3), (4, 6)):
        P, Y = joint_matrix(rng, n), different_rows(rng, n, d)
        check_gradient(student, reference, P, Y)


def test_gradient_with_zeros(student, reference, rng):
    """Pairs with p = 0 still push, and points may share a spot

    Unlike in the divergence, no pair is left out here. Two points on one spot still count in Q.
    """
    for P, Y in (
        (joint_matrix(rng, 4, zeros=3), different_rows(rng, 4, 2)),
        (joint_matrix(rng, 5, zeros=4), with_shared_spot(rng, 5, 2)),
    ):
        check_gradient(student, reference, P, Y)
    check_gradient(student, reference, joint_matrix(rng, 3), np.zeros((3, 2)))


def test_gradient_of_whole_numbers(student, reference, rng):
    """Whole-numbered positions give a fractional gradient

    Does the array that stores the gradient hold floats, even if Y holds integers?
    """
    for n in (3, 6):
        P, Y = joint_matrix(rng, n), whole_points(rng, n, 2, span=4)
        check_gradient(student, reference, P, Y)


def test_gradient_at_any_scale(student, reference, rng):
    """Tiny, wide and far-off maps

    Use the positions as they are, and return the gradient without clipping or rescaling it.
    """
    P, Y = joint_matrix(rng, 5), different_rows(rng, 5, 2)
    for moved in (np.round(Y / 100, 4), np.round(Y * 20), Y + 1000, with_outlier(rng, Y[:3])):
        check_gradient(student, reference, P, moved)
