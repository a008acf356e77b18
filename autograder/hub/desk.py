"""The desk as a service of the hub: one Jupyter Server for all staff, with no files, kernels or terminals."""

import json
import os
from typing import Any
from urllib.parse import urlsplit

from jupyter_server.auth import Authorizer, User
from jupyter_server.serverapp import ServerApp
from jupyterhub.singleuser.extension import JupyterHubIdentityProvider
from tornado import web

from autograder.hub.people import Role

_OPEN_PATHS = ("desk", "oauth_callback", "logout")
# After a password's reset, an open desk works for this long at most.
TOKEN_CACHE_SECONDS = 10


class DeskOnly(JupyterHubIdentityProvider):
    async def get_user(self, handler: web.RequestHandler) -> User | None:
        """Outside the desk, nobody is let in."""
        first = handler.request.path.removeprefix(self.parent.base_url).partition("/")[0]
        if not first:
            handler.redirect(f"{self.parent.base_url}desk")
            raise web.Finish
        if first not in _OPEN_PATHS:
            handler.set_status(403)
            raise web.Finish("This server holds only the desk.")
        return await super().get_user(handler)


class NothingOfJupyters(Authorizer):
    def is_authorized(self, handler: Any, user: User, action: str, resource: str) -> bool:
        return False


class DeskServer(ServerApp):
    def find_server_extensions(self) -> None:
        """Whatever else is installed stays off."""


def role_of(user: User) -> Role:
    """JupyterHub lets only staff reach this service."""
    return Role.TEACHER if user.username in json.loads(os.environ["CLUSTERLAB_TEACHERS"]) else Role.ASSISTANT


def links_for(user: User) -> list[tuple[str, str]]:
    """The hub's own pages, for the desk's menu."""
    if role_of(user) == Role.TEACHER:
        return [("Passwords", "/hub/people"), ("JupyterLab", "/hub/user-redirect/lab"), ("Log out", "/hub/logout")]
    return [("Password", "/hub/password"), ("Log out", "/hub/logout")]


def main() -> None:
    """JupyterHub says where to listen."""
    address = urlsplit(os.environ["JUPYTERHUB_SERVICE_URL"])
    server = DeskServer.instance(
        ip=address.hostname,
        port=address.port,
        port_retries=0,
        base_url=os.environ["JUPYTERHUB_SERVICE_PREFIX"],
        default_url="/desk",
        allow_remote_access=True,
        trust_xheaders=True,
        log_level="ERROR",
        identity_provider_class=DeskOnly,
        authorizer_class=NothingOfJupyters,
        jpserver_extensions={"autograder.desk": True},
        reraise_server_extension_failures=True,
        tornado_settings={
            "clusterlab_staff": lambda user: (user.username, role_of(user)),
            "clusterlab_links": links_for,
        },
    )
    server.initialize([])
    assert isinstance(server.identity_provider, DeskOnly)
    server.identity_provider.hub_auth.cache_max_age = TOKEN_CACHE_SECONDS
    server.start()


if __name__ == "__main__":
    main()
