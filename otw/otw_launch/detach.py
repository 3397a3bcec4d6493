"""Start a process that outlives the hook, and that the host neither waits for nor ends."""

import os
import sys

USUAL_DESCRIPTORS = 1024


def entry(name: str) -> list[str]:
    """The command line that runs one of this package's entry points."""
    return [sys.executable, "-P", "-c", f"import otw_launch; otw_launch.{name}()"]


def settle() -> None:
    """In the new process, let go of the host's files and of the project's folder."""
    if sys.platform != "win32":
        try:  # Asked, since closing each up to the system's limit can take minutes.
            highest = max(map(int, os.listdir("/dev/fd")))
        except (OSError, ValueError):
            highest = USUAL_DESCRIPTORS
        os.closerange(3, highest + 1)
    os.chdir(os.path.abspath(os.sep))


if sys.platform == "win32":
    from otw_launch.windows import Detached as Detached
else:

    class Detached:
        """It gets no handle of the host's. Its stdin is `data`."""

        def __init__(self, command: list[str], env: dict[str, str], data: bytes = b"") -> None:
            stdin, feed = os.pipe()
            with open(feed, "wb") as pipe:
                try:
                    self._id = _spawn(command, env, stdin)
                finally:
                    os.close(stdin)
                pipe.write(data)

        def poll(self) -> int | None:
            """Its exit status, if it has ended."""
            return self._status(os.WNOHANG)

        def wait(self) -> None:
            self._status(0)

        def _status(self, options: int) -> int | None:
            try:
                ended, status = os.waitpid(self._id, options)
            except ChildProcessError:  # The host has the system reap children.
                return 0
            return status if ended else None

    def _spawn(command: list[str], env: dict[str, str], stdin: int) -> int:
        nulls = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (1, 2)]
        streams = [(os.POSIX_SPAWN_DUP2, stdin, 0), *nulls]
        try:
            return os.posix_spawn(command[0], command, env, file_actions=streams, setsid=True)
        except NotImplementedError:  # Portable builds of Python are made for an older libc.
            return os.posix_spawn(command[0], command, env, file_actions=streams, setpgroup=0)
