"""Locks between processes. The system frees them when their holder dies, so none goes stale."""

from __future__ import annotations

import os
import sys
import time
from contextlib import contextmanager
from typing import TYPE_CHECKING

from otw.store.files import private

if TYPE_CHECKING:
    from collections.abc import Iterator

POLL_SECONDS = 0.05

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _release(descriptor: int) -> None:
        """Closing the file would free it too, but only when Windows gets round to it."""
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _release(descriptor: int) -> None:
        """A process that a plugin forked would otherwise keep it."""
        fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def lock(home: str, name: str, *, wait: bool = True) -> Iterator[bool]:
    """Hold the named lock, and yield whether it was taken. Its file must never be unlinked."""
    descriptor = private(os.path.join(home, f"{name}.lock"), os.O_RDWR | os.O_CREAT)
    taken = False
    try:
        while not (taken := _try(descriptor)) and wait:
            time.sleep(POLL_SECONDS)
        yield taken
    finally:
        if taken:
            _release(descriptor)
        os.close(descriptor)


def _try(descriptor: int) -> bool:
    try:
        _take(descriptor)
    except (BlockingIOError, PermissionError):
        return False
    return True
