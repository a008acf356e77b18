"""Public examples and banned routines."""

import numpy as np
from rules import assert_same_sigma

from autograder.checks import Exercise

P = np.array([[0, 0.25, 0.05], [0.25, 0, 0.2], [0.05, 0.2, 0]])
Q = np.array([[0, 0.3125, 0.0625], [0.3125, 0, 0.125], [0.0625, 0.125, 0]])
P_WITH_ZEROS = np.array([[0, 0.2, 0, 0.05], [0.2, 0, 0.1, 0], [0, 0.1, 0, 0.15], [0.05, 0, 0.15, 0]])
Q_WITH_TINY_ENTRY = np.array([[0, 1e-6, 0.3], [1e-6, 0, 0.199999], [0.3, 0.199999, 0]])
LINE = np.array([[0.0], [1.0], [3.0]])
TRIANGLE = np.array([[0.5, -1.0], [2.0, 0.0], [-1.0, 1.5]])
SHARED_SPOT = np.array([[1, 2, 0], [-1, 0, 1], [1, 2, 0], [2, -1, 3]])
SKLEARN_COSTS = ["sklearn.manifold._t_sne._kl_divergence", "sklearn.manifold._t_sne._kl_divergence_bh"]

EXERCISES: dict[str, Exercise] = {}

EXERCISES["distance_contrast"] = Exercise(
    examples=[
        (np.array([[0.0, 0.0], [3.0, 0.0], [0.0, 4.0]]),),
        (np.array([[1, 0, 2], [-4, 5, 1], [2, 1, 3], [6, -2, 0], [0, 3, 3]]),),
        (np.array([[0.04], [-0.05], [0.11], [0.02]]),),
        (np.diag([8e11, 9e11, 12e11]),),
    ],
)

EXERCISES["neighbor_probabilities"] = Exercise(
    examples=[
        (np.array([2.0, 4.0, 8.0]), 1.0),
        (np.array([9, 0, 25, 4]), 3),
        (np.array([0.3, 0.05, 0.12]), 0.25),
    ],
)

EXERCISES["perplexity"] = Exercise(
    examples=[
        (np.array([0.6, 0.3, 0.1]),),
        (np.array([0.5, 0.25, 0.25, 0.0]),),
        (np.array([0, 1, 0]),),
        (np.array([0.00001, 0.7, 0.29999]),),
    ],
)

EXERCISES["find_sigma"] = Exercise(
    examples=[
        (np.array([0.0, 2.0, 6.0, 12.0]), 3.0),
        (np.array([9, 0, 4, 25, 16]), 2.5),
        (np.array([3e-5, 0.0, 1e-5, 8e-5, 5e-5]), 3.0),
        (np.array([0.0, 8e5, 36e5, 20e5, 28e5, 12e5]), 4.0),
    ],
    same=assert_same_sigma,
    ready_made=["sklearn.manifold._utils._binary_search_perplexity"],
)

EXERCISES["joint_probabilities"] = Exercise(
    examples=[
        (np.array([[0, 0.9, 0.1], [0.6, 0, 0.4], [0.2, 0.8, 0]]),),
        (np.array([[0, 1, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]),),
    ],
    picture="matrix",
)

EXERCISES["student_t_affinities"] = Exercise(examples=[(LINE,), (TRIANGLE,), (SHARED_SPOT,)], picture="matrix")

EXERCISES["kl_divergence"] = Exercise(
    examples=[(P, Q), (P_WITH_ZEROS, (1 - np.eye(4)) / 12), (P, Q_WITH_TINY_ENTRY)],
    ready_made=["scipy.stats.entropy", "scipy.special.rel_entr", "scipy.special.kl_div", *SKLEARN_COSTS],
)

EXERCISES["tsne_gradient"] = Exercise(
    examples=[(P, LINE), (P, TRIANGLE), (P_WITH_ZEROS, SHARED_SPOT)],
    ready_made=SKLEARN_COSTS,
)
