"""How Windows detaches a process."""

import os
import subprocess

_BREAKAWAY_FROM_JOB = 0x01000000
_NEW_PROCESS_GROUP = 0x00000200
# Not DETACHED_PROCESS: with no console to inherit, each child would open a window of its own.
_NO_WINDOW = 0x08000000


class Detached:
    """It gets no handle of the host's. Its stdin is `data`."""

    def __init__(self, command: list[str], env: dict[str, str], data: bytes = b"") -> None:
        def start(flags: int) -> "subprocess.Popen[bytes]":
            return subprocess.Popen(
                command,
                stdin=subprocess.PIPE if data else subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=env,
                # A venv's python.exe stays on as a parent, and would pin the project.
                cwd=os.path.dirname(command[0]),
                creationflags=_NO_WINDOW | _NEW_PROCESS_GROUP | flags,
            )

        try:
            self._process = start(_BREAKAWAY_FROM_JOB)
        except PermissionError:  # The host's job lets nothing leave. The next hook starts it again.
            self._process = start(0)
        if data and self._process.stdin:
            with self._process.stdin as pipe:
                pipe.write(data)

    def poll(self) -> int | None:
        """Its exit status, if it has ended."""
        return self._process.poll()

    def wait(self) -> None:
        self._process.wait()
