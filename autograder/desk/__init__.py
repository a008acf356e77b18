"""The teacher's desk, as a Jupyter Server extension. It serves the course in the server's working directory.

A host may set two functions of the logged-in user in `tornado_settings`: `clusterlab_staff` gives her name and her
role, "teacher" or "assistant", and `clusterlab_links` the (label, address) pairs for the menu.
"""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    from autograder.desk.handler import install

    install(server.web_app)
