"""A process that cleans up after `process`, even when otw itself is killed outright.

Its argument is a folder, and each line of its input is the id of a process that otw has started.
That process and its children are ended at the next line, or when the input closes because otw is
done or dead. Then the folder is removed.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress

import psutil

HANDLE_RELEASE_SECONDS = 2


def main(folder: str) -> None:
    line = sys.stdin.readline()
    while line:
        pid = int(line)
        # Taken now, since psutil can then tell the process from a later one with the same id.
        root = _find(pid)
        line = sys.stdin.readline()
        if root:
            _end_tree(root)
        if sys.platform != "win32":
            # The group also holds the children whose parent has gone.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
    shutil.rmtree(folder, ignore_errors=True)


def _find(pid: int) -> psutil.Process | None:
    try:
        return psutil.Process(pid)
    except psutil.Error:
        return None


def _end_tree(root: psutil.Process) -> None:
    doomed = [root]
    with suppress(psutil.Error):
        doomed += root.children(recursive=True)
    for process in doomed:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform == "win32":
        # A folder cannot be removed there while a process is still in it.
        psutil.wait_procs(doomed, timeout=HANDLE_RELEASE_SECONDS)


if __name__ == "__main__":
    main(sys.argv[1])
