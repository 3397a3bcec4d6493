"""A copy of the store to recover from. It holds the habits' texts, and none that could expire."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from otw.files import BACKUPS, connect, private
from otw.store import clock, indexes, projections, reading, stamps
from otw.store.db import FILE_NAME, database_file, transaction
from otw.store.locks import lock
from otw.store.log import Store
from otw.store.retention import OF_A_HABIT
from otw.store.rows import DAY_MS

SMALL_BYTES = 5_000_000
"""A store up to this size is copied after every change to a habit."""
REST_MS_PER_MB = 60_000
"""A larger one waits this long between copies."""


def path(home: str) -> Path:
    return Path(home, BACKUPS, FILE_NAME)


def refresh(store: Store, *, only_if_quick: bool = False) -> None:
    """Take a backup if one is due. Nothing else fails for the lack of room for it."""
    size = Path(database_file(store.home)).stat().st_size
    large = size > SMALL_BYTES
    if store.current and not (large and only_if_quick):
        rest = min(DAY_MS, size * REST_MS_PER_MB // 1_000_000) if large else 0
        with lock(store.home, indexes.LOCK):
            if _is_due(store, rest):
                take(store)


def take(store: Store) -> None:
    """The caller holds `indexes.LOCK`, so that no text is copied behind an erasure's back."""
    target = path(store.home)
    draft = target.with_suffix(".new")
    with suppress(OSError, sqlite3.OperationalError):
        target.parent.mkdir(0o700, exist_ok=True)
        try:
            open(draft, "wb", opener=private).close()
            with closing(connect(str(draft), "rw")) as copy:
                store.db.backup(copy)
                _strip(copy)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _strip(copy: sqlite3.Connection) -> None:
    copy.execute("PRAGMA journal_mode = OFF")
    with transaction(copy):
        copy.execute(f"DELETE FROM texts WHERE NOT {OF_A_HABIT}")
        for table in projections.TABLES:
            copy.execute(f"DROP TABLE {table}")
    copy.execute("VACUUM")


def _is_due(store: Store, rest: int) -> bool:
    try:
        age = abs(clock.now() - path(store.home).stat().st_mtime * 1000)
        with closing(connect(str(path(store.home)), "ro")) as copy:
            (of,) = copy.execute("SELECT id FROM identity").fetchone()
            habits, events = stamps.last_seq(copy), reading.last_seq(copy)
    except (OSError, sqlite3.Error):
        return stamps.last_seq(store.db) > 0
    if of != store.id:
        return stamps.last_seq(store.db) > 0 or age >= DAY_MS
    if stamps.last_seq(store.db) != habits:
        return age >= rest
    return age >= DAY_MS and reading.last_seq(store.db) != events
