"""How nbgrader stores times, and the joins that several queries share."""

from datetime import UTC, datetime, timedelta

# SQLAlchemy stores an interval as this moment plus the interval.
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
NEW_ID = "lower(hex(randomblob(16)))"
ASSIGNMENT = "(SELECT id FROM assignment WHERE name = ?)"
CELL_ROWS = """FROM submitted_assignment s JOIN submitted_notebook sn ON sn.assignment_id = s.id
    JOIN notebook n ON n.id = sn.notebook_id JOIN {table} t ON t.notebook_id = sn.id
    JOIN base_cell c ON c.id = t.cell_id"""


def as_stored(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f") if moment else None


def as_moment(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored).replace(tzinfo=UTC) if stored else None


def as_interval(stored: str | None) -> timedelta:
    return (as_moment(stored) or EPOCH) - EPOCH
