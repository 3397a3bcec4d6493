"""Where a store's resident is found."""

import _socket
import io
import os
import sys

FOLDER = "residents"
_PRIME = 2**61 - 1


class Place:
    """The files of the resident that serves a store from this installation.

    Another installation, or another `PYTHONPATH`, has other code to run and so its own resident.
    """

    def __init__(self, home: str) -> None:
        self.home = home
        self.folder = os.path.join(home, FOLDER)
        self.lock = os.path.join(self.folder, f"{_installation()}.lock")
        """Held for as long as the resident takes requests."""
        self.card = self.lock.removesuffix("lock") + "card"
        """Its process id, address and password, a line each."""
        self.stale_card = f"{self.card}.stale"

    def connect(self) -> io.BufferedRWPair | None:
        """A card can outlive its resident, so whoever listens must prove to be the user's own."""
        try:
            return _connect(*read_card(self.card)[1:])
        except (OSError, ValueError):
            return None


def read_card(path: str) -> tuple[int, str, str]:
    """Raises `OSError` or `ValueError` if there is none."""
    with open(path, "rb", buffering=0) as file:
        process, address, password = os.fsdecode(file.read()).split("\n")
    return int(process), address, password


def _installation() -> str:
    parts = [sys.prefix, sys.version, __file__, os.environ.get("PYTHONPATH", "")]
    if sys.platform != "win32":  # Machines may share a home folder.
        parts.append(os.uname().nodename)
    # A hash that needs no import.
    return f"{int.from_bytes(os.fsencode(os.pathsep.join(parts))) % _PRIME:016x}"


def _link(descriptor: int) -> io.BufferedRWPair:
    stream = io.FileIO(descriptor, "r+")
    return io.BufferedRWPair(stream, stream)


if sys.platform == "win32":
    import _winapi

    _PIPE_BUSY_TRIES = 200

    def _connect(address: str, password: str) -> io.BufferedRWPair:
        """Anyone may name a pipe. So each side says half of the password, the client first."""
        link = _link(_open_pipe(address))
        ours, _, theirs = password.partition(" ")
        link.write(ours.encode())
        link.flush()
        if link.read(len(theirs)) != theirs.encode():
            raise PermissionError(address)
        return link

    def _open_pipe(address: str) -> int:
        for _ in range(_PIPE_BUSY_TRIES):
            _winapi.WaitNamedPipe(address, 1000)
            try:
                return os.open(address, os.O_RDWR | os.O_BINARY)
            except OSError:  # Another hook took the free instance.
                continue
        raise TimeoutError(address)

else:

    def _connect(address: str, password: str) -> io.BufferedRWPair:
        folder = os.lstat(os.path.dirname(address))
        if folder.st_uid != os.geteuid() or folder.st_mode & 0o077:
            raise PermissionError(address)
        connection = _socket.socket(_socket.AF_UNIX)
        try:
            connection.connect(address)
            return _link(connection.detach())
        finally:
            connection.close()
