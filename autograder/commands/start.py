"""Commands that make a course."""

from pathlib import Path

import click

DEMO_ASSIGNMENT = "03-kmeans"
DEMO_CLASS_SIZE = 30


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Make a course folder, with its own secret seed."""
    from autograder.authoring.new_course import make_course

    names = make_course(folder).assignments()
    click.echo(f"Made a course with {len(names)} assignments in {folder}. In that folder, next:")
    click.echo(f"  clusterlab release {names[0]}")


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
    show_summary(course, DEMO_ASSIGNMENT, summary)
