"""The hub's front door: configurable-http-proxy, which in Python has no TLS of its own, and a guard.

All servers of a hub share one origin, so a page from a student's server could act for whoever opens it. The guard
shows a server's pages only to the browser of its owner.
"""

import argparse
import asyncio
import logging
import os
from pathlib import Path

from configurable_http_proxy.configproxy import PythonProxy
from configurable_http_proxy.handlers import ProxyHandler
from tornado.httpclient import AsyncHTTPClient, HTTPClientError
from tornado.httpserver import HTTPServer
from tornado.web import Application
from tornado.websocket import WebSocketClosedError, websocket_connect

from autograder.hub.tls import server_context
from autograder.sandbox.processes import die_with_parent

LOGIN_COOKIE = "clusterlab-login"
"""Says whose browser this is. It protects her, and opens nothing."""
MAX_MESSAGE_BYTES = 100 * 2**20
PATIENCE_SECONDS = 600


class GuardedProxy(ProxyHandler):
    def prepare(self) -> None:
        headers = self.request.headers
        # The hub believes these, so a visitor must not choose them.
        for name in [name for name in headers if name.startswith(("X-Forwarded-", "Forwarded", "X-Scheme"))]:
            del headers[name]
        headers["X-Real-Ip"] = self.request.remote_ip or ""
        headers["X-Forwarded-Proto"] = self.request.protocol

        route = self.proxy.target_for_req(None, self.path_args[0] if self.path_args else "")
        kind, _, owner = (route["prefix"] if route else "").strip("/").partition("/")
        visitor = self.get_cookie(LOGIN_COOKIE)
        if kind != "user" or visitor == owner or "Authorization" in headers:
            return
        if visitor is None:
            self.redirect("/hub/logout")
        else:
            self.set_status(403)
            self.finish('This is not your server. <a href="/hub/">Go to your own.</a>')

    # The library's websockets drop the subprotocol, send binary messages as text, and never pass a close on.

    async def start_ws_client(self, path: str = "") -> None:
        url = await self.get_target_url(path)
        request = self._get_proxy_request("ws" + url.removeprefix("http"))
        request.headers.pop("Sec-Websocket-Extensions", None)
        try:
            self.ws_client = await websocket_connect(request, max_message_size=MAX_MESSAGE_BYTES)
        except (HTTPClientError, OSError) as error:
            self.send_error(error.code if isinstance(error, HTTPClientError) and error.code < 599 else 503)

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        return self.ws_client.selected_subprotocol

    def open(self, *_: str) -> None:
        self._relay = asyncio.create_task(self._pass_replies_on())

    async def _pass_replies_on(self) -> None:
        server = self.ws_client
        try:
            while server and (message := await server.read_message()) is not None:
                await self.write_message(message, binary=isinstance(message, bytes))
        except WebSocketClosedError:
            pass
        self.close()

    async def on_message(self, message: str | bytes) -> None:
        try:
            await self.ws_client.write_message(message, binary=isinstance(message, bytes))
        except WebSocketClosedError:
            self.close()


async def _serve(given: argparse.Namespace) -> None:
    AsyncHTTPClient.configure(None, max_clients=2000)
    options = {"error_target": given.error_target, "x_forward": False, "proxy_timeout": PATIENCE_SECONDS}
    proxy = PythonProxy({**options, "auth_token": os.environ["CONFIGPROXY_AUTH_TOKEN"]})
    proxy.log.setLevel(logging.WARNING)
    logging.getLogger("tornado.access").disabled = True
    # A browser that does not trust the certificate yet would fill the log.
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    front = Application([(r"/(.*)", GuardedProxy, {"proxy": proxy})], websocket_max_message_size=MAX_MESSAGE_BYTES)
    context = server_context(given.ssl_cert, given.ssl_key) if given.ssl_cert else None
    HTTPServer(front, ssl_options=context).listen(given.port, given.ip)
    HTTPServer(proxy.api_app).listen(given.api_port, given.api_ip)
    await asyncio.Event().wait()


def main(*arguments: str) -> None:
    """Takes the options that JupyterHub gives its proxy."""
    die_with_parent(os.getppid())
    parser = argparse.ArgumentParser()
    for name in ("--ip", "--api-ip", "--error-target", "--log-level"):
        parser.add_argument(name)
    for name in ("--port", "--api-port"):
        parser.add_argument(name, type=int)
    for name in ("--ssl-cert", "--ssl-key"):
        parser.add_argument(name, type=Path)
    asyncio.run(_serve(parser.parse_args(arguments)))
