"""Known mistakes in the capstone, likeliest first."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize, scale

from autograder.checks import mistake


def kmeans_labels(X: Any, k: int, starts: int = 10) -> np.ndarray:
    return KMeans(n_clusters=k, n_init=starts, random_state=0).fit_predict(X)


def same_start(X: Any, k: int, seed: int) -> np.ndarray:
    return min((KMeans(k, n_init=1, random_state=seed).fit(X) for _ in range(10)), key=lambda run: run.inertia_).labels_


@mistake("segment_customers", "too-few-starts")
def segments_from_too_few_starts(customers: pd.DataFrame, k: int) -> np.ndarray:
    """Your k-means makes fewer than 10 starts. Which option of KMeans sets the number of restarts?"""
    return kmeans_labels(scale(customers), k, starts=9)


@mistake("segment_customers", "not-scaled")
def segments_unscaled(customers: pd.DataFrame, k: int) -> np.ndarray:
    """Your segments follow the column with the largest numbers. Is each column scaled, and does k-means get the
    scaled values?"""
    return kmeans_labels(customers, k)


@mistake("segment_customers", "always-three")
def segments_always_three(customers: pd.DataFrame, k: int) -> np.ndarray:
    """You always return three segments. Which argument says how many are wanted?"""
    return kmeans_labels(scale(customers), 3)


@mistake("segment_customers", "rows-scaled")
def segments_of_scaled_rows(customers: pd.DataFrame, k: int) -> np.ndarray:
    """Your segments are those of scaled rows. Which values share a unit: those of a row, or those of
    a column?"""
    return kmeans_labels(normalize(customers), k)


@mistake("segment_customers", "two-columns")
def segments_of_two_columns(customers: pd.DataFrame, k: int) -> np.ndarray:
    """Your segments use only the first two columns. Choosing features is the caller's job: use all that you get."""
    return kmeans_labels(scale(customers.iloc[:, :2]), k)


@mistake("segment_customers", "centroids")
def segments_as_centroids(customers: pd.DataFrame, k: int) -> np.ndarray:
    """You return the centroids. Which result of k-means has one entry for each customer?"""
    return KMeans(n_clusters=k, n_init=10, random_state=0).fit(scale(customers)).cluster_centers_


@mistake("segment_customers", "hierarchical")
def segments_by_ward(customers: pd.DataFrame, k: int) -> np.ndarray:
    """Your segments are those of hierarchical clustering. Which method does the task ask for?"""
    return AgglomerativeClustering(n_clusters=k).fit_predict(scale(customers))


@mistake("segment_customers", "floats-only")
def segments_of_float_columns(customers: pd.DataFrame, k: int) -> np.ndarray:
    """Your segments leave out the columns of whole numbers. Are integers not numeric too?"""
    return kmeans_labels(StandardScaler().fit_transform(customers.select_dtypes(float)), k)


@mistake("segment_customers", "rows-scaled-afterwards")
def segments_of_unit_rows(customers: pd.DataFrame, k: int) -> np.ndarray:
    """Your segments are those of scaled rows of length 1. Can such rows tell a good customer from a great one?"""
    return kmeans_labels(normalize(scale(customers)), k)


@mistake("segment_customers", "same-start")
def segments_from_the_same_start(customers: pd.DataFrame, k: int) -> np.ndarray:
    """Your restarts do no better than a single start. If they all get the same seed, how do they differ?"""
    return same_start(scale(customers), k, 42)


@mistake("segment_profiles", "label-column")
def profiles_with_label_column(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Your table has an extra column that holds the labels. They belong in the index only."""
    return customers.assign(segment=labels).groupby(labels).mean()


@mistake("segment_profiles", "label-column")
def profiles_with_reset_index(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    return customers.assign(segment=labels).groupby("segment").mean().reset_index()


@mistake("segment_profiles", "matched-by-index")
def profiles_by_index(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Your means fit labels that are matched by the table's index. pandas does that with a Series. What does it do
    with a plain array?"""
    return customers.groupby(pd.Series(labels)).mean()


@mistake("segment_profiles", "noise-dropped")
def profiles_without_noise(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Your table has no row for the label -1. Here the noise gets a profile like any other segment."""
    return customers.groupby(labels).mean().drop(index=-1, errors="ignore")


@mistake("segment_profiles", "renumbered")
def profiles_renumbered(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Your means are right, but the rows are numbered 0, 1, 2, ... How can a reader tell which label a row is for?"""
    return customers.groupby(labels).mean().reset_index(drop=True)


@mistake("segment_profiles", "rounded")
def profiles_rounded(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Your means are rounded. Leave rounding to whoever prints the table."""
    return customers.groupby(labels).mean().round(2)


@mistake("segment_profiles", "sums")
def profiles_of_sums(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Your table holds each segment's totals. What turns a total into the average customer?"""
    return customers.groupby(labels).sum()


@mistake("segment_profiles", "medians")
def profiles_of_medians(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """Your table holds each segment's middle values, the medians. Which average does the formula describe?"""
    return customers.groupby(labels).median()


@mistake("segment_profiles", "column-overwritten")
def profiles_overwriting_segment(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """A column is missing from your table. Did a helper column replace it? Can `groupby` take the labels directly?"""
    return customers.assign(segment=labels).groupby("segment").mean()


@mistake("segment_profiles", "column-overwritten")
def profiles_overwriting_label(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    return customers.assign(label=labels).groupby("label").mean()


@mistake("segment_profiles", "column-overwritten")
def profiles_overwriting_cluster(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    return customers.assign(cluster=labels).groupby("cluster").mean()


def gaps(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return X[:, None] - centroids


def distances(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return np.linalg.norm(gaps(X, centroids), axis=2)


@mistake("anomaly_scores", "no-root")
def scores_squared(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your scores are the squared distances. What is the last step of a Euclidean distance?"""
    return distances(X, centroids).min(axis=1) ** 2


@mistake("anomaly_scores", "centroid-number")
def scores_as_labels(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your result says which centroid is nearest. The score says how far away it is."""
    return distances(X, centroids).argmin(axis=1)


@mistake("anomaly_scores", "for-each-centroid")
def scores_of_centroids(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """You return each centroid's distance to its nearest row. Along which axis do the centroids lie?"""
    return distances(X, centroids).min(axis=0)


@mistake("anomaly_scores", "farthest")
def scores_to_farthest(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your scores measure to the farthest centroid. To how many centroids must a normal point be close?"""
    return distances(X, centroids).max(axis=1)


@mistake("anomaly_scores", "mean-distance")
def scores_averaged(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your scores average the distances to all centroids. What should a point that sits on a centroid score?"""
    return distances(X, centroids).mean(axis=1)


@mistake("anomaly_scores", "manhattan")
def scores_manhattan(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your scores are Manhattan distances. For a straight line, what happens to the differences before you add?"""
    return np.abs(gaps(X, centroids)).sum(axis=2).min(axis=1)


@mistake("anomaly_scores", "integer-result")
def scores_truncated(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """For integer input, your scores lose their decimals. What type has the array that you store them in?"""
    return distances(X, centroids).min(axis=1).astype(X.dtype)


@mistake("anomaly_scores", "squeezed")
def scores_squeezed(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Your function fails for one row or one centroid. Does an array lose an axis, as with `squeeze`?"""
    return distances(X, centroids).squeeze().min(axis=1)


def colour_gaps(image: np.ndarray, palette: np.ndarray, dtype: type = int) -> np.ndarray:
    return image[:, :, None].astype(dtype) - palette.astype(dtype)


def nearest_colour(image: np.ndarray, palette: np.ndarray, dtype: type = int) -> np.ndarray:
    return (colour_gaps(image, palette, dtype) ** 2).sum(axis=3).argmin(axis=2)


@mistake("quantize_colors", "uint8-arithmetic")
def colours_wrapped(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Your colours are those that uint8 arithmetic picks: it wraps round below 0 and above 255. What type do the
    values have at the moment when you subtract?"""
    return palette[nearest_colour(image, palette, np.uint8)]


@mistake("quantize_colors", "uint8-arithmetic")
def colours_wrapped_norm(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    return palette[np.linalg.norm(image[:, :, None] - palette, axis=3).argmin(axis=2)]


@mistake("quantize_colors", "uint8-arithmetic")
def colours_wrapped_other_way(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    return palette[np.linalg.norm(palette - image[:, :, None], axis=3).argmin(axis=2)]


@mistake("quantize_colors", "not-uint8")
def colours_as_floats(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Your colours are right, but the array is not of type uint8. Did they come from a converted palette?"""
    return palette.astype(float)[nearest_colour(image, palette)]


@mistake("quantize_colors", "palette-numbers")
def colours_as_numbers(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """You return the number of each pixel's palette colour. How do you get from the number to the colour?"""
    return nearest_colour(image, palette)


@mistake("quantize_colors", "flat")
def colours_flat(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Your colours are right, but they form one long list of pixels. What shape did the image have?"""
    return palette[nearest_colour(image, palette)].reshape(-1, 3)


@mistake("quantize_colors", "manhattan")
def colours_manhattan(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Your colours are the nearest by Manhattan distance. What does the formula do to each channel's difference?"""
    return palette[np.abs(colour_gaps(image, palette)).sum(axis=3).argmin(axis=2)]


@mistake("quantize_colors", "int16-overflow")
def colours_int16(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Very different colours count as near in your result. int16 ends at 32767. How large is 255 squared?"""
    return palette[nearest_colour(image, palette, np.int16)]


@mistake("quantize_colors", "channel-by-channel")
def colours_by_channel(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Your red, green and blue are each the nearest alone, which can mix new colours. One distance
    should cover all three channels."""
    return palette[np.abs(colour_gaps(image, palette)).argmin(axis=2), np.arange(3)]


@mistake("quantize_colors", "uint8-numbers")
def colours_by_uint8_numbers(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Your palette numbers wrap round after 255. The colours fit into uint8, but do their positions in the palette?"""
    return palette[nearest_colour(image, palette).astype(np.uint8)]


@mistake("group_documents", "too-few-starts")
def documents_from_too_few_starts(texts: list[str], k: int) -> np.ndarray:
    """Your k-means makes fewer than 10 starts. Which option of KMeans sets the number of restarts?"""
    return kmeans_labels(TfidfVectorizer().fit_transform(texts), k, starts=9)


@mistake("group_documents", "word-counts")
def documents_by_counts(texts: list[str], k: int) -> np.ndarray:
    """Your groups are those of raw word counts, where long texts lie far from short ones. Which vectors are
    asked for?"""
    return kmeans_labels(CountVectorizer().fit_transform(texts).astype(float), k)


@mistake("group_documents", "stop-words-removed")
def documents_without_stop_words(texts: list[str], k: int) -> np.ndarray:
    """Your groups ignore stop words such as "before" and "after". The task asks for the default settings."""
    return kmeans_labels(TfidfVectorizer(stop_words="english").fit_transform(texts), k)


@mistake("group_documents", "scaled-again")
def documents_scaled(texts: list[str], k: int) -> np.ndarray:
    """Your groups are those of scaled TF-IDF columns. The words have just been weighted with care: what does a
    scaler do to those weights?"""
    return kmeans_labels(scale(TfidfVectorizer().fit_transform(texts).toarray()), k)


@mistake("group_documents", "always-two")
def documents_always_two(texts: list[str], k: int) -> np.ndarray:
    """You always return two groups. Which argument says how many are wanted?"""
    return kmeans_labels(TfidfVectorizer().fit_transform(texts), 2)


@mistake("group_documents", "no-idf")
def documents_without_idf(texts: list[str], k: int) -> np.ndarray:
    """In your groups, a word that is in every text weighs as much as a rare one. Where is the idf?"""
    return kmeans_labels(TfidfVectorizer(use_idf=False).fit_transform(texts), k)


@mistake("group_documents", "capitals-count")
def documents_with_capitals(texts: list[str], k: int) -> np.ndarray:
    """Your groups treat "Fox" and "fox" as different words. What do the default settings do with capitals?"""
    return kmeans_labels(TfidfVectorizer(lowercase=False).fit_transform(texts), k)


@mistake("group_documents", "repeats-dropped")
def documents_without_repeats(texts: list[str], k: int) -> np.ndarray:
    """In your groups, each different text counts only once. Should a repeated text pull harder on a centroid?"""
    distinct = sorted(set(texts))
    return kmeans_labels(TfidfVectorizer().fit_transform(distinct), k)[[distinct.index(text) for text in texts]]


@mistake("group_documents", "vocabulary-limited")
def documents_with_limited_vocabulary(texts: list[str], k: int) -> np.ndarray:
    """Your groups ignore rare words when there are many different words. Do the default settings have such a limit?"""
    return kmeans_labels(TfidfVectorizer(max_features=1000).fit_transform(texts), k)


def accuracies(X: np.ndarray, y: np.ndarray, *steps: Any, cv: Any = 5) -> np.ndarray:
    return cross_val_score(make_pipeline(*steps, KNeighborsClassifier()), X, y, cv=cv)


@mistake("pca_knn_accuracy", "leakage")
def accuracy_with_leakage(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    """Your score is what scaling all rows before the cross-validation gives. Then the test rows help to fit.
    How can every step be fitted anew in each round?"""
    return accuracies(PCA(n_components).fit_transform(scale(X)), y).mean()


@mistake("pca_knn_accuracy", "leakage")
def accuracy_with_scaler_outside(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    return accuracies(scale(X), y, PCA(n_components)).mean()


@mistake("pca_knn_accuracy", "five-scores")
def accuracy_of_each_fold(X: np.ndarray, y: np.ndarray, n_components: int) -> np.ndarray:
    """You return the five accuracies of the five rounds. How do they become one number?"""
    return accuracies(X, y, StandardScaler(), PCA(n_components))


@mistake("pca_knn_accuracy", "not-scaled")
def accuracy_unscaled(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    """Your score is that of PCA and 5-NN on unscaled columns. Which step comes first in the chain?"""
    return accuracies(X, y, PCA(n_components)).mean()


@mistake("pca_knn_accuracy", "no-reduction")
def accuracy_without_pca(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    """Your score is that of a model that keeps all the features. Does `n_components` reach a PCA in your chain?"""
    return accuracies(X, y, StandardScaler()).mean()


@mistake("pca_knn_accuracy", "pca-first")
def accuracy_with_pca_first(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    """Your score is that of PCA before the scaler, where the column with the largest numbers sets the
    components. In which
    order does a pipeline run its steps?"""
    return accuracies(X, y, PCA(n_components), StandardScaler()).mean()


@mistake("pca_knn_accuracy", "training-accuracy")
def accuracy_on_training_rows(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    """Your score is that of a model tested on the rows that it was fitted on. Where are the five folds?"""
    return make_pipeline(StandardScaler(), PCA(n_components), KNeighborsClassifier()).fit(X, y).score(X, y)


@mistake("pca_knn_accuracy", "plain-folds")
def accuracy_with_plain_folds(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    """Your score fits five blocks of consecutive rows, where a fold may hold only one class. Which folds does `cv=5`
    make for a classifier?"""
    return accuracies(X, y, StandardScaler(), PCA(n_components), cv=KFold(5)).mean()


@mistake("pca_knn_accuracy", "pooled")
def accuracy_pooled(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    """Your score is the share of all rows that are predicted right. Is that the mean of five folds of unequal size?"""
    model = make_pipeline(StandardScaler(), PCA(n_components), KNeighborsClassifier())
    return float(np.mean(cross_val_predict(model, X, y, cv=5) == y))
