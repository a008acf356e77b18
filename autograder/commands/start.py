"""Commands that make a course, and keep it up to date."""

import os
import shlex
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.commands.common import open_course
from autograder.model.errors import UserError

if TYPE_CHECKING:
    from autograder.term.upgrade_plan import Change, Plan

DEMO_ASSIGNMENT = "03-kmeans"
DEMO_CLASS_SIZE = 30


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "old",
    metavar="COURSE",
    type=click.Path(path_type=Path),
    help="Start the next term with this course's lessons, rubrics and settings.",
)
def init(folder: Path, old: Path | None) -> None:
    """Make a course folder, with its own secret seed."""
    from autograder.authoring.new_course import make_course, make_next_term

    if old is None:
        course = make_course(folder)
    else:
        course, failures = make_next_term(folder, old)
        for failure in failures:
            click.echo(f"Copied, but not built: {failure}", err=True)
        click.echo(f"Took the lessons, checks, data sets and settings of {old}, and no students, marks or deadlines.")
    names = course.assignments()
    click.echo(f"Made a course with {len(names)} assignments in {folder}. In that folder, next:")
    if old:
        click.echo("  clusterlab upgrade")
    click.echo(f"  clusterlab release {names[0]}" if names else "  clusterlab new NAME")


@click.command()
@click.option("--yes", is_flag=True, help="Make the changes, after a backup.")
@click.option("--released", multiple=True, metavar="ASSIGNMENT", help="Also this one, though students have it.")
@click.option("--skip", multiple=True, metavar="ASSIGNMENT", help="Leave this one as it is.")
@click.option("--undo", is_flag=True, help="Take back the last upgrade.")
def upgrade(yes: bool, released: tuple[str, ...], skip: tuple[str, ...], undo: bool) -> None:
    """Bring in the installed version's lessons, checks and data, keeping your edits.

    Without --yes, it only shows what would change.
    """
    course = open_course()
    if undo and skip:
        raise UserError("--undo takes back the whole upgrade. Leave out --skip.")
    from autograder.term import upgrade as upgrading
    from autograder.term.upgrade_plan import is_in_use, new_assignments, plan_upgrade

    asked = [course.assignment(name) for name in released]
    skipped = [name if name in new_assignments() else course.assignment(name) for name in skip]
    with course.locked():
        recovered = upgrading.recover(course)
        if recovered:
            click.echo("The last upgrade was interrupted, and has been taken back.")
        if undo:
            if not recovered:
                _show_undone(*upgrading.undo(course, asked))
            return
        plan = plan_upgrade(course, asked, skipped)
        _show_plan(plan)
        if not plan.changes and not plan.conflicts:
            click.echo("Nothing else has a new version." if plan.held else "Nothing to upgrade.")
            return
        if not yes:
            click.echo("Nothing has been changed. To go ahead, add --yes.")
            return
        backup = os.path.relpath(upgrading.upgrade(course, plan))
    click.echo(f"Upgraded. The backup is in {backup}; `clusterlab upgrade --undo` takes it back.")
    if plan.offered:
        click.echo(f"To compare, the new version of each file with a conflict is in {backup}/new-version.")
    for name in plan.assignments:
        if is_in_use(course, name):
            click.echo(f"Students have the old {name}. Release it again; its marks change when you next grade it.")


def _show_undone(names: list[str], edits: Path | None) -> None:
    click.echo(f"Took back the upgrade of {', '.join(names) or 'the shared files'}.")
    if edits:
        click.echo(f"The files that you have edited since are in {os.path.relpath(edits)}.")


def _show_plan(plan: Plan) -> None:
    from autograder.term.upgrade_plan import SHARED, Hold, assignment_of

    for name in [*plan.assignments, SHARED]:
        changes = [change for change in plan.changes if assignment_of(change.path) == name]
        if changes:
            click.echo(f"{name or 'Shared files'}{', with your edits' if name in plan.edited - {SHARED} else ''}")
        for verb in ("changed", "new", "removed"):
            if paths := [change.path for change in changes if _verb(change) == verb]:
                click.echo(f"  {verb}: {_listed(paths)}")
    for name, hold in plan.held.items():
        reasons = {
            Hold.IN_USE: f"students have it. To upgrade it too, which can change marks, add --released {name}",
            Hold.SKIPPED: "it is skipped",
            Hold.NAME_TAKEN: "it is your own. Rename it to get the new lesson of that name",
        }
        click.echo(f"{name} stays as it is: {reasons[hold]}.")
    for path in plan.held_files:
        click.echo(f"{path} keeps what it holds, because an assignment that stays as it is uses it.")
    if plan.conflicts:
        click.echo("Conflicts, in which your version stays:")
    for path, conflict in plan.conflicts:
        click.echo(f"  {path}: {conflict}")


def _verb(change: Change) -> str:
    if change.before is None:
        return "new"
    return "removed" if change.after is None else "changed"


def _listed(paths: list[str]) -> str:
    """Files by name, and a folder inside an assignment by its count."""
    inner = [path.split("/", 2)[-1] for path in paths]
    folders = Counter(path.partition("/")[0] for path in inner if "/" in path)
    files = [path for path in inner if "/" not in path]
    return ", ".join([*files, *(f"{count} in {folder}/" for folder, count in folders.items())])


@click.command()
@click.argument("folder", metavar="[DIR]", default="demo", type=click.Path(path_type=Path))
def demo(folder: Path) -> None:
    """Make a course with a simulated class, and grade it."""
    from autograder.authoring.new_course import make_course
    from autograder.authoring.simulate import simulate_class
    from autograder.commands.display import progress_bar, show_summary
    from autograder.model.course import Course
    from autograder.sandbox.lockdown import require_sandbox
    from autograder.term import grade as grading

    require_sandbox()
    marker = folder / ".clusterlab" / "demo"
    course = Course(folder) if marker.exists() else make_course(folder)
    marker.touch()
    simulate_class(course, DEMO_ASSIGNMENT, DEMO_CLASS_SIZE)
    summary = grading.grade(course, DEMO_ASSIGNMENT, grading.Options(force=True), progress=progress_bar)
    show_summary(course, summary)
    # After `make demo`, the command is not on the PATH.
    lab = shlex.join([sys.executable, "-m", "autograder", "lab"])
    click.echo(f"To mark this class at the desk: cd {shlex.quote(str(folder))} && {lab}")
