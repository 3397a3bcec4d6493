"""Rebuild the core projections from the log, while hooks go on."""

import json
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

import attrs

from otw import projections
from otw.store.db import transaction
from otw.store.files import connect, private
from otw.store.locks import lock
from otw.store.log import Store
from otw.store.rows import Row
from otw_events.decode import EVENT_TYPES, upcast

BATCH = 10_000
SCRATCH = "rebuild.tmp"


@attrs.define
class Replayed:
    events: int = 0
    unreadable: int = 0
    seq: int = 0


def rebuild(store: Store, progress: Callable[[int], object] = lambda seq: None) -> Replayed:
    """Replay into a scratch file, then take the write lock only for the tail and the swap."""
    scratch = os.path.join(store.home, SCRATCH)
    done = Replayed()
    with lock(store.home, "rebuild"):
        open(scratch, "wb", opener=private).close()
        try:
            with closing(connect(scratch, "rw")) as aside:
                aside.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                aside.execute("PRAGMA cache_size = -32000")
                projections.create(aside)
                _replay(store.db, aside, done, progress)
            store.db.execute("ATTACH ? AS aside", (scratch,))
            try:
                with transaction(store.db):
                    _swap(store.db)
                    _replay(store.db, store.db, done, progress)
                    projections.mark_current(store.db, done.seq)
            finally:
                store.db.execute("DETACH aside")
        finally:
            with suppress(OSError):
                os.unlink(scratch)
    store.current = True
    return done


def _replay(
    log: sqlite3.Connection,
    target: sqlite3.Connection,
    done: Replayed,
    progress: Callable[[int], object],
) -> None:
    query = f"SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT {BATCH}"
    while stored := log.execute(query, (done.seq,)).fetchall():
        rows = [row for row in map(_readable, stored) if row]
        target.execute("SAVEPOINT batch")
        projections.apply(target, rows)
        target.execute("RELEASE batch")
        done.events += len(rows)
        done.unreadable += len(stored) - len(rows)
        done.seq = stored[-1][0]
        progress(done.seq)


def _required(cls: Any) -> frozenset[str]:
    return frozenset(field.name for field in attrs.fields(cls) if field.default is attrs.NOTHING)


_REQUIRED = {name: _required(cls) for name, cls in EVENT_TYPES.items()}
_UNREAD = {(name, cls.version) for name, cls in EVENT_TYPES.items() if name not in projections.READ}
_parse = json.JSONDecoder().raw_decode


def _readable(stored: tuple[Any, ...]) -> Row | None:
    name, version = stored[1:3]
    if (name, version) in _UNREAD:
        return Row._make((*stored[:-1], {}))
    try:
        data = upcast(name, version, _parse(stored[-1])[0])
        return Row._make((*stored[:-1], data)) if _REQUIRED[name] <= data.keys() else None
    except (AttributeError, KeyError, TypeError, ValueError):
        return None


def _swap(db: sqlite3.Connection) -> None:
    for table in projections.TABLES:
        db.execute(f"DROP TABLE IF EXISTS main.{table}")
    projections.create(db)
    for table in projections.TABLES:
        db.execute(f"INSERT INTO main.{table} SELECT * FROM aside.{table}")
