"""Opens the gradebook: nbgrader's tables, and clusterlab's beside them so that one transaction covers both."""

import os
import sqlite3
import sysconfig

from autograder.model.course import Course
from autograder.model.errors import UserError

FORMAT = 1
BUSY_SECONDS = 60

_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS clusterlab_format (version INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS clusterlab_result (
    submission_id TEXT PRIMARY KEY, hand_in TEXT NOT NULL, rules TEXT NOT NULL, result TEXT NOT NULL,
    answers TEXT NOT NULL, page TEXT NOT NULL DEFAULT '');
CREATE TABLE IF NOT EXISTS clusterlab_set_aside (
    submission_id TEXT NOT NULL, cell TEXT NOT NULL, score REAL, extra_credit REAL, comment TEXT, reason TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS clusterlab_extension (
    assignment_id TEXT NOT NULL, student_id TEXT NOT NULL, extension TEXT NOT NULL,
    PRIMARY KEY (assignment_id, student_id));
CREATE TABLE IF NOT EXISTS clusterlab_arrival (
    assignment TEXT NOT NULL, student_id TEXT NOT NULL, route TEXT NOT NULL, late INTEGER NOT NULL,
    details TEXT NOT NULL, PRIMARY KEY (assignment, student_id, route));
CREATE INDEX IF NOT EXISTS clusterlab_aside_by_submission ON clusterlab_set_aside (submission_id);
CREATE INDEX IF NOT EXISTS clusterlab_grade_by_notebook ON grade (notebook_id);
CREATE INDEX IF NOT EXISTS clusterlab_comment_by_notebook ON comment (notebook_id);
CREATE INDEX IF NOT EXISTS clusterlab_notebook_by_submission ON submitted_notebook (assignment_id);
INSERT INTO clusterlab_format SELECT {FORMAT} WHERE NOT EXISTS (SELECT * FROM clusterlab_format);
COMMIT;
"""


def connect(course: Course) -> sqlite3.Connection:
    if not course.gradebook.exists() or not course.gradebook.stat().st_size:
        _create(course)
    db = sqlite3.connect(course.gradebook, timeout=BUSY_SECONDS, isolation_level="IMMEDIATE")
    db.row_factory = sqlite3.Row
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'clusterlab_arrival'").fetchone():
        db.executescript(_TABLES)
    if db.execute("SELECT version FROM clusterlab_format").fetchone()[0] > FORMAT:
        raise UserError(f"{course.gradebook.name} was written by a newer clusterlab. Upgrade this one.")
    return db


def put_scripts_on_path() -> None:
    """nbgrader starts `alembic` and `jupyter` by name, which fails in an environment that is not activated."""
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")


def _create(course: Course) -> None:
    from nbgrader.api import Gradebook

    put_scripts_on_path()
    with course.locked():
        if course.gradebook.exists() and course.gradebook.stat().st_size:
            return
        draft = course.gradebook.with_name(course.gradebook.name + ".draft")
        draft.unlink(missing_ok=True)
        Gradebook(f"sqlite:///{draft}", course.id).close()
        draft.chmod(0o660 if course.config.CourseDirectory.get("groupshared") else 0o600)
        draft.replace(course.gradebook)
