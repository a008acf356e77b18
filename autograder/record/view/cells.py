"""Keeps the gradebook's list of an assignment's cells equal to the master's, even after grading has begun."""

import json
import sqlite3

from autograder.model.master import Master, MasterCell, MasterNotebook
from autograder.model.scheme import part_key
from autograder.record.view.columns import ASSIGNMENT, NEW_ID

_TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells", "TaskCell": "task_cells"}


def assignment_id(db: sqlite3.Connection, course_id: str, name: str) -> str:
    """Adds the assignment if the tables lack it."""
    db.execute("INSERT OR IGNORE INTO course (id) VALUES (?)", [course_id])
    db.execute(f"INSERT OR IGNORE INTO assignment (id, name, course_id) VALUES ({NEW_ID}, ?, ?)", [name, course_id])
    return db.execute("SELECT id FROM assignment WHERE name = ?", [name]).fetchone()[0]


def sync_cells(db: sqlite3.Connection, assignment: str, notebooks: list[MasterNotebook], dropped: set[str]) -> None:
    """`assignment` is the row's ID, and `dropped` holds the keys of parts that have no points."""
    gone = dict(db.execute("SELECT name, id FROM notebook WHERE assignment_id = ?", [assignment]).fetchall())
    has_new_cells = False
    for notebook in notebooks:
        gone.pop(notebook.name, None)
        (notebook_id,) = db.execute(
            f"""INSERT INTO notebook (id, name, assignment_id, kernelspec) VALUES ({NEW_ID}, ?, ?, ?)
            ON CONFLICT (name, assignment_id) DO UPDATE SET kernelspec = excluded.kernelspec RETURNING id""",
            [notebook.name, assignment, json.dumps(notebook.metadata.get("kernelspec", {}))],
        ).fetchone()
        has_new_cells |= _sync_notebook(db, notebook_id, notebook, dropped)
    for name, notebook_id in gone.items():
        _sync_notebook(db, notebook_id, MasterNotebook(name, {}, []), dropped)
        for table in ("submitted_notebook", "source_cell"):
            db.execute(f"DELETE FROM {table} WHERE notebook_id = ?", [notebook_id])
        db.execute("DELETE FROM notebook WHERE id = ?", [notebook_id])
    if has_new_cells:
        add_missing_rows(db, "assignment_id", assignment)


def sync_source_cells(db: sqlite3.Connection, master: Master) -> None:
    """The cells as they were built, with their checksums."""
    rows = db.execute(f"SELECT name, id FROM notebook WHERE assignment_id = {ASSIGNMENT}", [master.name])
    notebook_ids = dict(rows.fetchall())
    for notebook in master.notebooks:
        notebook_id = notebook_ids[notebook.name]
        db.execute("DELETE FROM source_cell WHERE notebook_id = ?", [notebook_id])
        for cell in notebook.cells:
            if _kinds(cell) or cell.nbgrader.get("locked"):
                locked = not cell.nbgrader.get("solution") and any(map(cell.nbgrader.get, ("grade", "locked")))
                db.execute(
                    f"""INSERT INTO source_cell (id, name, cell_type, locked, source, checksum, notebook_id)
                    VALUES ({NEW_ID}, ?, ?, ?, ?, ?, ?)""",
                    [cell.grade_id, cell.cell_type, locked, cell.source, cell.nbgrader.get("checksum"), notebook_id],
                )


def _kinds(cell: MasterCell) -> list[str]:
    flags = {"grade": "GradeCell", "solution": "SolutionCell", "task": "TaskCell"}
    return [kind for flag, kind in flags.items() if cell.nbgrader.get(flag)]


def _sync_notebook(db: sqlite3.Connection, notebook_id: str, notebook: MasterNotebook, dropped: set[str]) -> bool:
    """Returns whether a cell was added."""
    rows = db.execute("SELECT name, type, id FROM base_cell WHERE notebook_id = ?", [notebook_id])
    existing = {(name, kind): cell_id for name, kind, cell_id in rows}
    wanted = {(cell.grade_id, kind): cell for cell in notebook.cells for kind in _kinds(cell)}
    for (name, kind), cell in wanted.items():
        insert = f"INSERT INTO base_cell (id, name, notebook_id, type) VALUES ({NEW_ID}, ?, ?, ?) RETURNING id"
        cell_id = existing.get((name, kind)) or db.execute(insert, [name, notebook_id, kind]).fetchone()[0]
        points = 0.0 if part_key(notebook.name, name) in dropped else cell.points
        values = [cell_id] if kind == "SolutionCell" else [cell_id, points, cell.cell_type]
        db.execute(f"INSERT OR REPLACE INTO {_TABLES[kind]} VALUES ({', '.join('?' * len(values))})", values)
    for name, kind in existing.keys() - wanted.keys():
        for table, column in (("grade", "cell_id"), ("comment", "cell_id"), (_TABLES[kind], "id"), ("base_cell", "id")):
            db.execute(f"DELETE FROM {table} WHERE {column} = ?", [existing[name, kind]])
    return not wanted.keys() <= existing.keys()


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
