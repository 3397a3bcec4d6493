"""Start a process that outlives the hook, and that the host neither waits for nor ends."""

import os
import sys
from importlib import import_module

_BREAKAWAY_FROM_JOB = 0x01000000
_NEW_PROCESS_GROUP = 0x00000200
# Not DETACHED_PROCESS: with no console to inherit, each child would open a window of its own.
_NO_WINDOW = 0x08000000


def detach(command: list[str], env: dict[str, str]) -> None:
    if sys.platform == "win32":
        detach_on_windows(command, env)
    else:
        streams = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in range(3)]
        try:
            os.posix_spawn(command[0], command, env, file_actions=streams, setsid=True)
        except NotImplementedError:  # Portable builds of Python are made for an older libc.
            os.posix_spawn(command[0], command, env, file_actions=streams, setpgroup=0)


def detach_on_windows(command: list[str], env: dict[str, str]) -> None:
    subprocess = import_module("subprocess")  # By name, since most hooks start nothing.
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL) | {
        "env": env,
        # A virtual environment's python.exe stays on as a parent, and would pin the project.
        "cwd": os.path.dirname(command[0]),
    }
    flags = _NO_WINDOW | _NEW_PROCESS_GROUP
    try:
        subprocess.Popen(command, creationflags=flags | _BREAKAWAY_FROM_JOB, **options)
    except PermissionError:  # The host's job lets nothing leave. The next hook starts it again.
        subprocess.Popen(command, creationflags=flags, **options)
