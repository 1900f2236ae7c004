"""Serving a WSGI application beside the rest of the process."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication

from waitress import create_server, wasyncore

from bot.config import host_and_port

# Slack's largest payload, a view, is a tenth of this.
_LARGEST_BODY = 4 * 2**20


@contextmanager
def serving(application: WSGIApplication, address: str, threads: int) -> Iterator[None]:
    """Raises `OSError` when the address is taken."""
    host, port = host_and_port(address)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    channels: dict[int, Any] = {}
    server = create_server(
        application,
        channels,
        sockets=[socket.create_server((host, port), family=family)],
        threads=threads,
        max_request_body_size=_LARGEST_BODY,
        # Above this a body, and so a user's text, would go through a temporary file.
        inbuf_overflow=_LARGEST_BODY,
        ident="autolf",
    )
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join(timeout=5)


def answer(start_response: StartResponse, status: str, text: str) -> list[bytes]:
    start_response(status, [("Content-Type", "text/plain; charset=utf-8")])
    return [f"{text}\n".encode()]
