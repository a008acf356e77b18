"""The `clusterlab` command."""

import sqlite3
import sys
from typing import Any

import click

from autograder.commands import author, classroom, decisions, export, grade, hub, marking, platforms, start, term, watch
from autograder.model.errors import GraderFault, UserError


class _OneLineErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UserError, GraderFault) as error:
            raise click.ClickException(" ".join(str(error).splitlines())) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"{error}. Nothing is lost; run the command again once that is fixed.") from None
        except sqlite3.DatabaseError as error:
            raise click.ClickException(f"The gradebook cannot be used: {error}.") from None
        finally:
            hub.leave_course_to_its_owner()


@click.group(cls=_OneLineErrors, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="clusterlab")
def main() -> None:
    """An auto-graded course on clustering and dimensionality reduction.

    Each assignment takes three commands in the course folder: release, grade, export.
    """
    # jsonschema would spend over a second loading this grammar, for a format that no Jupyter schema uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


for module in (author, classroom, decisions, grade, marking, platforms, start, export, term, watch):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)
main.add_command(hub.hub)
