"""Other right answers for the capstone."""

import math
import re
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, k_means
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

from autograder.checks import alternative


@alternative("segment_customers")
def segments_min_max(customers: pd.DataFrame, k: int) -> pd.Series:
    labels = make_pipeline(MinMaxScaler(), KMeans(k, n_init=20, random_state=7)).fit_predict(customers)
    return pd.Series(labels, index=customers.index)


@alternative("segment_customers")
def segments_robust(customers: pd.DataFrame, k: int) -> np.ndarray:
    return k_means(RobustScaler().fit_transform(customers), k, n_init=10, random_state=1)[1] + 1.0


@alternative("segment_customers")
def segments_from_random_starts(customers: pd.DataFrame, k: int) -> np.ndarray:
    return KMeans(k, init="random", n_init=10, random_state=2).fit(MaxAbsScaler().fit_transform(customers)).labels_


@alternative("segment_customers")
def segments_by_loop(customers: pd.DataFrame, k: int) -> list[int]:
    scaled = customers.astype(float)
    for column in customers:
        scaled[column] = (scaled[column] - scaled[column].mean()) / scaled[column].std()
    runs = [KMeans(k, n_init=1, random_state=seed).fit(scaled) for seed in range(10)]
    return min(runs, key=lambda run: run.inertia_).labels_.tolist()


@alternative("segment_profiles")
def profiles_by_loop(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    members: dict[int, list[int]] = {}
    for position, label in enumerate(labels):
        members.setdefault(label, []).append(position)
    table = pd.DataFrame(index=list(members), columns=customers.columns)
    for label, rows in members.items():
        for column in customers:
            table.loc[label, column] = sum(customers[column].iloc[row] for row in rows) / len(rows)
    return table


@alternative("segment_profiles")
def profiles_by_helper_column(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    return customers.assign(_key=labels.astype(float)).groupby("_key", sort=False).mean()


@alternative("segment_profiles")
def profiles_by_masks(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame({label: customers[labels == label].mean() for label in np.unique(labels)[::-1]}).T


@alternative("anomaly_scores")
def scores_by_loop(X: np.ndarray, centroids: np.ndarray) -> list[float]:
    return [min(math.dist(row, centroid) for centroid in centroids) for row in X]


@alternative("anomaly_scores")
def scores_by_cdist(X: np.ndarray, centroids: np.ndarray) -> pd.Series:
    return pd.DataFrame(cdist(X, centroids)).min(axis=1)


@alternative("anomaly_scores")
def scores_by_dot_products(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    squares = (X**2).sum(axis=1)[:, None] - 2 * X @ centroids.T + (centroids**2).sum(axis=1)
    return np.sqrt(np.maximum(squares.min(axis=1), 0) + 1e-12)


@alternative("quantize_colors")
def colours_by_loop(image: np.ndarray, palette: np.ndarray) -> list[Any]:
    # Searching backwards breaks ties the other way.
    options = palette.tolist()[::-1]
    return [[min(options, key=lambda colour: math.dist(colour, pixel)) for pixel in row] for row in image.tolist()]


@alternative("quantize_colors")
def colours_by_vq(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    return palette[vq(image.reshape(-1, 3) / 255, palette / 255)[0]].reshape(image.shape)


@alternative("quantize_colors")
def colours_one_at_a_time(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    result, best = np.zeros_like(image), np.full(image.shape[:2], np.inf)
    for colour in palette:
        distance = np.linalg.norm(image.astype(np.float32) - colour, axis=2)
        result[distance <= best] = colour
        best = np.minimum(best, distance)
    return result


@alternative("group_documents")
def documents_from_unlucky_starts(texts: list[str], k: int) -> np.ndarray:
    # Of three texts, this seed picks the same two in all ten starts.
    return KMeans(k, init="random", n_init=10, random_state=6144).fit_predict(TfidfVectorizer().fit_transform(texts))


@alternative("group_documents")
def documents_by_pipeline(texts: list[str], k: int) -> np.ndarray:
    return make_pipeline(CountVectorizer(), TfidfTransformer(), KMeans(k, n_init=25, random_state=5)).fit_predict(texts)


@alternative("group_documents")
def documents_from_random_starts(texts: list[str], k: int) -> list[float]:
    vectors = TfidfVectorizer().fit_transform(texts).toarray()
    return (k - 1.0 - KMeans(k, init="random", n_init=10, random_state=3).fit(vectors).labels_).tolist()


@alternative("group_documents")
def documents_by_loop(texts: list[str], k: int) -> np.ndarray:
    documents = [re.findall(r"\w\w+", text.lower()) for text in texts]
    vocabulary = sorted({word for words in documents for word in words})
    idf = {word: math.log((1 + len(texts)) / (1 + sum(word in d for d in documents))) + 1 for word in vocabulary}
    vectors = []
    for words in documents:
        row = [words.count(word) * idf[word] for word in vocabulary]
        vectors.append([value / math.hypot(*row) for value in row])
    runs = [KMeans(k, n_init=1, random_state=seed).fit(vectors) for seed in range(10)]
    return min(runs, key=lambda run: run.inertia_).labels_


@alternative("pca_knn_accuracy")
def accuracy_by_named_steps(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    steps = [("scale", StandardScaler()), ("pca", PCA(n_components, random_state=1)), ("knn", KNeighborsClassifier())]
    return cross_validate(Pipeline(steps), X, y, scoring="accuracy")["test_score"].mean()


@alternative("pca_knn_accuracy")
def accuracy_fold_by_fold(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    scores = []
    for train, test in StratifiedKFold(5).split(X, y):
        scaler = StandardScaler().fit(X[train])
        pca = PCA(n_components).fit(scaler.transform(X[train]))
        reduced = pca.transform(scaler.transform(X))
        scores.append(KNeighborsClassifier(5).fit(reduced[train], y[train]).score(reduced[test], y[test]))
    return sum(scores) / 5


@alternative("pca_knn_accuracy")
def accuracy_by_loop(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    total = 0.0
    for train, test in StratifiedKFold(5).split(X, y):
        scaled = (X - X[train].mean(axis=0)) / X[train].std(axis=0, ddof=1)
        reduced = scaled @ np.linalg.svd(scaled[train])[2][:n_components].T
        for row in test:
            votes = y[train][np.argsort([math.dist(reduced[row], reduced[other]) for other in train])[:5]].tolist()
            total += (max(votes, key=votes.count) == y[row]) / len(test)
    return total / 5
