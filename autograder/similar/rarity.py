"""Weighs, for one part of the assignment, how unlikely it is that two students agree by chance."""

import numpy as np
from scipy import sparse

from autograder.similar.evidence import Sign
from autograder.similar.shingles import Shingle

MIN_SHINGLES = 3
SHARPNESS = 20
"""How fast a text becomes a likelier source of another as their similarity grows."""
CHANCE_SIMILARITY = 0.05
"""Below this, one similarity says no more than another."""
FEW_OTHERS = 0.01
"""A passage is rare if this share of the class has it, or no more than three students do."""
CHANCE_PASSAGE = {Sign.STRUCTURE: 40, Sign.COMMENT: 16, Sign.SENTENCE: 16}
"""The number of rare shingles that two students may share without it meaning much."""
PASSAGE_WEIGHT = 8
"""Added to the score for a passage of twice that length."""
MAX_PASSAGE_WEIGHT = 20


class Comparison:
    """Matrices with a row and a column for each student."""

    def __init__(self, shingles: list[set[Shingle]], sign: Sign) -> None:
        self.answered = np.array([len(each) >= MIN_SHINGLES for each in shingles])
        self._sign = sign
        self._has = _incidence(shingles)
        self._holders = self._has.sum(axis=0)
        self.similarity = self._similarity()

    def _similarity(self) -> np.ndarray:
        """The cosine, with each shingle weighted by its inverse document frequency."""
        weights = np.log((self.answered.sum() + 1) / self._holders).clip(min=0).astype(np.float32)
        shared = (self._has.multiply(weights) @ self._has.T).toarray()
        lengths = np.sqrt(shared.diagonal().clip(min=1e-6))
        similarity = shared / np.outer(lengths, lengths)
        similarity *= np.outer(self.answered, self.answered)
        np.fill_diagonal(similarity, 0)
        return similarity

    def likelihood_ratios(self) -> np.ndarray:
        """How much better the column's text explains the row's than that of a classmate picked at random.

        This is the soft nearest neighbour of neighbourhood components analysis. Each row has the mean 1, so a text
        that a fifth of the class has gives 5, however it was disguised. A blank gives 1.
        """
        comparable = np.outer(self.answered, self.answered)
        np.fill_diagonal(comparable, False)
        kernel = np.exp(SHARPNESS * self.similarity.clip(min=CHANCE_SIMILARITY))
        means = kernel.sum(axis=1, where=comparable, keepdims=True) / int(self.answered.sum() - 1)
        return np.divide(kernel, means, out=np.ones_like(kernel), where=comparable)

    def passage_weights(self) -> np.ndarray:
        """For long passages that hardly anyone else has. They count even inside answers that differ otherwise."""
        rare = self._has[:, np.flatnonzero(self._holders <= max(3, FEW_OTHERS * self.answered.sum()))]
        lengths = (rare @ rare.T).toarray()
        np.fill_diagonal(lengths, 0)
        chance = CHANCE_PASSAGE[self._sign]
        # What many students share with some classmate, such as a textbook's wording, is still chance.
        chance = max(chance, np.quantile(lengths.max(axis=1), 0.6))
        return (PASSAGE_WEIGHT * (lengths / chance - 1)).clip(0, MAX_PASSAGE_WEIGHT)


def _incidence(shingles: list[set[Shingle]]) -> sparse.csr_array:
    """A row for each student, and a column for each shingle."""
    column_of: dict[Shingle, int] = {}
    columns = [column_of.setdefault(shingle, len(column_of)) for each in shingles for shingle in each]
    row_starts = np.cumsum([0, *map(len, shingles)])
    return sparse.csr_array((np.ones(len(columns), dtype=np.float32), columns, row_starts))
