"""Keeps the gradebook's list of an assignment's cells equal to the master's, even after grading has begun."""

import json
import sqlite3

from autograder.model.master import Master, MasterCell, MasterNotebook

NEW_ID = "lower(hex(randomblob(16)))"
_TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells", "TaskCell": "task_cells"}


def sync_cells(db: sqlite3.Connection, course_id: str, master: Master) -> None:
    db.execute("INSERT OR IGNORE INTO course (id) VALUES (?)", [course_id])
    db.execute(
        f"INSERT OR IGNORE INTO assignment (id, name, course_id) VALUES ({NEW_ID}, ?, ?)", [master.name, course_id]
    )
    (assignment,) = db.execute("SELECT id FROM assignment WHERE name = ?", [master.name]).fetchone()
    for notebook in master.notebooks:
        (notebook_id,) = db.execute(
            f"""INSERT INTO notebook (id, name, assignment_id, kernelspec) VALUES ({NEW_ID}, ?, ?, ?)
            ON CONFLICT (name, assignment_id) DO UPDATE SET kernelspec = excluded.kernelspec RETURNING id""",
            [notebook.name, assignment, json.dumps(notebook.metadata.get("kernelspec", {}))],
        ).fetchone()
        _sync_notebook(db, notebook_id, notebook)
    kept = [notebook.name for notebook in master.notebooks]
    for notebook_id, name in db.execute(
        "SELECT id, name FROM notebook WHERE assignment_id = ?", [assignment]
    ).fetchall():
        if name not in kept:
            _sync_notebook(db, notebook_id, MasterNotebook(name, {}, []))
            db.execute("DELETE FROM submitted_notebook WHERE notebook_id = ?", [notebook_id])
            db.execute("DELETE FROM notebook WHERE id = ?", [notebook_id])
    add_missing_rows(db, "assignment_id", assignment)


def _kinds(cell: MasterCell) -> list[str]:
    flags = {"grade": "GradeCell", "solution": "SolutionCell", "task": "TaskCell"}
    return [kind for flag, kind in flags.items() if cell.nbgrader.get(flag)]


def _sync_notebook(db: sqlite3.Connection, notebook_id: str, notebook: MasterNotebook) -> None:
    rows = db.execute("SELECT name, type, id FROM base_cell WHERE notebook_id = ?", [notebook_id])
    existing = {(name, kind): cell_id for name, kind, cell_id in rows}
    db.execute("DELETE FROM source_cell WHERE notebook_id = ?", [notebook_id])
    for cell in notebook.cells:
        for kind in _kinds(cell):
            insert = f"INSERT INTO base_cell (id, name, notebook_id, type) VALUES ({NEW_ID}, ?, ?, ?) RETURNING id"
            cell_id = existing.pop((cell.grade_id, kind), None)
            cell_id = cell_id or db.execute(insert, [cell.grade_id, notebook_id, kind]).fetchone()[0]
            values = [cell_id] if kind == "SolutionCell" else [cell_id, cell.points, cell.cell_type]
            db.execute(f"INSERT OR REPLACE INTO {_TABLES[kind]} VALUES ({', '.join('?' * len(values))})", values)
        if _kinds(cell) or cell.nbgrader.get("locked"):
            locked = not cell.nbgrader.get("solution") and any(map(cell.nbgrader.get, ("grade", "locked")))
            db.execute(
                f"""INSERT INTO source_cell (id, name, cell_type, locked, source, checksum, notebook_id)
                VALUES ({NEW_ID}, ?, ?, ?, ?, ?, ?)""",
                [cell.grade_id, cell.cell_type, locked, cell.source, cell.nbgrader.get("checksum"), notebook_id],
            )
    for (name, kind), cell_id in existing.items():
        set_aside(db, name, "the cell was removed from the assignment", "cell_id = ?", [cell_id])
        for table, column in (("grade", "cell_id"), ("comment", "cell_id"), (_TABLES[kind], "id"), ("base_cell", "id")):
            db.execute(f"DELETE FROM {table} WHERE {column} = ?", [cell_id])


def set_aside(db: sqlite3.Connection, name: str, reason: str, condition: str, values: list[str]) -> bool:
    """Moves the teacher's marks and comments in the matching rows to where they no longer count."""
    before = db.total_changes
    for table, columns, cleared in (
        ("grade", ("manual_score", "extra_credit", "NULL"), "manual_score = NULL, extra_credit = NULL"),
        ("comment", ("NULL", "NULL", "nullif(manual_comment, '')"), "manual_comment = NULL"),
    ):
        matching = f"{condition} AND coalesce({', '.join(columns)}) IS NOT NULL"
        db.execute(
            f"""INSERT INTO clusterlab_set_aside SELECT
            (SELECT assignment_id FROM submitted_notebook n WHERE n.id = {table}.notebook_id),
            ?, {", ".join(columns)}, ? FROM {table} WHERE {matching}""",
            [name, reason, *values],
        )
        db.execute(f"UPDATE {table} SET {cleared} WHERE {matching}", values)
    return db.total_changes > before


def add_missing_rows(db: sqlite3.Connection, column: str, value: str) -> None:
    """Gives the submissions with this value a row for each notebook, grade and comment, as Formgrader expects."""
    db.execute(
        f"""INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged)
        SELECT {NEW_ID}, s.id, n.id, 0 FROM submitted_assignment s JOIN notebook n USING (assignment_id)
        WHERE s.{column} = ?""",
        [value],
    )
    cells = f"""FROM submitted_assignment s JOIN submitted_notebook n ON n.assignment_id = s.id
        JOIN base_cell c ON c.notebook_id = n.notebook_id WHERE s.{column} = ? AND c.type != ?"""
    db.execute(
        f"""INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade)
        SELECT {NEW_ID}, n.id, c.id, 1 {cells}""",
        [value, "SolutionCell"],
    )
    db.execute(
        f"INSERT OR IGNORE INTO comment (id, notebook_id, cell_id) SELECT {NEW_ID}, n.id, c.id {cells}",
        [value, "GradeCell"],
    )
