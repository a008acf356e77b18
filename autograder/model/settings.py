"""The `c.Clusterlab` section of nbgrader_config.py."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any
from zoneinfo import ZoneInfo

from autograder.model.errors import UserError

MEGABYTE = 2**20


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


@dataclass(frozen=True)
class Settings:
    limits: Limits
    timezone: str = ""
    late_percent_per_day: float = 0
    late_grace_minutes: float = 0

    @classmethod
    def from_section(cls, section: Mapping[str, Any]) -> Settings:
        limit_names = [each.name for each in fields(Limits)]
        known = [*limit_names, *(each.name for each in fields(cls)[1:])]
        for name, value in section.items():
            if name not in known:
                nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
                raise UserError(f"nbgrader_config.py: there is no setting Clusterlab.{name}. Did you mean {nearest}?")
            _validate(name, value, positive=name in limit_names)
        limits = Limits(**{name: value for name, value in section.items() if name in limit_names})
        return cls(limits, **{name: value for name, value in section.items() if name not in limit_names})

    @property
    def zone(self) -> ZoneInfo:
        import tzlocal

        return ZoneInfo(self.timezone) if self.timezone else tzlocal.get_localzone()


def _validate(name: str, value: Any, positive: bool) -> None:
    if name == "timezone":
        try:
            ZoneInfo(value)
        except LookupError, ValueError, TypeError, OSError:
            raise UserError(
                f"nbgrader_config.py: {value!r} is not a time zone. Write it like 'Europe/Vienna'."
            ) from None
    elif type(value) not in (int, float) or not (value > 0 if positive else value >= 0):
        least = "above 0" if positive else "of 0 or more"
        raise UserError(f"nbgrader_config.py: Clusterlab.{name} must be a number {least}, not {value!r}.")
