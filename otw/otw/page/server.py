"""Serve the page on loopback."""

import logging
import socket
from collections.abc import Callable

from waitress.server import create_server

from otw.page.access import ADDRESS, Gate
from otw.page.app import create_app

MAX_REQUEST_BYTES = 1 << 20
IN_MEMORY_BYTES = 1 << 28
"""Past its own limits, waitress would put the user's words in a temporary file."""


def serve(cwd: str, port: int, ready: Callable[[Gate], object], *, example: bool) -> None:
    """Return on Ctrl-C. Port 0 is any free one."""
    app = create_app(cwd, example=example)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with socket.create_server((ADDRESS, port)) as listener:
        gate = Gate(app, listener.getsockname()[1])
        server = create_server(
            gate,
            sockets=[listener],
            ident="otw",
            max_request_body_size=MAX_REQUEST_BYTES,
            inbuf_overflow=IN_MEMORY_BYTES,
            outbuf_overflow=IN_MEMORY_BYTES,
        )
        ready(gate)
        server.run()
