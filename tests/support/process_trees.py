"""Ends what a real host has started, such as a hook that it did not wait for."""

import os
import signal
import sys
from contextlib import suppress

import psutil

from support.waiting import eventually


def family(pid):
    """A process and its descendants, as they are now."""
    with suppress(psutil.NoSuchProcess):
        return [root := psutil.Process(pid), *root.children(recursive=True)]
    return []


def end(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    eventually(lambda: not any(map(_runs, processes)))


def end_group(leader):
    """For a process that was started in a session of its own."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _runs(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
