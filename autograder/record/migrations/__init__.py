"""Brings a gradebook of an earlier format up to date, in one transaction and after a backup."""

import contextlib
import sqlite3

from autograder.record.gradebook import Gradebook
from autograder.record.migrations.format_1 import Format1
from autograder.record.schema import FORMAT, add_tables, stored_format


def migrate(gradebook: Gradebook) -> None:
    course, db = gradebook.course, gradebook.db
    with course.locked():
        version = stored_format(db, course)
        if version == FORMAT:
            return
        if db.execute("SELECT 1 FROM submitted_assignment").fetchone() or version:
            _back_up(gradebook, version)
        with gradebook.transaction():
            add_tables(db)
            if version == 1:
                Format1(gradebook).migrate()


def _back_up(gradebook: Gradebook, version: int) -> None:
    """A migration only adds files to the course, so the gradebook is all that needs one."""
    target = gradebook.course.private_folder() / f"gradebook-format-{version}.db"
    draft = target.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    with contextlib.closing(sqlite3.connect(draft)) as copy:
        gradebook.db.backup(copy)
    draft.replace(target)
