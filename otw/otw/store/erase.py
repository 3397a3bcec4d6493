"""Erase text, in two steps.

`begin` appends `text.erased`, which is quick and ends all use of the text. `finish` removes its
bytes from every file, and appends `text.scrubbed`. Whoever finds the one without the other goes on
from there, so an erasure outlives a crash.
"""

import shutil
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from otw.files import BACKUPS, DAMAGED
from otw.store import backups, indexes, reading, spool
from otw.store.db import fault_code
from otw.store.forgotten import with_openings
from otw.store.locks import POLL_SECONDS, lock
from otw.store.log import Store
from otw.store.projections import activity, spared
from otw.store.queries import erasing
from otw.store.replay import SCRATCH
from otw.store.rows import NOWHERE, Where, entry
from otw.store.survey import Change, Survey
from otw_events.admin import SecretsReplaced, TextErased, TextScrubbed
from otw_events.base import Event

COPIES = (BACKUPS, DAMAGED, "diagnostics")
"""Folders that may hold any text, and that otw can do without."""

PATIENCE_SECONDS = 10.0
CHECKPOINT_WAIT_MS = 50
"""A waiting checkpoint holds up every writer, so it waits briefly and often."""
SPOOLING_SECONDS = 0.3


def describe(
    store: Store, corrections: Collection[str] = (), turns: Collection[str] = ()
) -> TextErased:
    """The erasure of these records, of the turns that they came from, and of more turns."""
    all_turns = sorted({*turns, *erasing.turns_of(store.db, corrections)})
    return TextErased(
        corrections=tuple(sorted(corrections)),
        turns=tuple(all_turns),
        digests=tuple(sorted(erasing.digests_of(store.db, corrections, all_turns))),
        habits=tuple(erasing.emptied_habits(store.db, corrections)),
    )


def begin(store: Store, erasure: TextErased, where: Where = NOWHERE) -> None:
    store.append(entry(erasure, where))


def finish(store: Store, patience: float = PATIENCE_SECONDS) -> bool:
    """Complete every erasure that has begun. The caller fills plugins' projections again.

    Returns `False` if some reader kept the old pages in use for `patience` seconds. With no
    patience it does not wait for otw's other processes either.
    """
    if echoes := spared.mere_echoes(store.db):
        begin(store, TextErased(turns=tuple(echoes), echoes=True))
    if not activity.unfinished_erasures(store.db):
        return True
    with lock(store.home, indexes.LOCK, wait=patience > 0) as taken:
        if not taken:
            return False
        if not activity.unfinished_erasures(store.db):  # Whoever had the lock has done it.
            return True
        indexes.discard(store.home)
        _empty_spool(store)
        through = _delete_texts(store)
        delete_copies(store.home)
        # The first checkpoint shows that no reader is in the way, before a costly VACUUM is spent.
        if not empty_wal(store.db, patience):
            return False
        store.db.execute("VACUUM")  # `secure_delete` misses copies that page splits left behind.
        if not empty_wal(store.db, patience):
            return False
        store.append(entry(TextScrubbed(through=through)))
        backups.take(store)
    return True


def empty_wal(db: sqlite3.Connection, patience: float) -> bool:
    """Write the WAL into the database and cut it to nothing, once no reader needs it."""
    deadline = time.monotonic() + patience
    with _waiting_briefly(db):
        while _is_busy(db):
            if time.monotonic() >= deadline:
                return False
            time.sleep(POLL_SECONDS)
    return True


def delete_copies(home: str) -> None:
    for folder in (Path(home, name) for name in COPIES):
        if folder.is_dir():
            shutil.rmtree(folder)
    with lock(home, "rebuild", wait=False) as idle:
        if idle:
            Path(home, SCRATCH).unlink(missing_ok=True)


def _delete_texts(store: Store) -> int:
    """Returns the `seq` up to which every erasure has been dealt with."""
    through = 0
    while later := [seq for seq in activity.unfinished_erasures(store.db) if seq > through]:
        through = later[0]
        for record in reading.records(store.db, after=through - 1, through=through):
            if isinstance(record.event, TextErased):
                _sweep(store, record.event, through)
    return through


def _sweep(store: Store, erasure: TextErased, seq: int) -> None:
    changes, sequel = _old_secrets(store) if erasure.secrets else _words(store, erasure, seq)
    with store.writing():
        if sequel:
            store.append(entry(sequel))
        deleted = (change[1:] for change in changes if not change.left)
        store.db.executemany("DELETE FROM texts WHERE seq = ? AND field = ?", deleted)
        trimmed = (change for change in changes if change.left)
        store.db.executemany("UPDATE texts SET body = ? WHERE seq = ? AND field = ?", trimmed)


def _old_secrets(store: Store) -> tuple[list[Change], Event | None]:
    # Once in a store's life, and every command would wait for the patterns to compile.
    from otw.store import old_secrets  # noqa: PLC0415

    changes, habits = old_secrets.find(store.db)
    return changes, SecretsReplaced(habits=tuple(sorted(habits))) if habits else None


def _words(store: Store, erasure: TextErased, seq: int) -> tuple[list[Change], Event | None]:
    """With the changes comes a further erasure, of whatever only the survey could tell."""
    if not (erasure.corrections or erasure.turns or erasure.projects or erasure.everything):
        return [], None
    survey = Survey(store.db, erasure, seq)
    kin = survey.kin
    copies = describe(store, kin.one_offs, kin.turns)
    digests = {*copies.digests, *(text.digest or "" for text in survey.erased)}
    quotes = (text.body for text in survey.erased if text.field == "quote")
    sequel = with_openings(store, copies, quotes).replace(
        digests=tuple(sorted(digests - {*erasure.digests, ""})), spared=tuple(sorted(kin.spared))
    )
    return list(survey.changes()), None if sequel == TextErased() else sequel.replace(echoes=True)


def _empty_spool(store: Store) -> None:
    """What cannot be appended is the half-written file of a hook that was killed."""
    if spool.paths(store.home):
        store.drain()
    if left := spool.paths(store.home):
        time.sleep(SPOOLING_SECONDS)
        whole = {path for path, _ in spool.waiting(store.home)}
        for path in set(left) - whole:
            spool.remove(path)


def _is_busy(db: sqlite3.Connection) -> bool:
    try:
        return bool(db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0])
    except sqlite3.OperationalError as error:
        if fault_code(error) != "store-locked":
            raise
        return True


@contextmanager
def _waiting_briefly(db: sqlite3.Connection) -> Iterator[None]:
    (usual,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute(f"PRAGMA busy_timeout = {CHECKPOINT_WAIT_MS}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA busy_timeout = {usual}")
