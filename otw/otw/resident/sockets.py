"""The door on Linux and macOS: a Unix socket in a folder of its own."""

import marshal
import os
import socket
import sys
import tempfile
from contextlib import suppress
from typing import Any

assert sys.platform != "win32"

LONGEST_FOLDER = 80
"""With what is added to it, a socket's path must fit in macOS's 104 bytes."""
BACKLOG = 1024


class Line:
    """One hook's connection."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def receive(self) -> Any:
        with self._connection.makefile("rb") as stream:
            return marshal.load(stream)

    def send(self, message: tuple[str | None, str, bool]) -> None:
        self._connection.sendall(marshal.dumps(message))

    def is_open(self) -> bool:
        """A hook sends nothing after its request, so all there can be to read is the end."""
        try:
            return bool(self._connection.recv(1, socket.MSG_DONTWAIT))
        except OSError as error:
            return isinstance(error, BlockingIOError)

    def close(self) -> None:
        with suppress(OSError):  # A process that a plugin forked would otherwise keep it open.
            self._connection.shutdown(socket.SHUT_RDWR)
        self._connection.close()


class Listener:
    password = ""

    def __init__(self) -> None:
        """Not in the store's folder, which may be copied, or lie where no socket can."""
        folder = tempfile.mkdtemp(prefix="otw-", dir=_runtime_folder())
        self.address = os.path.join(folder, "hook")
        try:
            self._socket = socket.socket(socket.AF_UNIX)
            self._socket.bind(self.address)
            self._socket.listen(BACKLOG)
        except OSError:
            clear_away(self.address)
            raise

    def accept(self) -> Line:
        return Line(self._socket.accept()[0])

    def is_there(self) -> bool:
        return os.path.exists(self.address)

    def close(self) -> None:
        """Hooks that have connected are still accepted, and are turned away by the server."""
        clear_away(self.address)


def clear_away(address: str) -> None:
    with suppress(OSError):
        os.unlink(address)
    with suppress(OSError):
        os.rmdir(os.path.dirname(address))


def _runtime_folder() -> str:
    named = (os.environ.get(name, "") for name in ("XDG_RUNTIME_DIR", "TMPDIR"))
    fitting = (path for path in named if len(os.fsencode(path)) <= LONGEST_FOLDER)
    return next((path for path in fitting if os.path.isabs(path) and os.path.isdir(path)), "/tmp")
