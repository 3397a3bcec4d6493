"""Bring an older store to the current format, keeping a backup. The hook never does this."""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path

from otw.store import indexes, schema
from otw.store.db import StoreOutdated, format_of, open_database, transaction
from otw.store.files import BACKUPS, connect, private
from otw.store.locks import lock
from otw.store.log import PATIENT_SECONDS, Store

MAX_BACKUPS = 2

STEPS: Mapping[int, Callable[[sqlite3.Connection], object]] = {}
"""By format, what turns the log's tables into the next format's. All run in one transaction.

A format that only adds an event type or version has a step that does nothing.
"""


def open_store(home: str, *, create: bool = False, wait: float = PATIENT_SECONDS) -> Store:
    """Open the store, after upgrading it if need be."""
    try:
        return Store.open(home, create=create, wait=wait)
    except StoreOutdated:
        _upgrade(home)
    return Store.open(home, wait=wait)


def backups(home: str) -> list[Path]:
    """Oldest first."""
    return sorted(Path(home, BACKUPS).glob("*.db"))


def last_backup(home: str) -> Path | None:
    return next(reversed(backups(home)), None)


def _upgrade(home: str) -> None:
    # Erasure takes this lock too, so that no text is copied behind its back.
    with (
        lock(home, indexes.LOCK),
        closing(open_database(home, create=False, wait=PATIENT_SECONDS)) as db,
    ):
        if (found := format_of(db)) == schema.FORMAT:  # Another process was first.
            return
        _back_up(db, home, found)
        with transaction(db):
            for number in range(found, schema.FORMAT):
                STEPS[number](db)
            db.execute(f"PRAGMA user_version = {schema.FORMAT}")


def _back_up(db: sqlite3.Connection, home: str, found: int) -> None:
    folder = Path(home, BACKUPS)
    folder.mkdir(0o700, exist_ok=True)
    draft = Path(folder, "draft")
    open(draft, "wb", opener=private).close()
    with closing(connect(str(draft), "rw")) as copy:
        db.backup(copy)
    draft.replace(Path(folder, f"format-{found:04}.db"))
    for old in backups(home)[:-MAX_BACKUPS]:
        old.unlink()
