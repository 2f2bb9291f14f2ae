"""Serves the site with Waitress."""

import logging
import re
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing

import psutil
from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from arena.errors import ArenaError
from arena.text.language import _

_THREADS = 48
MOST_CONNECTIONS = 480  # Windows can watch 512 sockets, and each one slows the loop that watches them
_MOST_KEPT_OPEN = 100
_IDLE_SECONDS = 20
_BODY_IN_MEMORY = 6 * 2**20  # an upload needs no temporary file, so the site itself can say that the disk is full
_LARGEST_BODY = 100_000  # unless the application states its own limit


class _Task(WSGITask):
    """Closes a connection after its answer when many are open.

    Browsers keep theirs, so a large class would leave none for newcomers.
    """

    def start(self) -> None:
        super().start()
        if len(self.channel.server.active_channels) > _MOST_KEPT_OPEN:  # type: ignore[arg-type]
            self.set_close_on_finish()


class _Channel(HTTPChannel):
    task_class = _Task


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        raise ArenaError(
            _(
                "Cannot listen on {host}, port {port}: {reason}. Choose another --port, or check --host.",
                host=host,
                port=port,
                reason=error,
            )
        ) from None


def addresses(listener: socket.socket) -> list[str]:
    """What to type into a browser: one address, or if it listens on every network, one for each."""
    host, port = listener.getsockname()[0], listener.getsockname()[1]
    hosts = [host]
    if host in ("0.0.0.0", "::"):
        known = [address for adapter in psutil.net_if_addrs().values() for address in adapter]
        hosts = [each.address for each in known if each.family == listener.family and "%" not in each.address]
    return [f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/" for host in hosts]


def is_own_machine(address: str) -> bool:
    return bool(re.match(r"(?:\w+://)?(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)", address, re.IGNORECASE))


def serve(app: Flask, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serves until Ctrl-C, or until the system asks the server to stop."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a class that clicks at once is no cause for warning
    server = create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=MOST_CONNECTIONS,
        channel_timeout=_IDLE_SECONDS,
        cleanup_interval=_IDLE_SECONDS // 4,
        max_request_body_size=app.config["MAX_CONTENT_LENGTH"] or _LARGEST_BODY,
        inbuf_overflow=_BODY_IN_MEMORY,
        asyncore_use_poll=True,
        channel_request_lookahead=1,  # lets a view notice that its visitor has left
        trusted_proxy="127.0.0.1",  # so that an HTTPS proxy on this machine can say who asked, and how
        trusted_proxy_headers="x-forwarded-for x-forwarded-host x-forwarded-proto",
    )
    assert isinstance(server, BaseWSGIServer)  # since it has one socket
    server.channel_class = _Channel
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
    with closing(app.extensions["children"]) as children:
        children.start()
        on_ready()
        server.run()
