"""Hidden checks for the capstone.

Any seed is right in the k-means exercises, so their inputs have one optimum that nearly every single start finds.
"""

import numpy as np
import pandas as pd
from generators import points, whole_points, with_gaps
from rules import has_image_type, same_profiles

from autograder.selfcheck.compare import as_array, as_integers, assert_close, assert_same_partition

WORDS = ["apple", "bread", "cloud", "dance", "eagle", "flute", "grape", "horse", "lemon", "piano", "river", "tiger"]


def assert_enough_restarts(function, rng, groups, arrange):
    """`arrange(order)` gives rows on which one start misses `groups` 4 times in 10, the best of ten once in 5000."""
    starts = function.ran["sklearn.cluster.KMeans._init_centroids"]
    assert not 0 < starts < 10, f"k-means made {starts} of the 10 starts that are needed. Which setting controls that?"
    if starts >= 10 * max(function.ran["sklearn.cluster.KMeans.fit"], 1):
        return
    # Restarts made by hand, or by another routine, can only be judged by their results.
    misses = 0
    for _ in range(28):
        order = rng.permutation(len(groups))
        labels = as_integers(function(arrange(order), 2), groups.shape)
        misses += not np.array_equal(labels == labels[0], groups[order] == groups[order[0]])
        assert misses < 3, "Your k-means misses the best clustering far more often than 10 different starts do."


def shuffled_table(rng, columns, groups):
    """The rows in random order, under an index that is not 0, 1, 2, ..., and their groups."""
    order = rng.permutation(len(groups))
    index = np.roll(np.arange(len(groups)), 1)
    table = pd.DataFrame({name: np.asarray(values)[order] for name, values in columns.items()}, index=index)
    return table, np.asarray(groups)[order]


def four_segments(rng):
    """Two of the segments coincide without either column, and also if the scaled rows are given length 1."""
    groups = np.array([0, 1, 2, 3, 3])
    spending = np.array([100.0, 100.0, 2100.0, 2600.0])[groups] + rng.integers(0, 50)
    return shuffled_table(rng, {"spending": spending, "label": np.array([1.0, 9.0, 5.0, 5.0])[groups]}, groups)


def test_segments_of_clear_groups(student, rng):
    """Clear groups of customers are found

    Return one label for each row, in the order of the rows, from k-means with k clusters.
    """
    customers, groups = four_segments(rng)
    assert_same_partition(student.segment_customers(customers, 4), groups)


def test_segments_with_different_units(student, rng):
    """A column of large numbers does not decide alone

    Two columns agree on the groups, and the third merely has larger numbers. Is each column scaled on its own,
    and does k-means get the scaled values?
    """
    groups = np.repeat([0, 1], 3)
    columns = {
        2: np.array([2, 9])[groups],
        0: np.array([1000, 2000, 4000, 3000, 5000, 6000]) + rng.integers(-50, 50, 6),
        1: np.array([0, 4])[groups],
    }
    customers, groups = shuffled_table(rng, columns, groups)
    assert_same_partition(student.segment_customers(customers, 2), groups)


def test_segments_use_every_column(student, rng):
    """Every column counts, and k is the number of segments

    Two of these segments differ only in the last column. Do all columns reach k-means, whole numbers too?
    """
    groups = np.repeat([0, 1, 2, 3], 2)
    books, games = (groups == 2) * 1.0, (groups == 3) * 1.0
    # The last column is also the third principal component, so reducing to two loses it.
    columns = {
        "books": 8 * books,
        "book_euros": 90 * books,
        "games": 5 * games,
        "game_euros": rng.integers(100, 300) * games,
        "segment": np.array([-2, 2, 0, 0])[groups],
    }
    customers, groups = shuffled_table(rng, columns, groups)
    assert_same_partition(student.segment_customers(customers, 4), groups)


def test_segments_come_from_restarted_kmeans(student, rng):
    """The segments come from k-means with at least 10 restarts

    Left to itself, k-means makes one start, which often fails here. In a hand-written loop, each start needs a
    different seed, and the lowest inertia wins. Repeated rows count as often as they occur.
    """
    # Every start ends at this split; all four hierarchical linkages give another, and so does dropping the repeats.
    spending = np.array([4, 4, 4, 14, 21, 28, 29, 33, 34, 35]) * rng.integers(2, 9) + rng.integers(0, 9)
    customers, groups = shuffled_table(rng, {"id": spending}, np.repeat([0, 1], [4, 6]))
    assert_same_partition(student.segment_customers(customers, 2), groups)
    spending, groups = np.repeat([3.0, 15, 23, 29], [4, 4, 8, 7]), np.repeat([0, 1], [8, 15])
    assert_enough_restarts(
        student.segment_customers, rng, groups, lambda rows: pd.DataFrame({"spending": spending[rows]})
    )


def labelled_table(rng, sizes, d, whole=False):
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    values = whole_points(rng, len(labels), d, span=40) if whole else points(rng, len(labels), d)
    if whole:  # the first segment's means are not whole
        values[np.argmin(labels)] += 1 - values[labels == 0].sum(axis=0) % sizes[0]
    return pd.DataFrame(values, columns=["spending", "visits", "age", "rating", "balance"][:d]), labels


def compare_profiles(student, customers, labels):
    values, names = customers.to_numpy(), np.unique(labels)
    means = [values[labels == name].mean(axis=0) for name in names]
    same_profiles(student.segment_profiles(customers, labels), pd.DataFrame(means, names, customers.columns))


def test_profiles_of_plain_segments(student, rng):
    """Each row holds the column means of one segment

    The result has the columns of `customers` and no others, and the labels as its index.
    """
    compare_profiles(student, *labelled_table(rng, (3, 3), 2))


def test_profiles_with_any_column_names(student, rng):
    """Columns may have any names

    A helper column for the labels can overwrite a column of the same name.
    """
    names = ["segment", "label", "cluster", "labels", "group", "index", "id", "Segment", "Label", "Cluster"]
    labels = rng.permutation(np.repeat([0, 1, 2], [3, 4, 3]))
    compare_profiles(student, pd.DataFrame(points(rng, 10, 10), columns=names), labels)


def test_profiles_with_noise_and_gaps(student, rng):
    """Every label that occurs gets a row, -1 too

    Labels need not be 0, 1, 2, ... The index holds the labels that occur.
    """
    customers, labels = labelled_table(rng, (3, 2, 1), 2)
    compare_profiles(student, customers, np.array([4, -1, 0])[labels])
    compare_profiles(student, customers.set_axis([1, 0], axis=1), with_gaps(rng, labels) + 250)


def test_profiles_match_by_position(student, rng):
    """Labels match rows by position, whatever the index

    pandas matches a Series, and `.loc`, by the index. Here the index is not 0, 1, 2, ...
    """
    customers, labels = labelled_table(rng, (2, 3), 2)
    compare_profiles(student, customers.set_axis([1, 2, 3, 4, 0]), labels)
    customers, labels = labelled_table(rng, (3, 2, 2), 3)
    compare_profiles(student, customers.set_axis(100 + 3 * (rng.permutation(7) // 4)), labels)


def test_profiles_of_whole_numbers(student, rng):
    """Integer columns give exact means, also for one segment or one column

    The mean of whole numbers is seldom whole. A customer who appears twice counts twice.
    """
    customers, labels = labelled_table(rng, (3,), 2, whole=True)
    compare_profiles(student, customers.assign(stars=4, refunds=[0.0, 0.0, 0.0025]), labels - 1)
    customers, labels = labelled_table(rng, (3, 1, 2), 1, whole=True)
    rows = [*range(6), np.argmax(labels == 2)]
    compare_profiles(student, customers.iloc[rows].reset_index(drop=True), labels[rows])


def compare_scores(student, reference, X, centroids):
    expected = reference.anomaly_scores(X, centroids)
    # The tolerance leaves room for a guard of 1e-8 under the root.
    assert_close(student.anomaly_scores(X, centroids), expected, atol=np.hypot(expected, 1e-4) - expected + 1e-7)


def around(rng, centroids, n):
    """Rows that visit every centroid, in an order that their scores do not have."""
    return np.round(centroids[np.arange(n) % len(centroids)] + rng.normal(size=(n, centroids.shape[1])), 2)


def test_scores_of_plain_points(student, reference, rng):
    """The score is the distance to the nearest centroid

    Each row has one distance to each centroid. Which of them is its score?
    """
    for n, k, d in ((4, 2, 2), (9, 4, 3), (14, 12, 5)):
        centroids = whole_points(rng, k, d) * 2.5
        compare_scores(student, reference, around(rng, centroids, n), centroids)


def test_scores_of_whole_numbers(student, reference, rng):
    """Integer arrays work, and a row on a centroid scores 0

    Distances between whole numbers are seldom whole. What type has the array that collects them?
    """
    centroids = whole_points(rng, 2, 2) * 6
    X = np.array([centroids[0] + [1, -2], centroids[1], centroids[1] + [1, 1], centroids[1] + [1, 1]])
    compare_scores(student, reference, X, centroids)
    compare_scores(student, reference, whole_points(rng, 6, 3), whole_points(rng, 3, 3) + 0.3)
    compare_scores(student, reference, X + 0.3, centroids[[0, 0, 1]])


def test_scores_of_unusual_shapes(student, reference, rng):
    """One row, one centroid or one column is enough

    The result always has one number for each row of X, even if there are more centroids than rows.
    """
    for n, k, d in ((1, 3, 2), (4, 1, 3), (5, 2, 1), (3, 3, 3), (1, 1, 1)):
        compare_scores(student, reference, points(rng, n, d), points(rng, k, d) + 0.005)


def test_scores_at_extreme_scales(student, reference, rng):
    """Very large and very small distances are kept as they are

    The scores in this check range from about 0.01 to over 1e10.
    """
    compare_scores(student, reference, whole_points(rng, 3, 2) * 1e10 + 5e9, points(rng, 2, 2))
    compare_scores(student, reference, points(rng, 5, 2) / 100, whole_points(rng, 3, 2) / 100 + 0.00505)
    compare_scores(student, reference, points(rng, 4, 2) + 1000, points(rng, 2, 2) + 1000.005)


def colours(rng, *shape, low=0, high=256):
    return rng.integers(low, high, (*shape, 3), dtype=np.uint8)


def near(rng, palette, h, w):
    """Pixels a little lighter than the palette's colours, each colour in turn."""
    chosen = rng.permutation(np.arange(h * w) % len(palette)).reshape(h, w)
    return palette[chosen] + colours(rng, h, w, low=1, high=4)


def compare_colours(student, image, palette):
    result = student.quantize_colors(image, palette)
    got = as_array(result, image.shape)
    distances = ((image[:, :, None].astype(int) - palette) ** 2).sum(axis=3)
    nearest = distances == distances.min(axis=2, keepdims=True)
    right = (nearest & (got[:, :, None] == palette).all(axis=3)).any(axis=2)
    # Where the student broke a tie another way, that colour is the expected one.
    assert_close(got, np.where(right[:, :, None], got, palette[distances.argmin(axis=2)]))
    return result


def test_quantized_image_has_palette_colours(student, rng):
    """Each pixel becomes the nearest palette colour, in a uint8 image

    The result has the shape and the type of the image, and holds colours, not their numbers.
    """
    for h, w, k in ((2, 2, 2), (3, 4, 4)):
        palette = colours(rng, k, high=250)
        result = compare_colours(student, near(rng, palette, h, w), palette)
        assert has_image_type(result), f"The colours are right, but the type is {result.dtype}, not uint8."


def test_quantizing_does_not_wrap_round(student, rng):
    """Large and negative colour differences do not wrap round

    A difference can be -255, and a squared distance 195075. Neither fits into uint8.
    """
    palette = np.array([[0, 0, 0], [255, 255, 255], [130, 130, 130]], dtype=np.uint8)
    image = np.array([[[0, 0, 0], [255, 255, 255]], [[240, 240, 240], [100, 100, 100]]], dtype=np.uint8)
    image[1] += colours(rng, 2, high=9)
    compare_colours(student, image, palette)
    # The best colour is far away too.
    compare_colours(student, colours(rng, 1, 2, high=9), np.array([[255] * 3, [230] * 3, [245] * 3], dtype=np.uint8))
    compare_colours(student, image[:1], palette[1:2])
    compare_colours(student, colours(rng, 4, 5), colours(rng, 6))


def test_quantizing_uses_euclidean_distance(student, rng):
    """Nearest means Euclidean distance over all three channels

    Red, green and blue count equally. Square the differences, add them, and compare without rounding.
    """
    pixel = colours(rng, 1, 1, low=64, high=190) // 8 * 8
    # Each winner loses under another measure: Manhattan, Chebyshev, or a rounded distance.
    for offsets in ([[30, 0, 0], [15, 15, 15]], [[15, 15, 15], [0, 0, 20]], [[50, 1, 0], [50, 0, 0], [0, 50, 1]]):
        compare_colours(student, pixel, (pixel[0] + np.array(offsets)).astype(np.uint8))
    steps = 20 * np.vstack([np.zeros(3, dtype=int), np.eye(3, dtype=int)])
    palette = (pixel[0] + steps).astype(np.uint8)
    tie, step = (pixel[0] + [10, 0, 0]).astype(np.uint8), np.array([1, 0, 0], dtype=np.uint8)
    compare_colours(student, np.vstack([palette + 2, tie, tie - step, tie + step])[None], palette[::-1])


def test_quantizing_unusual_shapes(student, rng):
    """Any image shape and any palette size work

    Height comes before width. A palette may have a single colour, or more than a uint8 can count.
    """
    compare_colours(student, colours(rng, 3, 1), colours(rng, 1))
    compare_colours(student, colours(rng, 3, 3), colours(rng, 3))
    compare_colours(student, colours(rng, 1, 1), colours(rng, 2)[[0, 0, 1]])
    palette = np.vstack([colours(rng, 256, high=120), colours(rng, 4, low=150, high=250)])
    compare_colours(student, near(rng, palette[-2:], 1, 2), palette)


def compare_groups(student, rng, patterns, groups, tries=1):
    """Each digit in a pattern stands for a random word. Each further try has the texts in another order."""
    words = dict(zip("0123456789", rng.permutation(WORDS).tolist(), strict=False))
    order = rng.permutation(len(patterns))
    for left in reversed(range(tries)):
        rows = np.roll(order, left)
        texts = [" ".join(words.get(part, part) for part in patterns[i].split()) for i in rows]
        got = student.group_documents(texts, max(groups) + 1)
        try:
            return assert_same_partition(got, np.array(groups)[rows])
        except AssertionError:
            if not left:
                raise


def test_documents_on_clear_topics(student, rng):
    """Texts with the same words share a group, however long they are

    Return one label for each text, in order. TF-IDF gives a long text the same length of vector as a short one.
    """
    # The first two topics have the same letters, so counting letters in place of words fails.
    patterns = ["lemon", "lemon " * 8, "melon", "melon melon", "night owl", "owl night night owl"]
    compare_groups(student, rng, patterns, [0, 0, 1, 1, 2, 2])


def test_documents_with_default_settings(student, rng):
    """Every word counts, but capitals, punctuation and word order do not

    Leave all the settings of TfidfVectorizer at their defaults: remove neither common nor rare words.
    """
    loud = "RUNS FOX RED! a a b b c c d d"
    patterns = ["red fox runs before", f"Before, {loud}", "red fox runs after", f"After, {loud}"]
    compare_groups(student, rng, patterns, [0, 0, 1, 1])
    # Accents and numbers count too, and the long text would push both rare words out of a limited vocabulary.
    long = " ".join(f"w{i} w{i}" for i in range(1000))
    compare_groups(student, rng, ["0 café", "0 cafe", "0 42", "0", "0", long], [0, 1, 2, 3, 3, 4])


def test_documents_weight_rare_words(student, rng):
    """A rare word weighs more than a word that is in every text

    Counting words is only the first half of TF-IDF. Keep the default settings, the repeated texts and the 10 restarts.
    Scaling the columns afterwards would undo the weights.
    """
    # Every start ends at this split. Without the idf, or without the repeats, the best one is another.
    counts = [(6, 0)] * 4 + [(5, 3), (1, 6), (4, 2), (6, 6), (1, 2)]
    compare_groups(student, rng, ["0 " * a + "1 " * b for a, b in counts], [0] * 4 + [1] * 5)
    # Scaled columns, another norm or an unsmoothed idf put the last text with the middle one.
    # So does one random start in three, and ten of them can all be unlucky.
    compare_groups(student, rng, ["2 2", "0 0 1 2 3 3", "0 1 2 2 2 2 3 3"], [0, 1, 0], tries=2)


def test_documents_come_from_restarted_kmeans(student, rng):
    """The groups come from k-means with at least 10 restarts

    Left to itself, k-means makes one start, which often fails here. In a hand-written loop, each start needs a
    different seed, and the lowest inertia wins. K-means gets the TF-IDF vectors as they are.
    """
    # Every start ends at this split; hierarchical clustering and damped or binary counts give another.
    counts = [(5, 4, 4), (4, 1, 1), (3, 0, 0), (4, 1, 4), (2, 1, 1), (3, 3, 4)]
    compare_groups(student, rng, ["0 " * a + "1 " * b + "2 " * c for a, b, c in counts], [0, 1, 1, 0, 0, 0])
    texts = np.repeat(["tea tea jam", "tea tea tea jam jam jam", "tea jam jam", "jam"], [7, 8, 9, 5])
    assert_enough_restarts(student.group_documents, rng, np.repeat([0, 1], [15, 14]), lambda rows: texts[rows].tolist())


def classes(rng, seed, sizes, d):
    """Overlapping classes, sorted by label, in columns of different scales.

    An accuracy has few possible values, so on random data a wrong method often hits the right one. These seeds give
    data without tied votes on which the usual wrong methods miss it. `rng` only mirrors, shifts and reorders columns.
    """
    fixed = np.random.RandomState(seed)
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = fixed.normal(size=(len(sizes), d))[y] * 0.8 + fixed.normal(size=(len(y), d))
    X = np.round(X * [10, 300, 20, 50, 10][:d]).astype(np.int64)
    return (X * rng.choice([-1, 1], d) + rng.integers(-50, 50, d))[:, rng.permutation(d)], y


def test_accuracy_of_the_chain(student, reference, rng):
    """The result is the mean accuracy of scaler, PCA and 5-NN

    Check the order of the three steps, the 5 neighbours and cv=5. Return one number from 0 to 1.
    """
    X, y = classes(rng, 59, (10, 10), 3)
    assert_close(student.pca_knn_accuracy(X / 10, y, 2), reference.pca_knn_accuracy(X / 10, y, 2))


def test_accuracy_without_leakage(student, reference, rng):
    """Scaler and PCA are fitted inside each fold

    Has any step seen the test rows before they are tested? Are they transformed by the fitted steps?
    """
    X, y = classes(rng, 29, (15, 12), 4)
    assert_close(student.pca_knn_accuracy(X / 10, y, 1), reference.pca_knn_accuracy(X / 10, y, 1))


def test_accuracy_with_three_classes(student, reference, rng):
    """Integer data, three classes of unequal size and another n_components work

    Use the folds of cv=5 and the default settings, and return the unrounded mean of the five accuracies.
    """
    X, y = classes(rng, 55, (12, 8, 7), 5)
    assert_close(student.pca_knn_accuracy(X, 2 * y + 1, 3), reference.pca_knn_accuracy(X, 2 * y + 1, 3))
