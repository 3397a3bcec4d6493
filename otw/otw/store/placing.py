"""Put a new store in place."""

import os
import stat
import time
from contextlib import suppress

from otw.files import connect, make_folder, private
from otw.store.db import database_file, initialize
from otw.store.locks import lock

LOCK = "placing"


def create(home: str) -> None:
    """Build the store aside and move it into place, so that racing hooks never see half of one."""
    make_folder(home)
    _close_to_others(home)
    path = database_file(home)
    draft = f"{path}.{os.getpid()}-{time.monotonic_ns()}.new"
    open(draft, "xb", opener=private).close()
    try:
        db = connect(draft, "rw")
        try:
            initialize(db)
            db.execute("PRAGMA journal_mode = WAL")
        finally:
            db.close()
        _publish(draft, home)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


def _close_to_others(home: str) -> None:
    """The user may have made the folder for a config file. A shared or home folder is not ours."""
    with suppress(OSError):
        if not (os.stat(home).st_mode & stat.S_ISVTX or os.path.expanduser("~") == home):
            os.chmod(home, 0o700)


def _publish(draft: str, home: str) -> None:
    path = database_file(home)
    with lock(home, LOCK):
        if os.path.exists(path):  # Another process won.
            return
        for suffix in ("-shm", "-wal"):  # SQLite would write a deleted store's WAL into this one.
            with suppress(FileNotFoundError):
                os.unlink(path + suffix)
        os.rename(draft, path)
