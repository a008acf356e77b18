"""Whose name is the one that a student entered for her personal tasks?"""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from autograder.model.people import Student

MIN_LIKENESS = 80


@functools.lru_cache(maxsize=50_000)
def _spelling(name: str) -> str:
    """Without case, accents and punctuation, and with the words in alphabetical order."""
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(each for each in decomposed if not unicodedata.combining(each))
    return "".join(sorted(re.findall(r"[^\W_]+", plain)))


class Signatures:
    """All the ways in which the students of a class may sign."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._owners: dict[str, set[str]] = defaultdict(set)
        for student in students:
            names = [student.id, student.name, student.email, student.email.partition("@")[0], student.first_name]
            for spelling in filter(None, map(_spelling, names)):
                self._owners[spelling].add(student.id)

    @staticmethod
    def are_alike(one: str, other: str) -> bool:
        return _spelling(one) == _spelling(other)

    def exact_owners(self, signed_as: str) -> set[str]:
        """The IDs of those who have exactly this name, login or address."""
        # Canvas knows a student only as "gruberanna".
        words = signed_as.split()
        run_together = ["".join(words), "".join(words[-1:] + words[:-1])]
        return {owner for name in (signed_as, *run_together) for owner in self._owners.get(_spelling(name), ())}

    def likely_owners(self, signed_as: str) -> set[str]:
        """The exact owners, or else those whose name is nearest, if it differs by no more than a slip."""
        if owners := self.exact_owners(signed_as):
            return owners
        from rapidfuzz import fuzz, process

        near = process.extract(_spelling(signed_as), list(self._owners), scorer=fuzz.ratio, score_cutoff=MIN_LIKENESS)
        nearest = [spelling for spelling, likeness, _ in near if likeness == near[0][1]]
        return {owner for spelling in nearest for owner in self._owners[spelling]}


def signer(signed_as: str, students: Iterable[Student]) -> str | None:
    """The ID of the one student whose name this is, allowing for a slip."""
    owners = Signatures(students).likely_owners(signed_as)
    return owners.pop() if len(owners) == 1 else None
