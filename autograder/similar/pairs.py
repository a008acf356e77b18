"""Adds up the evidence of all parts, and gives the pairs of students for whom chance is a poor explanation."""

import contextlib
import math
from collections.abc import Iterable, Sequence

import numpy as np

from autograder.intake.hand_in import HandIn
from autograder.model.errors import Unreadable
from autograder.model.master import Master
from autograder.model.settings import Limits
from autograder.similar.evidence import Evidence, Pair, Side, Sign
from autograder.similar.parts import Part, Reader
from autograder.similar.rarity import MIN_SHINGLES, Comparison
from autograder.similar.shingles import Shingle, lines_with, shingles

SHARES_COPIED = {Sign.STRUCTURE: (0.6, 0.97), Sign.SENTENCE: (0.02, 0.9), Sign.COMMENT: (0.1,)}
"""The habits of copiers, all taken as equally likely: most of the code or all, and none of the sentences or all."""
SHARE_OF_OWN_CELLS_COPIED = 0.3
SHOWN_FROM_SIMILARITY = 0.25
MIN_ODDS = 500
ODDS_PER_STUDENT = 5
"""A larger class has more chances for a coincidence, so the likelihood ratio must reach this times its size."""


def possible_copies(
    hand_ins: Iterable[HandIn], master: Master, editions: Sequence[Master], limits: Limits
) -> list[Pair]:
    """The pairs worth a look, likeliest first. Hand-ins that cannot be read are left out."""
    reader = Reader(master, editions, limits)
    texts = {}
    for hand_in in hand_ins:
        with contextlib.suppress(Unreadable):
            texts[hand_in.student] = reader.texts(hand_in)
    students = sorted(texts)
    released = {sign: reader.released(sign) for sign in Sign}

    parts = []
    for part in sorted({part for each in texts.values() for part in each}):
        answers = _Answers(part, [texts[student].get(part, "") for student in students], released[part.sign])
        if sum(len(each) >= MIN_SHINGLES for each in answers.shingles) >= 2:
            parts.append(answers)
    if not parts:
        return []

    scores, alike_in = _scores(parts, len(students))
    threshold = math.log(max(MIN_ODDS, ODDS_PER_STUDENT * len(students)))
    pairs = []
    for first, second in np.argwhere(np.triu(scores >= threshold, 1)).tolist():
        found = [answers.evidence(first, second) for answers in parts if alike_in[answers.part][first, second]]
        found = sorted((each for each in found if each.others < len(students) / 2), key=lambda each: each.others)
        pairs.append(Pair((students[first], students[second]), round(float(scores[first, second]), 1), found))
    return sorted(pairs, key=lambda pair: -pair.score)


class _Answers:
    """What each student wrote in one part."""

    def __init__(self, part: Part, texts: list[str], released: set[Shingle]) -> None:
        self.part = part
        self.texts = texts
        distinct = {text: shingles(text, part.sign) - released for text in set(texts)}
        self.shingles = [distinct[text] for text in texts]

    def evidence(self, first: int, second: int) -> Evidence:
        shared = self.shingles[first] & self.shingles[second]
        one, other = (
            Side(self.texts[student], lines_with(shared, self.texts[student], self.part.sign))
            for student in (first, second)
        )
        others = sum(shared <= each for each in self.shingles) - 2
        return Evidence(self.part.sign, self.part.notebook, self.part.cell, others, (one, other))


def _scores(parts: list[_Answers], students: int) -> tuple[np.ndarray, dict[Part, np.ndarray]]:
    """For each two students their score, and for each part whether they are alike in it.

    The score is a log likelihood ratio, as in naive Bayes: given a habit, each part is copied apart from the others.
    """
    alike_in = {}
    passages = np.zeros((students, students), dtype=np.float32)
    totals = {sign: [np.zeros_like(passages) for _ in shares] for sign, shares in SHARES_COPIED.items()}
    for answers in parts:
        sign = answers.part.sign
        comparison = Comparison(answers.shingles, sign)
        ratios, weights = comparison.likelihood_ratios(), comparison.passage_weights()
        alike_in[answers.part] = (comparison.similarity >= SHOWN_FROM_SIMILARITY) | (weights > 0)
        passages += weights
        for share, total in zip(SHARES_COPIED[sign], totals[sign], strict=True):
            copied = share if answers.part.cell else min(share, SHARE_OF_OWN_CELLS_COPIED)
            total += np.log(1 - copied + copied * ratios)
    row_copied_column = passages + sum(map(_log_of_mean, totals.values()))
    return _log_of_mean([row_copied_column, row_copied_column.T]), alike_in


def _log_of_mean(logarithms: list[np.ndarray]) -> np.ndarray:
    return np.logaddexp.reduce(logarithms) - math.log(len(logarithms))
