"""A host for the desk in which the cookie `who` is the login. All but "teacher" are assistants."""

import json
import sys

from jupyter_server.auth import IdentityProvider, User
from jupyter_server.serverapp import ServerApp


class ByCookie(IdentityProvider):
    def get_user(self, handler):
        return User(handler.get_cookie("who")) if handler.get_cookie("who") else None


class Host(ServerApp):
    def find_server_extensions(self):
        pass


def staff(user):
    return user.username, "teacher" if user.username == "teacher" else "assistant"


if __name__ == "__main__":
    server = Host.instance(
        **json.loads(sys.argv[1]),
        ip="127.0.0.1",
        allow_root=True,
        log_level="ERROR",
        identity_provider_class=ByCookie,
        jpserver_extensions={"autograder.desk": True},
        reraise_server_extension_failures=True,
        tornado_settings={"clusterlab_staff": staff},
    )
    server.initialize([])
    server.start()
