"""Set a damaged store aside, and make a new one of all that can still be read."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from otw.files import DAMAGED, make_folder
from otw.store import indexes, placing
from otw.store.db import (
    FILE_NAME,
    StoreError,
    database_file,
    fault_code,
    open_database,
)
from otw.store.locks import lock
from otw.store.log import PATIENT_SECONDS, Store
from otw.store.salvage import Recovered, salvage

__all__ = ["Recovered", "problems", "recover"]

MAX_DAMAGED = 5
ATTEMPTS = 3
MAX_PROBLEMS = 10

_SUFFIXES = ("-shm", "-wal", "")


def problems(store: Store) -> list[str]:
    """What SQLite finds wrong with the store's pages. The messages hold none of its text."""
    return _problems(store.db)


def recover(home: str) -> Recovered | None:
    """Returns `None` if the store is sound or missing, and raises for one from a newer otw.

    The caller has closed the store, and afterwards fills plugins' projections again.
    """
    if not os.path.exists(database_file(home)):
        return None
    with lock(home, indexes.LOCK):
        if _is_sound(home):
            return None
        make_folder(os.path.join(home, DAMAGED))
        stamp = f"{datetime.now(UTC):%Y%m%dT%H%M%S}-"
        aside = tempfile.mkdtemp(prefix=stamp, dir=os.path.join(home, DAMAGED))
        draft = os.path.join(aside, "draft")
        for _ in range(ATTEMPTS):  # Hooks may still be able to append to it.
            before = _changes(home)
            recovered = salvage(home, draft, aside)
            if _changes(home) == before:
                break
        indexes.discard(home)
        _swap(home, draft, aside)
        for old in sorted(Path(home, DAMAGED).iterdir(), key=os.path.getmtime)[:-MAX_DAMAGED]:
            shutil.rmtree(old, ignore_errors=True)
    return recovered


def _problems(db: sqlite3.Connection) -> list[str]:
    try:
        found = db.execute(f"PRAGMA quick_check({MAX_PROBLEMS})").fetchall()
        db.execute("SELECT * FROM events, texts, checkpoints LIMIT 1").fetchall()
        if not db.execute("SELECT id, secret FROM identity").fetchall():
            return ["the store's identity is missing"]
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            raise
        return [str(error)]
    return [message for (message,) in found if message != "ok"]


def _is_damage(error: Exception) -> bool:
    return fault_code(error) in {"store-damaged", "store-failed"}


def _is_sound(home: str) -> bool:
    try:
        with closing(open_database(home, wait=PATIENT_SECONDS)) as db:
            return not _problems(db)
    except (StoreError, sqlite3.DatabaseError) as error:
        if not _is_damage(error):
            raise
        return False


def _changes(home: str) -> list[tuple[int, int]]:
    stats = (path.stat() for path in Path(home).glob(f"{FILE_NAME}*") if path.suffix != ".db-shm")
    return sorted((stat.st_size, stat.st_mtime_ns) for stat in stats)


def _swap(home: str, draft: str, aside: str) -> None:
    """No hook creates a store meanwhile, and a crash leaves both the old files and the draft."""
    with lock(home, placing.LOCK):
        for suffix in _SUFFIXES:
            with suppress(FileNotFoundError):
                os.rename(database_file(home) + suffix, database_file(aside) + suffix)
                os.chmod(database_file(aside) + suffix, 0o600)
        os.rename(database_file(draft), database_file(home))
    shutil.rmtree(draft)
