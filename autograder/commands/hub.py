"""The classroom's JupyterHub."""

import os
import socket
import sys
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.commands.common import open_course
from autograder.model.errors import UserError

if TYPE_CHECKING:
    from autograder.hub.classroom import Classroom
    from autograder.hub.folder import HubFolder, Options
    from autograder.model.course import Course

_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.group(invoke_without_command=True)
@click.option("--listen", default="127.0.0.1", show_default=True, metavar="IP", help="0.0.0.0 serves the network.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, metavar="N")
@click.option("--host", metavar="NAME", help="The name or address that students type.  [default: this machine's]")
@click.option("--certificate", type=_FILE, help="The school's TLS certificate.  [default: the hub makes one]")
@click.option("--key", type=_FILE, help="The certificate's key.")
@click.option("--teacher", "teachers", multiple=True, default=["teacher"], show_default=True, metavar="LOGIN")
@click.option("--assistant", "assistants", multiple=True, metavar="LOGIN", help="Marks, and nothing else.")
@click.option("--memory-mb", type=click.IntRange(min=600), default=1024, metavar="N", help="For each student.  [1024]")
@click.option("--idle-minutes", type=click.FloatRange(min=1), default=60, metavar="N", help="Then work stops.  [60]")
@click.option("--config", type=_FILE, help="A jupyterhub_config.py, for example with the school's login.")
@click.option(
    "--folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="For the accounts' files.  [default: the last one, or /var/lib/clusterlab/class]",
)
@click.pass_context
def hub(context: click.Context, folder: Path | None, **given: Any) -> None:
    """Serve the class list in the browser, with the desk and instant feedback."""
    from autograder.hub.preflight import require_machine

    require_machine()
    from autograder.hub.classroom import Classroom, claimed
    from autograder.hub.folder import HubFolder

    course = open_course()
    hub_folder = HubFolder.of(course, folder)
    context.obj = course, hub_folder
    if context.invoked_subcommand:
        return
    from autograder.hub.server import school_settings, serve

    classroom = Classroom(course, hub_folder, _options(**given))
    classroom.check()
    school = school_settings(classroom.options.config)
    with claimed(classroom.folder):
        click.echo(f"Setting up {classroom.folder.root}...")
        classroom.set_up()
        classroom.enrol()
        serve(classroom, school, lambda: _announce(classroom, "authenticator_class" not in school.JupyterHub))


def _options(listen: str, host: str | None, **given: Any) -> Options:
    from autograder.hub.folder import Options
    from autograder.hub.people import LOGIN

    try:
        address = ip_address("127.0.0.1" if listen == "localhost" else listen)
    except ValueError:
        raise UserError(f"--listen takes an IP address, such as 0.0.0.0, and not {listen!r}.") from None
    if (given["certificate"] is None) != (given["key"] is None):
        raise UserError("--certificate and --key go together.")
    for login in (*given["teachers"], *given["assistants"]):
        if not LOGIN.fullmatch(login):
            raise UserError(f"{login!r} cannot be a login. Use small letters, digits, and . _ @ -")
    if both := set(given["teachers"]) & set(given["assistants"]):
        raise UserError(f"{both.pop()} cannot be both a teacher and an assistant.")
    own_name = socket.gethostname() if address.is_unspecified else str(address)
    return Options(listen=str(address), host=host or own_name, **given)


def _announce(classroom: Classroom, with_slips: bool) -> None:
    from autograder.hub.people import Register
    from autograder.hub.slips import slips_file, unused_slips
    from autograder.hub.tls import certificate_and_key, fingerprint

    options, register = classroom.options, Register.read(classroom.folder)
    if not register.students:
        click.echo("The class list is empty. Add it on the desk, or with `clusterlab students FILE`.")
    if with_slips and unused_slips(register):
        click.echo(f"Print the slips: {slips_file(register)}")
        # A service's output is kept in a log, where a password does not belong.
        for login in options.teachers if sys.stdout.isatty() else ():
            if password := register.people[login].slip:
                click.echo(f"Log in as {login}, with the password {password}")
    if options.needs_tls and not options.certificate:
        certificate, _ = certificate_and_key(classroom.folder, options)
        click.echo(f"Browsers warn until they trust {certificate}. Its SHA-256 is {fingerprint(certificate)}")
    if not options.needs_tls:
        click.echo("Only this machine can reach it. For the students' devices, add --listen 0.0.0.0")
    click.echo(f"The hub is ready at {options.url} Ctrl-C stops it.")


@hub.command()
@click.argument("person")
@click.pass_obj
def reset(place: tuple[Course, HubFolder], person: str) -> None:
    """Give one person a new password, and log her out."""
    from autograder.commands.display import say
    from autograder.hub.classroom import set_up_register
    from autograder.hub.people import Register
    from autograder.hub.slips import slips_file, write_slips

    course, folder = place
    set_up_register(course, folder)
    with Register.changing(folder) as register:
        found = register.find(person)
        found.reset()
        write_slips(register)
    say(f"{found.name} logs in as {found.login}, with the password {found.slip}")
    say(f"The slip is in {slips_file(register)}")


@hub.command()
@click.confirmation_option(prompt="Remove the hub's accounts and its folder? Marks and students' files are kept.")
@click.pass_obj
def remove(place: tuple[Course, HubFolder]) -> None:
    """Remove the accounts and the hub's folder."""
    from autograder.hub import classroom

    click.echo(f"The hub is removed. The students' own files are in {classroom.remove(*place)}")


def leave_course_to_its_owner() -> None:
    """After a command of root's in a course that a hub serves, whose grader is not root."""
    if sys.platform == "linux" and os.geteuid() == 0 and Path(".clusterlab", "hub").is_file():
        from autograder.hub.accounts import give_back

        give_back(Path.cwd())
