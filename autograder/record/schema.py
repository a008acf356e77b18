"""Opens the gradebook: nbgrader's tables, and clusterlab's beside them so that one transaction covers both."""

import contextlib
import sqlite3
from collections.abc import Iterator

from autograder.model.course import Course
from autograder.model.errors import UserError

FORMAT = 2
BUSY_SECONDS = 60

_TABLES = [
    "CREATE TABLE IF NOT EXISTS clusterlab_format (version INTEGER NOT NULL)",
    # The record. `fact` and `verdict` are JSON, in the shapes of record/facts.py and model/verdict.py.
    """CREATE TABLE clusterlab_fact (
        id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, student TEXT NOT NULL, fact BLOB NOT NULL)""",
    "CREATE INDEX clusterlab_fact_by_assignment ON clusterlab_fact (assignment)",
    """CREATE TABLE clusterlab_edition (
        id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, digest TEXT NOT NULL, master BLOB NOT NULL,
        UNIQUE (assignment, digest))""",
    """CREATE TABLE clusterlab_verdict (
        id INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT NOT NULL, files TEXT NOT NULL, rules TEXT NOT NULL,
        verdict BLOB NOT NULL, notebooks BLOB NOT NULL, UNIQUE (assignment, files, rules))""",
    # What the views last showed.
    "CREATE TABLE clusterlab_shown (submission_id TEXT PRIMARY KEY, state BLOB NOT NULL)",
    "CREATE TABLE clusterlab_comment_cell (cell_id TEXT PRIMARY KEY, part TEXT NOT NULL)",
    """CREATE TABLE clusterlab_memo (
        view TEXT NOT NULL, assignment TEXT NOT NULL, student TEXT NOT NULL, value BLOB NOT NULL,
        PRIMARY KEY (view, assignment, student))""",
    "CREATE INDEX IF NOT EXISTS clusterlab_grade_by_notebook ON grade (notebook_id)",
    "CREATE INDEX IF NOT EXISTS clusterlab_comment_by_notebook ON comment (notebook_id)",
    "CREATE INDEX IF NOT EXISTS clusterlab_notebook_by_submission ON submitted_notebook (assignment_id)",
    "DELETE FROM clusterlab_format",
    f"INSERT INTO clusterlab_format VALUES ({FORMAT})",
]


def connect(course: Course) -> sqlite3.Connection:
    if not course.gradebook.exists() or not course.gradebook.stat().st_size:
        _create(course)
    return sqlite3.connect(course.gradebook, timeout=BUSY_SECONDS, autocommit=True)


@contextlib.contextmanager
def transaction(db: sqlite3.Connection, writing: bool = True) -> Iterator[None]:
    """All or nothing, and one state throughout. Inside another transaction, it joins that."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def stored_format(db: sqlite3.Connection, course: Course) -> int:
    """0 for a gradebook that only nbgrader has used."""
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    if "clusterlab_format" in tables:
        (version,) = db.execute("SELECT version FROM clusterlab_format").fetchone()
        if version > FORMAT:
            raise UserError(f"{course.gradebook.name} was written by a newer clusterlab. Upgrade this one.")
        return version
    if not {"course", "base_cell", "task_cells"} <= tables or not _has_column(db, "student", "lms_user_id"):
        raise UserError(
            f"{course.gradebook.name} is from an older nbgrader. Run `nbgrader db upgrade`; it makes a backup."
        )
    return 0


def _has_column(db: sqlite3.Connection, table: str, column: str) -> bool:
    return bool(db.execute("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", [table, column]).fetchone())


def add_tables(db: sqlite3.Connection) -> None:
    for statement in _TABLES:
        db.execute(statement)


def _create(course: Course) -> None:
    from alembic.script import ScriptDirectory
    from nbgrader.api import Gradebook
    from nbgrader.dbutil import ALEMBIC_DIR

    with course.locked():
        if course.gradebook.exists() and course.gradebook.stat().st_size:
            return
        draft = course.gradebook.with_name(course.gradebook.name + ".draft")
        draft.unlink(missing_ok=True)
        # In an empty database, nbgrader would start a process to learn its own version.
        with contextlib.closing(sqlite3.connect(draft, autocommit=True)) as db:
            db.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
            db.execute("INSERT INTO alembic_version VALUES (?)", [ScriptDirectory(ALEMBIC_DIR).get_current_head()])
        Gradebook(f"sqlite:///{draft}", course.id).close()
        draft.chmod(course.private_mode & 0o666)
        draft.replace(course.gradebook)
