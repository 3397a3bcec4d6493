"""Locks between processes. The system frees them when their holder dies, so none goes stale."""

import os
import sys

from otw_launch.address import Place

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def release(descriptor: int) -> None:
        """Closing the file would free it too, but only when Windows gets round to it."""
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def release(descriptor: int) -> None:
        """A process that a plugin forked would otherwise keep it."""
        fcntl.flock(descriptor, fcntl.LOCK_UN)


def try_lock(descriptor: int) -> bool:
    try:
        _take(descriptor)
    except (BlockingIOError, PermissionError):
        return False
    return True


def claim(place: Place) -> int | None:
    """Take a resident's lock and return its descriptor, unless a rival has it."""
    usual = os.umask(0o077)
    os.makedirs(place.folder, exist_ok=True)
    os.umask(usual)
    descriptor = os.open(place.lock, os.O_RDWR | os.O_CREAT, 0o600)
    if not try_lock(descriptor):
        return None
    if os.path.exists(place.card):  # Its resident was killed.
        os.replace(place.card, place.stale_card)
    return descriptor
