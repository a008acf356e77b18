"""A student's side of the hub: a Jupyter Server extension, with lab.js in her browser.

The hub copies this package into the students' environment, under another name. So it imports nothing of clusterlab.
"""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    from .handlers import routes

    server.web_app.add_handlers(".*$", routes(server.base_url, server.root_dir))
