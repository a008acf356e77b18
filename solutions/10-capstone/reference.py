"""Exported from source/10-capstone by `clusterlab build`. Edit the notebook, not this file."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def segment_customers(customers: pd.DataFrame, k: int) -> np.ndarray:
    """A segment label for each customer, from k-means on the scaled columns."""
    scaled = StandardScaler().fit_transform(customers)
    return KMeans(n_clusters=k, n_init=10, random_state=42).fit_predict(scaled)


def segment_profiles(customers: pd.DataFrame, labels: np.ndarray) -> pd.DataFrame:
    """The mean of each column in each segment, indexed by label."""
    return customers.groupby(np.asarray(labels)).mean()


def anomaly_scores(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Each row's distance to its nearest centroid."""
    differences = X[:, None, :] - centroids[None, :, :]
    return np.sqrt((differences**2).sum(axis=2)).min(axis=1)


def quantize_colors(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """The image with each pixel replaced by the nearest palette colour."""
    differences = image[:, :, None, :].astype(float) - palette  # uint8 would wrap round
    return palette[(differences**2).sum(axis=3).argmin(axis=2)]


def group_documents(texts: list[str], k: int) -> np.ndarray:
    """A group label for each text, from k-means on TF-IDF vectors."""
    vectors = TfidfVectorizer().fit_transform(texts)
    return KMeans(n_clusters=k, n_init=10, random_state=42).fit_predict(vectors)


def pca_knn_accuracy(X: np.ndarray, y: np.ndarray, n_components: int) -> float:
    """The mean 5-fold accuracy of scaling, PCA and 5-NN."""
    model = make_pipeline(StandardScaler(), PCA(n_components=n_components), KNeighborsClassifier(n_neighbors=5))
    return float(cross_val_score(model, X, y, cv=5).mean())


__all__ = [
    "segment_customers",
    "segment_profiles",
    "anomaly_scores",
    "quantize_colors",
    "group_documents",
    "pca_knn_accuracy",
]
