"""JupyterLab for a course: the desk and Formgrader for the teacher, and the Assignment List as students see it."""

import os
import secrets
import sysconfig
from pathlib import Path

from traitlets.config import Config

from autograder.model.course import CONFIG_FILE, STUDENT_VIEW, Course
from autograder.model.files import write_if_changed
from autograder.nbgrader_link import connect
from autograder.record.gradebook import Gradebook

# The Assignment List reads its settings from the folder that it fetches into, so the course's own file is not enough.
_SERVER_CONFIG = """from autograder.platforms.nbgrader.lab import configure

configure(get_config(), {root!r})
"""


def configure(c: Config, root: str) -> None:
    """nbgrader's settings in this server, also for a course whose own file does not mention clusterlab."""
    connect(c, Path(root))
    course = Course(Path(root))
    c.merge(course.config)
    c.CourseDirectory.root, c.CourseDirectory.course_id = str(course.root), course.id
    c.Exchange.root = str(course.exchange)
    c.Exchange.assignment_dir = str(course.root / STUDENT_VIEW)
    c.Exchange.cache = str(course.private / "lab" / "submitted")


def start_lab(course: Course, port: int | None, browser: bool) -> None:
    settings = course.private_folder() / "lab"
    write_if_changed(settings / CONFIG_FILE, _SERVER_CONFIG.format(root=str(Path.cwd())))
    write_if_changed(course.closed_folder(course.root / STUDENT_VIEW) / ".gitignore", "*\n")
    # Formgrader would make a gradebook that everyone can read.
    with Gradebook(course):
        pass
    course.exchange.mkdir(parents=True, exist_ok=True)

    # nbgrader starts `jupyter` by name, which fails in an environment that is not activated.
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    others = os.environ.get("JUPYTER_CONFIG_PATH")
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [str(settings), others]))
    from jupyterlab.labapp import LabApp

    server = LabApp.initialize_server(_server_options(course, port, browser))
    # Set last, because a personal configuration may have turned the token off.
    server.identity_provider.token = secrets.token_hex(24)
    server.identity_provider.token_generated = True
    print(f"JupyterLab: {server.connection_url}lab?token={server.identity_provider.token}", flush=True)
    server.start()


def _server_options(course: Course, port: int | None, browser: bool) -> list[str]:
    """These override any personal Jupyter configuration."""
    options = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": course.root,
        "ServerApp.allow_root": True,
        "ServerApp.open_browser": browser,
        "ServerApp.jpserver_extensions": "autograder.desk=True",
        "ServerApp.default_url": "/desk",
        "LabApp.default_url": "/desk",
        "LabApp.open_browser": browser,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
        "LabApp.news_url": None,
    }
    if port is not None:
        options |= {"ServerApp.port": port, "ServerApp.port_retries": 0}
    return [f"--{name}={value}" for name, value in options.items()]
