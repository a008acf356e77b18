"""Weighs, for one part of the assignment, how unlikely it is that two students agree by chance."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from autograder.similar.evidence import Sign
from autograder.similar.shingles import Shingle

LEVELS = {0.35: 0.1, 0.5: 0.15, 0.65: 0.2, 0.8: 0.25, 0.95: 0.3}
"""Degrees of overlap, each with the share of copies that is taken to reach about that degree."""
MIN_SHINGLES = 3
FEW_OTHERS = 0.01
"""A passage is rare if this share of the class has it, or no more than three students do."""
CHANCE_PASSAGE = {Sign.STRUCTURE: 40, Sign.COMMENT: 8, Sign.SENTENCE: 8}
"""The number of rare shingles that two students may share without it meaning much."""
PASSAGE_WEIGHT = 8
"""Added to the score for a passage of twice that length."""
MAX_PASSAGE_WEIGHT = 20


class Comparison:
    """Matrices with a row and a column for each student."""

    def __init__(self, shingles: list[set[Shingle]], sign: Sign) -> None:
        self.answered = np.array([len(each) >= MIN_SHINGLES for each in shingles])
        self._sign = sign
        vectorizer = CountVectorizer(analyzer=list, binary=True, dtype=np.float32)
        self._has = sparse.csr_array(vectorizer.fit_transform(shingles))
        self._holders = self._has.sum(axis=0)
        self.overlap = self._overlap()

    def _overlap(self) -> np.ndarray:
        """The overlap coefficient, with each shingle weighted by its inverse document frequency."""
        weights = np.log((self.answered.sum() + 1) / self._holders).clip(min=0).astype(np.float32)
        shared = (self._has.multiply(weights) @ self._has.T).toarray()
        totals = shared.diagonal().clip(min=1e-6)
        overlap = shared / np.minimum.outer(totals, totals)
        overlap *= np.outer(self.answered, self.answered)
        np.fill_diagonal(overlap, 0)
        return overlap

    def likelihood_ratios(self) -> np.ndarray:
        """How much likelier each overlap is for a copy than for two students picked at random."""
        students = int(self.answered.sum())
        ratios = np.zeros_like(self.overlap)
        for level, share in LEVELS.items():
            alike = self.overlap >= level
            neighbours = alike.sum(axis=1, dtype=np.float32)
            # Where nearly everyone has a twin, even an only twin says little.
            share_with_twin = (np.count_nonzero(neighbours) + 2) / (students + 2)
            surprise = share * (students - 1) / (neighbours.clip(min=1) * share_with_twin)
            ratios += alike * np.minimum.outer(surprise, surprise)
        return ratios

    def passage_weights(self) -> np.ndarray:
        """For long passages that hardly anyone else has. They count even inside answers that differ otherwise."""
        rare = self._has[:, np.flatnonzero(self._holders <= max(3, FEW_OTHERS * self.answered.sum()))]
        lengths = (rare @ rare.T).toarray()
        np.fill_diagonal(lengths, 0)
        chance = CHANCE_PASSAGE[self._sign]
        # What many students share with some classmate, such as a textbook's wording, is still chance.
        chance = max(chance, np.quantile(lengths.max(axis=1), 0.6))
        return (PASSAGE_WEIGHT * (lengths / chance - 1)).clip(0, MAX_PASSAGE_WEIGHT)
