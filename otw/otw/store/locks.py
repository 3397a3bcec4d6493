"""Named locks in the store's folder."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from otw.files import private
from otw_launch.locking import release, try_lock

POLL_SECONDS = 0.05


@contextmanager
def lock(home: str, name: str, *, wait: bool = True) -> Iterator[bool]:
    """Hold the named lock, and yield whether it was taken. Its file must never be unlinked."""
    descriptor = private(os.path.join(home, f"{name}.lock"), os.O_RDWR | os.O_CREAT)
    taken = False
    try:
        while not (taken := try_lock(descriptor)) and wait:
            time.sleep(POLL_SECONDS)
        yield taken
    finally:
        if taken:
            release(descriptor)
        os.close(descriptor)
