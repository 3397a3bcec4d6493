"""The door on Windows: a named pipe, which only its owner may write to."""

import marshal
import secrets
from multiprocessing import connection
from typing import Any

LONGEST_PASSWORD = 100


class Line:
    """One hook's connection."""

    def __init__(self, pipe: Any, password: str) -> None:
        self._pipe = pipe
        self._password = password

    def receive(self) -> Any:
        theirs, _, ours = self._password.partition(" ")
        if not secrets.compare_digest(self._pipe.recv_bytes(LONGEST_PASSWORD), theirs.encode()):
            raise PermissionError
        self._pipe.send_bytes(ours.encode())
        data = self._pipe.recv_bytes()
        while True:  # A long request comes in several writes.
            try:
                return marshal.loads(data)
            except EOFError:
                data += self._pipe.recv_bytes()

    def send(self, message: tuple[str | None, str, bool]) -> None:
        self._pipe.send_bytes(marshal.dumps(message))

    def is_open(self) -> bool:
        """A hook sends nothing after its request, so all there can be to read is the end."""
        try:
            return not self._pipe.poll()
        except OSError:
            return False

    def close(self) -> None:
        self._pipe.close()


class Listener:
    def __init__(self) -> None:
        self.address = rf"\\.\pipe\otw-{secrets.token_hex(16)}"
        self.password = f"{secrets.token_hex(16)} {secrets.token_hex(16)}"
        self._listener = connection.Listener(self.address, "AF_PIPE")

    def accept(self) -> Line:
        return Line(self._listener.accept(), self.password)

    def is_there(self) -> bool:
        return True

    def close(self) -> None:
        """Without the card nobody can find the pipe, and it ends with the process."""


def clear_away(address: str) -> None:
    """A pipe leaves nothing behind."""
