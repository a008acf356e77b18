"""What the marks of the small course should be, worked out plainly and with none of clusterlab's code."""

import math
from dataclasses import dataclass, field

CLASSES = {"anna": "4A", "ben": "4A", "cleo": "4B"}


@dataclass(frozen=True)
class Upload:
    student: str
    hour: int
    x: int
    text: str | None
    content: bytes = field(repr=False)


@dataclass
class Expected:
    upload: Upload
    score: float
    final: bool
    stale: bool
    open_texts: set[str]
    """The written answers whose mark could still change hers."""


@dataclass
class Term:
    master: dict = field(default_factory=lambda: {"wording": 0, "points": 2, "question_id": "why", "least": 1})
    counting: str = "on-time"
    in_exchange: set[Upload] = field(default_factory=set)
    collected: set[Upload] = field(default_factory=set)
    judged: set[tuple] = field(default_factory=set)
    shares: dict[tuple, float | None] = field(default_factory=dict)
    """By student, question and text."""
    deadlines: dict[str, int] = field(default_factory=dict)
    extensions: dict[str, int | None] = field(default_factory=dict)
    picks: dict[str, Upload | None] = field(default_factory=dict)
    excused: set[str] = field(default_factory=set)
    test_dropped: bool = False

    @property
    def rules(self):
        return self.master["question_id"], self.master["least"]

    @property
    def maximum(self):
        return self.master["points"] + (0 if self.test_dropped else 4)

    def uploads(self, student):
        return sorted((each for each in self.collected if each.student == student), key=lambda each: each.hour)

    def deadline(self, student):
        return self.deadlines.get(CLASSES[student], self.deadlines.get(""))

    def hours_late(self, upload):
        deadline = self.deadline(upload.student)
        if deadline is None:
            return 0
        return max(0, upload.hour - max(deadline, self.extensions.get(upload.student) or 0))

    def share(self, upload):
        given = self.shares.get((upload.student, self.master["question_id"], upload.text))
        return 0 if given is None and upload.text is None else given

    def score(self, upload, unmarked):
        """`unmarked` is the share that an answer without a mark is taken to get."""
        test = upload.x if upload.x >= self.master["least"] and not self.test_dropped else 0
        share = self.share(upload)
        written = self.master["points"] * (unmarked if share is None else share)
        return (test + written) * max(0, 1 - 0.25 * math.ceil(self.hours_late(upload) / 24))

    def candidates(self, student):
        """In a tie, the first wins."""
        newest_first = self.uploads(student)[::-1]
        on_time = [each for each in newest_first if not self.hours_late(each)]
        late = [each for each in newest_first if self.hours_late(each)]
        if self.picks.get(student):
            return [self.picks[student]]
        return {"last": newest_first[:1], "best": on_time + late, "on-time": on_time[:1] + late}[self.counting]

    def expected(self, student):
        candidates = self.candidates(student)
        if not candidates:
            return None
        best = max(candidates, key=lambda each: self.score(each, 0))
        bearing = [each for each in candidates if each is best or self.score(each, 1) > self.score(best, 0)]
        open_texts = {each.text for each in bearing if self.share(each) is None}
        stale = any((each, self.rules) not in self.judged for each in candidates)
        waiting = any(each.student == student for each in self.in_exchange)
        final = not (stale or waiting or open_texts or student in self.excused)
        return Expected(best, self.score(best, 0), final, stale, open_texts)

    def grade(self):
        self.collected |= self.in_exchange
        self.in_exchange = set()
        self.judged |= {(each, self.rules) for each in self.collected}
