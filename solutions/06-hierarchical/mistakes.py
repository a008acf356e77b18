"""Mistakes that beginners make, likeliest first."""

from collections.abc import Callable, Iterable
from itertools import combinations

import numpy as np
from reference import linkage_distance, ward_distance

from autograder.checks import mistake


def all_pairs(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return np.linalg.norm(A[:, None] - B, axis=2)


def summary(distances: np.ndarray, method: str) -> float:
    return {"single": distances.min(), "complete": distances.max(), "average": distances.mean()}[method]


def gap(A: np.ndarray, B: np.ndarray) -> float:
    """The distance between the means."""
    return float(np.linalg.norm(A.mean(axis=0) - B.mean(axis=0)))


def weight(size_a: int, size_b: int) -> float:
    return 2 * size_a * size_b / (size_a + size_b)


def best_of(D: np.ndarray, pairs: Iterable[tuple[int, int]]) -> tuple[int, int]:
    return min(pairs, key=lambda pair: D[pair])


def rule(method: str) -> Callable[[np.ndarray, np.ndarray], float]:
    return ward_distance if method == "ward" else lambda A, B: linkage_distance(A, B, method)


def build(X: np.ndarray, distance: Callable[[np.ndarray, np.ndarray], float], shrink: bool = False) -> np.ndarray:
    """The tree under any distance. With shrink, the mean of its two parts replaces each new cluster."""
    members, sizes, Z = {i: X[[i]] for i in range(len(X))}, [1] * len(X), []
    while len(members) > 1:
        height, a, b = min((distance(members[a], members[b]), a, b) for a, b in combinations(members, 2))
        merged = np.vstack([members.pop(a), members.pop(b)])
        members[len(sizes)] = merged.mean(axis=0, keepdims=True) if shrink else merged
        sizes.append(sizes[a] + sizes[b])
        Z.append([a, b, height, sizes[-1]])
    return np.array(Z)


def with_positions(Z: np.ndarray, append: bool) -> np.ndarray:
    """Positions in a shrinking list in place of ids. A new cluster goes to the end, or where its first part was."""
    ids = list(range(len(Z) + 1))
    for new, row in enumerate(Z, start=len(ids)):
        i, j = row[:2] = sorted([ids.index(row[0]), ids.index(row[1])])
        del ids[j], ids[i]
        ids.insert(len(ids) if append else i, new)
    return Z


def replay(Z: np.ndarray, rows: int, first_id: int) -> np.ndarray:
    """Labels after this many rows of Z, if new ids start at first_id."""
    labels = np.arange(len(Z) + 1)
    for new, (a, b) in enumerate(Z[: max(rows, 0), :2], start=first_id):
        labels[(labels == a) | (labels == b)] = new
    return labels


@mistake("linkage_distance", "distance-of-means")
def linkage_distance_of_means(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """For "average" your result is the distance between the two means. Is that the mean of all the distances?"""
    return gap(A, B) if method == "average" else summary(all_pairs(A, B), method)


@mistake("linkage_distance", "no-square-root")
def linkage_no_square_root(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """Your result is what squared distances give. What is the last step of the Euclidean distance?"""
    return summary(all_pairs(A, B) ** 2, method)


@mistake("linkage_distance", "matching-rows")
def linkage_matching_rows(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """Your result is what row 0 with row 0, row 1 with row 1, and so on give. Which pairs are missing?"""
    return summary(all_pairs(A, B).diagonal(), method)


@mistake("linkage_distance", "sizes-added")
def linkage_sizes_added(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """For "average" your result is the total divided by the two sizes added together. How many pairs are there?"""
    distances = all_pairs(A, B)
    return distances.sum() / (len(A) + len(B)) if method == "average" else summary(distances, method)


@mistake("linkage_distance", "swapped")
def linkage_swapped(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """Your result is the farthest pair for "single" and the closest for "complete". Look at the picture again."""
    return summary(all_pairs(A, B), {"single": "complete", "complete": "single"}.get(method, method))


@mistake("linkage_distance", "zeros-skipped")
def linkage_zeros_skipped(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """Your result is what comes out without the distances of 0. How far apart are two clusters that share a point,
    under single linkage?
    """
    distances = all_pairs(A, B)
    return summary(distances[distances > 0], method) if distances.any() else 0.0


@mistake("linkage_distance", "manhattan")
def linkage_manhattan(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """Your result is what the Manhattan distance gives. Which distance does the task use?"""
    return summary(np.abs(A[:, None] - B).sum(axis=2), method)


@mistake("linkage_distance", "equal-distances-once")
def linkage_equal_distances_once(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """Your average is what comes out if equal distances count only once. How many pairs should it run over?"""
    return summary(np.unique(all_pairs(A, B)), method)


@mistake("linkage_distance", "half-the-pairs")
def linkage_half_the_pairs(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """Your result leaves out row i of A with row j of B when j is below i. With two different clusters, is any pair
    seen twice?
    """
    return summary(all_pairs(A, B)[np.triu_indices(len(A), m=len(B))], method)


@mistake("ward_distance", "no-square-root")
def ward_no_square_root(A: np.ndarray, B: np.ndarray) -> float:
    """Your result is the distance of the means times the whole fraction with the sizes. What does the formula do to
    that fraction first?
    """
    return weight(len(A), len(B)) * gap(A, B)


@mistake("ward_distance", "missing-two")
def ward_missing_two(A: np.ndarray, B: np.ndarray) -> float:
    """Your result is too small by the square root of 2. What should two single points give?"""
    return np.sqrt(weight(len(A), len(B)) / 2) * gap(A, B)


@mistake("ward_distance", "mean-of-everything")
def ward_mean_of_everything(A: np.ndarray, B: np.ndarray) -> float:
    """Your result is what one mean over all entries of each cluster gives. A cluster's mean is a point: along which
    axis?
    """
    return np.sqrt(weight(len(A), len(B))) * abs(A.mean() - B.mean())


@mistake("ward_distance", "root-of-everything")
def ward_root_of_everything(A: np.ndarray, B: np.ndarray) -> float:
    """Your result has the distance of the means under the square root too. Where does the root end in the formula?"""
    return np.sqrt(weight(len(A), len(B)) * gap(A, B))


@mistake("ward_distance", "sizes-ignored")
def ward_sizes_ignored(A: np.ndarray, B: np.ndarray) -> float:
    """Your result is the plain distance between the means. Where do the sizes of the clusters come in?"""
    return gap(A, B)


@mistake("ward_distance", "entries-counted")
def ward_entries_counted(A: np.ndarray, B: np.ndarray) -> float:
    """Your result is what comes out if a size counts all entries of the array. How many points does a cluster have?"""
    return np.sqrt(weight(A.size, B.size)) * gap(A, B)


@mistake("ward_distance", "rise-in-inertia")
def ward_rise_in_inertia(A: np.ndarray, B: np.ndarray) -> float:
    """Your result is the rise in inertia. How is Ward's distance related to that rise?"""
    return weight(len(A), len(B)) / 2 * gap(A, B) ** 2


@mistake("ward_distance", "missing-brackets")
def ward_missing_brackets(A: np.ndarray, B: np.ndarray) -> float:
    """Your result is what dividing by the size of A alone, and then adding the size of B, gives. Does your denominator
    need brackets?
    """
    return np.sqrt(3 * len(B)) * gap(A, B)


@mistake("ward_distance", "floor-division")
def ward_floor_division(A: np.ndarray, B: np.ndarray) -> float:
    """Your result is what comes out if the fraction with the sizes is rounded down. What is the difference between /
    and //?
    """
    return np.sqrt(int(weight(len(A), len(B)))) * gap(A, B)


@mistake("ward_distance", "one-point-shortcut")
def ward_one_point_shortcut(A: np.ndarray, B: np.ndarray) -> float:
    """If one cluster is a single point, your result is the plain distance of the means. For which sizes is the fraction
    really 1?
    """
    return gap(A, B) * (1 if min(len(A), len(B)) == 1 else np.sqrt(weight(len(A), len(B))))


@mistake("closest_pair", "diagonal-included")
def closest_diagonal_included(D: np.ndarray) -> object:
    """Your result lies on the diagonal, where every entry is 0. Can a cluster merge with itself?"""
    return np.unravel_index(D.argmin(), D.shape)


@mistake("closest_pair", "zeros-skipped")
def closest_zeros_skipped(D: np.ndarray) -> object:
    """Your pair is the closest of the entries that are not 0. What does a 0 between two different rows mean?"""
    return np.unravel_index(np.where(D > 0, D, np.inf).argmin(), D.shape)


@mistake("closest_pair", "distance-returned")
def closest_distance_returned(D: np.ndarray) -> object:
    """Your result is the smallest distance itself. The task asks where it stands."""
    return D[np.triu_indices(len(D), 1)].min()


@mistake("closest_pair", "flat-index")
def closest_flat_index(D: np.ndarray) -> object:
    """Your result is one position, counted through the whole matrix. Which row and column is that?"""
    return np.where(np.eye(len(D), dtype=bool), np.inf, D).argmin()


@mistake("closest_pair", "farthest")
def closest_farthest(D: np.ndarray) -> object:
    """Your result is the pair that is farthest apart. Which way round is your comparison?"""
    return np.unravel_index(D.argmax(), D.shape)


@mistake("closest_pair", "last-row-missed")
def closest_last_row_missed(D: np.ndarray) -> object:
    """Your result is the closest pair without the last row and column. Does your search reach them?"""
    return best_of(D, combinations(range(max(len(D) - 1, 2)), 2))


@mistake("closest_pair", "first-row-only")
def closest_first_row_only(D: np.ndarray) -> object:
    """Your result is the nearest neighbour of row 0. Must the closest pair include row 0?"""
    return best_of(D, ((0, j) for j in range(1, len(D))))


@mistake("closest_pair", "found-by-value")
def closest_found_by_value(D: np.ndarray) -> object:
    """If the smallest distance is 0, your result lies on the diagonal. Does a value tell you its position?"""
    return np.argwhere(closest_distance_returned(D) == D)[0]


@mistake("closest_pair", "fixed-large-number")
def closest_fixed_large_number(D: np.ndarray) -> object:
    """For huge distances your result lies on the diagonal. Which value is larger than every possible distance?"""
    return np.unravel_index((D + 1e9 * np.eye(len(D))).argmin(), D.shape)


@mistake("closest_pair", "fixed-large-number")
def closest_fixed_large_number_variant(D: np.ndarray) -> object:
    return np.unravel_index((D + 9999 * np.eye(len(D))).argmin(), D.shape)


@mistake("agglomerate", "positions-not-ids")
def agglomerate_positions_not_ids(X: np.ndarray, method: str) -> np.ndarray:
    """Your first two columns hold positions in your list of clusters. Those shift after a merge. Where do you keep
    the ids?
    """
    return with_positions(build(X, rule(method)), append=True)


@mistake("agglomerate", "positions-not-ids")
def agglomerate_positions_not_ids_variant(X: np.ndarray, method: str) -> np.ndarray:
    return with_positions(build(X, rule(method)), append=False)


@mistake("agglomerate", "ward-as-average")
def agglomerate_ward_as_average(X: np.ndarray, method: str) -> np.ndarray:
    """For "ward" you get the tree of average linkage. Which of your functions measures Ward's distance?"""
    return build(X, rule("average" if method == "ward" else method))


@mistake("agglomerate", "ids-off-by-one")
def agglomerate_ids_off_by_one(X: np.ndarray, method: str) -> np.ndarray:
    """The ids of your new clusters are out by one. The points use 0 to n - 1, so which id is the first free one?"""
    Z = build(X, rule(method))
    Z[:, :2] += Z[:, :2] >= len(X)
    return Z


@mistake("agglomerate", "ids-off-by-one")
def agglomerate_ids_off_by_one_variant(X: np.ndarray, method: str) -> np.ndarray:
    Z = build(X, rule(method))
    Z[:, :2] -= Z[:, :2] >= len(X)
    return Z


@mistake("agglomerate", "size-always-two")
def agglomerate_size_always_two(X: np.ndarray, method: str) -> np.ndarray:
    """Your last column is always 2, the number of clusters that merge. How many points does the new cluster hold?"""
    Z = build(X, rule(method))
    Z[:, 3] = 2
    return Z


@mistake("agglomerate", "new-id-stored")
def agglomerate_new_id_stored(X: np.ndarray, method: str) -> np.ndarray:
    """Your last column holds the id of the new cluster. That id is never stored. What belongs there?"""
    Z = build(X, rule(method))
    Z[:, 3] = len(X) + np.arange(len(Z))
    return Z


@mistake("agglomerate", "method-ignored")
def agglomerate_method_ignored(X: np.ndarray, method: str) -> np.ndarray:
    """Your result is the tree of single linkage, whatever the method is. Do you pass method on?"""
    return build(X, rule("single"))


@mistake("agglomerate", "cluster-becomes-a-point")
def agglomerate_cluster_becomes_a_point(X: np.ndarray, method: str) -> np.ndarray:
    """Your tree is what comes out if one point in the middle replaces a merged cluster. Which points do the linkages
    need later on?
    """
    return build(X, rule(method), shrink=True)


@mistake("agglomerate", "last-merge-missing")
def agglomerate_last_merge_missing(X: np.ndarray, method: str) -> np.ndarray:
    """Your matrix stops with two clusters left. How many merges do n points need?"""
    return build(X, rule(method))[:-1]


@mistake("agglomerate", "average-of-averages")
def agglomerate_average_of_averages(X: np.ndarray, method: str) -> np.ndarray:
    """For "average" your heights are plain means of the two old distances. Should the parts' sizes count?"""
    if method != "average":
        return build(X, rule(method))
    shares, D, Z = dict(enumerate(np.eye(len(X)))), all_pairs(X, X), []
    for new in range(len(X), 2 * len(X) - 1):
        height, a, b = min((shares[a] @ D @ shares[b], a, b) for a, b in combinations(shares, 2))
        shares[new] = (shares.pop(a) + shares.pop(b)) / 2
        Z.append([a, b, height, np.count_nonzero(shares[new])])
    return np.array(Z)


@mistake("cut_tree", "one-merge-too-few")
def cut_one_merge_too_few(Z: np.ndarray, k: int) -> np.ndarray:
    """You get k + 1 clusters, so one merge is missing. How many points belong to a matrix with len(Z) rows?"""
    return replay(Z, len(Z) - k, len(Z) + 1)


@mistake("cut_tree", "one-merge-too-many")
def cut_one_merge_too_many(Z: np.ndarray, k: int) -> np.ndarray:
    """You get k - 1 clusters, so you merge once too often. How many merges take n clusters down to k?"""
    return replay(Z, len(Z) + 2 - k, len(Z) + 1)


@mistake("cut_tree", "k-merges")
def cut_k_merges(Z: np.ndarray, k: int) -> np.ndarray:
    """Your result is the state after k merges. But k counts the clusters that are left: how many merges is that?"""
    return replay(Z, k, len(Z) + 1)


@mistake("cut_tree", "cut-by-height")
def cut_cut_by_height(Z: np.ndarray, k: int) -> np.ndarray:
    """In your result, merges of equal height happen all together or not at all. What could you count instead?"""
    rows = len(Z) + 1 - k
    return replay(Z, int((Z[:, 2] <= Z[rows - 1, 2]).sum()) if rows else 0, len(Z) + 1)


@mistake("cut_tree", "cut-by-height")
def cut_cut_by_height_variant(Z: np.ndarray, k: int) -> np.ndarray:
    return replay(Z, int((Z[:, 2] < Z[1 - k, 2]).sum()) if k > 1 else len(Z), len(Z) + 1)


@mistake("cut_tree", "new-ids-ignored")
def cut_new_ids_ignored(Z: np.ndarray, k: int) -> np.ndarray:
    """Your merges work for single points, but a cluster from an earlier row never merges again. Which id did it get?"""
    return replay(Z, len(Z) + 1 - k, 2 * len(Z) + 1)


@mistake("cut_tree", "unmerged-share-a-label")
def cut_unmerged_share_a_label(Z: np.ndarray, k: int) -> np.ndarray:
    """All points that have not merged yet share one label in your result. How many clusters are they?"""
    labels = replay(Z, len(Z) + 1 - k, len(Z) + 1)
    return np.where(labels > len(Z), labels, 0)


@mistake("cut_tree", "empty-slice")
def cut_empty_slice(Z: np.ndarray, k: int) -> np.ndarray:
    """For k = 1 your result has no merge at all. How many rows of Z are needed then? Does a slice end at -0?"""
    return replay(Z, len(Z[: 1 - k]), len(Z) + 1)


@mistake("closest_pair", "diagonal-ties-with-largest")
def closest_diagonal_filled_with_largest(D: np.ndarray) -> object:
    """If all distances are equal, your result lies on the diagonal. Can the diagonal tie with a real entry?"""
    return np.unravel_index(np.where(np.eye(len(D), dtype=bool), D.max(), D).argmin(), D.shape)


@mistake("closest_pair", "imprecise")
def closest_pair_rounded(D: np.ndarray) -> tuple[int, int]:
    """Your pair is nearly the closest, as if D had fewer digits. Do you round the distances?"""
    return best_of(D.round(6), combinations(range(len(D)), 2))


@mistake("linkage_distance", "imprecise")
def linkage_distance_rounded(A: np.ndarray, B: np.ndarray, method: str) -> float:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return round(summary(all_pairs(A, B), method), 5)


@mistake("linkage_distance", "imprecise")
def linkage_distance_in_float32(A: np.ndarray, B: np.ndarray, method: str) -> float:
    return summary(all_pairs(A.astype(np.float32), B.astype(np.float32)), method)


@mistake("ward_distance", "imprecise")
def ward_distance_rounded(A: np.ndarray, B: np.ndarray) -> float:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return round(weight(len(A), len(B)) ** 0.5 * gap(A, B), 5)


@mistake("ward_distance", "imprecise")
def ward_distance_in_float32(A: np.ndarray, B: np.ndarray) -> float:
    return weight(len(A), len(B)) ** 0.5 * gap(A.astype(np.float32), B.astype(np.float32))


@mistake("agglomerate", "imprecise")
def agglomerate_rounded(X: np.ndarray, method: str) -> np.ndarray:
    """Your result is close, but has too few correct digits. Do you round, or calculate in float32?"""
    return build(X, rule(method)).round(5)


@mistake("agglomerate", "imprecise")
def agglomerate_in_float32(X: np.ndarray, method: str) -> np.ndarray:
    return build(X.astype(np.float32), rule(method))
