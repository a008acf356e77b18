"""Commands for what takes a person's judgement: written answers, and possible copies."""

from pathlib import Path

import click

from autograder.commands.common import open_course
from autograder.model.errors import UserError

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("assignment")
@click.argument("file", required=False, type=_FILE)
@click.option("--output", "-o", type=_FILE, metavar="FILE", help="The CSV file to write.")
def marks(assignment: str, file: Path | None, output: Path | None) -> None:
    """Take written answers to a spreadsheet (-o), or its marks back."""
    if bool(file) == bool(output):
        raise UserError("Give `-o FILE` to write the answers to a spreadsheet, or FILE alone to read its marks.")
    from autograder.commands.display import say, show_changes
    from autograder.record.facts import account
    from autograder.term.decisions import apply
    from autograder.term.live import LiveRecord
    from autograder.term.marking_sheet import read_marks, write_marks

    name = open_course().assignment(assignment)
    with LiveRecord(Path.cwd()) as record:
        if output:
            count = write_marks(record, name, output)
            say(f"Wrote {output}: {count} answers. Fill in 'points' and 'comment', and save it as CSV.")
            return
        assert file
        taken = read_marks(record, name, file, account())
        show_changes(apply(record.gradebook, name))
    for refusal in taken.refused:
        say(f"Refused: {refusal}")
    say(f"{name}: {taken.saved} marks saved, {taken.unchanged} rows unchanged, {len(taken.refused)} refused.")
    if taken.refused:
        raise UserError(f"Not every row was taken. The first: {taken.refused[0]}")


@click.command()
@click.argument("assignment")
@click.option("--json", "as_json", is_flag=True, help="Print the pairs with their evidence as JSON.")
def similar(assignment: str, as_json: bool) -> None:
    """List pairs of hand-ins that share something rare. No mark changes."""
    import json

    import msgspec

    from autograder.commands.display import say, show_table
    from autograder.term.copies import find_copies

    course = open_course()
    name = course.assignment(assignment)
    pairs = find_copies(course, name)
    if as_json:
        click.echo(json.dumps({"pairs": msgspec.to_builtins(pairs)}))
        return
    rows = [
        [*pair.students, ", ".join(f"{each.cell or 'own cells'} ({each.kind})" for each in pair.evidence)]
        for pair in pairs
    ]
    if rows:
        show_table(["Student", "Student", "Shared"], rows)
    say(f"{name}: {len(pairs)} pairs worth a look. The desk (`clusterlab lab`) shows them side by side.")
