"""The `c.Clusterlab` section of nbgrader_config.py."""

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from autograder.model.errors import UserError

MEGABYTE = 2**20
SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Limits:
    exercise_seconds: float = 10
    statement_seconds: float = 4
    cell_seconds: float = 30
    notebook_seconds: float = 12
    memory_mb: float = 1024
    output_characters: float = 10_000
    file_mb: float = 16
    scratch_mb: float = 64
    scratch_files: float = 500
    notebook_mb: float = 30
    notebook_cells: float = 2000
    hand_in_mb: float = 100


class Counting(StrEnum):
    """Which of a student's attempts counts."""

    ON_TIME = "on-time"
    """The newest one on time, or a late one that is better after its penalty."""
    BEST = "best"
    LAST = "last"


GRADE_KEYS = {
    "austria": {"1": 87.5, "2": 75, "3": 62.5, "4": 50, "5": 0},
    "letters": {"A": 90, "B": 80, "C": 70, "D": 60, "F": 0},
}


@dataclass(frozen=True)
class Settings:
    limits: Limits
    timezone: str = ""
    late_percent_per_day: float = 0
    late_grace_minutes: float = 0
    counting_attempt: Counting = Counting.ON_TIME
    weights: Mapping[str, float] = field(default_factory=dict)
    """By assignment. Without any, each assignment weighs as much as it has points."""
    grade_key: Mapping[str, float] = field(default_factory=dict)
    """Each grade's least percentage."""

    @classmethod
    def from_section(cls, section: Mapping[str, Any]) -> Settings:
        limit_names = [each.name for each in fields(Limits)]
        known = [*limit_names, *(each.name for each in fields(cls)[1:])]
        limits, others = {}, {}
        for name, value in section.items():
            if name not in known:
                nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
                raise UserError(f"nbgrader_config.py: there is no setting Clusterlab.{name}. Did you mean {nearest}?")
            if name in limit_names:
                limits[name] = _limit(name, value)
            else:
                others[name] = _READERS.get(name, _amount)(name, value)
        return cls(Limits(**limits), **others)

    @property
    def zone(self) -> ZoneInfo:
        import tzlocal

        return ZoneInfo(self.timezone) if self.timezone else tzlocal.get_localzone()

    def late_share(self, seconds_late: float) -> float:
        """The share of the score that this lateness costs."""
        if seconds_late <= self.late_grace_minutes * 60:
            return 0.0
        return min(1.0, math.ceil(seconds_late / SECONDS_A_DAY) * self.late_percent_per_day / 100)

    def grade_for(self, percent: float) -> str:
        """Empty without a grade key."""
        reached = [grade for grade, least in self.grade_key.items() if round(percent, 6) >= least]
        return max(reached, key=self.grade_key.__getitem__, default="")


def _unusable(name: str, wanted: str, value: Any) -> UserError:
    return UserError(f"nbgrader_config.py: Clusterlab.{name} must be {wanted}, not {value!r}.")


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and value >= 0


def _amount(name: str, value: Any) -> Any:
    if not _is_amount(value):
        raise _unusable(name, "a number of 0 or more", value)
    return value


def _limit(name: str, value: Any) -> Any:
    if not _is_amount(value) or not value:
        raise _unusable(name, "a number above 0", value)
    return value


def _timezone(name: str, value: Any) -> Any:
    try:
        ZoneInfo(value)
    except LookupError, ValueError, TypeError, OSError:
        raise UserError(f"nbgrader_config.py: {value!r} is not a time zone. Write it like 'Europe/Vienna'.") from None
    return value


def _counting(name: str, value: Any) -> Counting:
    if value not in Counting:
        raise _unusable(name, "'on-time', 'best' or 'last'", value)
    return Counting(value)


def _weights(name: str, value: Any) -> Any:
    if not isinstance(value, dict) or not all(map(_is_amount, value.values())):
        raise _unusable(name, "like {'03-kmeans': 2}", value)
    return value


def _grade_key(name: str, value: Any) -> Any:
    key: Any = GRADE_KEYS.get(value) if isinstance(value, str) else value
    is_table = isinstance(key, dict) and all(_is_amount(least) and least <= 100 for least in key.values())
    if not key or not is_table or 0 not in key.values() or len(set(key.values())) < len(key):
        raise _unusable(
            name, "'austria', 'letters', or each grade's least percentage like {'pass': 50, 'fail': 0}", value
        )
    return {str(grade): least for grade, least in key.items()}


_READERS = {"timezone": _timezone, "counting_attempt": _counting, "weights": _weights, "grade_key": _grade_key}
