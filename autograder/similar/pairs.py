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
from autograder.similar.rarity import LEVELS, MIN_SHINGLES, Comparison
from autograder.similar.shingles import Shingle, lines_with, shingles

SHARES_COPIED = (0.3, 0.9)
"""A copier takes some of the code, or nearly all."""
SHARE_OF_EXTRAS_COPIED = 0.3
"""Sentences, comments and cells of one's own are the first things that a copier leaves out."""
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

    The score is a log likelihood ratio, as in naive Bayes: each part is copied or not, apart from the others.
    """
    alike_in = {}
    totals = {share: np.zeros((students, students), dtype=np.float32) for share in SHARES_COPIED}
    for answers in parts:
        comparison = Comparison(answers.shingles, answers.part.sign)
        ratios, passages = comparison.likelihood_ratios(), comparison.passage_weights()
        alike_in[answers.part] = (comparison.overlap >= min(LEVELS)) | (passages > 0)
        both_answered = np.outer(comparison.answered, comparison.answered)
        is_code_answer = answers.part.cell and answers.part.sign is Sign.STRUCTURE
        for share, total in totals.items():
            copied = share if is_code_answer else SHARE_OF_EXTRAS_COPIED
            total += both_answered * np.log(1 - copied + copied * ratios) + passages
    return np.logaddexp(*totals.values()) - math.log(len(totals)), alike_in
